"""Paths and marks on a surface, which are faint where a hill hides them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.figure.artists.stroke import ABOVE_FIXED, Marker, Pen, Stroke
from gdanim.figure.artists.trail import head_marker
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style
from gdanim.figure.three_d.cube import Cube
from gdanim.figure.three_d.horizon import Horizon
from gdanim.figure.timeline import Moment
from gdanim.views.surface.relief import Relief

_TANGLED = 8  # a path this many sides long has no room for dots or a halo
_MOST_DOTTED = 2  # runs
START, _OWN_LOSS, _HEAD = (ABOVE_FIXED + layer for layer in (1, 2, 3))  # zorders


class Marks:
    """Those that are hidden are hollow, and smaller."""

    def __init__(self, cube: Cube, colour: str, zorder: float) -> None:
        self._cube, self._colour = cube, colour
        self._seen, self._hidden = (cube.stroke(zorder=zorder) for _ in range(2))
        self._last: tuple[object, Mask] = None, np.empty(0, bool)

    def sees(self, points: Floats, horizon: Horizon) -> Mask:
        if (key := (points.tobytes(), horizon)) != self._last[0]:
            self._last = key, horizon.sees(points)
        return self._last[1]

    def at(self, points: Floats, marker: Marker, horizon: Horizon) -> Iterator[Stroke]:
        places, is_seen = self._cube.camera.project(points), self.sees(points, horizon)
        is_hidden = ~is_seen & np.isfinite(points).all(axis=1)
        if is_hidden.any():
            self._hidden.marker = replace(
                marker, size=0.75 * marker.size, face=None, edge=self._colour
            )
            yield self._hidden.set_points(places[is_hidden])
        if is_seen.any():
            self._seen.marker = marker
            yield self._seen.set_points(places[is_seen])


def own_loss_marker(style: Style, colour: str) -> Marker:
    return Marker("D", 0.42 * style.em, style.panel, colour, 1.3 * style.unit)


class Track:
    """A run's path and its head, with a stem to its own loss where that is off the surface."""

    def __init__(self, panel: Panel, cube: Cube, relief: Relief, shown: ShownRun, pen: Pen) -> None:
        self._panel, self._cube, self._relief, self._shown = panel, cube, relief, shown
        self._route = route = relief.routes[shown]
        weight = float(np.clip(1.5 / np.sqrt(route.length + 1e-9), 0.4, 1))
        pen = replace(pen, width=weight * pen.width)
        has_dots = route.length <= _TANGLED and len(panel.runs) <= _MOST_DOTTED
        dot = Marker("o", 2.1 * pen.width, pen.colour, pen.colour, 0) if has_dots else None
        self._line = cube.stroke(pen if route.length <= _TANGLED else replace(pen, halo=None), dot)
        self._behind = cube.stroke(Pen(pen.colour, 0.4 * pen.width, (2, 2.5)))
        self._head, self._dot = Marks(cube, shown.colour, _HEAD), panel.head(shown).marker
        self._stem = cube.stroke(Pen(shown.colour, 1.3 * panel.style.unit), None, _OWN_LOSS)
        # Under a still camera, each is asked for again and again.
        self._head_point = lru_cache(1)(partial(relief.head, shown))
        self._route_seen = lru_cache(1)(
            lambda horizon: (horizon.camera.project(route.points), horizon.sees(route.points))
        )

    def line_at(self, moment: Moment, horizon: Horizon) -> Iterator[Stroke]:
        route, head = self._route, self._head_point(moment)
        count = len(route.up_to(self._shown.position(moment)))
        passed, is_seen = (own[:count] for own in self._route_seen(horizon))
        places = np.vstack([passed, self._cube.camera.project(head)])
        is_seen = np.append(is_seen, self._head.sees(head[np.newaxis], horizon))
        if (is_hidden := ~is_seen & np.isfinite(places[:, 1])).any():
            is_behind = np.convolve(is_hidden, [1, 1, 1])[1:-1] > 0
            yield self._behind.set_points(np.where(is_behind[:, np.newaxis], places, np.nan))
        dotted = np.flatnonzero(route.is_dotted[:count] & is_seen[:-1])
        yield self._line.set_points(np.where(is_seen[:, np.newaxis], places, np.nan), dotted)

    def head_at(self, moment: Moment, horizon: Horizon) -> Iterator[Stroke]:
        head = self._head_point(moment)
        if self._dot and np.isfinite(head).all():
            marker = head_marker(self._panel, self._dot, self._relief.limits.on_floor(head[:2]))
            yield from self._head.at(head[np.newaxis], marker, horizon)
            if self._relief.is_off_surface:
                yield self._own_loss(moment, head)

    def _own_loss(self, moment: Moment, head: Floats) -> Stroke:
        """Beyond the cube, an arrowhead stands for it."""
        height = self._relief.own_height(self._shown, moment)
        marker = own_loss_marker(self._panel.style, self._shown.colour)
        shape = "v" if height < -0.01 else "^" if not height < 1.01 else marker.shape
        self._stem.marker = replace(marker, shape=shape)
        ends = np.array([head, (*head[:2], np.clip(height, 0, 1))])
        return self._stem.set_points(self._cube.camera.project(ends), slice(1, 2))
