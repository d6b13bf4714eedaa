"""What a surface hides of itself, by the floating horizon method."""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.figure.three_d.camera import FLOOR, Camera
from gdanim.figure.three_d.grid import Outlines, interpolate

type Side = Callable[[Floats], tuple[Floats, Mask]]  # a horizon's `top` or `underside`

_GLANCING = 0.4  # the length at which a unit of depth is drawn
_GRAZING = 0.002  # of the cube's side: a point that lies no further below the horizon is seen


class Horizon:
    """Each column of the picture shows one line across the floor. Along it, a point's top is seen
    if it is drawn higher than all that is nearer, and its underside if it is drawn lower.

    Move each hidden point up onto the horizon, and a shape on the surface becomes exactly the
    part of it that is seen. So shapes need neither cutting into tiles nor sorting by depth.
    """

    def __init__(self, camera: Camera, heights: Floats, fineness: int) -> None:
        self.camera, self._sides = camera, np.array(camera.sides[:2])
        # A column runs through each corner, and between two corners there are equally many.
        self._corners = np.sort(camera.project(FLOOR[:4])[:, 0])
        shares = np.linspace(0, 3, 3 * (fineness // 2) + 1)
        self._across = across = np.interp(shares, range(4), self._corners)
        near, far = self._ends(across)
        depth = near + np.linspace(0, 1, fineness)[:, np.newaxis] * (far - near)
        x, y = (
            across * right + depth * away + 0.5
            for right, away in camera.bearings.T / self._sides[:, np.newaxis]
        )
        rise = camera.matrix[:, 1]
        self._ups = (x - 0.5) * rise[0] + (y - 0.5) * rise[1] + interpolate(heights, x, y) * rise[2]
        self._highest, self._lowest = np.fmax.accumulate(self._ups), np.fmin.accumulate(self._ups)

    def _ends(self, across: Floats) -> tuple[Floats, Floats]:
        """The depths at which each column's line enters the floor, and leaves it."""
        right, away = self.camera.bearings
        (x, y), reach = np.outer(-right / away, across), self._sides / 2 / np.abs(away)
        return np.maximum(x - reach[0], y - reach[1]), np.minimum(x + reach[0], y + reach[1])

    def _before(self, points: Floats, across: Floats) -> tuple[Floats, Floats]:
        """The place in the horizon's grid one row nearer than each point."""
        near, far = self._ends(across)
        depth = (points[:, :2] - 0.5) @ (self._sides * self.camera.bearings[1])
        row = (depth - near) / np.maximum(far - near, 1e-12) - 1 / (len(self._ups) - 1)
        return np.interp(across, self._corners, np.linspace(0, 1, 4)), row

    def top(self, points: Floats) -> tuple[Floats, Mask]:
        """Where each point of the surface is drawn, and whether it is seen there from above."""
        return self._side(points, self._highest, 1)

    def sees(self, points: Floats) -> Mask:
        return self.top(points)[1]

    def underside(self, points: Floats) -> tuple[Floats, Mask]:
        return self._side(points, self._lowest, -1)

    def _side(self, points: Floats, horizon: Floats, sign: int) -> tuple[Floats, Mask]:
        places = self.camera.project(points)
        before = interpolate(horizon, *self._before(points, places[:, 0]))
        hidden_by = np.fmax(sign * (before - places[:, 1]), 0)
        places[:, 1] += sign * hidden_by
        return places, (hidden_by <= (_GRAZING if sign > 0 else 0)) & np.isfinite(places[:, 1])

    def share_seen(self) -> float:
        """Of the surface's top. What is seen at a glancing angle counts for less."""
        near, far = self._ends(self._across)
        face_on = _GLANCING * np.maximum(far - near, 1e-9) / (len(self._ups) - 1)
        return float(np.mean(np.fmin(np.nan_to_num(np.diff(self._highest, axis=0)) / face_on, 1)))

    def shows_underside(self) -> bool:
        return bool((self._ups[1:] < self._lowest[:-1]).any())

    def folds(self) -> Floats:
        """The lines along which the surface turns out of sight, as they are drawn."""
        x, y = Outlines(np.gradient(self._ups, axis=0)).level(0).T
        ups, highest, lowest = (
            interpolate(own, x, y) for own in (self._ups, self._highest, self._lowest)
        )
        across = np.interp(x, np.linspace(0, 1, len(self._across)), self._across)
        is_seen = (ups >= highest - _GRAZING) | (ups <= lowest + _GRAZING)
        return np.column_stack([across, np.where(is_seen, ups, np.nan)])
