"""What stands above a panel's Axes: its title, a run's own numbers, and the keys to its marks."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gdanim.figure.axes.framed_axes import NOTE_HEIGHT
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.header import ReadoutText
from gdanim.figure.labels.readouts import Readout
from gdanim.figure.panel import Panel
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import Moment
from gdanim.text.markup import Markup

_SAMPLE = 1.25  # the room for a key's sample, in sizes of its text
_GAP = 0.9
_BASELINE = 0.42  # above the Axes, in ems


class Heading(NamedTuple):
    title: str
    colour: str
    numbers: Readout | None

    def width(self, style: Style, samples: Sequence[Moment]) -> float:
        """If it is all in one line."""
        numbers = self.numbers.width(style, samples) * style.small if self.numbers else 0
        return style.bold.width(self.title, style.em) + _GAP * style.em + numbers


def draw_heading(panel: Panel, heading: Heading, samples: Sequence[Moment]) -> None:
    """Without any headroom in its cell, the title starts the line of the numbers."""
    style, ax, (title, colour, numbers) = panel.style, panel.ax, heading
    is_in_line = bool(title and panel.cell and not panel.cell.headroom)
    formatter, left = ax.yaxis.get_major_formatter(), 0.0
    formatter.format_ticks(list(ax.get_yticks()))
    if offset := formatter.get_offset():  # matplotlib writes it at the start of the line above
        left = style.regular.width(offset, style.small) + style.em
    is_last = not panel.cell or panel.cell.column == panel.cell.columns - 1
    room = panel.size[0] + 0.8 * style.em * is_last
    has_note = bool(numbers or panel.keys or (panel.cell and len(panel.context.runs) > 1))
    if title:
        title, size = (
            style.bold.fit(title, style.em, room - left * is_in_line)
            if panel.cell
            else (title, style.em)
        )
        pad = (_BASELINE + NOTE_HEIGHT * (has_note and not is_in_line)) * style.em
        how: dict[str, Any] = (
            {
                "size": size,
                "weight": "bold",
                "color": colour,
                "loc": "left",
                "x": left * is_in_line / panel.size[0],
            }
            if panel.cell
            else {}
        )
        ax.set_title(title, y=1, pad=pad, parse_math=isinstance(title, Markup), **how)
    y = panel.size[1] + _BASELINE * style.em
    if is_in_line:
        left += style.bold.width(title, size) + _GAP * style.em
    if numbers:
        width = min(numbers.width(style, samples) * style.small, room - left)
        text = ReadoutText(numbers, panel.live_text(style.small, style.ink), style, width)
        text.artist.set_position((left, y))
        panel.updates.append(lambda moment: [text.at(moment)])
        left += width + _GAP * style.em
    if (
        numbers and title and panel.cell and not is_in_line
    ):  # the title's line may have more room for the keys
        beside = style.bold.width(title, size) + _GAP * style.em
        if beside < left:
            left, y = beside, y + NOTE_HEIGHT * style.em
    _draw_keys(panel, left, y, room)


def _draw_keys(panel: Panel, left: float, y: float, right: float) -> None:
    """It keeps as many as fit, in order. Alone, the first is cut short rather than left out."""
    style, keys = panel.style, panel.keys

    def width(key: Key) -> float:
        return _SAMPLE * key.has_sample + style.regular.width(key.text, 1) + _GAP

    size = style.small
    while keys:
        size = min(style.small, (right - left) / (sum(map(width, keys)) - _GAP + 0.1))
        if size >= 0.82 * style.small or (len(keys) == 1 and not left):
            break
        keys.pop()
    size = max(size, 0.82 * style.small)
    how: dict[str, Any] = {"transform": panel.points, "clip_on": False, "zorder": 0}
    for key in keys:
        x = left
        if key.has_sample:
            middle = y + 0.33 * size
            if key.pen:
                panel.fix(np.array([(x, middle), (x + 0.95 * size, middle)]), key.pen, **how)
            if key.marker:
                panel.fix(np.array([(x + 0.48 * size, middle)]), marker=key.marker, **how)
            x += _SAMPLE * size
        text, _ = style.regular.fit(key.text, size, right - x + 0.2 * size, least=0.99)
        panel.write(text, (x, y), size, color=style.muted, zorder=0)
        left += width(key) * size
