"""Reads a column of numbers, money or percentages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.data import cells
from gdanim.data.ambiguity import several_readings
from gdanim.data.table import Column, MarkEvidence
from gdanim.errors import GdanimError
from gdanim.phrases import quoted
from gdanim.spelling import option

_WITH_OTHER_UNIT = re.compile(r"\W*\d[\d.,]*\s*((?:[^\W\d]|°)\D{0,11})")
# Countries that write a decimal comma put the euro sign last, or a space after it.
_MONEY_IN_THOUSANDS = re.compile(r"[-( ]*((US)?[$£¥₹][-( ]*|€[-(]*)[1-9]\d{0,2},\d{3}[) ]*")
_EARLY_ROWS = 5
_UNGROUPED = re.compile(r"[^\d.,]*\d{2,3}[^\d.,]*")


@dataclass(frozen=True)
class _Reading:
    """A column under one decimal mark, as far as the first cell that contradicts it."""

    values: Floats
    units: dict[str, int]  # each with the first row that has it
    failed_row: int | None


def proven_marks(rows: Iterable[cells.Row]) -> frozenset[str]:
    """The decimal marks that cells of the numeric columns can't do without."""
    possible = (
        ["."] if _MONEY_IN_THOUSANDS.fullmatch(str(cell)) else cells.possible_marks(cell)
        for column in _numeric(rows)
        for cell in column
    )
    return frozenset(marks[0] for marks in possible if len(marks) == 1)


def mark_of_table(rows: Iterable[cells.Row], hints: MarkEvidence) -> str | None:
    """The one decimal mark that a table's first rows show it to have, if they do."""
    if hints.proven or not hints.usual:
        return next(iter(hints.proven)) if len(hints.proven) == 1 else None
    marked = [own for own in _numeric(rows) if hints.usual in "".join(map(str, own))]
    return hints.usual if marked and not any(map(_may_be_grouped, marked)) else None


def _numeric(rows: Iterable[cells.Row]) -> Iterator[cells.Row]:
    return (column for column in zip_longest(*rows) if cells.main_kind(column) == "number")


def _may_be_grouped(column: Iterable[Any]) -> bool:
    """Whether it has whole numbers that 1.120 could follow, as 850 and 987 are."""
    return any(_UNGROUPED.fullmatch(str(cell)) for cell in set(column))


def read_amounts(column: Column, given_mark: str | None, hints: MarkEvidence) -> tuple[Floats, str]:
    """The values, with NaN for the missing, and their unit."""
    if column.cells.dtype.kind in "bf":
        values, unit = column.cells.astype(float, copy=False), ""
    else:
        reading = _only_reading(column, given_mark, hints)
        values, unit = reading.values, _only_unit(column, reading.units)
    if (infinite := np.flatnonzero(np.isinf(values))).size:
        raise column.bad_cell(int(infinite[0]), "is infinite. Remove the row or the value")
    return values, unit


def other_unit(text: str) -> str | None:
    """The kg of 12 kg."""
    measure = _WITH_OTHER_UNIT.fullmatch(text.strip())
    return measure[1] if measure else None


def _only_reading(column: Column, given_mark: str | None, hints: MarkEvidence) -> _Reading:
    marks = (given_mark,) if given_mark else cells.MARKS
    readings = {mark: _read(column, mark) for mark in marks}
    consistent = [reading for reading in readings.values() if reading.failed_row is None]
    if not consistent:
        row, mark = max((reading.failed_row or 0, mark) for mark, reading in readings.items())
        raise column.bad_cell(row, _why_not_a_number(column, row, mark))
    differing = np.flatnonzero(np.abs(consistent[0].values - consistent[-1].values) > 0)
    if not differing.size:
        return consistent[0]
    row = int(differing[0])
    if settled := _settle_mark(column, column.cells[row], hints):
        return readings[settled]
    meanings = {mark: f"{reading.values[row]:.12g}" for mark, reading in readings.items()}
    raise several_readings(column.mention_cell(row), "decimal", meanings)


def _read(column: Column, mark: str) -> _Reading:
    values = np.full(len(column.cells), np.nan)
    units: dict[str, int] = {}
    for row, cell in enumerate(column.cells):
        if amount := cells.amount(cell, mark):
            values[row] = amount.value
            if amount.value:  # a zero is the same in every unit
                units.setdefault(amount.unit, row)
        elif not cells.is_missing(cell):
            return _Reading(values, units, row)
    return _Reading(values, units, None)


def _settle_mark(column: Column, cell: str, hints: MarkEvidence) -> str | None:
    """The decimal mark of a cell such as 1,250, if all the evidence agrees on one."""
    written = "." if "." in cell else ","
    evidence = set(hints.proven)
    is_usual = written == hints.usual and not _MONEY_IN_THOUSANDS.fullmatch(cell)
    if is_usual and not _may_be_grouped(column.cells):
        evidence.add(written)
    return evidence.pop() if len(evidence) == 1 else None


def _only_unit(column: Column, first_rows: dict[str, int]) -> str:
    # Accounts give the currency in their first row alone, but 0.05 among percentages may be 5%.
    units = [unit for unit in first_rows if unit or "%" in first_rows]
    if len(units) > 1:
        first, other = (first_rows[unit] for unit in units[:2])
        raise GdanimError(
            f"{column.mention_cell(other)} is not in the unit of {quoted(column.cells[first])} in "
            f"row {column.row_numbers[first]}. Write the whole column in one unit"
        )
    return units[0] if units else ""


def _why_not_a_number(column: Column, row: int, mark: str) -> str:
    cell = column.cells[row]
    if cells.possible_marks(cell):
        return f"is not a number with {quoted(mark)} as the decimal mark"
    if other_unit(str(cell)):
        return "is not a number. Mend it, or move the unit to the header"
    if row and not any(map(cells.is_value, column.cells[row + 1 :])):
        return "is not a number. If the row holds totals or a note, remove it"
    advice = "is not a number. If the value is missing, leave the cell empty or write NA"
    if row < _EARLY_ROWS and not re.search(r"\d", str(cell)):
        header = option("header", column.row_numbers[row])
        advice += f". If the row holds units, remove it; if it names the columns, give {header}"
    return advice
