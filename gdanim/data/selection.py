"""Chooses a table's columns, and makes a checked Dataset of them."""

from collections.abc import Sequence

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.data import columns
from gdanim.data.dataset import Dataset, Variable
from gdanim.data.table import Table
from gdanim.data.totals import refuse_totals
from gdanim.errors import GdanimError, notify
from gdanim.phrases import counted, listed, quoted


def select(
    table: Table, x: Sequence[str], y: str | None, *, as_classes: bool, decimal: str | None
) -> Dataset:
    if not len(table.row_numbers):
        raise GdanimError("the table has no rows of data")
    x_columns, y_column = _choose(table, x, y)
    names = [columns.title(table, column) for column in (*x_columns, y_column)]
    numeric = columns.numeric(table)
    read = [
        (columns.numbers(table, column, decimal), ())
        if column in numeric
        else columns.classes(table, column)
        for column in x_columns
    ]
    predictors = [values for values, _ in read]
    if as_classes:
        response, classes = columns.classes(table, y_column)
    else:
        response, classes = columns.numbers(table, y_column, decimal), ()

    values = np.array([*predictors, response]).T  # column-major: sums run down the columns
    kept = np.flatnonzero(~np.isnan(values).any(axis=1))
    if dropped := len(values) - len(kept):
        gaps = [name for name, own in zip(names, values.T, strict=True) if np.isnan(own).any()]
        notify(f"dropped {counted(dropped, 'row')} with a missing value in {listed(gaps)}")
        values = np.asfortranarray(values[kept])
    _refuse_degenerate(values, names)
    if table.file:
        refuse_totals(table, values, kept)
    coded, variables = [], []
    for name, own, (_, levels) in zip(names, values.T, read, strict=False):
        added = [own == code for code in range(1, len(levels))] or [own]
        positions = tuple(range(len(coded), len(coded) + len(added)))
        variables.append(Variable(name, "category" if levels else "number", "", levels, positions))
        coded += added
    outcome = Variable(names[-1], "category" if classes else "number", "", classes)
    return Dataset(
        np.array(coded, float).T, values[:, -1], tuple(variables), outcome, dropped, table.file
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
