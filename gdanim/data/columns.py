"""Finds a table's columns by name, and turns their cells into numbers or class labels."""

import re
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, spread_over
from gdanim.data import cells
from gdanim.data.table import Table
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import listed, plain, quoted

_SAMPLE_CELLS = 50
_NEGATIVE = re.compile(r"(no|not|nein|nicht|não|nao|durchgefallen|reprovad[oa])\b")  # is class 0


def title(table: Table, column: int) -> str:
    return table.names[column] or f"column {column + 1}"


def find(table: Table, name: str) -> int:
    """A column by its name, in any letter case, or else by its position from 1."""
    for fold in (str, str.casefold):
        matches = [
            index for index, own in enumerate(table.names) if own and fold(own) == fold(name)
        ]
        if len(matches) > 1:
            positions = " and ".join(str(index + 1) for index in matches)
            raise GdanimError(f"columns {positions} are both named {quoted(name)}: give a position")
        if matches:
            return matches[0]
    if name.isdecimal() and 1 <= int(name) <= len(table.names):
        return int(name) - 1
    if not any(table.names):
        raise GdanimError(
            f"unknown column {quoted(name)}. The table has no header, "
            f"so give a position from 1 to {len(table.names)}"
        )
    raise unknown("column", name, filter(None, table.names))


def numeric(table: Table) -> list[int]:
    """The columns that hold measurements: mostly numbers, and not an unnamed index."""
    found = []
    for index, column in enumerate(table.columns):
        is_index = index == 0 and any(table.names) and table.names[0] in ("", "Unnamed: 0")
        if not is_index and cells.mostly_numbers(column[spread_over(len(column), _SAMPLE_CELLS)]):
            found.append(index)
    return found


def numbers(table: Table, column: int, mark: str | None) -> Floats:
    """The column's values, with NaN for the missing. `mark` is the user's own decimal mark."""
    raw = table.columns[column]
    values = raw.astype(float) if raw.dtype.kind in "biuf" else _read(table, column, mark)
    if (infinite := np.flatnonzero(np.isinf(values))).size:
        raise _bad_cell(table, column, infinite[0], "is infinite. Remove the row or the value")
    return values


def _read(table: Table, column: int, mark: str | None) -> Floats:
    raw = table.columns[column]
    mark = mark or next(filter(None, map(cells.proven_mark, raw)), None)
    values = np.full(len(raw), np.nan)
    for row, cell in enumerate(raw):
        value = cells.number(cell, mark or ".")
        if value is None:
            if not cells.is_missing(cell):
                raise _bad_cell(table, column, row, _why_not_a_number(raw, row, mark))
            continue
        if mark is None and value != (other := cells.number(cell, ",")):
            if table.decimal is None or table.decimal not in cell:
                problem = (
                    f"could mean {value:.12g} or {other:.12g}. "
                    "Give --decimal . for the first, or --decimal , for the second"
                )
                raise _bad_cell(table, column, row, problem)
            value = cells.number(cell, table.decimal)
        values[row] = value
    return values


def _why_not_a_number(column: Any, row: int, mark: str | None) -> str:
    if cells.is_number(column[row]):
        return f"is not a number with {quoted(mark)} as the decimal mark"
    if cells.is_number(str(column[row]).strip("%€$£R ")):
        return "is not a number. Remove the unit from the cells"
    if not cells.mostly_numbers(sample := column[:_SAMPLE_CELLS]):
        if len({str(cell) for cell in sample if not cells.is_missing(cell)}) == 2:
            return "is not a number. As y, classes need --model logistic; as x, code them 0 and 1"
        return "is not a number. Choose a column of numbers"
    if not any(map(cells.is_number, column[:row])):
        return "is not a number. If the row holds units, a title or a second header, remove it"
    if not any(map(cells.is_number, column[row:])):
        return "is not a number. If the row holds totals or a note, remove it"
    return "is not a number. If the value is missing, leave the cell empty or write NA"


def _bad_cell(table: Table, column: int, row: int, problem: str) -> GdanimError:
    name = quoted(table.names[column]) if table.names[column] else column + 1
    cell = quoted(table.columns[column][row])
    return GdanimError(f"row {table.row_numbers[row]}, column {name}: {cell} {problem}")


def classes(table: Table, column: int) -> tuple[Floats, tuple[str, ...]]:
    """The column as 0, 1 and NaN, and the two labels that 0 and 1 stand for."""
    raw = table.columns[column].tolist()
    label_of = {cell: _label(cell) for cell in dict.fromkeys(raw) if not cells.is_missing(cell)}
    spelling = {label.casefold(): label for label in reversed(label_of.values())}
    order = sorted(
        spelling,
        key=lambda label: (not _NEGATIVE.match(label), cells.number(label, ".") or 0, label),
    )
    if not 2 <= len(order) <= limits.CLASSES:
        raise GdanimError(
            f"there must be 2 to {limits.CLASSES} classes, but {quoted(title(table, column))} has "
            f"{len(order)}: {listed(spelling[label] for label in order)}"
        )
    code = {cell: order.index(label.casefold()) for cell, label in label_of.items()}
    values = np.array([code.get(cell, np.nan) for cell in raw], dtype=float)
    return values, tuple(spelling[label] for label in order)


def _label(cell: Any) -> str:
    value = cells.number(cell, ".")
    return plain(cell) if value is None else f"{value:.15g}"
