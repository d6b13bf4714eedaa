"""Paints frames by restoring and redrawing only the rectangles where something moves."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg

from gdanim.arrays import Indices, Mask, Pixels
from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import Stroke
from gdanim.figure.panel import Panel
from gdanim.figure.timeline import Moment
from gdanim.rendering.chart import Chart
from gdanim.rendering.rectangles import Rectangle, merged, span

type Part = Panel | LiveText

_BLOCK = 1 << 15  # pixels
_OVERHANG = 12  # points: how far a line or marker may reach past what matplotlib calls its extent


@dataclass(frozen=True)
class Frame:
    """It is only good until the next is painted."""

    pixels: Pixels
    changes: Sequence[tuple[Rectangle, Mask]]  # the pixels that differ from the frame before

    def changed_places(self) -> Iterator[Indices]:
        """The same pixels, counted row after row through the whole frame, in blocks."""
        width, block = self.pixels.shape[1], []
        for number, ((rows, columns), differs) in enumerate(self.changes, 1):
            places = np.flatnonzero(differs)
            skipped = places // differs.shape[1] * (width - differs.shape[1])
            block.append(places + skipped + (width * rows.start + columns.start))
            if number == len(self.changes) or sum(map(len, block)) > _BLOCK:
                yield np.concatenate(block)
                block = []


class Canvas:
    """A renderer of the chart's size, filled with its paper."""

    def __init__(self, chart: Chart) -> None:
        self.renderer = RendererAgg(*chart.size, chart.figure.dpi)
        self.pixels: Pixels = np.asarray(self.renderer.buffer_rgba()).view(np.uint32)[..., 0]
        self.pixels[:] = np.frombuffer(bytes.fromhex(chart.style.paper[1:] + "ff"), np.uint32)
        self.whole = Rectangle(*(slice(0, side) for side in self.pixels.shape))

    def copy_from(self, other: "Canvas", rectangles: Iterable[Rectangle]) -> None:
        for rectangle in rectangles:
            self.pixels[rectangle] = other.pixels[rectangle]

    def draw(self, artists: Iterable[Artist]) -> list[Rectangle]:
        """Returns rectangles that hold all that they have drawn."""
        reached = []
        for artist in artists:
            artist.draw(self.renderer)
            reached += self._reach(artist)
        return merged(reached)

    def _reach(self, artist: Artist) -> list[Rectangle]:
        height, width = self.pixels.shape
        if isinstance(artist, Stroke | LiveText):
            left, bottom, right, top = artist.edges(self.renderer)
        else:
            left, bottom, right, top = map(float, artist.get_window_extent(self.renderer).extents)
            reach = _OVERHANG * self.renderer.dpi / 72
            left, right = min(left, right) - reach, max(left, right) + reach
            bottom, top = min(bottom, top) - reach, max(bottom, top) + reach
            if not np.isfinite(left + right + bottom + top):  # a collection doesn't know its extent
                left, bottom, right, top = 0, 0, width, height
        if artist.get_clip_on() and (clip := artist.get_clip_box()) is not None:
            (x0, y0), (x1, y1) = clip.get_points().tolist()
            left, bottom, right, top = max(left, x0), max(bottom, y0), min(right, x1), min(top, y1)
        if not (left < right and bottom < top):
            return []
        return [Rectangle(span(height - top, height - bottom, height), span(left, right, width))]


class Painter:
    def __init__(self, chart: Chart) -> None:
        (self._section,) = chart.sections
        self._canvas = Canvas(chart)
        self._background = Canvas(chart)  # finished pieces of trail are added to it
        with chart.showing([Moment(chart.scene.recorded[-1])], moving=False):
            chart.draw(self._background.renderer)
        self._without_trails = self._background.pixels.copy()
        self._start_over()

    def _start_over(self) -> None:
        self._background.pixels[:] = self._without_trails
        self._finished = 0
        self._stale = [self._canvas.whole]
        self._painted: dict[Part, tuple[Hashable, list[Rectangle]]] = {}

    @property
    def pixels(self) -> Pixels:
        """The canvas itself, which the next frame paints over."""
        return self._canvas.pixels

    def frames(self, moments: Iterable[Moment]) -> Iterator[Frame]:
        self._start_over()
        shown = np.zeros_like(self.pixels)
        for moment in moments:
            changes = []
            for rectangle in chain.from_iterable(own.bands() for own in self.paint(moment)):
                old, new = shown[rectangle], self.pixels[rectangle]
                if (differs := old != new).any():
                    old[:] = new
                    changes.append((rectangle, differs))
            yield Frame(shown, changes)

    def paint(self, moment: Moment) -> list[Rectangle]:
        """Bring `pixels` to this moment. Only the returned rectangles change."""
        section, canvas = self._section, self._canvas
        finished = section.finished_count(moment)
        if finished < self._finished:
            self._start_over()
        stale = self._stale + self._background.draw(section.finished(self._finished, finished))
        self._finished, self._stale = finished, []

        # A panel or a line of the header that looks as it did is left alone.
        texts = section.header.moving(moment)
        appearances: dict[Part, Hashable] = {
            panel: panel.appearance(moment) for panel in section.panels
        }
        appearances |= {text: text.get_text() for text in texts}
        for part, (appearance, reached) in list(self._painted.items()):
            if appearance != appearances.get(part):
                stale += reached
                del self._painted[part]
        spared = [own for _, reached in self._painted.values() for own in reached]
        canvas.copy_from(self._background, stale)
        for part, appearance in appearances.items():
            if part not in self._painted:
                reached = canvas.draw(part.moving(moment) if isinstance(part, Panel) else [part])
                self._painted[part] = appearance, reached
                stale += reached
        touched = merged(stale)

        if any(own.overlaps(other) for own in spared for other in touched):
            self._stale, self._painted = merged(touched + spared), {}
            return self.paint(moment)
        return touched
