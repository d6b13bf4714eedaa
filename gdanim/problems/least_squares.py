"""Linear regression on the squared error."""

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.problems.convex import FLAT_CURVATURE, Convex
from gdanim.problems.features import Factors
from gdanim.problems.lasso import lasso, lassos
from gdanim.problems.span import Span, triangle

_REFINEMENTS = 3
_ROUNDING = 1e-14


class LeastSquares(Convex):
    """One QR factorization turns the loss into ‖Rβ − z‖² + rest for a small R.

    So nothing after it depends on the rows. Unlike the expanded quadratic, that sum of squares
    doesn't cancel near a perfect fit.
    """

    def _solve(self, factors: Factors) -> Floats:
        standard, scaler = self.model.y_standard, self.model.y_scaler
        residuals = (self.data.y - standard.centre) / scaler.spread
        fitted = np.zeros(len(factors.coordinates))
        for _ in range(2):  # the second pass makes up for the basis's rounding
            along = residuals @ factors.orthonormal / len(residuals)
            fitted, residuals = fitted + along, residuals - factors.orthonormal @ along
        fitted[np.abs(fitted) < _ROUNDING * np.abs(fitted).max()] = 0
        fitted[0] += scaler.apply(standard.centre)
        fitted -= self.whitened.offset

        root_weight = np.sqrt(self.total_weight)
        self._r: Floats = root_weight * self.coordinates[:, self.free]
        self._z: Floats = root_weight * fitted
        self._rest = self.weight * float(residuals @ residuals)
        ridge = np.diag(np.sqrt(self.penalty.ridge))[self.penalty.ridge > 0]
        self._root = np.vstack([self._r, ridge])
        self._hessian: Floats = 2 * self._root.T @ self._root
        self._pull: Floats = 2 * self._r.T @ self._z
        self.cost = 1
        eigenvalues = 2 * np.linalg.svd(self._root, compute_uv=False) ** 2
        if rank := len(self.names) - len(self.whitened.flat):
            self.curvature = float(eigenvalues[rank - 1]), float(eigenvalues[0])

        # What no parameters can reach is exactly nothing, unless some are fixed or penalized.
        best = np.linalg.solve(self.whitened.factor, self.whitened.data.T @ fitted)
        if self.penalty.has_lasso:
            best = self._solve_lasso()
        elif self.model.scaling == "standard" and self.model.degree == 1:
            best[np.abs(best) < _ROUNDING * np.abs(best).max()] = 0
        is_reachable = not self.penalties and not self.setup.fixed
        self._best, self._at_best = best, (self._r @ best - self._z) * (not is_reachable)
        return best

    def _solve_lasso(self) -> Floats:
        tether = np.sqrt(FLAT_CURVATURE * self.total_weight) * self.whitened.flat
        tether = tether @ self.whitened.factor
        root, point = np.vstack([self._root, tether]), np.zeros(len(self.names))
        for _ in range(_REFINEMENTS):  # tethered to the last answer, so that no bias remains
            target = np.r_[self._z, np.zeros(len(self._root) - len(self._z)), tether @ point]
            point = lasso(root, target, self.penalty.lasso, point)
        return point

    def training_loss(self, points: Floats) -> Floats:
        # Large coefficients cancel, so measure from the optimum where it is nearer than zero.
        moves = points - self._best
        is_near = np.abs(moves) @ self._term_sizes[self.free] < (
            np.abs(points) @ self._term_sizes[self.free]
        )
        is_near = is_near[..., np.newaxis]
        residuals = np.where(is_near, moves, points) @ self._r.T
        residuals += np.where(is_near, self._at_best, -self._z)
        return np.asarray(np.vecdot(residuals, residuals) + self._rest)

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        if batch is not None:
            return super().gradient(point, batch)
        gradient: Floats = point.dot(self._hessian) - self._pull
        return gradient

    def hessian(self, point: Floats, batch: Indices | None = None) -> Floats:
        return self._hessian.copy() if batch is None else super().hessian(point, batch)

    def _second_order(self, moves: Floats, point: Floats) -> Floats:
        return np.asarray(np.square(moves @ self._root.T).sum(axis=-1))

    @property
    def profile_cost(self) -> int:
        # A lasso of many weights has other signs at almost every point.
        return len(self.names) ** 3 if self.penalty.has_lasso else 1

    def _best_others(self, pair: list[int], others: list[int], points: Floats) -> Floats:
        target = np.r_[self._z, np.zeros(len(self._root) - len(self._z))]
        chosen, columns = np.column_stack([-self._root[:, pair], target]), self._root[:, others]
        mixes = np.column_stack([points, np.ones(len(points))])
        constant = self._rest + self.held_penalty + np.abs(points) @ self.penalty.lasso[pair]
        strengths = self.penalty.lasso[others]
        if strengths.any():
            tether = np.diag(FLAT_CURVATURE * self._term_sizes[self.free][others])
            targets = mixes @ chosen.T
            padded = np.hstack([targets, np.zeros((len(targets), len(others)))])
            best = lassos(np.vstack([columns, tether]), padded, strengths)
            residuals = targets - best @ columns.T
            constant = constant + np.abs(best) @ strengths
        else:  # the others take away all of the residual that their columns can reach
            basis = np.linalg.qr(columns[:, Span(columns).is_independent]).Q
            residuals = mixes @ triangle(chosen - basis @ (basis.T @ chosen)).T
        return np.asarray(np.vecdot(residuals, residuals) + constant)
