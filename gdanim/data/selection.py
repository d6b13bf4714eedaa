"""Chooses a table's columns, and makes a checked Dataset of them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.data import cells
from gdanim.data.amounts import read_amounts
from gdanim.data.categories import holds_labels, read_labels
from gdanim.data.dataset import Dataset, Variable
from gdanim.data.dates import holds_dates, read_dates
from gdanim.data.expressions import find_column
from gdanim.data.logarithms import logarithms
from gdanim.data.summary_rows import refuse_summary_rows
from gdanim.data.table import Column, Table, folded, refuse_too_large
from gdanim.errors import GdanimError, InapplicableError, notify
from gdanim.phrases import counted, listed, quoted
from gdanim.spelling import option

_CODES = (-1, 0, 1, 2)  # the numbers that commonly stand for two groups
_LEAST_GROUP = 3  # rows


def refuse_too_many_predictors(count: int) -> None:
    if count > limits.PREDICTORS:
        raise GdanimError(
            f"{count} columns of predictors are past the limit of {limits.PREDICTORS}"
        )


def choose_columns(table: Table, x: Sequence[str], y: str | None) -> list[Column]:
    """The predictors, and then the response."""
    if not table.columns or not len(table.columns[0].cells):
        raise GdanimError("the table has no rows of data")
    named = {column.name.casefold() for column in table.columns}
    x = x or (["x"] if "x" in named else [])
    y = y or ("y" if "y" in named else None)
    predictors = [find_column(table, name) for name in x]
    response = [find_column(table, y)] if y else []
    if needed := (not predictors) + (not response):
        spare = _only_spare(table, predictors + response, needed)
        predictors, response = predictors or spare[:1], response or spare[-1:]
    chosen = predictors + response
    uses = [(column.position, column.logarithm, folded(column.level)) for column in chosen]
    for column, use in zip(chosen, uses, strict=True):
        if uses.count(use) > 1:
            raise GdanimError(
                f"{column.mention} is used twice. Give each {option('x')} and {option('y')} its own"
            )
    return chosen


def _only_spare(table: Table, taken: list[Column], needed: int) -> list[Column]:
    first = table.columns[0]
    has_index = first.name in ("", "Unnamed: 0") and any(column.name for column in table.columns)
    candidates = table.columns[1:] if has_index else table.columns
    kinds = {column: cells.main_kind(column.sample) for column in candidates}
    free = [own for own in kinds if own.position not in [column.position for column in taken]]
    for wanted in (["number"], ["number", "date"], ["number", "date", "text"]):
        spare = [column for column in free if kinds[column] in wanted]
        if len(spare) == needed:
            return sorted(spare, key=lambda column: kinds[column] != "date")
    numeric = [own.name or str(own.position) for own, kind in kinds.items() if kind == "number"]
    others = [own.name for own, kind in kinds.items() if kind != "number" and own.name]
    raise GdanimError(
        f"choose the columns with {option('x')} and {option('y')}. The numeric columns are: "
        f"{listed(numeric) or 'none'}" + (f". The others: {listed(others)}" if others else "")
    )


def make_dataset(
    table: Table,
    chosen: list[Column],
    *,
    as_classes: bool,
    decimal: str | None,
    date_format: str | None,
) -> Dataset:
    *predictors, response = chosen
    for column in chosen:
        _refuse_unreadable_cells(column)
    dated = [own for own in chosen if not own.level and holds_dates(own, date_format)]
    if date_format and not dated:
        given = option("date_format", date_format)
        raise InapplicableError(f"no chosen column holds dates that fit {given}", "date_format")
    most_labels = {
        own: limits.LEVELS for own in predictors if own not in dated and holds_labels(own)
    }
    if as_classes or response.level:
        most_labels[response] = limits.CLASSES

    values: dict[Column, Floats] = {}
    variables: dict[Column, Variable] = {}
    for column in (column for column in chosen if column not in most_labels):
        if column in dated:
            values[column] = read_dates(column, date_format)
            variables[column] = Variable(column.title, "date")
        else:
            _refuse_words_as_response(column)
            values[column], unit = read_amounts(column, decimal, table.marks)
            variables[column] = Variable(column.title, "number", unit)
    if table.file:
        refuse_summary_rows(table, [own for column, own in values.items() if column not in dated])

    for column in (column for column in chosen if column.logarithm):
        amounts = None if column in dated else values.get(column)
        values[column], variables[column] = logarithms(column, amounts)

    kept, dropped = _complete_rows(chosen, values)
    for column in chosen:
        if column in most_labels:
            values[column], levels = read_labels(column, kept, most_labels[column])
            variables[column] = Variable(column.title, "category", levels=levels)
        else:
            values[column] = values[column][kept]
            _refuse_degenerate(column, values[column])
            variables[column] = replace(variables[column], two_codes=_two_codes(values[column]))
    x, coded = _code([(variables[column], values[column]) for column in predictors])
    outcome = variables[response] if as_classes else _as_number(variables[response])
    return Dataset(x, values[response].copy(), coded, outcome, dropped, table.file)


def _refuse_unreadable_cells(column: Column) -> None:
    if column.cells.dtype.kind != "O":
        return
    types = list(map(type, column.cells))
    if cells.UncomputedFormula in types:
        raise column.bad_cell(
            types.index(cells.UncomputedFormula),
            "is a formula with no stored value. Recalculate and save the workbook in a spreadsheet",
        )
    for own in set(types):
        if own.__hash__ is None:
            raise column.bad_cell(types.index(own), "is not a single value")


def _refuse_words_as_response(column: Column) -> None:
    is_words = column.cells.dtype.kind == "O" and cells.main_kind(column.sample) == "text"
    if is_words and holds_labels(column):
        raise GdanimError(
            f"{column.mention} holds words, such as {quoted(column.sample[-1])}. "
            f"Choose a column of numbers, or predict classes with {option('model', 'logistic')}"
        )


def _complete_rows(chosen: list[Column], values: dict[Column, Floats]) -> tuple[Any, int]:
    """An index of the rows without a missing value, and how many it leaves out."""
    gaps = {own: np.isnan(values[own]) if own in values else _gaps(own) for own in chosen}
    incomplete = np.any(list(gaps.values()), axis=0)
    if dropped := int(incomplete.sum()):
        names = listed(column.title for column, own in gaps.items() if own.any())
        notify(f"dropped {counted(dropped, 'row')} with a missing value in {names}")
    if (count := len(incomplete) - dropped) < 2:
        raise GdanimError(f"the table has {counted(count, 'complete row')}; a fit needs two")
    return ~incomplete if dropped else slice(None), dropped


def _gaps(column: Column) -> Any:
    if column.cells.dtype.kind != "O":
        return np.isnan(column.cells)
    return np.array([cells.is_missing(cell) for cell in column.cells])


def _refuse_degenerate(column: Column, values: Floats) -> None:
    low, high = float(values.min()), float(values.max())
    if low == high:
        raise column.constant()
    if max(-low, high) > limits.MAGNITUDE or high - low < 1 / limits.MAGNITUDE:
        raise GdanimError(
            f"{column.mention} is outside the limits of {1 / limits.MAGNITUDE:g} to "
            f"{limits.MAGNITUDE:g} in size. Change its unit"
        )


def _as_number(variable: Variable) -> Variable:
    """One level of a category is 0 or 1."""
    return Variable(variable.coded_names[0]) if variable.levels else variable


def _two_codes(values: Floats) -> tuple[int, int] | None:
    low, high = values.min(), values.max()
    counts = [np.count_nonzero(values == own) for own in (low, high) if own in _CODES]
    are_all = len(counts) == 2 and sum(counts) == len(values) and min(counts) >= _LEAST_GROUP
    return (int(low), int(high)) if are_all else None


def _code(predictors: list[tuple[Variable, Floats]]) -> tuple[Floats, tuple[Variable, ...]]:
    """The matrix x, in which a category is 0/1 columns, and each variable's place in it."""
    rows, width = len(predictors[0][1]), sum(len(own.coded_names) for own, _ in predictors)
    refuse_too_many_predictors(width)
    refuse_too_large(rows, width)
    x = np.empty((rows, width), order="F")  # sums run down the columns
    placed, start = [], 0
    for variable, values in predictors:
        end = start + len(variable.coded_names)
        column = values[:, np.newaxis]
        x[:, start:end] = (
            column == np.arange(1, len(variable.levels)) if variable.levels else column
        )
        placed.append(replace(variable, columns=tuple(range(start, end))))
        start = end
    return x, tuple(placed)
