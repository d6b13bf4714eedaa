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
        fitted, self._rest = self._project(factors)
        fitted -= self.preconditioned.offset
        root_weight = np.sqrt(self.total_weight)
        self._r: Floats = root_weight * self.coordinates[:, self.free]
        self._z: Floats = root_weight * fitted
        # A ridge penalty is more rows of least squares.
        self._root = np.vstack([self._r, self.penalty.ridge_rows])
        self._target: Floats = np.r_[self._z, np.zeros(len(self.penalty.ridge_rows))]
        self._hessian: Floats = 2 * self._root.T @ self._root
        self._pull: Floats = 2 * self._r.T @ self._z
        self.cost = 1
        eigenvalues = 2 * np.linalg.svd(self._root, compute_uv=False) ** 2
        if rank := len(self.names) - len(self.preconditioned.flat):
            self.curvature = float(eigenvalues[rank - 1]), float(eigenvalues[0])

        self._best = self._solve_lasso() if self.penalty.has_lasso else self._solve_smooth(fitted)
        is_unhindered = not self.penalties and not self.criterion.fixed
        self._best_residuals = 0 * self._z if is_unhindered else self._r @ self._best - self._z
        return self._best

    def _project(self, factors: Factors) -> tuple[Floats, float]:
        """y's coefficients on the orthonormal features, and the loss that they leave."""
        mean, scaler = self.model.y_standard.centre, self.model.y_scaler
        residuals = (self.data.y - mean) / scaler.spread
        fitted = np.zeros(len(factors.coordinates))
        for _ in range(2):  # the second pass makes up for the basis's rounding
            along = residuals @ factors.orthonormal / len(residuals)
            fitted, residuals = fitted + along, residuals - factors.orthonormal @ along
        fitted[0] += scaler.apply(mean)
        return fitted, self.weight * float(residuals @ residuals)

    def _solve_smooth(self, fitted: Floats) -> Floats:
        best = np.linalg.solve(self.preconditioned.factor, fitted @ self.preconditioned.data)
        return self._without_rounding(np.asarray(best))

    def _solve_lasso(self) -> Floats:
        damping = self.preconditioned.flat @ self.preconditioned.factor
        damping *= np.sqrt(FLAT_CURVATURE * self.total_weight)
        root, point = np.vstack([self._root, damping]), np.zeros(len(self.names))
        for _ in range(_REFINEMENTS):  # damped towards the last answer, so that no bias remains
            point = lasso(root, np.r_[self._target, damping @ point], self.penalty.lasso, point)
        return self._without_rounding(point)

    def _without_rounding(self, point: Floats) -> Floats:
        y_spread = self.model.y_standard.spread / self.model.y_scaler.spread
        return np.where(np.abs(point) * self.term_sizes < _ROUNDING * y_spread, 0, point)

    def training_loss(self, points: Floats) -> Floats:
        # Large coefficients cancel, so measure from the optimum where it is nearer than zero.
        moves = points - self._best
        is_near = ((np.abs(moves) - np.abs(points)) @ self.term_sizes < 0)[..., np.newaxis]
        residuals = np.where(is_near, moves, points) @ self._r.T
        residuals += np.where(is_near, self._best_residuals, -self._z)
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

    def _profile(self, pair: list[int], others: list[int], points: Floats) -> Floats:
        # What is left for the others to fit is a mix of these three columns.
        chosen = np.column_stack([-self._root[:, pair], self._target])
        columns = self._root[:, others]
        mixes = np.column_stack([points, np.ones(len(points))])
        constant = self._rest + self.held_penalty + np.abs(points) @ self.penalty.lasso[pair]
        strengths = self.penalty.lasso[others]
        if strengths.any():
            damping = np.diag(FLAT_CURVATURE * self.term_sizes[others])
            targets = mixes @ chosen.T
            padded = np.hstack([targets, np.zeros((len(targets), len(others)))])
            best = lassos(np.vstack([columns, damping]), padded, strengths)
            residuals = targets - best @ columns.T
            constant = constant + np.abs(best) @ strengths
        else:  # the others take away all of the residual that their columns can reach
            basis = np.linalg.qr(columns[:, Span(columns).is_independent]).Q
            residuals = mixes @ triangle(chosen - basis @ (basis.T @ chosen)).T
        return np.asarray(np.vecdot(residuals, residuals) + constant)
