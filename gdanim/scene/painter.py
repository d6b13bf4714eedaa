"""Paints frames by restoring and redrawing only the rectangles where something moves."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from gdanim.arrays import Pixels
from gdanim.scene.stage import Stage
from gdanim.timeline import Moment

Rectangle = tuple[slice, slice]  # rows and columns

_OVERHANG = 7  # points: how far a stroke, or its corner, may reach past the artist's extent


class Painter:
    def __init__(self, figure: Figure, stage: Stage) -> None:
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        self._stage, self._renderer = stage, canvas.get_renderer()
        self._bounds, self._overhang = figure.bbox, _OVERHANG * figure.dpi / 72 + 1
        self.pixels: Pixels = np.asarray(canvas.buffer_rgba()).view(np.uint32)[..., 0]
        self._background = self.pixels.copy()
        self._start_over()

    def _start_over(self) -> None:
        self.pixels[:] = self._background
        self._ground = self._background.copy()  # the background, and the finished pieces of trail
        self._settled = 0
        self._named: int | None = None
        self._painted: dict[object, list[Rectangle]] = {}

    def paint(self, moment: Moment) -> list[Rectangle]:
        """Bring `pixels` to this moment. Going forwards, only the returned rectangles change."""
        stage = self._stage
        settled = stage.settled_count(moment.position)
        if settled < self._settled:
            self._start_over()
        zones: dict[object, Iterable[Artist]] = {
            panel: panel.moving(moment) for panel in stage.panels
        }
        if moment.named != self._named:
            zones[stage.header], self._named = stage.header.moving(moment.named), moment.named

        for zone in zones:
            for rectangle in self._painted.get(zone, []):
                self.pixels[rectangle] = self._ground[rectangle]
        touched = [
            box for piece in stage.settled(self._settled, settled) for box in self._draw([piece])
        ]
        for rectangle in touched:
            self._ground[rectangle] = self.pixels[rectangle]
        self._settled = settled
        for zone, artists in zones.items():
            painted = self._draw(artists)
            touched += _around(painted + self._painted.get(zone, []))
            self._painted[zone] = painted
        return touched

    def _draw(self, artists: Iterable[Artist]) -> list[Rectangle]:
        height, reached = len(self.pixels), []
        for artist in artists:
            artist.draw(self._renderer)
            extent = artist.get_window_extent(self._renderer).get_points()
            clip = (artist.get_clip_box() or self._bounds).get_points()
            left, bottom = np.fmax(extent[0] - self._overhang, clip[0] - 1).tolist()
            right, top = np.fmin(extent[1] + self._overhang, clip[1] + 1).tolist()
            if left < right and bottom < top:
                reached.append((_span(height - top, height - bottom), _span(left, right)))
        return _around(reached)


def _span(low: float, high: float) -> slice:
    return slice(max(math.floor(low), 0), max(math.ceil(high), 0))


def _around(rectangles: list[Rectangle]) -> list[Rectangle]:
    """One rectangle that holds them all, or none."""
    if not rectangles:
        return []
    rows, columns = (
        slice(min(span.start for span in spans), max(span.stop for span in spans))
        for spans in zip(*rectangles, strict=True)
    )
    return [(rows, columns)]
