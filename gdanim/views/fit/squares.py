"""Residuals drawn as the sides of squares, whose areas are what the loss adds up."""

from collections.abc import Iterator

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.artists.field import outlines
from gdanim.figure.artists.stroke import Marker, Pen, Stroke
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel

_FEW_ROWS = 12  # have squares with strong outlines
_MOST_SQUARES = 40  # of more rows, one stands for the rest
_GOOD_SIDE = 0.1  # of the panel's height


class Squares:
    """`rows` are the data's places. `first` and `fitted` are the first and last fits there."""

    def __init__(self, panel: Panel, rows: Floats, first: Floats, fitted: Floats) -> None:
        style, limits = panel.style, panel.ax.viewLim
        self._chosen, self._rows = slice(None), rows
        x_per_y = limits.width / limits.height * panel.size[1] / panel.size[0]
        # Each lies on the side of its residual that is away from the line, if it has room there.
        rises = (rows[:, 0] - rows[:, 0].mean()) @ fitted > 0
        self._widths = np.full(len(rows), x_per_y * (1 if rises else -1))
        reaches = [self._corners(heights)[:, 0] for heights in (first, fitted)]
        self._widths[
            (np.min(reaches, axis=0) < limits.x0) | (np.max(reaches, axis=0) > limits.x1)
        ] *= -1
        is_whole = len(rows) <= _MOST_SQUARES
        if not is_whole:  # one that shrinks, as their mean does, and can still be seen at the end
            before, after = (np.abs(own - rows[:, 1]) / limits.height for own in (first, fitted))
            misfits = np.abs(after - _GOOD_SIDE) + np.abs(before - 2.5 * _GOOD_SIDE) / 2
            example = int(np.nan_to_num(misfits, nan=np.inf).argmin())
            self._chosen = slice(example, example + 1)
        colour = panel.runs[0].colour
        edge = style.tint(colour, 0.5 if _FEW_ROWS < len(rows) <= _MOST_SQUARES else 0.8)
        self._areas = panel.stroke(Pen(edge, style.unit, fill=(colour, 0.12)))
        self._areas.set_zorder(2.5)  # under the points
        sample = Marker("s", 0.7 * style.em, style.tint(colour, 0.12), edge, style.unit)
        words, quantities, data = panel.words, panel.quantities, panel.objective.data
        assert data
        count = words.numerals.fixed(len(data.y), 0)
        panel.keys += [
            Key(words("square" if is_whole else "one_square"), sample),
            Key(words(f"squares={panel.objective.loss_name}", quantities.error_name, count)),
        ]
        panel.space.add_line(panel.to_points(self._outlines(fitted)))

    def _corners(self, fitted: Floats) -> Floats:
        """Those opposite the rows' own places."""
        x, y = self._rows.T
        return np.column_stack([x + self._widths * (fitted - y), fitted])

    def _outlines(self, fitted: Floats) -> Floats:
        """All turn the same way, or their overlaps would be holes."""
        boxes = np.stack([self._rows, self._corners(fitted)], axis=1)
        return outlines(np.sort(boxes[self._chosen], axis=1))

    def at(self, fitted: Floats) -> Iterator[Stroke]:
        yield self._areas.set_points(self._outlines(fitted))
