"""Residuals drawn as the sides of squares, whose areas are what the loss adds up."""

from collections.abc import Iterator

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.artists.field import outlines
from gdanim.figure.artists.stroke import Marker, Pen, Stroke
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel

_GOOD_SIDE = 0.17  # of the panel's height
_FEW_ROWS = 12  # all get a square; of more, one stands for the rest


class Squares:
    """`rows` are the data's places, and `fitted` the heights of the last fit there."""

    def __init__(self, panel: Panel, rows: Floats, fitted: Floats, stem: Pen) -> None:
        style, limits = panel.style, panel.ax.viewLim
        self._chosen, self._rows = slice(None), rows
        x_per_y = limits.width / limits.height * panel.size[1] / panel.size[0]
        # Each lies on the side of its residual that is away from the line, if it has room there.
        rises = (rows[:, 0] - rows[:, 0].mean()) @ fitted > 0
        self._widths = np.full(len(rows), x_per_y * (1 if rises else -1))
        self._widths[[not panel.holds(corner) for corner in self._corners(fitted)]] *= -1
        if len(rows) > _FEW_ROWS:
            example = int(
                np.nan_to_num(
                    np.abs(np.abs(fitted - rows[:, 1]) / limits.height - _GOOD_SIDE)
                ).argmin()
            )
            self._chosen = slice(example, example + 1)
        colour = panel.runs[0].colour
        self._areas = panel.stroke(Pen(stem.colour, style.unit, fill=(colour, 0.14)))
        sample = Marker("s", 0.7 * style.em, style.tint(colour, 0.14), stem.colour, style.unit)
        meaning = panel.words(f"squares={panel.objective.loss_name}", panel.quantities.error_name)
        panel.keys.append(Key(meaning, sample))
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
