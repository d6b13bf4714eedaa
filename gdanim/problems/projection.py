"""Ways to lay many parameters on the plane of a landscape."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from gdanim.arrays import Floats, blocks
from gdanim.problems.objective import Objective, Pair

_MOST_NUMBERS = 10_000_000  # longer paths are thinned
_SUBSPACE = 10
_PASSES = 5

_MISS = 0.03  # of a loss


class Projection(ABC):
    objective: Objective
    cost: int  # the work in the loss at one point of the plane, in rows

    @abstractmethod
    def place(self, points: Floats) -> Floats:
        """Where each point falls on the plane: (…, 2)."""

    @abstractmethod
    def loss(self, plane_points: Floats) -> Floats: ...

    def misses(self, points: Floats) -> Floats:
        """By what share of their own losses the heights at their places are off."""
        own = self.objective.loss(points)
        with np.errstate(all="ignore"):
            return np.nan_to_num(np.abs(self.loss(self.place(points)) / own - 1))

    def has_losses_of(self, points: Floats) -> bool:
        """As far as contours can tell."""
        return bool((self.misses(points) <= _MISS).all())


class ParameterPair(Projection):
    """Two parameters, with the others at their best or, where that isn't known, at the anchor."""

    def __init__(self, objective: Objective, pair: Pair, anchor: Floats | None = None) -> None:
        self.objective, self.pair = objective, pair
        self.is_slice = len(objective.names) > 2 and not objective.has_profile
        self.cost = objective.cost if self.is_slice else objective.profile_cost
        self._origin = np.zeros(len(objective.names)) if anchor is None else anchor.copy()
        self._origin[list(pair)] = 0

    def balanced_spans(self) -> Floats:
        """Along its axes, over which the loss curves alike."""
        return self.objective.balanced_spans()[list(self.pair)]

    def place(self, points: Floats) -> Floats:
        return self.objective.centred(points)[..., list(self.pair)]

    def loss(self, plane_points: Floats) -> Floats:
        if not self.is_slice:
            return self.objective.profile(self.pair, plane_points)
        axes = np.equal.outer(self.pair, np.arange(len(self._origin))).astype(float)
        return _loss_on_plane(self.objective, self._origin, axes, plane_points)


class PairSection(ParameterPair):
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


def truest_pairing(
    objective: Objective, pairs: Sequence[Pair], path: Floats, minimum: Floats
) -> ParameterPair:
    """The first pair's profile, unless the path stalls with some other parameter far off.

    It would seem to stop on a slope there, or even to climb. The plane through its start, its end
    and the minimum may then hold the path, or else another pair may show the one that lags.
    """
    profiles = [ParameterPair(objective, pair) for pair in pairs]
    last, least = objective.loss(path[-1]), objective.loss(minimum)
    hidden = last - profiles[0].loss(profiles[0].place(path[-1:]))[0]
    if not hidden > _MISS * max(last - least, _MISS * last):
        return profiles[0]
    ends, points = np.array([path[0], path[-1], minimum]), np.vstack([path, minimum])
    sections = [PairSection(objective, pair, ends) for pair in pairs]
    true = (section for section in sections if section.has_losses_of(points))
    return next(true, None) or min(profiles, key=lambda profile: profile.misses(path[-1:])[0])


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
        return (points - self.origin) @ self.axes.T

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
