"""What all panels share: a cell of the sheet, framed axes, and the artists that move."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Transform

from gdanim.arrays import Floats
from gdanim.descent.run import Run
from gdanim.timeline import Moment
from gdanim.views.axis import Axis, Ticks
from gdanim.views.look import Look
from gdanim.views.sheet import AnyArtist, Box, Sheet
from gdanim.views.stroke import Marker, Stroke
from gdanim.views.style import LABEL_TEXT, SMALL_TEXT, Actor
from gdanim.views.trail import Trail

NOTE_HEIGHT = 24.0
_TICK_ROOM = 8.0  # a tick and the gap to its label
_LABEL_ROOM = LABEL_TEXT + 10
_BOTTOM_MARGIN = _TICK_ROOM + SMALL_TEXT + _LABEL_ROOM + 4
_RIGHT_MARGIN = 16.0
_DOTTED_CROSSINGS = 12  # a path this many times as long as it is wide has no room for dots


class Panel(ABC):
    """A panel draws its fixed parts once, in `build`. What moves depends on the moment alone."""

    shows_residuals: ClassVar[bool] = False
    ax: Axes

    def __init__(
        self,
        sheet: Sheet,
        cell: Box,
        actors: Sequence[Actor],
        peers: Sequence[Run],
        own_labels: tuple[str, str],
    ) -> None:
        self.sheet, self.cell, self.actors, self.own_labels = sheet, cell, actors, own_labels
        self.style, self.say, self.look = sheet.style, sheet.style.say, sheet.style.look
        self.peers = peers  # all runs on this ground set the limits, so that facets compare
        self.objective = peers[0].objective
        self.subject = self.style.subject(self.objective)
        self.trails: list[Trail] = []
        self.build()

    @classmethod
    def for_run(cls, run: Run, look: Look) -> type["Panel"]:
        """The panel that shows this run. Raises GdanimError where the view means nothing."""
        return cls

    @classmethod
    def ground(cls, run: Run, look: Look) -> Hashable:
        """Runs on equal ground can share a panel."""
        return run.objective.key

    @abstractmethod
    def build(self) -> None: ...

    def moving(self, moment: Moment) -> Iterator[Artist]:
        yield from (trail.tail(moment.position) for trail in self.trails)
        yield from (trail.head(moment.position) for trail in self.trails)

    def traces(self, iterations: Sequence[int]) -> Iterator[Artist]:
        """What a still keeps of these earlier iterations."""
        return iter(())

    def plot(
        self, x: Axis, y: Axis, note: str = "", *, aspect: float | None = None, right: float = 0
    ) -> None:
        """Frame the axes. `aspect` is the span of y that is drawn as long as one unit of x."""
        x, y = self.relabelled(x, y)
        numerals, font = self.say.numerals, self.sheet.font
        tick_width = font.width("−0.0", SMALL_TEXT)
        while True:  # the ticks set the margin, which sets the limits, which set the ticks
            left = _LABEL_ROOM + tick_width + _TICK_ROOM + 6
            box = self.cell.inset(left, _BOTTOM_MARGIN, max(right, _RIGHT_MARGIN), NOTE_HEIGHT)
            self.x, self.y = x, y
            if aspect:
                shape = aspect * box.height / box.width
                self.x, self.y = x.widened(y.span / shape), y.widened(x.span * shape)
            y_ticks = self.y.ticks(min(int(box.height / 42), 7), numerals)
            if (widest := self.widest(y_ticks)) <= tick_width:
                break
            tick_width = widest
        x_ticks = self.x.ticks(min(int(box.width / 52), 8), numerals)
        x_ticks = self.x.ticks(
            min(int(box.width / max(self.widest(x_ticks) + 16, 52)), 8), numerals
        )

        self.box, self.ax = box, self.sheet.figure.add_axes(self.sheet.fractions(box))
        self.ax.set(xlim=(self.x.low, self.x.high), ylim=(self.y.low, self.y.high))
        self._set_ticks(x_ticks, y_ticks)
        centre, middle = box.left + box.width / 2, box.bottom + box.height / 2
        x_room = 2 * min(centre - self.cell.left, self.cell.right - centre) - 8
        self.name_axis(self.ax.xaxis, x, x_ticks, x_room, va="baseline")
        self.name_axis(self.ax.yaxis, y, y_ticks, 2 * (self.cell.top - middle), va="baseline")
        self.ax.xaxis.set_label_coords(centre, self.cell.bottom + 9, self.sheet.points)
        self.ax.yaxis.set_label_coords(
            box.left - widest - _TICK_ROOM - 10, middle, self.sheet.points
        )
        self.annotate(note, box.left, box.top, self.cell.right - box.left - 4)

    def _set_ticks(self, x: Ticks, y: Ticks) -> None:
        def overhangs(place: float, label: str) -> bool:
            room = (self.x.high - place) / self.x.span * self.box.width + _RIGHT_MARGIN - 1
            return self.sheet.font.width(label, SMALL_TEXT) / 2 > room

        shown = [
            "" if overhangs(*tick) else tick[1] for tick in zip(x.places, x.labels, strict=True)
        ]
        self.ax.set_xticks(x.places, shown)
        self.ax.set_yticks(y.places, y.labels)

    def annotate(self, note: str, x: float, top: float, room: float, colour: str = "") -> float:
        """A line of small text above the axes, where it covers no data. Returns its width."""
        self.sheet.write(x, top + 7, note, SMALL_TEXT, room, color=colour or self.style.muted)
        return min(room, self.sheet.font.width(note, SMALL_TEXT))

    def relabelled(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        own_x, own_y = self.own_labels
        return replace(x, label=own_x or x.label), replace(y, label=own_y or y.label)

    def widest(self, ticks: Ticks) -> float:
        return max((self.sheet.font.width(label, SMALL_TEXT) for label in ticks.labels), default=0)

    def name_axis(self, drawn: Any, axis: Axis, ticks: Ticks, room: float, **how: Any) -> None:
        label = f"{axis.label} [{ticks.unit}]" if ticks.unit else axis.label
        label, size = self.sheet.font.fit(label, LABEL_TEXT, room)
        drawn.set_label_text(label, size=size, **how)

    @property
    def to_sheet(self) -> Transform:
        return self.ax.transData - self.sheet.points

    def mark(self, x: Any, y: Any, **how: Any) -> Line2D:
        """A fixed line or set of markers."""
        return self.ax.add_line(Line2D(x, y, **how))

    def loose(self, artist: AnyArtist) -> AnyArtist:
        artist.set_transform(self.ax.transData)
        artist.set_clip_box(self.ax.bbox)
        artist.set_snap(False)
        return self.sheet.loose(artist)

    def line(self, actor: Actor, weight: float = 1) -> Stroke:
        """An empty line in the actor's colour and dashes, to be moved."""
        return self.loose(Stroke(actor.colour, weight * self.style.stroke, actor.dashes))

    def faint_line(self, actor: Actor, weight: float, alpha: float) -> Stroke:
        return self.loose(Stroke(actor.colour, weight * self.style.stroke, alpha=alpha))

    def dots(self, actor: Actor, size: float) -> Stroke:
        """Empty markers in the actor's colour and shape, to be moved."""
        return self.markers(Marker(actor.marker, size, actor.colour, self.style.panel, 0.5))

    def markers(self, marker: Marker) -> Stroke:
        return self.loose(Stroke(marker.edge, 0, marker=marker))

    def add_trail(self, actor: Actor, x: Floats, y: Floats, *, dotted: bool = True) -> None:
        if actor.run.status == "diverged":  # once it has left for good, its swings only cross out
            frame = self.ax.viewLim
            is_inside = (frame.x0 <= x) & (x <= frame.x1) & (frame.y0 <= y) & (y <= frame.y1)
            shown = np.flatnonzero(is_inside).max(initial=0) + 2
            x, y = x[:shown], y[:shown]
        # A path that crosses itself many times would be a blot at the full width.
        on_sheet = self.to_sheet.transform(np.column_stack([x[:2000], y[:2000]]))
        inside = np.clip(on_sheet, 0, (self.sheet.box.width, self.sheet.box.height))
        crossings = np.abs(np.diff(inside, axis=0)).sum() / (np.ptp(inside, axis=0).sum() or 1)
        line = self.line(actor, float(np.clip(2.2 / np.sqrt(max(crossings, 1)), 0.45, 0.9)))
        if actor.run.status == "diverged" and len(self.actors) > 1 and crossings > 2:
            # The other runs must show through its swings.
            line.colour, line.width = (*line.colour[:3], 0.55), min(line.width, 1.7)
        if dotted and crossings < _DOTTED_CROSSINGS:
            line.marker = Marker("o", 2.3 * line.width, actor.colour, actor.colour, 0)
        self.trails.append(Trail(x, y, self.to_sheet, line, self.dots(actor, 10)))

    def framed_rows(self, run: Run) -> slice:
        """The rows of a run that may set this panel's limits. Beside a run that goes well, a
        diverging one has only its start.
        """
        has_company = any(other.status != "diverged" for other in self.peers)
        return slice(1 if has_company and run.framed < len(run.path) else run.framed)
