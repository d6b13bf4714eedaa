"""A path that grows with the descent, at a cost per frame that doesn't grow with it."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices

_WHOLE_PATH = 2000
_BUCKETS = 300
_PIECE = 32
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
        self,
        x: Floats,
        y: Floats,
        to_points: Callable[[Floats], Floats],
        new_line: Callable[..., Line2D],
        head: Line2D,
        dashes: tuple[float, ...],
        *,
        dotted: bool,
    ) -> None:
        self._x, self._y, self._head = x, y, head
        rows = outline(x, y)
        on_sheet = to_points(np.column_stack([x[rows], y[rows]]))
        steps = np.r_[0, np.hypot(*np.diff(on_sheet, axis=0).T)]
        lengths = np.cumsum(steps)
        moved = np.diff(lengths // _VISIBLE_MOVE, prepend=-1) != 0
        moved[-1] = True
        self._rows = rows[moved]
        is_long = (np.r_[steps[1:], 0] > _DOTTED_STEP) & (np.diff(rows, append=0) == 1)
        self._dots = is_long[moved] & dotted

        self._pieces = []
        for first, drawn in list(enumerate(lengths[moved]))[::_PIECE]:
            piece = new_line(marker="o" if self._dots[first : first + _PIECE].any() else "")
            if dashes:  # the pattern goes on where the last piece left it
                pattern: Any = (drawn / piece.get_linewidth(), dashes)
                piece.set_linestyle(pattern)
            self._pieces.append(piece)

    def milestones(self) -> list[tuple[int, Callable[[], Artist]]]:
        """For each piece, the iteration that finishes it and a way to get it whole."""
        return [
            (end, partial(self._piece, number, end))
            for number, end in enumerate(self._rows[_PIECE::_PIECE].tolist())
        ]

    def tail(self, position: float) -> Artist:
        position = min(position, len(self._x) - 1)
        passed = int(np.searchsorted(self._rows, position, side="right")) - 1
        return self._piece(passed // _PIECE, position)

    def head(self, position: float) -> Artist:
        x, y = self.at(position)
        self._head.set_data([x], [y])
        return self._head

    def at(self, position: float) -> tuple[float, float]:
        before = min(int(position), len(self._x) - 1)
        after, share = min(before + 1, len(self._x) - 1), position % 1
        x, y = self._x, self._y
        return x[before] + share * (x[after] - x[before]), y[before] + share * (
            y[after] - y[before]
        )

    def _piece(self, number: int, position: float) -> Line2D:
        span = slice(number * _PIECE, (number + 1) * _PIECE)
        passed = self._rows[span] < position
        rows, (x, y) = self._rows[span][passed], self.at(position)
        piece = self._pieces[number]
        piece.set_data(np.append(self._x[rows], x), np.append(self._y[rows], y))
        piece.set_markevery(np.flatnonzero(self._dots[span][passed]).tolist())
        return piece
