"""One panel's Axes: their place, limits, ticks and labels, and the artists that go in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation, Transform

from gdanim.arrays import Floats, spread_over
from gdanim.errors import GdanimError
from gdanim.figure.axis import Axis, TickLabels, Ticks
from gdanim.figure.free_space import LABEL, FreeSpace
from gdanim.figure.layout import Box
from gdanim.figure.live_text import LiveText
from gdanim.figure.settings import PanelSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.stroke import ABOVE_FIXED, Marker, Pen, Stroke
from gdanim.figure.style import Style
from gdanim.text.markup import Markup, joined, typed
from gdanim.text.words import Words

AnyArtist = TypeVar("AnyArtist", bound=Artist)

# Margins, in ems.
NOTE_HEIGHT = 1.35
TITLE_HEIGHT = 1.4
LABEL_WIDTH = 1.55
_BOTTOM = 3.15
_RIGHT = 1.15
_USUAL_TICK_WIDTH = 2.45  # panels above each other line up unless their ticks are wider
_LINE_HEIGHT = 1.2
_WIDE_PANEL = 26
_WIDEST_LANDSCAPE = 1.45  # over its height, unless its window is wider


@dataclass(frozen=True)
class Key:
    """An entry of the line above the Axes: words, after any sample of what they name."""

    text: str
    marker: Marker | None = None
    pen: Pen | None = None


class PanelAxes:
    """`cell` is the room that the Axes and their labels may take. In a figure that someone else
    lays out there is none, and the Axes stay where they are.
    """

    def __init__(
        self, ax: Axes, settings: PanelSettings, style: Style, words: Words, cell: Box | None
    ) -> None:
        self.ax, self.settings, self.style, self.words, self.cell = ax, settings, style, words, cell
        figure = ax.get_figure(root=True)
        assert figure
        self._figure = figure
        self.points = self.points_from(0, 0)
        """From points, counted from the Axes' lower left corner."""
        self.place(left=3 * LABEL_WIDTH * style.em)
        self.is_framed, self.has_ylabel, self.has_neighbours = False, True, False
        self.keys: list[Key] = []
        self.goals: list[tuple[Floats, Marker]] = []
        """Marked points. A run that reaches one fills its marker, which a dot would only hide."""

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

    def holds(self, point: Floats) -> bool:
        (left, bottom), (right, top) = self.ax.viewLim.get_points().tolist()
        x, y = point.tolist()
        return bool((x - left) * (right - x) >= 0 and (y - bottom) * (top - y) >= 0)

    @cached_property
    def space(self) -> FreeSpace:
        """Tell it what labels must not cover, once the Axes are framed."""
        return FreeSpace(self.size[0], self.size[1], self.style.em)

    def overridden(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        """With the user's own labels and limits."""
        own = self.settings
        return _overridden(x, own.xlabel, own.xlim), _overridden(y, own.ylabel, own.ylim)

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
        style, ax, em = self.style, self.ax, self.style.em
        x, y = wanted = self.overridden(x, y)
        ax.set(xscale=x.scale, yscale=y.scale)
        height = self.cell.height - (_BOTTOM + NOTE_HEIGHT) * em if self.cell else self.size[1]
        y_label, y_size = self._fitted(y, height + (NOTE_HEIGHT + 1) * em, lines=2)
        label_width = (LABEL_WIDTH + _LINE_HEIGHT * (len(y_label) - 1)) * em * self.has_ylabel
        ax.yaxis.label.set_visible(self.has_ylabel)
        tick_width = _USUAL_TICK_WIDTH * style.small * self.has_neighbours
        while True:  # the ticks set the margin, which sets the limits, which set the ticks
            self.place(left=label_width + tick_width + 0.85 * em, right=right)
            if aspect and self.cell:  # a wide panel would be mostly far-off ground
                widest = self.size[1] * max(
                    _WIDEST_LANDSCAPE, 1.2 * aspect * wanted[0].span / wanted[1].span
                )
                spare = max(self.size[0] - max(widest, _WIDE_PANEL * em), 0) / 2
                self.place(label_width + tick_width + 0.85 * em + spare, right=_RIGHT * em + spare)
            x, y = self._with_aspect(*wanted, aspect) if aspect else wanted
            y_ticks = Ticks(y, min(int(self.size[1] / (2.3 * em)), 7), self.words)
            if (widest := self.widest_tick(y_ticks, y)) <= tick_width:
                break
            tick_width = widest
        ax.set(xlim=(x.low, x.high), ylim=(y.low, y.high), autoscale_on=False)
        if aspect and (not self.cell or (self.settings.xlim and self.settings.ylim)):
            ax.set_aspect(1 / aspect)
            ax.apply_aspect()
        x_ticks = self.spaced_ticks(x, self.size[0])
        for drawn, ticks in ((ax.xaxis, x_ticks), (ax.yaxis, y_ticks)):
            drawn.set_major_locator(ticks)
            drawn.set_major_formatter(TickLabels(ticks))
            drawn.set_minor_locator(NullLocator())
        if self.cell:
            self._widen_right_margin(x_ticks, x, right)
        x_label, x_size = self._fitted(x, self.size[0] + 2 * em, lines=1)
        _write(ax.xaxis.label, x_label, x_size)
        _write(ax.yaxis.label, y_label, y_size)
        if self.cell:  # matplotlib would measure every tick again to place these
            ax.xaxis.set_label_coords(self.size[0] / 2, -1.62 * em, self.points)
            ax.yaxis.set_label_coords(-widest - 0.75 * em, self.size[1] / 2, self.points)
        return x, y

    def place(self, left: float = 0, bottom: float | None = None, right: float = 0) -> None:
        """Put the Axes in their cell with these margins, in points."""
        self.is_framed = True
        if self.cell:
            em = self.style.em
            bottom = _BOTTOM * em if bottom is None else bottom
            self._move_to(self.cell.inset(left, bottom, max(right, _RIGHT * em), NOTE_HEIGHT * em))

    def adopt_axes(self) -> None:
        """For a view that has set up the Axes itself: add the user's options, and make room."""
        own, ax = self.settings, self.ax
        ax.set(xlim=own.xlim or ax.get_xlim(), ylim=own.ylim or ax.get_ylim())
        for drawn, label in ((ax.xaxis, own.xlabel), (ax.yaxis, own.ylabel)):
            if label:
                _write(drawn.label, [typed(label)], self.style.em)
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

    def _widen_right_margin(self, ticks: Ticks, x: Axis, right: float) -> None:
        """For a long last tick, which is centred on the edge."""
        assert self.cell
        values = ticks.tick_values(x.low, x.high)
        left = self.ax.bbox.x0 * 72 / self._figure.dpi
        for value, label in list(zip(values, ticks.labels(values)[0], strict=True))[-1:]:
            end = left + self.to_points(np.array([[value, 1]]))[0, 0]
            excess = (
                end + self.style.regular.width(label, self.style.small) / 2 + 2 - self.cell.right
            )
            if excess > 0:
                self.place(
                    left - self.cell.left, right=max(right, _RIGHT * self.style.em) + 1.2 * excess
                )

    def _with_aspect(self, x: Axis, y: Axis, aspect: float) -> tuple[Axis, Axis]:
        """Limits that the user has set stay, and the others fill the Axes."""
        shape = aspect * self.size[1] / self.size[0]
        if self.settings.xlim and not self.settings.ylim and x.span * shape < y.span:
            return x, replace(
                y,
                low=(y.low + y.high - x.span * shape) / 2,
                high=(y.low + y.high + x.span * shape) / 2,
            )
        if self.settings.ylim and not self.settings.xlim and y.span / shape < x.span:
            return replace(
                x,
                low=(x.low + x.high - y.span / shape) / 2,
                high=(x.low + x.high + y.span / shape) / 2,
            ), y
        return (
            x if self.settings.xlim else x.widened(y.span / shape),
            y if self.settings.ylim else y.widened(x.span * shape),
        )

    def spaced_ticks(self, axis: Axis, length: float) -> Ticks:
        """As many as stand side by side along this length."""
        for most in range(int(np.clip(length / (3.3 * self.style.em), 2, 8)), 1, -1):
            ticks = Ticks(axis, most, self.words)
            values = np.array(ticks.tick_values(axis.low, axis.high))
            ends = np.r_[axis.low, values, axis.high]
            places = np.log(ends) if axis.scale == "log" else ends
            pitch = np.diff(places[1:-1]).min(initial=np.inf) / (places[-1] - places[0]) * length
            if pitch >= self.widest_tick(ticks, axis) + 0.7 * self.style.em:
                return ticks
        return Ticks(axis, 1, self.words)

    def widest_tick(self, ticks: Ticks, axis: Axis) -> float:
        labels, _ = ticks.labels(ticks.tick_values(axis.low, axis.high))
        return max((self.style.regular.width(text, self.style.small) for text in labels), default=0)

    def _fitted(self, axis: Axis, room: float, lines: int) -> tuple[list[str], float]:
        """An axis's label in one line or two, and the size at which they fit."""
        face, em, label = self.style.regular, self.style.em, self.full_label(axis)
        parts = [label]
        if not self.cell:
            return parts, em
        if lines > 1 and face.width(label, 0.9 * em) > room:
            qualifiers = self.full_label(replace(axis, label="")).strip()
            parts = [axis.label, qualifiers] if qualifiers else face.wrap(label, em, room, 2)
        size = min(face.fit(part, em, room)[1] for part in parts)
        return [face.fit(part, size, room, least=0.99)[0] for part in parts], size

    def adopt(self, artist: AnyArtist) -> AnyArtist:
        """Ready an artist that moves. It is no child of the Axes, so no background holds it."""
        if not artist.is_transform_set():
            artist.set_transform(self.ax.transData)
        artist.set_clip_box(self.ax.bbox)
        artist.set_figure(self._figure)
        return artist

    def stroke(self, pen: Pen | None = None, marker: Marker | None = None) -> Stroke:
        return self.adopt(Stroke(pen, marker))

    def head(self, shown: ShownRun, colour: str | None = None, size: float = 0.72) -> Stroke:
        """The dot that shows where a run is. It is whole even on the edge of the Axes."""
        style = self.style
        marker = Marker(
            shown.marker, size * style.em, colour or shown.colour, style.panel, 1.3 * style.unit
        )
        head = self.stroke(marker=marker)
        head.set_clip_on(False)
        return head

    def live_text(
        self, size: float, colour: str, *, bold: bool = False, halo: bool = False, ha: str = "left"
    ) -> LiveText:
        """Text that changes or moves, placed in `points`."""
        style = self.style
        face, ground = style.bold if bold else style.regular, style.panel if halo else None
        text = LiveText(0, 0, face, ground, size=size, color=colour, ha=ha, zorder=ABOVE_FIXED)
        text.set_transform(self.points)
        self.adopt(text).set_clip_on(False)
        return text

    def fix(
        self, points: Floats, pen: Pen | None = None, marker: Marker | None = None, **how: Any
    ) -> Line2D:
        """A line, or markers, that stay."""
        line = Stroke(pen, marker).set_points(points).as_artist()
        assert isinstance(line, Line2D)
        line.set(**{"transform": self.ax.transData, "zorder": 2, "markevery": None} | how)
        return self.ax.add_line(line)

    def write(self, text: str, place: Sequence[float], size: float, **how: Any) -> Text:
        """Text that stays, with its baseline at a place in `points`."""
        face = self.style.bold if how.pop("bold", False) else self.style.regular
        how = {"family": face.families, "weight": face.weight, "color": self.style.ink} | how
        how |= {"parse_math": isinstance(text, Markup), "usetex": False}
        return self.ax.text(place[0], place[1], text, size=size, transform=self.points, **how)

    def label(self, text: str, near: Floats, colour: str, *, needed: bool = True) -> None:
        """Name a point, or a line through several, in the freest place beside it.

        A label that isn't `needed` is left out rather than cover anything.
        """
        style = self.style
        anchors = self.space.along(self.to_points(near), style.em)
        if not len(anchors):
            return
        anchors = anchors[spread_over(len(anchors), 30)]
        text, size = style.regular.fit(text, style.small, 0.8 * self.size[0])
        box = np.array([style.regular.width(text, size) + 0.2 * size, 1.05 * size])
        centre, covered = self.space.place(box, anchors, 0.9 * size)
        if covered > (LABEL if needed else 2):
            return
        self.space.add_box(centre, box)
        anchor = anchors[np.abs(anchors - centre).sum(axis=1).argmin()]
        self.ax.annotate(
            text,
            tuple((self.points - self.ax.transData).transform(anchor)),
            tuple(centre - anchor - (0, 0.33 * size)),
            textcoords="offset points",
            size=size,
            family=style.regular.families,
            color=colour,
            ha="center",
            parse_math=isinstance(text, Markup),
            usetex=False,
            zorder=6,
        )


def _overridden(axis: Axis, label: str, limits: tuple[float, float] | None) -> Axis:
    if limits and axis.scale == "log" and limits[0] <= 0:
        raise GdanimError(f"a log axis can't reach down to {limits[0]:g}. Give limits above 0")
    low, high = limits or (axis.low, axis.high)
    return replace(axis, low=low, high=high, label=typed(label) or axis.label)


def _write(label: Text, lines: list[str], size: float) -> None:
    text = joined(*(part for line in lines for part in ("\n", line)))
    label.set(text=text[1:], size=size, parse_math=isinstance(text, Markup))
