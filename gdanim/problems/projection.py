"""Ways to lay many parameters on the plane of a landscape."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from gdanim.arrays import Floats, blocks, spread_over
from gdanim.problems.objective import Objective, Pair

_POINTS_OF_A_PATH = 300  # enough to find its principal directions


class Projection(ABC):
    cost: int  # the work in the loss at one point of the plane, in rows

    @abstractmethod
    def place(self, points: Floats) -> Floats:
        """Where each point falls on the plane: (…, 2)."""

    @abstractmethod
    def loss(self, plane_points: Floats) -> Floats: ...


class ParameterPair(Projection):
    """Two parameters, with the others at their best or, where that isn't known, at the anchor."""

    def __init__(self, objective: Objective, pair: Pair, anchor: Floats | None = None) -> None:
        self.objective, self.pair = objective, pair
        self.is_slice = len(objective.names) > 2 and not objective.has_profile
        self.cost = objective.cost if self.is_slice else objective.profile_cost
        self._origin = np.zeros(len(objective.names)) if anchor is None else anchor.copy()
        self._origin[list(pair)] = 0

    def place(self, points: Floats) -> Floats:
        return self.objective.centred(points)[..., list(self.pair)]

    def loss(self, plane_points: Floats) -> Floats:
        if not self.is_slice:
            return self.objective.profile(self.pair, plane_points)
        axes = np.equal.outer(self.pair, np.arange(len(self._origin))).astype(float)
        return _loss_on_plane(self.objective, self._origin, axes, plane_points)


class PrincipalPlane(Projection):
    """The plane that lies nearest to the paths. Their own losses can differ from the plane's."""

    def __init__(self, objective: Objective, paths: Iterable[Floats]) -> None:
        self.objective, self.cost = objective, objective.cost
        whole = list(paths)
        points = np.vstack([path[spread_over(len(path), _POINTS_OF_A_PATH)] for path in whole])
        self.origin: Floats = sum(path.sum(axis=0) for path in whole) / sum(map(len, whole))
        self.axes = _principal_axes(points - self.origin)
        # Time runs from left to right, and the first path starts below.
        self.axes *= np.where(self.place(whole[0][0]) > 0, -1, 1)[:, np.newaxis]
        held = sum(np.square(self.place(path)).sum() for path in whole)
        variance = sum(np.square(path - self.origin).sum() for path in whole)
        self.explained = float(min(held / variance, 1)) if variance else 1.0

    def place(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.axes.T

    def loss(self, plane_points: Floats) -> Floats:
        return _loss_on_plane(self.objective, self.origin, self.axes, plane_points)


def _principal_axes(centred: Floats) -> Floats:
    padded = np.vstack([centred, np.zeros_like(centred[0])])  # one point still needs two axes
    return np.asarray(np.linalg.svd(padded, full_matrices=False).Vh[:2])


def _loss_on_plane(objective: Objective, origin: Floats, axes: Floats, places: Floats) -> Floats:
    flat = places.reshape(-1, 2)
    losses = np.empty(len(flat))
    for own in blocks(len(flat), len(origin), 1 << 20):
        losses[own] = objective.loss(origin + flat[own] @ axes)
    return losses.reshape(places.shape[:-1])
