"""Finds, among a table's first rows, the one that names the columns and where the data starts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from gdanim.data import cells
from gdanim.data.ambiguity import several_readings
from gdanim.data.cells import CellKind, Row
from gdanim.data.expressions import column_name
from gdanim.data.table import folded
from gdanim.errors import GdanimError, notify
from gdanim.phrases import counted, plain
from gdanim.spelling import option

SAMPLE_ROWS = 200

type Rows = Mapping[int, Row]  # the rows that aren't blank, by their number from 1


@dataclass(frozen=True)
class Header:
    names: list[str]  # none, for a table without a header
    first_data_row: int


def find_header(rows: Rows, given: int | str | None, wanted: Sequence[str]) -> Header:
    """`given` is the user's own row number or "none", and `wanted` the names that they chose."""
    number = _header_row(rows, wanted) if given is None else given
    if not isinstance(number, int):
        start = _first_data_row(rows)
        if start != min(rows) or (given is None and not all(map(cells.is_value, rows[start]))):
            notify(
                f"found no header, so the data starts in row {start}. "
                f"If there is one, give its row as {option('header')}"
            )
        return Header([], start)
    if number not in rows:
        raise GdanimError(f"{option('header', number)}: that row is empty, or past the table's top")
    if given is None and (skipped := list(rows).index(number)):
        notify(f"skipped {counted(skipped, 'row')} above the header in row {number}")
    return Header(["" if cell is None else plain(cell) for cell in rows[number]], number + 1)


def row_naming(rows: Rows, wanted: Sequence[str]) -> int | None:
    """The first row that has all these names, and is more than a title."""
    spellings = [{folded(name), folded(column_name(name))} for name in wanted]
    for number, row in rows.items():
        own = {folded(cell) for cell in row if not cells.is_blank(cell)}
        if len(own) > 1 and all(own & each for each in spellings):
            return number
    return None


def _first_data_row(rows: Rows) -> int:
    def is_data(row: Row) -> bool:
        return any(cells.kind(cell) != "text" for cell in row if not cells.is_blank(cell))

    return next((number for number, row in rows.items() if is_data(row)), min(rows))


def _header_row(rows: Rows, wanted: Sequence[str]) -> int | None:
    if number := row_naming(rows, wanted or ["x", "y"]):
        return number
    columns = defaultdict(list)
    for row in rows.values():
        for index, cell in enumerate(row):
            if not cells.is_blank(cell):
                columns[index].append(cell)
    kinds = {index: cells.main_kind(own) for index, own in columns.items() if len(own) > 1}
    valued = {index: kind for index, kind in kinds.items() if kind in ("number", "date")}
    return _row_of_words(rows, valued) or _row_of_numbers(rows, valued)


def _over_values(row: Row, valued: Mapping[int, CellKind]) -> tuple[int, int]:
    """How many of the row's cells stand over values as names do, and how many are values."""
    own = {index: cells.kind(row[index]) for index in valued if index < len(row)}
    values = sum(kind == valued[index] for index, kind in own.items())
    return sum(kind != "missing" for kind in own.values()) - values, values


def _row_of_words(rows: Rows, valued: Mapping[int, CellKind]) -> int | None:
    def precedes_data(number: int) -> bool:
        return not valued or _over_values(rows[number], valued)[1] < len(valued)

    def name_count(row: Row) -> int:
        names, values = _over_values(row, valued)
        filled = sum(not cells.is_missing(cell) for cell in row)
        return filled - values if names > values or not valued else 0

    counts = {number: name_count(rows[number]) for number in takewhile(precedes_data, rows)}
    if max(counts.values(), default=0) < min(2, max(map(cells.filled_width, rows.values()))):
        return None
    # Export details can be as wide as the header, and so can a row of units. An empty row sets
    # details apart; a row of units follows the header directly.
    header = max(counts, key=lambda number: (counts[number], number))
    while counts.get(header - 1) == counts[header]:
        header -= 1
    return header


def _row_of_numbers(rows: Rows, valued: Mapping[int, CellKind]) -> int | None:
    """The first row with a number in it, if it is a header such as "Country, 2022, 2023"."""
    first = _first_data_row(rows)
    row = rows[first]
    tops = {index: top for index in valued if (top := _number(row, index)) is not None}
    labels = list(tops.values())
    rest = [own for number, own in rows.items() if number > first]
    below = {at: [own for row in rest if (own := _number(row, at)) is not None] for at in tops}
    apart = [_stands_apart(top, below[index]) for index, top in tops.items()]
    steps = {after - before for before, after in pairwise(labels)}
    is_rising = all(label.is_integer() for label in labels) and min(steps, default=1) > 0
    is_years = (
        is_rising
        and all(map(_is_year, labels))
        and any(own and not any(map(_is_year, own)) for own in below.values())
    )
    if is_years and steps and cells.kind(row[0]) == "text":
        return first
    if (
        _over_values(row, valued)[0]
        or (steps == {1} and (labels[0] == 0 or _is_year(labels[0]) or any(apart)))
        or is_years
        or (is_rising and len(steps) == 1 and len(rest) > 3 and all(apart))
    ):
        meanings = {first: "the names of the columns", "none": "data"}
        raise several_readings(f"row {first}", "header", meanings)
    return None


def _number(row: Row, index: int) -> float | None:
    cell = row[index] if index < len(row) else None
    amount = cells.amount(cell, ".") or cells.amount(cell, ",")
    return amount.value if amount else None


def _is_year(value: float) -> bool:
    return value.is_integer() and 1800 <= value < 2200


def _stands_apart(top: float, below: list[float]) -> bool:
    """Whether it is further from the numbers below it than they are from each other."""
    if len(below) < 2:
        return False
    low, high = min(below), max(below)
    return max(low - top, top - high) > high - low
