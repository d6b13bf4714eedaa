"""The objective of a linear model, which is convex: its optimum, and where that isn't unique."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.data.scaling import SCALES
from gdanim.errors import GdanimError
from gdanim.phrases import counted
from gdanim.problems.features import Factors
from gdanim.problems.flat import FlatDirections
from gdanim.problems.linear import Linear
from gdanim.problems.objective import ARRIVED_EXCESS, USUAL_ITERATIONS, Pair
from gdanim.problems.training import Criterion, Training
from gdanim.spelling import option

# The curvature added to flat directions, so that every system has one solution.
FLAT_CURVATURE = 1e-8
_NEAR_LIMIT = 1.8  # rate · λmax; descent diverges from 2
_MOST_CANCELLING = 1e13  # the size of the terms, over that of their sum
_CANCELLING = 1e-9  # a difference of losses this small, beside the losses, has few digits left


@dataclass(frozen=True, eq=False)
class Preconditioned:
    """Coordinates u = factor @ point in which the problem is round, however its terms are scaled.

    The three other matrices, stacked, have orthonormal columns.
    """

    factor: Floats
    data: Floats  # u → the coefficients on the orthonormal features, less those of `offset`
    ridge: Floats  # ‖ridge @ u‖² is the ridge penalty, over the weight of all rows
    flat: Floats  # u → the way gone in each direction that changes nothing
    offset: Floats  # what the fixed parameters add


class Convex(Training):
    model: Linear
    is_convex = True

    def __init__(self, model: Linear, criterion: Criterion) -> None:
        if len(model.names) > limits.HESSIAN_PARAMETERS:
            raise GdanimError(
                f"{model.outputs} classes of {len(model.terms)} terms are {len(model.names):,} "
                f"parameters, past the limit of {limits.HESSIAN_PARAMETERS:,}"
            )
        super().__init__(model, criterion)
        factors = model.features.factors()
        self.total_weight = self.weight * len(self.data.y)
        # Softmax only sees how each class differs from their mean.
        contrasts = np.eye(model.outputs) - (1 / model.outputs if model.outputs > 1 else 0)
        self.coordinates: Floats = np.asarray(np.kron(contrasts, factors.coordinates), dtype=float)

        is_penalized = self.penalty.ridge + self.penalty.lasso > 0
        directions = FlatDirections(factors, model.outputs, self.free)
        self.term_sizes, self.shifts = directions.term_sizes, directions.shifts(is_penalized)
        self._flat = directions.all(is_penalized)
        self.preconditioned = self._precondition(directions.all(self.penalty.ridge > 0))
        if (optimum := self._solve(factors)) is not None:
            self._record(self.centred(optimum) + 0.0, directions, rank=len(factors.coordinates))

    @abstractmethod
    def _solve(self, factors: Factors) -> Floats | None: ...

    @abstractmethod
    def _profile(self, pair: list[int], others: list[int], points: Floats) -> Floats:
        """The least loss for each row of values of the pair."""

    def profile(self, pair: Pair, points: Floats) -> Floats:
        others = [index for index in range(len(self.names)) if index not in pair]
        if not others:
            return super().profile(pair, points)
        losses = self._profile(list(pair), others, points.reshape(-1, 2))
        return losses.reshape(points.shape[:-1])

    def start(self, seed: int) -> Floats:
        start = super().start(seed)
        is_penalized = self.penalties or self.criterion.beside_penalty
        has_raw_powers = self.model.scales_x and self.scaling != "terms"
        if is_penalized and has_raw_powers and self.model.degree > 2:
            # These powers aren't whitened, and weights near 1 would throw the curve off the page.
            start /= np.maximum(self.term_sizes, 1)
        elif SCALES[self.scaling].mixes_terms and self.model.degree > 2:
            # It starts as a straight line, so that the curve is seen to gain its curvatures.
            is_linear = np.sum(self.model.terms, axis=1) <= 1
            start *= np.tile(is_linear, self.model.outputs)[self.free]
        return self.centred(start)

    def centred(self, points: Floats) -> Floats:
        centred: Floats = points - points @ self.shifts @ self.shifts.T
        return centred

    def optimum_near(self, point: Floats) -> Floats | None:
        if not len(self.minima):
            return None
        optimum: Floats = self.minima[0]
        if self.penalty.has_lasso:
            # Weights may trade against each other for free only while they keep their signs.
            move = self._ties @ (self._ties.T @ (point - optimum))
            is_shrinking = move * self._lasso_signs < -1e-12 * np.abs(move).max()
            room = np.abs(optimum[is_shrinking] / move[is_shrinking])
            optimum = optimum + room.min(initial=1) * move
        nearest: Floats = optimum + self._flat @ (self._flat.T @ (point - optimum))
        return nearest

    def excess(self, points: Floats, optimum: Floats) -> Floats:
        least, moves = self.loss(optimum), points - optimum
        plain = self.loss(points) - least
        if not (is_near := plain < _CANCELLING * least).any():
            return plain
        near = self._second_order(moves, optimum)
        if self.penalty.has_lasso:
            # At a zero weight, the penalty outweighs the gradient instead of cancelling it.
            at_zero = (optimum == 0) & (self.penalty.lasso > 0)
            rises = np.abs(moves) * self.penalty.lasso + moves * self.gradient(optimum)
            near = near + rises @ at_zero
        return np.where(is_near, near, plain)

    def least_excess(self, optimum: Floats) -> float:
        return 0

    def _second_order(self, moves: Floats, point: Floats) -> Floats:
        return np.asarray(np.maximum(np.vecdot(moves @ self.hessian(point), moves) / 2, 0))

    def gap(self, point: Floats, start: Floats) -> float:
        """The largest distance of a standardized coefficient from its optimum."""
        optimum = self.optimum_near(point)
        if optimum is None:
            return np.inf
        moves = self.all_parameters(point) - self.all_parameters(optimum)
        distance = np.abs(moves.reshape(self.model.outputs, -1) @ self._to_standard.T).max()
        return float(distance / self._response_size)

    @cached_property
    def _response_size(self) -> float:
        return float(self.model.parameter_sizes()[0])

    @cached_property
    def _to_standard(self) -> Floats:
        features = self.model.features
        if self.model.scales_x:
            return np.eye(len(self.model.terms))
        return features.to_powers(features.standard)

    def steepest(self, batch_size: int | None) -> float:
        if batch_size is None:
            largest = float(np.linalg.norm(self.coordinates[:, self.free], 2) ** 2)
        else:  # the heaviest rows bound the eigenvalues of every batch, the short last one too
            smallest = len(self.data.y) % batch_size or batch_size
            terms = self.rows[0][:, sorted(set(self.free % len(self.model.terms)))]
            largest = float(np.sort(np.vecdot(terms, terms))[-smallest:].mean())
        ridge = 2 * self.penalties.get("ridge", 0) * self.penalty.has_ridge
        return self.model.loss.steepest * self.total_weight * largest + ridge

    def is_within_reach(self) -> bool:
        """Whether plain descent, at its best rate and from a usual start, gets near the least loss.

        Near the optimum, each step shrinks the error along an eigenvector by 1 − rate · λ.
        """
        if not len(self.minima):
            return True  # nothing could be gained by another scale
        optimum = self.minima[0]
        curvatures, directions = np.linalg.eigh(self.hessian(optimum))
        errors = np.abs((0.5 - optimum) @ directions) + 0.5
        left = errors * (1 - _NEAR_LIMIT * np.abs(curvatures) / curvatures[-1]) ** USUAL_ITERATIONS
        least = max(float(self.loss(optimum)), 1e-6 * self.loss_scale)
        return bool(curvatures @ left**2 / 2 < ARRIVED_EXCESS * least)

    def balanced_spans(self) -> Floats:
        bend = self.model.loss.steepest * self.total_weight * self.term_sizes**2
        spans: Floats = 1 / np.sqrt(bend + 2 * self.penalty.ridge)
        return spans

    def _precondition(self, flat: Floats) -> Preconditioned:
        parts = [
            self.coordinates[:, self.free],
            self.penalty.ridge_rows / np.sqrt(self.total_weight),
            np.linalg.qr(flat * self.term_sizes[:, np.newaxis]).Q.T * self.term_sizes,
        ]
        basis, factor = np.linalg.qr(np.vstack(parts))
        data, ridge, flat = np.split(basis, np.cumsum([len(part) for part in parts[:2]]))
        return Preconditioned(factor, data, ridge, flat, self.coordinates @ self.held)

    def _record(self, optimum: Floats, directions: FlatDirections, rank: int) -> None:
        """Keep an optimum, the directions in which others lie, and what the user should know."""
        self.minima = optimum[np.newaxis]
        is_pinned = self.penalty.ridge > 0
        if self.penalty.has_lasso:
            slopes, strengths = self.gradient(optimum), self.penalty.lasso
            is_pinned |= (optimum == 0) & (np.abs(slopes) < (1 - 1e-6) * strengths)
            self._ties = directions.all(is_pinned)
            self._lasso_signs = np.sign(np.where(optimum, optimum, -slopes) * strengths)
        if directions.redundant(is_pinned).size:
            cause = "the predictors are collinear"
            if rank == len(self.data.y) or len(self.data.x_names) == 1:
                cause = f"the data only settle {rank} of {counted(len(self.model.terms), 'term')}"
            self.notice = f"{cause}, so the optimum isn't unique; showing the nearest"
        elif np.abs(optimum) @ self.term_sizes > _MOST_CANCELLING * np.abs(self.rows[1]).max():
            self.notice = (
                "the exact solution's terms cancel, so rounding spoils its curve. "
                f"Use {option('scale', 'whiten')}"
            )
