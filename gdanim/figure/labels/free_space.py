"""Keeps track of what is drawn where in a panel, so that labels can go where nothing is."""

from collections.abc import Callable
from itertools import product

import numpy as np

from gdanim.arrays import Floats, Indices, Mask, distances_along, evenly_along

LABEL = 40.0  # the cost of covering a cell of another label
POINT = 6.0
LINE = 1.0
_MISLEADING = 6.0
_OUTSIDE = 1e5
_MOST_SAMPLES = 20_000
_AROUND = np.array(list(product((-1, 0, 1), repeat=2)))


class FreeSpace:
    """A grid of costs over the Axes. Places and sizes are points from their lower left corner."""

    def __init__(self, width: float, height: float, em: float) -> None:
        self.size = np.array([width, height])
        self.cell = max(0.3 * em, max(width, height) / 160)
        self.x, self.y = (
            np.arange(0.5, max(side / self.cell, 1)) * self.cell for side in self.size
        )
        self._costs = np.zeros((len(self.y), len(self.x)))

    def add_points(self, points: Floats, cost: float = POINT, radius: float = 0) -> None:
        inside = points[((points >= 0) & (points <= self.size)).all(axis=1)]
        cells = self._cells(inside[:, np.newaxis] + radius * _AROUND if radius else inside)
        self._costs[cells] = np.maximum(self._costs[cells], cost)

    def add_line(self, points: Floats, cost: float = LINE) -> None:
        self.add_points(self.along(points, self.cell / 1.5), cost)

    def add_box(self, centre: Floats, size: Floats, cost: float = LABEL) -> None:
        self._costs[self._box_cells(centre, size)] = cost

    def has_label(self, centre: Floats, size: Floats) -> bool:
        return bool((self._costs[self._box_cells(centre, size)] >= LABEL).any())

    def _box_cells(self, centre: Floats, size: Floats) -> tuple[Indices, ...]:
        reach = size / 2 + self.cell / 2
        return np.ix_(np.abs(self.y - centre[1]) < reach[1], np.abs(self.x - centre[0]) < reach[0])

    def along(self, points: Floats, spacing: float) -> Floats:
        """Evenly spaced points on the part of a line that is in view."""
        near = points[np.isfinite(points).all(axis=1)].clip(-20 * self.size, 20 * self.size)
        if len(near) > 1:
            count = min(distances_along(near)[-1] / spacing + 2, _MOST_SAMPLES)
            near = evenly_along(near, int(count))
        inside: Floats = near[((near >= 0) & (near <= self.size)).all(axis=1)]
        return inside

    def _covered(self, size: Floats) -> Floats:
        sums = np.pad(self._costs.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
        (left, right), (bottom, top) = (
            ((np.arange(count) - half).clip(0, count), (np.arange(count) + half + 1).clip(0, count))
            for count, half in zip(
                self._costs.shape[::-1], (size / 2 / self.cell).round().astype(int), strict=True
            )
        )
        rows = sums[top] - sums[bottom]
        covered: Floats = rows[:, right] - rows[:, left]
        return covered

    def costs(self, size: Floats) -> Floats:
        """Of a box of this size, centred on each cell."""
        past_x, past_y = (
            np.maximum(np.abs(own - side / 2) + length / 2 + 1 - side / 2, 0)
            for own, side, length in zip((self.x, self.y), self.size, size, strict=True)
        )
        costs: Floats = self._covered(size) + _OUTSIDE * (past_x + past_y[:, np.newaxis])
        return costs

    def crowding(self, size: Floats) -> Callable[[Floats], Mask]:
        """Tells whether anything that is here by now lies in a box of this size around a place."""
        is_crowded = self._covered(size) > 0
        return lambda places: is_crowded[self._cells(places)]

    def at(self, places: Floats) -> Floats:
        return self._costs[self._cells(places)]

    def _cells(self, places: Floats) -> tuple[Indices, Indices]:
        cells = (places / self.cell).clip(0, (len(self.x) - 1, len(self.y) - 1)).astype(np.intp)
        return cells[..., 1], cells[..., 0]

    def is_free(self, centre: Floats, size: Floats) -> bool:
        low, high = centre - size / 2, centre + size / 2
        if (low < 0).any() or (high > self.size).any():
            return False
        (left, bottom), (right, top) = (low / self.cell).astype(int), (high / self.cell).astype(int)
        return not self._costs[bottom : top + 1, left : right + 1].any()

    def _gaps(self, size: Floats, places: Floats) -> Floats:
        """From a box of this size around each cell to the nearest of the places."""
        across, up = (
            np.maximum(np.abs(own[:, np.newaxis] - at) - length / 2, 0).astype(np.float32) ** 2
            for own, at, length in zip((self.x, self.y), places.T, size, strict=True)
        )
        gaps: Floats = np.sqrt((up[:, np.newaxis] + across).min(axis=2))
        return gaps

    def place(
        self, size: Floats, anchors: Floats, reach: float, rivals: Floats | None = None
    ) -> tuple[Floats, float]:
        """The best centre for a box within `reach` of an anchor, and what it would cover there.

        It avoids places that are nearer to `rivals`, which it would seem to name.
        """
        gaps, covered = self._gaps(size, anchors), self.costs(size)
        # Among free places, one with air around it reads best.
        air = np.minimum(self.costs(size + 4 * self.cell), 100) / 100
        level = (
            np.abs(self.y[:, np.newaxis] - anchors[:, 1]).min(axis=1, keepdims=True) / self.size[1]
        )
        total = covered + 2 * gaps / reach + 1e3 * (gaps > reach) + 2 * air + 5 * level
        if rivals is not None and len(rivals):
            total += _MISLEADING * (self._gaps(size, rivals) < gaps)
        row, column = np.unravel_index(total.argmin(), total.shape)
        cost = covered[row, column] + LABEL * (gaps[row, column] > reach)  # too far is as bad
        return np.array([self.x[column], self.y[row]]), float(cost)
