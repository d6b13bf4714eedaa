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

BLANK_TITLE = " "  # keeps a line free for a title that the user has set

_SAMPLE = 1.25  # the room for a key's sample, in sizes of its text
_GAP = 0.9
_BASELINE = 0.42  # above the Axes, in ems


class Heading(NamedTuple):
    title: str
    colour: str
    numbers: Readout | None

    def width(self, style: Style, samples: Sequence[Moment]) -> float:
        """If it is all in one line."""
        if self.title == BLANK_TITLE:
            return np.inf
        numbers = self.numbers.width(style, samples) * style.small if self.numbers else 0
        return style.bold.width(self.title, style.em) + _GAP * style.em + numbers


def draw_heading(panel: Panel, heading: Heading, samples: Sequence[Moment]) -> None:
    """Without any headroom in its cell, the title starts the line of the numbers."""
    style, cell, numbers = panel.style, panel.cell, heading.numbers
    left, y = _after_offset(panel), panel.size[1] + _BASELINE * style.em
    is_last = not cell or cell.column == cell.columns - 1
    right = panel.size[0] + 0.8 * style.em * is_last
    after_title = np.inf
    if heading.title and cell and not cell.headroom:
        left = _write_title(panel, heading, left, right, line=0)
    elif heading.title:
        has_note = bool(numbers or panel.keys or (cell and len(panel.context.runs) > 1))
        line = has_note or heading.title == BLANK_TITLE
        after_title = _write_title(panel, heading, 0, right, line)
    if numbers:
        width = min(numbers.width(style, samples) * style.small, right - left)
        text = ReadoutText(numbers, panel.live_text(style.small, style.ink), style, width)
        text.artist.set_position((left, y))
        panel.updates.append(lambda moment: [text.at(moment)])
        left += width + _GAP * style.em
        if after_title < left:  # its line has more room for the keys
            left, y = after_title, y + NOTE_HEIGHT * style.em
    _draw_keys(panel, left, y, right)


def _after_offset(panel: Panel) -> float:
    """matplotlib writes any offset of y's ticks at the start of the line above the Axes."""
    formatter, style = panel.ax.yaxis.get_major_formatter(), panel.style
    formatter.format_ticks(list(panel.ax.get_yticks()))
    offset = formatter.get_offset()
    return style.regular.width(offset, style.small) + style.em if offset else 0.0


def _write_title(panel: Panel, heading: Heading, left: float, right: float, line: int) -> float:
    """Returns where the next thing can start. In someone else's figure, titles are as theirs."""
    style, title = panel.style, heading.title
    how = title_place(style, line)
    how["parse_math"] = isinstance(title, Markup)
    if not panel.cell:
        panel.ax.set_title(title, **how)
        return np.inf
    title, size = style.bold.fit(title, style.em, right - left)
    how |= {"size": size, "weight": "bold", "color": heading.colour}
    panel.ax.set_title(title, loc="left", x=left / panel.size[0], **how)
    is_blank = title == BLANK_TITLE
    return np.inf if is_blank else left + style.bold.width(title, size) + _GAP * style.em


def title_place(style: Style, line: int) -> dict[str, Any]:
    """For `set_title`. Line 0 is that of the numbers and keys."""
    return {"y": 1, "pad": (_BASELINE + NOTE_HEIGHT * line) * style.em}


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
                along = 0.85 if key.marker.shape == ">" else 0.48  # an arrow's head, or any mark
                panel.fix(np.array([(x + along * size, middle)]), marker=key.marker, **how)
            x += _SAMPLE * size
        text, _ = style.regular.fit(key.text, size, right - x + 0.2 * size, least=0.99)
        panel.write(text, (x, y), size, color=style.muted, zorder=0)
        left += width(key) * size
