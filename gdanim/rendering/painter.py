"""Paints frames by restoring and redrawing only the rectangles where something moves."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import BboxBase

from gdanim.arrays import Pixels
from gdanim.figure.live_text import LiveText
from gdanim.figure.stroke import Stroke
from gdanim.figure.timeline import Moment
from gdanim.rendering.chart import Chart

Rectangle = tuple[slice, slice]  # rows and columns

_OVERHANG = 12  # points: how far a line or marker may reach past what matplotlib calls its extent


def blank_renderer(chart: Chart) -> tuple[RendererAgg, Pixels]:
    """A renderer of the chart's size, filled with its paper, and its pixels."""
    renderer = RendererAgg(*chart.size, chart.figure.dpi)
    pixels: Pixels = np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]
    pixels[:] = paper_of(chart)
    return renderer, pixels


def paper_of(chart: Chart) -> Pixels:
    return np.frombuffer(bytes.fromhex(chart.style.paper[1:] + "ff"), np.uint32)


class Painter:
    def __init__(self, chart: Chart) -> None:
        (self._section,) = chart.sections
        self._renderer, self.pixels = blank_renderer(chart)
        with chart.showing([Moment(chart.scene.recorded[-1])], moving=False):
            chart.draw(self._renderer)
        self._background = self.pixels.copy()
        self._start_over()

    def _start_over(self) -> None:
        self.pixels[:] = self._background
        self._ground = self._background.copy()  # the background, and the finished pieces of trail
        self._finished = 0
        self._printed: int | None = None
        self._painted: dict[object, list[Rectangle]] = {}

    def paint(self, moment: Moment) -> list[Rectangle]:
        """Bring `pixels` to this moment. Going forwards, only the returned rectangles change."""
        section = self._section
        finished = section.finished_count(moment)
        if finished < self._finished:
            self._start_over()
        zones: dict[object, Iterable[Artist]] = {
            panel: panel.moving(moment) for panel in section.panels
        }
        if moment.iteration != self._printed:
            zones[section.header], self._printed = section.header.moving(moment), moment.iteration

        for zone in zones:
            for rectangle in self._painted.get(zone, []):
                self.pixels[rectangle] = self._ground[rectangle]
        touched = self._draw(section.finished(self._finished, finished))
        for rectangle in touched:
            self._ground[rectangle] = self.pixels[rectangle]
        self._finished = finished
        for zone, artists in zones.items():
            painted = self._draw(artists)
            touched += painted + self._painted.get(zone, [])
            self._painted[zone] = painted
        return _merged(touched)

    def _draw(self, artists: Iterable[Artist]) -> list[Rectangle]:
        (height, width), reached = self.pixels.shape, []
        for artist in artists:
            artist.draw(self._renderer)
            (left, bottom), (right, top) = _corners(artist.get_window_extent(self._renderer))
            if not isinstance(artist, Stroke | LiveText):
                reach = _OVERHANG * self._renderer.dpi / 72
                left, bottom, right, top = left - reach, bottom - reach, right + reach, top + reach
                if not left < right:  # a collection doesn't know its extent
                    left, bottom, right, top = 0, 0, width, height
            if artist.get_clip_on() and (clip := artist.get_clip_box()) is not None:
                (x0, y0), (x1, y1) = _corners(clip)
                left, bottom, right, top = (
                    max(left, x0),
                    max(bottom, y0),
                    min(right, x1),
                    min(top, y1),
                )
            if left < right and bottom < top:
                reached.append(
                    (_span(height - top, height - bottom, height), _span(left, right, width))
                )
        return _merged(reached)


def _corners(box: BboxBase) -> list[list[float]]:
    corners: list[list[float]] = box.get_points().tolist()
    return corners


def _span(low: float, high: float, most: int) -> slice:
    """With a pixel to spare, for antialiasing."""
    return slice(math.floor(min(max(low - 1, 0), most)), math.ceil(min(max(high + 1, 0), most)))


def _merged(rectangles: list[Rectangle]) -> list[Rectangle]:
    """Rectangles that cover these, and don't overlap."""
    apart: list[Rectangle] = []
    while rectangles:
        rows, columns = rectangles.pop()
        for index, (other_rows, other_columns) in enumerate(apart):
            if _overlap(rows, other_rows) and _overlap(columns, other_columns):
                del apart[index]
                rectangles.append((_union(rows, other_rows), _union(columns, other_columns)))
                break
        else:
            apart.append((rows, columns))
    return apart


def _overlap(one: slice, other: slice) -> bool:
    return bool(one.start < other.stop and other.start < one.stop)


def _union(one: slice, other: slice) -> slice:
    return slice(min(one.start, other.start), max(one.stop, other.stop))
