"""The band above the panels: the iteration, the equation, the loss and the legend."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist

from gdanim.views.lettering import Font, LiveText
from gdanim.views.readouts import Readout, readouts
from gdanim.views.sheet import Box, Sheet
from gdanim.views.style import LABEL_TEXT, LARGE_TEXT, Actor, Style
from gdanim.views.subjects import Field

MARGIN = 12.0
_GAP = 26.0
_SPACE = 0.32  # between fields, as a share of the type size
_SWATCH = 42.0
_LINE_SPACING = 1.42
_LONGEST_LABEL = 330.0
_SHRINKAGES = (1, 0.93, 0.86)  # slightly smaller type is better than another line


@dataclass(frozen=True)
class _Slot:
    readout: Readout
    size: float
    key_width: float
    field_widths: list[float]

    @property
    def width(self) -> float:
        spaces = _SPACE * self.size * (len(self.field_widths) - 1)
        return self.key_width + sum(self.field_widths) + spaces


@dataclass(frozen=True)
class _Arrangement:
    places: list[tuple[float, float]]  # each slot's left edge, and its baseline below the top
    shrink: float

    @property
    def depth(self) -> float:
        return self.places[-1][1]

    @property
    def height(self) -> float:
        return self.shrink * (self.depth + 10)


class HeaderLayout:
    """Each readout has room for its widest text, so nothing moves and nothing collides."""

    def __init__(self, style: Style, iterations: Sequence[int]) -> None:
        self.slots = [_measure(readout, iterations) for readout in readouts(style)]

    def arrange(self, width: float) -> _Arrangement:
        room = width - 2 * MARGIN
        most = min(1, room / max(slot.width for slot in self.slots))
        flow = self._in_columns if self.slots[-1].readout.key else self._in_lines
        shrinks = [most * share for share in _SHRINKAGES]
        options = [_Arrangement(flow(room / shrink + 1e-6), shrink) for shrink in shrinks]
        return min(options, key=lambda option: option.depth)

    def _in_lines(self, room: float) -> list[tuple[float, float]]:
        places, x, baseline = [], 0.0, 8 + LARGE_TEXT
        for slot in self.slots:
            if x + slot.width > room:
                x, baseline = 0, baseline + _LINE_SPACING * slot.size
            places.append((x, baseline))
            x += slot.width + _GAP
        return places

    def _in_columns(self, room: float) -> list[tuple[float, float]]:
        """The legend stands beside the counter or, if that saves a line, below it."""
        counter, *legend = self.slots
        pitch = max(slot.width for slot in legend) + _GAP
        options = []
        for indent, first_line in ((counter.width + _GAP, 0), (0, 1)):
            if (most := int((room - indent + _GAP) // pitch)) > 0:
                columns = math.ceil(len(legend) / math.ceil(len(legend) / most))
                cells = (divmod(index, columns) for index in range(len(legend)))
                options.append(
                    [(indent + pitch * column, first_line + line) for line, column in cells]
                )
        best = [(0.0, 0), *min(options, key=lambda option: option[-1][1])]
        return [(x, 8 + LARGE_TEXT + line * _LINE_SPACING * LABEL_TEXT) for x, line in best]


def _measure(readout: Readout, iterations: Sequence[int]) -> _Slot:
    font, size = Font(bold=readout.bold), LABEL_TEXT if readout.key else LARGE_TEXT
    widths = [
        max(font.width(text, size) for text in set(map(field.text, iterations)))
        for field in readout.fields
    ]
    if not readout.key:
        return _Slot(readout, size, 0, widths)
    label = min(font.width(readout.key.label, size), _LONGEST_LABEL)
    return _Slot(readout, size, _SWATCH + 1.04 * label + 8, widths)


class Header:
    def __init__(self, sheet: Sheet, box: Box, layout: HeaderLayout) -> None:
        arrangement = layout.arrange(box.width)
        self.height, shrink = arrangement.height, arrangement.shrink
        self._texts: list[tuple[Field, LiveText]] = []
        for slot, (left, baseline) in zip(layout.slots, arrangement.places, strict=True):
            readout, size = slot.readout, slot.size * shrink
            x, y = box.left + MARGIN + shrink * left, box.top - shrink * baseline
            if readout.key:
                _draw_key(sheet, readout.key, x, y, size, shrink * slot.key_width)
            x += shrink * slot.key_width
            for field, width in zip(readout.fields, slot.field_widths, strict=True):
                anchor = x + shrink * width * (field.align == "right")
                how = {"size": size, "color": readout.colour, "ha": field.align}
                self._texts.append((field, sheet.live_text(anchor, y, bold=readout.bold, **how)))
                x += shrink * width + _SPACE * size

    def moving(self, iteration: int) -> Iterator[Artist]:
        for field, text in self._texts:
            text.set_text(field.text(iteration))
            yield text


def _draw_key(sheet: Sheet, actor: Actor, x: float, y: float, size: float, width: float) -> None:
    swatch, middle = _SWATCH * size / LABEL_TEXT, y + 0.33 * size
    sheet.rule(
        [x, x + 0.74 * swatch],
        [middle, middle],
        color=actor.colour,
        linewidth=0.9 * sheet.style.stroke,
        linestyle=actor.linestyle,
        marker=actor.marker,
        markevery=[1],
        markersize=0.45 * size,
    )
    sheet.write(x + swatch, y, actor.label, size, width - swatch - size / 4)
