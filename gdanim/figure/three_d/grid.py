"""Values on an even grid over the unit square: between its nodes, and as outlines."""

from functools import partial
from typing import Any

import numpy as np
from contourpy import contour_generator

from gdanim.arrays import Floats, Mask


def interpolate(grid: Floats, x: Floats, y: Floats) -> Floats:
    """Bilinear, on one grid or a stack. It has a row for each y, and its edges go on outside."""
    *stack, rows, columns = grid.shape
    at = partial(grid.reshape(*stack, -1).take, axis=-1)
    x, y = np.fmin(np.fmax(x, 0), 1) * (columns - 1), np.fmin(np.fmax(y, 0), 1) * (rows - 1)
    column, row = (
        np.minimum(x.astype(np.intp), columns - 2),
        np.minimum(y.astype(np.intp), rows - 2),
    )
    x, y, first = x - column, y - row, row * columns + column
    below, above = at(first), at(first + columns)
    below += x * (at(first + 1) - below)
    above += x * (at(first + columns + 1) - above)
    values: Floats = below + y * (above - below)
    return values


def on_grid(grid: Floats, places: Floats) -> Floats:
    """The places, with the grid's value as a third column."""
    return np.column_stack([places, interpolate(grid, *places.T)])


def is_inside(points: Floats) -> Mask:
    """Of the unit square, or cube."""
    return np.asarray((np.abs(points - 0.5) <= 0.5 + 1e-9).all(axis=-1))


def spans_inside(starts: Floats, steps: Floats) -> tuple[Floats, Floats]:
    """The shares of each step at which it enters the unit line or square, and leaves it."""
    with np.errstate(all="ignore"):
        crossings = np.array([-1e-9 - starts, 1 + 1e-9 - starts]) / steps
    enters, leaves = crossings.min(axis=0).max(axis=-1), crossings.max(axis=0).min(axis=-1)
    return enters.clip(0, 1), leaves.clip(0, 1)


def nodes(count: int) -> Floats:
    """The places of a grid's values, row after row."""
    steps = np.linspace(0, 1, count)
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


class Outlines:
    """Each is one array of places, with a row of NaN after each of its pieces."""

    def __init__(self, grid: Floats) -> None:
        x, y = np.meshgrid(*(np.linspace(0, 1, count) for count in grid.shape[::-1]))
        self._tracer = contour_generator(
            x, y, grid, line_type="ChunkCombinedOffset", fill_type="ChunkCombinedOffset"
        )

    def level(self, value: float) -> Floats:
        return _with_gaps(self._tracer.lines(value))

    def between(self, low: float, high: float) -> Floats:
        """The rings around where the value is above `low`, up to `high`. Holes run backwards."""
        return _with_gaps(self._tracer.filled(low, high))


def _with_gaps(traced: Any) -> Floats:
    (places,), (starts,) = traced
    return (
        np.empty((0, 2))
        if places is None
        else np.insert(places, starts[1:].astype(np.intp), np.nan, axis=0)
    )
