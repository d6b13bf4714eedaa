"""Sets the lines of a worked step in columns that stay where they are while the numbers change."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from gdanim.arrays import Floats
from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.styling.style import Style
from gdanim.text.step_table import Block, Column

# Lengths are in sizes of the text.
PITCH = 1.42
_BETWEEN_BLOCKS = 0.4
_GAP, _TIGHT_GAP, _ENTRY_GAP = 0.34, 0.14, 0.75
_BRACKET = 0.25
_WHOLE_PART = re.compile(r"\D*\d+(?:[.,]\d{3}(?=[.,]\d))*")


@dataclass(frozen=True)
class _Span:
    left: float
    width: float
    point: float  # where the numbers' decimal marks line up, from the left


class Writer:
    """Writes in points, on a page that moves as one if someone's layout resizes the Axes."""

    def __init__(self, panel: PanelAxes) -> None:
        self._panel = panel
        self._points = Affine2D().translate(0, -panel.size[1] / 2) + panel.points_from(0, 0.5)

    def live(self, size: float, colour: str, *, bold: bool = False, ha: str = "left") -> LiveText:
        text = self._panel.live_text(size, colour, bold=bold, ha=ha)
        text.set_transform(self._points)
        return text

    def fixed(self, text: str, x: float, y: float, size: float, ha: str = "center") -> None:
        """Drawn as the numbers are, so that both stand on one baseline."""
        if text:
            artist = self.live(size, self._panel.style.ink, ha=ha).show(text, (x, y))
            artist.set_zorder(3)
            self._panel.ax.add_artist(artist)

    def line(self, corners: Floats, width: float) -> None:
        pen = Pen(self._panel.style.ink, width)
        self._panel.fix(corners, pen, transform=self._points, clip_on=False)

    def band(self, left: float, bottom: float, width: float, height: float) -> None:
        style, band = self._panel.style, Rectangle((left, bottom), width, height, linewidth=0)
        band.set(color=style.tint(style.muted, 0.12), transform=self._points, clip_on=False)
        self._panel.ax.add_artist(band)


class BlockLayout:
    """One line of the rule. `samples` show how wide its numbers get.

    If it `folds`, its results go below their sums, which suits a narrow panel.
    """

    def __init__(
        self, style: Style, samples: Sequence[Block], *, is_last: bool, folds: bool
    ) -> None:
        self._style, self._is_last = style, is_last
        self._block = max(samples, key=lambda block: len(block.columns))
        columns = self._block.columns
        alike = [block.columns for block in samples if len(block.columns) == len(columns)]
        equals = (at for at, column in enumerate(columns) if folds and column.kind == "equals")
        self._fold = next(equals, None)
        self.height = PITCH * (1 + self._block.rows * (1 + folds)) + _BETWEEN_BLOCKS
        self._spans: list[_Span] = []
        self._cells: list[tuple[int, int, LiveText, float]] = []
        left = 0.0
        for at, column in enumerate(columns):
            left += _gap(columns[at - 1], column) if at else 0
            left = self._spans[1].left if at == self._fold else left  # below the arrow
            cells = {cell for own in alike for cell in own[at].cells}
            self._spans.append(self._span(column, cells, left))
            left += self._spans[-1].width
        ends = [span.left + span.width for span in self._spans]
        self.width = max(ends or [style.regular.width(self._block.formula, 1)])

    def _rows(self, at: int) -> Floats:
        """How many lines below the formula each row of a column is."""
        rows: Floats = np.arange(self._block.rows, dtype=float)
        if self._fold is None:
            return rows + 1
        if any(column.kind == "open" for column in self._block.columns):
            return rows + (len(rows) + 1.1 if at >= self._fold else 1.0)
        return 2 * rows + 1 + 0.9 * (at >= self._fold)

    def _width(self, column: Column, text: str) -> float:
        is_bold = column.kind == "result" and self._is_last
        return self._style.face(is_bold).width(text, 1)

    def _whole_width(self, column: Column, text: str) -> float:
        match = _WHOLE_PART.match(text)
        return self._width(column, match[0] if match else "")

    def _span(self, column: Column, cells: set[str], left: float) -> _Span:
        widths = [self._width(column, cell) for cell in cells]
        if column.kind in ("open", "close"):
            return _Span(left, _BRACKET + max(widths, default=0), 0)
        width = max(*widths, self._width(column, column.head))
        usual = statistics.median_high(self._whole_width(column, cell) for cell in cells)
        usual_width = statistics.median_high(widths)
        point = usual + (width - usual_width) / 2 * (column.kind != "result")
        return _Span(left, width, point)

    def draw(self, writer: Writer, top: float, width: float, size: float) -> None:
        """All that stays. `width` is the whole table's."""
        style, block, self._size = self._style, self._block, size
        formula = top - size
        writer.band(-0.3 * size, formula - 0.36 * size, (width + 0.6) * size, 1.38 * size)
        if not block.columns:
            writer.fixed(block.formula, 0, formula, size, "left")
        for at, (column, span) in enumerate(zip(block.columns, self._spans, strict=True)):
            start, end = size * span.left, size * (span.left + span.width)
            rows = formula - size * PITCH * self._rows(at)
            if column.kind in ("open", "close"):
                self._bracket(writer, column, start, rows[0], rows[-1])
            if column.kind == "open":
                close = next(
                    i for i in range(at, len(self._spans)) if block.columns[i].kind == "close"
                )
                end = size * (self._spans[close].left + _BRACKET)
            writer.fixed(column.head, (start + end) / 2, formula, size)
            baselines = rows if len(column.cells) > 1 else [rows.mean()] * len(column.cells)
            for row, (cell, y) in enumerate(zip(column.cells, baselines, strict=True)):
                if column.kind in ("fixed", "equals"):
                    writer.fixed(cell, (start + end) / 2, y, size)
                elif column.kind != "close":
                    is_outcome = column.kind == "result" and self._is_last
                    text = writer.live(size, style.ink, bold=is_outcome)
                    self._cells.append((at, row, text, y))

    def _bracket(self, writer: Writer, column: Column, x: float, first: float, last: float) -> None:
        size = self._size
        right = x + size * _BRACKET
        tip, back = (right, x) if column.kind == "open" else (x, right)
        top, bottom = first + 0.88 * size, last - 0.25 * size
        corners = np.array([(tip, top), (back, top), (back, bottom), (tip, bottom)])
        writer.line(corners, 0.07 * size)
        for power in column.cells:
            writer.fixed(power, back + 0.05 * size, first + 0.1 * size, size, "left")

    def show(self, block: Block) -> Iterator[LiveText]:
        """A line that this step leaves out has dashes for numbers."""
        has_numbers = len(block.columns) == len(self._spans)
        for at, row, text, y in self._cells:
            column, span = self._block.columns[at], self._spans[at]
            cell = block.columns[at].cells[row] if has_numbers else "–"
            width = self._width(column, cell)
            # A step that wasn't sampled may need a digit more, which the gaps have room for.
            share = min(1, (span.width + 2 * _TIGHT_GAP) / width)
            spare = span.width - share * width
            x = span.point - self._whole_width(column, cell)
            x = min(max(x, 0), spare) if spare > 0 else spare / 2
            text.set_fontsize(share * self._size)
            yield text.show(cell, (self._size * (span.left + x), y))


def _gap(before: Column, after: Column) -> float:
    if "·" in (before.head, after.head) or before.kind == "open" or after.kind == "close":
        return _TIGHT_GAP
    return _ENTRY_GAP if before.kind == after.kind == "number" else _GAP
