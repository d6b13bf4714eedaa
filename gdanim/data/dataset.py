"""The columns that a model is fitted to, chosen from a table and checked."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.data import columns
from gdanim.data.table import Table
from gdanim.data.totals import refuse_totals
from gdanim.errors import GdanimError, notify
from gdanim.phrases import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Floats  # a row per observation, a column per predictor
    y: Floats
    x_names: tuple[str, ...]
    y_name: str
    classes: tuple[str, str] | None  # what y = 0 and y = 1 stand for
    dropped_rows: int
    file: Path | None  # which no output may replace

    @property
    def response(self) -> str:
        """What the model predicts."""
        return f"P({self.y_name} = {self.classes[1]})" if self.classes else self.y_name

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for the same data, however often it was read."""
        return self.x_names, self.y_name, zlib.crc32(self.x.tobytes()), zlib.crc32(self.y.tobytes())


def select(
    table: Table, x: Sequence[str], y: str | None, *, as_classes: bool, decimal: str | None
) -> Dataset:
    if not len(table.row_numbers):
        raise GdanimError("the table has no rows of data")
    x_columns, y_column = _choose(table, x, y)
    names = [columns.title(table, column) for column in (*x_columns, y_column)]
    predictors = [columns.numbers(table, column, decimal) for column in x_columns]
    if as_classes:
        response, classes = columns.classes(table, y_column)
    else:
        response, classes = columns.numbers(table, y_column, decimal), None

    values = np.array([*predictors, response]).T  # column-major: sums run down the columns
    kept = np.flatnonzero(~np.isnan(values).any(axis=1))
    if dropped := len(values) - len(kept):
        gaps = [name for name, own in zip(names, values.T, strict=True) if np.isnan(own).any()]
        notify(f"dropped {counted(dropped, 'row')} with a missing value in {listed(gaps)}")
        values = np.asfortranarray(values[kept])
    _refuse_degenerate(values, names)
    if table.file:
        refuse_totals(table, values, kept)
    values.flags.writeable = False
    return Dataset(
        values[:, :-1], values[:, -1], tuple(names[:-1]), names[-1], classes, dropped, table.file
    )


def _choose(table: Table, x: Sequence[str], y: str | None) -> tuple[list[int], int]:
    named = {name.casefold() for name in table.names}
    x = x or (["x"] if "x" in named else [])
    y = y or ("y" if "y" in named else None)
    x_columns = [columns.find(table, name) for name in x]
    y_columns = [columns.find(table, y)] if y else []
    if not x_columns or not y_columns:
        numeric = columns.numeric(table)
        spare = [column for column in numeric if column not in x_columns + y_columns]
        if len(spare) != (not x_columns) + (not y_columns):
            found = listed(table.names[column] or str(column + 1) for column in numeric) or "none"
            message = f"choose the columns with -x and -y. The numeric columns are: {found}"
            if others := [
                name for at, name in enumerate(table.names) if name and at not in numeric
            ]:
                message += f". Not read as numbers: {listed(others)}"
            raise GdanimError(message)
        x_columns, y_columns = x_columns or spare[:1], y_columns or spare[-1:]
    used = x_columns + y_columns
    for column in used:
        if used.count(column) > 1:
            name = quoted(columns.title(table, column))
            raise GdanimError(f"column {name} is used twice. Give each -x and -y its own")
    return x_columns, y_columns[0]


def _refuse_degenerate(values: Floats, names: Sequence[str]) -> None:
    if len(values) < 2:
        raise GdanimError(f"the table has {counted(len(values), 'complete row')}; a fit needs two")
    for name, column in zip(names, values.T, strict=True):
        low, high = float(column.min()), float(column.max())
        if low == high:
            raise GdanimError(
                f"column {quoted(name)} is constant ({low:g} in every row), so it can't be fitted"
            )
        if max(-low, high) > limits.MAGNITUDE or high - low < 1 / limits.MAGNITUDE:
            raise GdanimError(
                f"column {quoted(name)} is outside the limits of {1 / limits.MAGNITUDE:g} to "
                f"{limits.MAGNITUDE:g} in size. Change its unit"
            )
