"""The band above the panels: the iteration, the equation, the loss and the legend."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist

from gdanim.views.lettering import Font, LiveText
from gdanim.views.readouts import Field, Readout, readouts
from gdanim.views.sheet import Box, Sheet
from gdanim.views.style import LABEL_TEXT, LARGE_TEXT, Actor, Style

MARGIN = 12.0
_GAP = 26.0
_SWATCH = 42.0
_LINE_SPACING = 1.42
_LONGEST_LABEL = 330.0


@dataclass(frozen=True)
class _Slot:
    readout: Readout
    size: float
    label_width: float
    field_widths: list[float]

    @property
    def width(self) -> float:
        return (
            self.label_width
            + sum(self.field_widths)
            + 0.32 * self.size * (len(self.field_widths) - 1)
        )


class HeaderLayout:
    """Each readout has room for its widest text, so nothing moves and nothing collides."""

    def __init__(self, style: Style, iterations: Sequence[int]) -> None:
        self._iterations = iterations
        slots = [self._measure(readout) for readout in readouts(style)]
        # Equal widths make the legend's entries line up in columns.
        label_width = max(slot.label_width for slot in slots)
        widths = [max((slot.field_widths[0] for slot in slots if slot.readout.key), default=0)]
        self._slots = [
            _Slot(slot.readout, slot.size, label_width, widths) if slot.readout.key else slot
            for slot in slots
        ]

    def _measure(self, readout: Readout) -> _Slot:
        font, size = Font(bold=readout.bold), LABEL_TEXT if readout.key else LARGE_TEXT
        widths = [
            max(font.width(text, size) for text in set(map(field.text, self._iterations)))
            for field in readout.fields
        ]
        label = min(font.width(readout.key.label, size), _LONGEST_LABEL) if readout.key else None
        return _Slot(readout, size, 0 if label is None else _SWATCH + 1.05 * label + 12, widths)

    def arrange(self, width: float) -> tuple[list[tuple[_Slot, float, float]], float, float]:
        """Each slot with its left edge and its baseline's depth; the shrinkage; the height."""
        room = width - 2 * MARGIN
        shrink = min(1, room / max(slot.width for slot in self._slots))
        # Slightly smaller type is better than another line.
        options = [
            self._flow(room / share, share) for share in (shrink, 0.92 * shrink, 0.84 * shrink)
        ]
        return min(options, key=lambda option: round(option[2] / option[1]))

    def _flow(
        self, room: float, shrink: float
    ) -> tuple[list[tuple[_Slot, float, float]], float, float]:
        placed, x, baseline = [], 0.0, 8 + LARGE_TEXT
        legend = [slot for slot in self._slots if slot.readout.key]
        indent = 0.0
        if legend:  # beside the counter if that takes no more lines than below it
            beside = self._slots[0].width + _GAP
            per_line = [
                max(0, (room - start + _GAP) // (legend[0].width + _GAP)) for start in (beside, 0)
            ]
            lines = [math.ceil(len(legend) / count) if count else math.inf for count in per_line]
            indent = beside if lines[0] <= lines[1] + 1 and per_line[0] else 0
        for slot in self._slots:
            starts_legend = bool(legend) and slot is legend[0] and not indent
            if x and (x + slot.width > room + 1e-6 or starts_legend):
                x, baseline = indent, baseline + _LINE_SPACING * slot.size
            placed.append((slot, MARGIN + shrink * x, shrink * baseline))
            x += slot.width + _GAP
        return placed, shrink, shrink * (baseline + 10)

    def height(self, width: float) -> float:
        return self.arrange(width)[2]


class Header:
    def __init__(self, sheet: Sheet, box: Box, layout: HeaderLayout) -> None:
        placed, shrink, self.height = layout.arrange(box.width)
        self._texts: list[tuple[Field, LiveText]] = []
        for slot, left, baseline in placed:
            readout, size = slot.readout, slot.size * shrink
            x, y = box.left + left, box.top - baseline
            if readout.key:
                _draw_key(sheet, readout.key, x, y, size, shrink * slot.label_width)
            x += shrink * slot.label_width
            for field, width in zip(readout.fields, slot.field_widths, strict=True):
                anchor = x + shrink * width * (field.align == "right")
                how = {"size": size, "color": readout.colour, "ha": field.align}
                self._texts.append((field, sheet.live_text(anchor, y, bold=readout.bold, **how)))
                x += shrink * width + 0.32 * size

    def moving(self, position: float) -> Iterator[Artist]:
        for field, text in self._texts:
            text.set_text(field.text(int(position)))
            yield text


def _draw_key(sheet: Sheet, actor: Actor, x: float, y: float, size: float, width: float) -> None:
    swatch, middle = _SWATCH * size / LABEL_TEXT, y + 0.33 * size
    dashes = (0, actor.dashes) if actor.dashes else "-"
    sheet.rule(
        [x, x + swatch - 11],
        [middle, middle],
        color=actor.colour,
        linewidth=0.9 * sheet.style.stroke,
        linestyle=dashes,
        marker=actor.marker,
        markevery=[1],
        markersize=0.45 * size,
    )
    sheet.write(x + swatch, y, actor.label, size, width - swatch - 6)
