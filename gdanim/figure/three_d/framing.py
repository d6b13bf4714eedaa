"""One scale and one set of ticks that suit the cube's panel from every viewpoint."""

import math
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.three_d.camera import FLOOR, Camera
from gdanim.figure.three_d.limits import Limits
from gdanim.figure.three_d.rulers import Edge, Labels, Ruler, floor_edges, upright_edge

_MARGIN = 0.3  # in ems
_STEEPEST = 75  # from this elevation on, the heights have no length to tick


class Framing:
    """It holds the floor, the labels and the `content`, which is points of the cube.

    A place in the camera's picture is `scale * place + origin` points from the Axes' corner.
    """

    def __init__(
        self, panel: PanelAxes, limits: Limits, views: Sequence[Camera], content: Floats
    ) -> None:
        self._panel, self._views, self._em = panel, views, panel.style.em
        count = 2 + (views[0].elevation < _STEEPEST)
        self.rulers = [Ruler(panel, limits, axis) for axis in range(count)]
        self._outline = _extremes(np.vstack([own.project(np.r_[FLOOR, content]) for own in views]))
        leftmost = {int((view.project(FLOOR) @ (1, -1e-5)).argmin()) for view in views}
        self.corner = FLOOR[leftmost.pop()] if len(leftmost) == 1 else None
        """Of the floor, on which the heights' ruler stands. It stands still beside a long turn."""
        self._foot = np.zeros(2)
        self._fit()
        for ruler in self.rulers:
            self._space_ticks(ruler)
        self._clear_corners()
        self._fit()

    def edges(self, ruler: Ruler, camera: Camera) -> list[Edge]:
        if ruler.axis == 2:
            return [
                upright_edge(
                    camera, self._foot if self.corner is None else camera.project(self.corner)
                )
            ]
        return floor_edges(camera, ruler.axis, fades=len(self._views) > 1)

    def _every_edge(self, ruler: Ruler) -> list[Edge]:
        views = self._views[: 1 if ruler.axis == 2 and self.corner is None else None]
        return [edge for view in views for edge in self.edges(ruler, view)]

    def _every_label(self, rulers: Sequence[Ruler]) -> list[Labels]:
        return [ruler.labels(edge) for ruler in rulers for edge in self._every_edge(ruler)]

    def _fit(self) -> None:
        """The largest scale at which everything is inside the Axes, by bisection."""
        on_floor = self.rulers[: 2 if self.corner is None else 3]
        turning = _Extent(self._outline, self._every_label(on_floor))
        room = self._panel.size - 2 * _MARGIN * self._em

        def extent(scale: float) -> Floats:
            own = turning.at(scale)
            if self.corner is not None:
                return own
            clear_of_all = own[0, 0] - 0.6 * self._em
            self._foot = np.array([clear_of_all / scale, 0])
            return _Extent(own / scale, self._every_label(self.rulers[2:])).at(scale)

        low, high = 0.1 * room.min(), 2 * room.max()
        for _ in range(13):
            scale = (low + high) / 2
            low, high = (
                (scale, high) if (np.ptp(extent(scale), axis=0) <= room).all() else (low, scale)
            )
        self.scale: float = low
        self.origin: Floats = self._panel.size / 2 - extent(low).mean(axis=0)

    def _space_ticks(self, ruler: Ruler) -> None:
        """As many as always stand apart, and a name that fits its edge."""
        edges, em = self._every_edge(ruler), self._em
        for most in range(6 if len(self._views) == 1 else 5, 1, -1):
            ruler.divide(most)
            overlaps = (self._overlaps(ruler, edge, ruler, edge, 0.6 * em) for edge in edges)
            if not any(np.triu(own, 1).any() for own in overlaps):
                break
        shortest = min(self.scale * math.dist(edge.start, edge.end) for edge in edges)
        room = max(shortest + 3 * em, min(11 * em, 0.6 * self._panel.size.min()))
        if len(self._views) == 1:
            ruler.fit_name(room, shortest)
        else:  # which end is the upper one changes as it turns
            ruler.fit_name(
                room if ruler.axis == 2 else min(room, 1.3 * shortest + 2 * em), math.inf
            )

    def _clear_corners(self) -> None:
        """Where two ticks ever meet, one goes for good: that of the floor's ruler which has more.

        One that stands close under the heights would pass for a height.
        """
        pairs = [*combinations(self.rulers, 2), *((own, own) for own in self.rulers)]
        for view, pair in product(self._views, pairs):
            one, other = sorted(pair, key=lambda ruler: (ruler.axis == 2, -len(ruler.ticks)))
            is_under_heights = one.axis < other.axis == 2 and self.corner is not None
            gap = (1.1 if is_under_heights else 0.2) * self._em
            for edge, other_edge in product(self.edges(one, view), self.edges(other, view)):
                overlaps = self._overlaps(one, edge, other, other_edge, gap)
                overlaps = np.tril(overlaps, -1) if one is other else overlaps
                for index in np.flatnonzero(overlaps.any(axis=1))[::-1].tolist():
                    one.drop_tick(index)

    def _overlaps(self, one: Ruler, edge: Edge, other: Ruler, other_edge: Edge, gap: float) -> Mask:
        """For each tick of one and each of the other, whether their labels come this near."""
        first, second = one.labels(edge), other.labels(other_edge)
        apart = np.abs(first.middles(self.scale)[:, np.newaxis] - second.middles(self.scale))
        meet = (apart < first.halves[:, np.newaxis] + second.halves + gap).all(axis=2)
        return np.asarray(meet)[: len(one.ticks), : len(other.ticks)]


class _Extent:
    """Of places, which grow with the scale, and of labels, which don't."""

    def __init__(self, places: Floats, labels: list[Labels]) -> None:
        self._anchors = np.vstack([places, *(own.anchors for own in labels * 2)])
        corners = (own.offsets + sign * own.halves for sign in (-1, 1) for own in labels)
        self._offsets = np.vstack([0 * places, *corners])

    def at(self, scale: float) -> Floats:
        return _extremes(scale * self._anchors + self._offsets)


def _extremes(places: Floats) -> Floats:
    return np.array([np.fmin.reduce(places), np.fmax.reduce(places)])
