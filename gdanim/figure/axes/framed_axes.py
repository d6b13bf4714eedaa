"""A panel's Axes in their cell: limits, ticks and labels, and the margins that those need."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation, Transform

from gdanim.arrays import Floats, Mask
from gdanim.errors import GdanimError
from gdanim.figure.axes.axis import Axis, TickLabels, Ticks
from gdanim.figure.axes.cell import Cell
from gdanim.figure.axes.dates import FIRST_YEAR, LAST_YEAR, DecimalYears
from gdanim.figure.axes.kept import Frame, Kept, Margins
from gdanim.figure.layout import Box
from gdanim.figure.settings import PanelSettings
from gdanim.figure.styling.style import Style
from gdanim.text.markup import Markup, separated, typed
from gdanim.text.words import Words

_FIRST_SWINGS = 4  # steps

# In ems.
NOTE_HEIGHT = 1.35
TITLE_HEIGHT = 1.4
LABEL_WIDTH = 1.55
_LABEL_HEIGHT = 1.4
_BOTTOM = 3.15
_RIGHT = 1.15
_TICK_ROOM = 0.85  # a tick, and the gaps on both sides of its label
_USUAL_TICK_WIDTH = 2.15  # panels above each other line up unless their ticks are wider
_LINE_HEIGHT = 1.2
_Y_TICKS = (3, 4.5, 9.2, 16.1), (2, 3, 4, 7)  # at most, in so many ems
_WIDE_PANEL = 26

_WIDEST_LANDSCAPE = 1.45  # over its height, unless its window is wider


class _Label(NamedTuple):
    lines: list[str]
    size: float


class FramedAxes:
    """In a figure that someone else lays out there is no `cell`, and the Axes stay where they are.

    The panels of a grid all take the axes of the `first`.
    """

    def __init__(
        self,
        ax: Axes,
        settings: PanelSettings,
        style: Style,
        words: Words,
        cell: Cell | None,
        first: "FramedAxes | None" = None,
    ) -> None:
        self.ax, self.settings, self.style, self.words, self.cell = ax, settings, style, words, cell
        figure = ax.get_figure(root=True)
        assert figure
        self._figure, self.kept, self._first = figure, Kept(ax), first
        self.points = self.points_from(0, 0)
        """From points, counted from the Axes' lower left corner."""

        self.view_limits = ax.viewLim
        """Follows the Axes. Asking them in every frame would check for autoscaling each time."""

        self.is_framed = self.has_neighbours = False

    @property
    def size(self) -> Floats:
        """Of the Axes, in points."""
        return np.multiply(self.ax.bbox.size, 72 / self._figure.dpi)

    def points_from(self, across: float, up: float) -> Transform:
        """From points, counted from a place that is given in shares of the Axes' sides."""
        in_points = Affine2D().scale(1 / 72) + self._figure.dpi_scale_trans
        return in_points + ScaledTranslation(across, up, BboxTransformTo(self.ax.bbox))

    def to_points(self, data: Floats) -> Floats:
        with np.errstate(all="ignore"):
            pixels = self.ax.transData.transform(data) - self.ax.bbox.min
        points: Floats = pixels * (72 / self._figure.dpi)
        return points

    def to_data(self, places: Floats) -> Floats:
        data: Floats = (self.points - self.ax.transData).transform(places)
        return data

    def holds(self, point: Floats) -> bool:
        (left, bottom), (right, top) = self.view_limits.get_points().tolist()
        x, y = point.tolist()
        return bool((x - left) * (right - x) >= 0 and (y - bottom) * (top - y) >= 0)

    def holds_points(self, places: Floats) -> Mask:
        """Likewise for each of many places in points."""
        return np.asarray(((places >= -1e-6) & (places <= self.size + 1e-6)).all(axis=1))

    def rows_until_gone(self, places: Floats) -> int:
        """How many of a path's places, in points, to draw: up to the step that leaves for good,
        and at least its first swings, which may cross the panel from outside it.
        """
        last = int(np.flatnonzero(self.holds_points(places)).max(initial=0))
        return max(last + 2, _FIRST_SWINGS + 1)

    def overridden(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        """With the user's own labels and limits, or as they are held for a slider or a grid."""
        return self.overridden_x(x), self.overridden_y(y)

    @property
    def _held(self) -> Frame | None:
        return self.kept.held or (self._first.kept.frame if self._first else None)

    def overridden_x(self, x: Axis) -> Axis:
        held, own = self._held, self.settings
        return held.x if held else _overridden(x, own.xlabel, own.xlim)

    def overridden_y(self, y: Axis) -> Axis:
        held, own = self._held, self.settings
        return held.y if held else _overridden(y, own.ylabel, own.ylim)

    def full_label(self, axis: Axis) -> str:
        scale = self.words("logarithmic") * (axis.scale == "log")
        return self.words.qualified(axis.label, axis.qualifier, scale)

    def set_axes(
        self, x: Axis, y: Axis, *, aspect: float | None = None, right: float = 0
    ) -> tuple[Axis, Axis]:
        """Set limits, ticks and labels, and return the axes as they turned out.

        `aspect` is the span of y to draw as long as one unit of x. `right` is room, in points,
        for labels beside the Axes.
        """
        ax, em = self.ax, self.style.em
        x, y = self.overridden(x, y)
        if self.kept.held:
            self.is_framed = True
            ax.apply_aspect()
            return x, y
        ax.set(xscale=x.scale, yscale=y.scale)
        for drawn, axis in ((ax.xaxis, x), (ax.yaxis, y)):
            if axis.kind == "date" and drawn.get_converter() is None:
                drawn.set_converter(DecimalYears())
        y_label = self._fitted(y, self._height_for_label(), lines=3)
        label_width = (LABEL_WIDTH + _LINE_HEIGHT * (len(y_label.lines) - 1)) * em
        if first := self._held:  # settling again would widen limits that are already wide enough
            margins = first.margins._replace(right=max(first.margins.right, right))
        else:
            x, y, margins = self._settle(x, y, aspect, label_width + _TICK_ROOM * em, right)
        self._place_in_grid(margins)
        y_ticks = self._y_ticks(y)
        ax.set(xlim=(x.low, x.high), ylim=(y.low, y.high), autoscale_on=False)
        if aspect and (not self.cell or self.settings.xlim or self.settings.ylim):
            ax.set_aspect(1 / aspect)  # the limits or the place are someone else's choice
            ax.apply_aspect()
        for drawn, ticks in ((ax.xaxis, self.spaced_ticks(x, self.size[0])), (ax.yaxis, y_ticks)):
            drawn.set_major_locator(ticks)
            drawn.set_major_formatter(TickLabels(ticks))
            drawn.set_minor_locator(NullLocator())
        _write(ax.yaxis.label, y_label)
        _write(ax.xaxis.label, self._fitted(x, self.size[0] + 2 * em, lines=1))
        if self.cell:
            self._place_labels(self.cell, x, self.widest_tick(y_ticks, y))
        self.kept.frame = Frame(x, y, margins)
        return x, y

    def _height_for_label(self) -> float:
        """One y label serves all the rows of a grid."""
        if not self.cell:
            return float(self.size[1])
        return self.cell.box.height - self.cell.headroom - (_BOTTOM - 1) * self.style.em

    def _place_labels(self, cell: Cell, x: Axis, tick_width: float) -> None:
        """matplotlib would measure every tick again for this, and label each panel of a grid."""
        ax, em, (width, height) = self.ax, self.style.em, self.size
        across, up = width / 2, height / 2 - (cell.rows - 1) * self._pitch[1] / 2
        has_xlabel = cell.row == cell.rows - 1
        if cell.columns > 1 and self.style.regular.width(self.full_label(x), em) > width:
            beside = (cell.columns - 1) * self._pitch[0]
            _write(ax.xaxis.label, self._fitted(x, width + beside + 2 * em, lines=1))
            across, has_xlabel = across + beside / 2, has_xlabel and not cell.column
        places = (across, -1.62 * em), (-tick_width - (_TICK_ROOM - 0.1) * em, up)
        for axis, place in zip((ax.xaxis, ax.yaxis), places, strict=True):
            # `set_xlabel` puts a label back at 0.5, so the transform must hold its place.
            there = Affine2D().translate(*np.subtract(place, 0.5)) + self.points
            axis.set_label_coords(0.5, 0.5, there)
        ax.xaxis.label.set_visible(has_xlabel)
        ax.yaxis.label.set_visible(cell.is_first)
        if bool(cell.column) == ax.yaxis.get_tick_params().get("labelleft", True):
            ax.yaxis.set_tick_params(labelleft=not cell.column)
        is_shared = len(ax.get_shared_y_axes().get_siblings(ax)) > 1
        if self._first and self._first.kept.frame and not is_shared:
            ax.sharey(self._first.ax)  # so that a user's own limits can't belie the ticks

    def _settle(
        self, x: Axis, y: Axis, aspect: float | None, left: float, right: float
    ) -> tuple[Axis, Axis, Margins]:
        """The ticks set the margins, which set the limits, which set the ticks."""
        em = self.style.em
        tick_width, right = _USUAL_TICK_WIDTH * em * self.has_neighbours, max(right, _RIGHT * em)
        while True:
            self._place_in_grid(Margins(left + tick_width, right))
            filled, spare = (x, y), 0.0
            if aspect:
                # A very wide landscape would mostly show places far from any path.
                shape = max(_WIDEST_LANDSCAPE, 1.2 * aspect * x.span / y.span)
                spare = max(self.size[0] - max(shape * self.size[1], _WIDE_PANEL * em), 0) / 2
                self._place_in_grid(Margins(left + tick_width, right, spare))
                shape = aspect * self.size[1] / self.size[0]
                filled = (
                    x if self.settings.xlim else x.widened(y.span / shape),
                    y if self.settings.ylim else y.widened(x.span * shape),
                )
            widest = self.widest_tick(self._y_ticks(filled[1]), filled[1])
            overhang = self._overhang(filled[0])
            if widest <= tick_width and overhang <= right + spare:
                return *filled, Margins(left + tick_width, right, spare)
            tick_width, right = max(tick_width, widest), max(right, 1.1 * overhang - spare)

    def _y_ticks(self, y: Axis) -> Ticks:
        return Ticks(y, int(np.interp(self.size[1] / self.style.em, *_Y_TICKS)), self.words)

    def _overhang(self, x: Axis) -> float:
        """The room that x's outer tick labels need on the right of the Axes."""
        ticks, style = self.spaced_ticks(x, self.size[0]), self.style
        values = ticks.tick_values(x.low, x.high)
        if not values:
            return 0
        labels, shares = ticks.labels(values)[0], x.shares(np.array(values))
        first, last = (style.regular.width(labels[at], style.small) / 2 for at in (0, -1))
        overhang = float(last - (1 - shares[-1]) * self.size[0]) + 2
        if self.cell and self.cell.columns > 1:  # the next panel's first tick comes to meet it
            overhang += max(first - shares[0] * self.size[0], 0) + 0.5 * style.em
        return overhang

    def _place_in_grid(self, margins: Margins) -> None:
        """A grid needs the room for y's ticks and both labels only once."""
        self.is_framed, em, (left, right, spare) = True, self.style.em, margins
        if self.cell:
            shared = self.cell.inset(left, _LABEL_HEIGHT * em)
            self._pitch = shared.width, shared.box.height / shared.rows
            bottom = (_BOTTOM - _LABEL_HEIGHT) * em
            self._move_to(shared.own.inset(spare, bottom, right + spare, NOTE_HEIGHT * em))

    def place_roughly(self) -> None:
        """So that a view has a size to go by before it frames the Axes."""
        self.place(3 * LABEL_WIDTH * self.style.em, _BOTTOM * self.style.em)
        self.is_framed = False

    def place(self, left: float, bottom: float) -> None:
        """For Axes that `set_axes` doesn't frame: put them in their cell with these margins."""
        self.is_framed, em = True, self.style.em
        if self.cell:
            self._move_to(self.cell.own.inset(left, bottom, _RIGHT * em, NOTE_HEIGHT * em))

    def adopt_axes(self) -> None:
        """For a view that has set up the Axes itself: add the user's options, and make room."""
        own, ax = self.settings, self.ax
        ax.set(xlim=own.xlim or ax.get_xlim(), ylim=own.ylim or ax.get_ylim())
        for drawn, label in ((ax.xaxis, own.xlabel), (ax.yaxis, own.ylabel)):
            if label:
                _write(drawn.label, _Label([typed(label)], self.style.em))
        if self.cell and (labelled := ax.get_tightbbox(bbox_extra_artists=[])):
            left, bottom = (
                np.subtract(ax.bbox.min, labelled.min) * 72 / self._figure.dpi + 0.4 * self.style.em
            )
            self.place(left, max(bottom, _BOTTOM * self.style.em))

    def _move_to(self, box: Box) -> None:
        width, height = 72 * self._figure.get_size_inches()
        self.ax.set_position(
            (box.left / width, box.bottom / height, box.width / width, box.height / height)
        )

    def spaced_ticks(self, axis: Axis, length: float) -> Ticks:
        """As many as stand side by side along this length."""
        for most in range(int(np.clip(length / (3.3 * self.style.em), 3, 8)), 1, -1):
            ticks = Ticks(axis, most, self.words)
            values = np.array(ticks.tick_values(axis.low, axis.high))
            pitch = np.diff(axis.shares(values)).min(initial=np.inf) * length
            if pitch >= self.widest_tick(ticks, axis) + 0.7 * self.style.em:
                return ticks
        return Ticks(axis, 1, self.words)

    def widest_tick(self, ticks: Ticks, axis: Axis) -> float:
        labels, _ = ticks.labels(ticks.tick_values(axis.low, axis.high))
        return max((self.style.regular.width(text, self.style.small) for text in labels), default=0)

    def _fitted(self, axis: Axis, room: float, lines: int) -> _Label:
        """An axis's label in at most so many lines, and the size at which they fit."""
        face, em, label = self.style.regular, self.style.em, self.full_label(axis)
        parts = [label]
        if not self.cell:
            return _Label(parts, em)
        if lines > 1 and face.width(label, 0.9 * em) > room:
            qualifiers = self.full_label(replace(axis, label="")).strip()
            parts = face.wrap(label, em, room, 2)
            if qualifiers:
                parts = [axis.label, *face.wrap(qualifiers, 0.8 * em, room, lines - 1)]
        size = min(face.fit(part, em, room)[1] for part in parts)
        return _Label([face.fit(part, size, room, least=0.99)[0] for part in parts], size)


def _overridden(axis: Axis, label: str, limits: tuple[float, float] | None) -> Axis:
    if limits and axis.scale == "log" and limits[0] <= 0:
        raise GdanimError(f"a log axis can't reach down to {limits[0]:g}. Give limits above 0")
    if limits and axis.kind == "date" and (limits[1] <= FIRST_YEAR or limits[0] >= LAST_YEAR):
        raise GdanimError("the limits of a date axis are years or dates, such as 2019.5,2022-06-30")
    low, high = limits or (axis.low, axis.high)
    if label and axis.logarithm and not re.search(r"(?i)log|\bln\b|\blg\b", label):
        label = f"{axis.logarithm}({label})"
    return replace(axis, low=low, high=high, label=typed(label) or axis.label)


def _write(artist: Text, label: _Label) -> None:
    text = separated("\n", label.lines)
    artist.set(text=text, size=label.size, parse_math=isinstance(text, Markup))
