"""Keys and colour scales beneath or beside a panel, for more than the line above it can hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from matplotlib.container import Container, ErrorbarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from gdanim.figure.artists.stroke import Stroke
from gdanim.figure.axes.framed_axes import LABEL_WIDTH
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel
from gdanim.text.markup import Markup, joined

# In sizes of the text.
_SAMPLE, _LONG_SAMPLE = 1.35, 2.8
_SCALE = 4.0
_SPACE = 0.3
_GAP = 1.0
_PITCH = 1.4

_ROOMY = 20  # ems of height, from which a panel can spare a second line
_BENEATH = 0  # a zorder under all that moves, so that it is drawn only once


@dataclass(frozen=True)
class ColourScale:
    text: str
    low: str
    high: str
    shades: Sequence[str]  # of equal steps from low to high


type Entry = Key | ColourScale


def _sample_room(key: Key) -> float:
    """A marker would hide the dashes of a short line."""
    return (_LONG_SAMPLE if key.marker and key.pen else _SAMPLE) * key.has_sample


def name_runs_for_legend(panel: Panel) -> list[Container]:
    """For a user's own `ax.legend()`. It lists containers too, and those draw nothing."""
    runs = panel.runs if len(panel.runs) > 1 else ()
    samples = (cast(Line2D, Stroke(panel.pen(shown)).as_artist()) for shown in runs)
    labels = (joined(Markup(), shown.label) for shown in runs)  # matplotlib will read maths
    return [
        panel.ax.add_container(ErrorbarContainer((sample, (), ()), label=label))
        for sample, label in zip(samples, labels, strict=True)
    ]


