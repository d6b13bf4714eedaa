"""A path that grows with the descent, at a cost per frame that doesn't grow with it."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from matplotlib.transforms import Transform

from gdanim.arrays import Floats, Indices, between_rows
from gdanim.views.stroke import Stroke

_WHOLE_PATH = 2000
_BUCKETS = 300
_PIECE = 16
_VISIBLE_MOVE = 0.4  # points
_DOTTED_STEP = 7.0


def outline(x: Floats, y: Floats) -> Indices:
    """The rows that keep a long path's shape: its first steps, then each stretch's extremes."""
    if len(x) <= _WHOLE_PATH:
        return np.arange(len(x))
    spacings = (np.geomspace(_BUCKETS, len(x), _BUCKETS), np.linspace(_BUCKETS, len(x), _BUCKETS))
    edges = np.sort(np.concatenate(spacings).round().astype(int)).tolist()
    rows = {*range(_BUCKETS), len(x) - 1}
    for start, end in pairwise(edges):
        for values in (x[start:end], y[start:end]) if start < end else ():
            rows |= {start + int(values.argmin()), start + int(values.argmax())}
    return np.array(sorted(rows))


class Trail:
    """The path is cut into pieces. The scene paints each finished piece into its background once,
    and only the piece under way is drawn for every frame.
    """

    def __init__(
        self, x: Floats, y: Floats, to_sheet: Transform, line: Stroke, head: Stroke
    ) -> None:
        self._x, self._y, self._line, self._head = x, y, line, head
        rows = outline(x, y)
        on_sheet = to_sheet.transform(np.column_stack([x[rows], y[rows]]))
        steps = np.r_[0, np.hypot(*np.diff(on_sheet, axis=0).T)]
        lengths = np.cumsum(steps)
        moved = np.diff(lengths // _VISIBLE_MOVE, prepend=-1) != 0
        moved[-1] = True
        is_long = (np.r_[steps[1:], 0] > _DOTTED_STEP) & (np.diff(rows, append=0) == 1)
        self._rows, self._lengths, self._dotted = rows[moved], lengths[moved], is_long[moved]

    def milestones(self) -> list[tuple[int, Callable[[], Stroke]]]:
        """For each piece, the iteration that finishes it and a way to get it whole."""
        return [
            (end, partial(self._piece, number, end))
            for number, end in enumerate(self._rows[_PIECE::_PIECE].tolist())
        ]

    def tail(self, position: float) -> Stroke:
        passed = int(self._rows.searchsorted(position, side="right")) - 1
        return self._piece(passed // _PIECE, min(position, len(self._x) - 1))

    def head(self, position: float) -> Stroke:
        x, y = self.at(position)
        return self._head.set_data([x], [y])

    def at(self, position: float) -> tuple[float, float]:
        x, y = between_rows(self._x, position), between_rows(self._y, position)
        return float(x), float(y)

    def _piece(self, number: int, position: float) -> Stroke:
        span = slice(number * _PIECE, self._rows.searchsorted(position))
        rows, (x, y) = self._rows[span], self.at(position)
        self._line.dash_offset = self._lengths[span.start]  # where the last piece left the pattern
        dots = np.flatnonzero(self._dotted[span])
        return self._line.set_data([*self._x[rows].tolist(), x], [*self._y[rows].tolist(), y], dots)
