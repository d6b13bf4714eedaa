"""Ways to lay many parameters on the plane of a landscape."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from gdanim.arrays import Floats, blocks
from gdanim.problems.hessians import newton_steps
from gdanim.problems.objective import Objective, Pair

_MOST_NUMBERS = 10_000_000  # longer paths are thinned
_SUBSPACE = 10
_PASSES = 5

_NEWTON_STEPS = 20
_MISS = 0.03  # of a loss


class Projection(ABC):
    objective: Objective
    cost: int  # the work in the loss at one point of the plane, in rows

    @abstractmethod
    def place(self, points: Floats) -> Floats:
        """Where each point falls on the plane: (…, 2)."""

    @abstractmethod
    def loss(self, plane_points: Floats) -> Floats: ...

    def has_losses_of(self, points: Floats) -> bool:
        """Whether the heights at their places are their own losses, as far as contours can tell."""
        own = self.objective.loss(points)
        return bool(np.allclose(self.loss(self.place(points)), own, _MISS, 0))


class ParameterPair(Projection):
    """Two parameters, with the others at their best or, where that isn't known, at the anchor."""

    def __init__(self, objective: Objective, pair: Pair, anchor: Floats | None = None) -> None:
        self.objective, self.pair = objective, pair
        self.is_slice = len(objective.names) > 2 and not objective.has_profile
        self.cost = objective.cost if self.is_slice else objective.profile_cost
        self._origin = np.zeros(len(objective.names)) if anchor is None else anchor.copy()
        self._origin[list(pair)] = 0

    def balanced_spans(self) -> Floats:
        """Along its axes, over which the loss rises alike."""
        return self.objective.balanced_spans()[list(self.pair)]

    def place(self, points: Floats) -> Floats:
        return self.objective.centred(points)[..., list(self.pair)]

    def loss(self, plane_points: Floats) -> Floats:
        if not self.is_slice:
            return self.objective.profile(self.pair, plane_points)
        axes = np.equal.outer(self.pair, np.arange(len(self._origin))).astype(float)
        return _loss_on_plane(self.objective, self._origin, axes, plane_points)


class Section(ParameterPair):
    """Two parameters, with the others on the plane through three points."""

    def __init__(self, objective: Objective, pair: Pair, points: Floats) -> None:
        super().__init__(objective, pair)
        self.cost, places = objective.cost, self.place(points)
        self._axes = np.linalg.pinv(places[1:] - places[0]) @ (points[1:] - points[0])
        self._origin = points[0] - places[0] @ self._axes
        self._hessian = objective.hessian(points[-1])

    def balanced_spans(self) -> Floats:
        return np.asarray(np.vecdot(self._axes @ self._hessian, self._axes) ** -0.5)

    def loss(self, plane_points: Floats) -> Floats:
        return _loss_on_plane(self.objective, self._origin, self._axes, plane_points)


class Slice(ParameterPair):
    """Two parameters, with the others held at the anchor even where their best is known."""

    def __init__(self, objective: Objective, pair: Pair, anchor: Floats) -> None:
        super().__init__(objective, pair, anchor)
        self.is_slice, self.cost, self._anchor = True, objective.cost, anchor

    def lowest(self) -> Floats | None:
        """The parameters at its lowest place, if Newton's method finds that from the anchor."""
        objective = self.objective
        for step, point in newton_steps(objective, self._anchor, _NEWTON_STEPS, self.pair):
            if (np.abs(step) <= 1e-6 * np.abs(point)).all():
                return point if objective.loss(point) <= objective.loss(self._anchor) else None
        return None


class PrincipalPlane(Projection):
    """The plane that lies nearest to the paths. Their own losses can differ from the plane's."""

    def __init__(self, objective: Objective, paths: Iterable[Floats]) -> None:
        self.objective, self.cost = objective, objective.cost
        whole = list(paths)
        numbers = sum(path.size for path in whole)
        stride = math.ceil(numbers / _MOST_NUMBERS)
        points = np.vstack([path[::stride] for path in whole])
        self.origin: Floats = points.mean(axis=0)
        points -= self.origin
        self.axes = _principal_axes(points)
        # The first path starts at the lower left.
        self.axes *= np.where(self.place(whole[0][0]) > 0, -1, 1)[:, np.newaxis]
        held, variance = np.square(points @ self.axes.T).sum(), np.vdot(points, points)
        self.explained = float(min(held / variance, 1)) if variance else 1.0

    def place(self, points: Floats) -> Floats:
        places: Floats = (points - self.origin) @ self.axes.T
        return places

    def loss(self, plane_points: Floats) -> Floats:
        return _loss_on_plane(self.objective, self.origin, self.axes, plane_points)


def _principal_axes(centred: Floats) -> Floats:
    """By subspace iteration, which takes a small part of the time of a whole SVD."""
    basis = np.random.default_rng(0).normal(size=(centred.shape[1], _SUBSPACE))
    for _ in range(_PASSES):
        basis = np.asarray(np.linalg.qr(centred.T @ (centred @ basis)).Q)
    placed = centred @ basis
    strongest = np.linalg.eigh(placed.T @ placed).eigenvectors[:, :-3:-1]
    return np.asarray((basis @ strongest).T)


def _loss_on_plane(objective: Objective, origin: Floats, axes: Floats, places: Floats) -> Floats:
    flat = places.reshape(-1, 2)
    losses = np.empty(len(flat))
    for own in blocks(len(flat), len(origin), 1 << 20):
        losses[own] = objective.loss(origin + flat[own] @ axes)
    return losses.reshape(places.shape[:-1])