class Legend:
    """Make it before the Axes are framed, since it takes its room from them, and draw it after.

    All that is `needed` gets a place, and the `optional` entries as far as there is room.
    It stands beside the Axes where that leaves their cell `shape` times as wide as it is high.
    The first panel of a grid draws it for all.
    """

    def __init__(
        self,
        panel: Panel,
        needed: Sequence[Entry],
        optional: Sequence[Entry] = (),
        shape: float = 1.3,
    ) -> None:
        self._panel, self._cell, style = panel, panel.cell, panel.style
        self._how: dict[str, Any] = {
            "transform": panel.points,
            "clip_on": False,
            "zorder": _BENEATH,
        }
        self._entries = [*needed, *optional]
        if not self._cell:
            return
        width, height = self._cell.box.width - LABEL_WIDTH * style.em, self._cell.box.height
        self._room, self._size = width - 0.6 * style.em, 0.88 * style.small
        pitch = _PITCH * self._size
        self._side = max(map(self._width, self._entries), default=0) + 0.8 * style.em
        is_wide = (width - self._side) / self._cell.columns > shape * self._cell.height
        # In a strip, that would put a row out of line with its headers.
        is_wide &= not (panel.context.settings.strip and self._cell.columns > 1)
        self._is_beside = is_wide and pitch * len(self._entries) < height - 4 * style.em
        if self._is_beside:
            self._lines = [[entry] for entry in self._entries]
            panel.cell = self._cell.inset(right=self._side * bool(self._entries))
            return
        most = max(len(self._wrapped(needed)), 1 + (height > _ROOMY * style.em))
        self._entries = list(needed)
        for entry in optional:
            fits = self._width(entry) <= self._room
            if fits and len(self._wrapped([*self._entries, entry])) <= most:
                self._entries.append(entry)
        self._lines = self._wrapped(self._entries)
        panel.cell = self._cell.inset(bottom=pitch * len(self._lines))

    def _text(self, entry: Entry) -> str:
        """A name is cut short where it would crowd the others out."""
        is_note = isinstance(entry, Key) and not entry.has_sample
        room = self._room if is_note else max(0.45 * self._room, 9 * self._size)
        return self._panel.style.regular.fit(entry.text, self._size, room, least=1)[0]

    def _width(self, entry: Entry) -> float:
        if isinstance(entry, Key):
            text, sample = self._text(entry), _sample_room(entry)
        else:
            text, sample = self._text(entry) + entry.low + entry.high, _SCALE + 4 * _SPACE
        return self._size * (self._panel.style.regular.width(text, 1) + sample)

    def _length(self, line: Sequence[Entry]) -> float:
        return sum(map(self._width, line)) + _GAP * self._size * (len(line) - 1)

    def _wrapped(self, entries: Sequence[Entry]) -> list[list[Entry]]:
        lines: list[list[Entry]] = []
        for entry in entries:
            if not lines or self._length([*lines[-1], entry]) > self._room:
                lines.append([])
            lines[-1].append(entry)
        return lines

    def draw(self) -> None:
        panel, cell = self._panel, self._cell
        if not cell:
            self._draw_hosted()
            return
        if not cell.is_first:
            return
        left, bottom = panel.ax.bbox.min * panel.size / panel.ax.bbox.size
        em, end = panel.style.em, cell.box.right - left
        reach = panel.size[0] if cell.columns == 1 else end - self._side * self._is_beside - em
        for number, line in enumerate(self._lines):
            if self._is_beside:
                x, y = reach + 0.9 * em, panel.size[1] - (_PITCH * number + 1) * self._size
            else:
                length, rise = self._length(line), _PITCH * (len(self._lines) - 1 - number) + 0.55
                x = min((reach - length) / 2, end - 0.4 * em - length)
                y = cell.box.bottom - bottom + rise * self._size
            for entry in line:
                if isinstance(entry, Key):
                    self._draw_key(entry, x, y)
                else:
                    self._draw_scale(entry, x, y)
                x += self._width(entry) + _GAP * self._size

    def _draw_hosted(self) -> None:
        """In someone else's figure it is matplotlib's own legend, which they can move, and
        which one Axes has for all.
        """
        keys = [entry for entry in self._entries if isinstance(entry, Key)]
        ax, size = self._panel.ax, 0.88 * self._panel.style.small
        legends = filter(None, (other.get_legend() for other in ax.figure.axes if other is not ax))
        said = ([text.get_text() for text in legend.get_texts()] for legend in legends)
        if not keys or [key.text for key in keys] in said:
            return
        samples = [Stroke(key.pen, key.marker).as_artist() for key in keys]
        for sample in samples:
            sample.set(markevery=None)
        # Without ticks there is room beneath the Axes, and none in them.
        beneath = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": 3, "frameon": False}
        place: dict[str, Any] = {} if len(ax.get_xticks()) or ax.get_xlabel() else beneath
        legend = ax.legend(samples, [key.text for key in keys], fontsize=size, **place)
        for text in legend.get_texts():
            text.set(parse_math=False, usetex=False)

    def _write(self, text: str, x: float, y: float) -> float:
        """Returns where the next thing can start."""
        style = self._panel.style
        self._panel.write(text, (x, y), self._size, color=style.muted, zorder=_BENEATH)
        return x + style.regular.width(text, self._size) + _SPACE * self._size

    def _draw_key(self, key: Key, x: float, y: float) -> None:
        panel, size = self._panel, self._size
        sample = np.array([(0, 0.33), (_sample_room(key) - 0.4, 0.33)]) * size + (x, y)
        if key.pen:
            panel.fix(sample, key.pen, **self._how)
        if key.marker:
            panel.fix(sample.mean(axis=0, keepdims=True), marker=key.marker, **self._how)
        self._write(self._text(key), x + _sample_room(key) * size, y)

    def _draw_scale(self, scale: ColourScale, x: float, y: float) -> None:
        panel, size = self._panel, self._size
        x = self._write(scale.low, self._write(self._text(scale), x, y) + _SPACE * size, y)
        bottom, height, width = y - 0.08 * size, 0.86 * size, _SCALE * size
        for index, colour in enumerate(scale.shades):
            start = width * index / len(scale.shades)
            swatch = Rectangle((x + start, bottom), width - start, height, fc=colour, lw=0)
            panel.ax.add_artist(swatch).set(**self._how)
        edge = Rectangle((x, bottom), width, height, fill=False, ec=panel.style.border)
        panel.ax.add_artist(edge).set(linewidth=0.6 * panel.style.unit, **self._how)
        self._write(scale.high, x + width + _SPACE * size, y)
