"""Works out from a table's first rows how it is laid out: separator, header, decimal mark."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile, zip_longest
from typing import Any

from gdanim.data import cells
from gdanim.phrases import plain

SAMPLE_ROWS = 100
WHITESPACE = " "

Rows = Sequence[Sequence[Any]]


def split(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline=None)
    if separator == WHITESPACE:
        rows = csv.reader(
            (line.replace("\t", " ").strip() for line in lines),
            delimiter=" ",
            skipinitialspace=True,
        )
    else:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice(rows, SAMPLE_ROWS))


def find_separator(text: str) -> str:
    """The separator that brings out the most numbers, in rows of one length."""

    def merit(separator: str) -> tuple[bool, int, int]:
        rows = [row for row in split(text, separator) if row]
        width = max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))[0]
        # "8 528" may be one number, but it is more likely two that the separator failed to part.
        words = (cell.strip() for row in rows if len(row) == width for cell in row)
        numbers = sum(" " not in word and cells.is_number(word) for word in words)
        return width > 1, numbers, -width

    return max("\t;,|" if "\t" in text else ";,|" + WHITESPACE, key=merit)


def find_decimal(rows: Rows, separator: str) -> str | None:
    """The decimal mark of the whole file, or None when it uses both."""
    proven = {cells.proven_mark(cell) for row in rows for cell in row} - {None}
    if not proven:
        return "," if separator == ";" else "."
    return proven.pop() if len(proven) == 1 else None


def filled_width(row: Sequence[Any]) -> int:
    return max((index + 1 for index, cell in enumerate(row) if str(cell).strip()), default=0)


def find_header(rows: Rows, wanted: Sequence[str]) -> int | None:
    """The index of the row that names the columns, if one does."""
    wanted_names = {name.casefold() for name in wanted}
    for index, row in enumerate(rows):
        if wanted_names and wanted_names <= {plain(cell).casefold() for cell in row}:
            return index

    if len(rows) > 1 and _is_years(rows[0]) and not any(map(_is_year, rows[1])):
        return 0

    width = max(map(len, rows), default=0)
    padded = [[*row, *[""] * (width - len(row))] for row in rows]
    columns = zip_longest(*rows, fillvalue="")
    numeric = [index for index, column in enumerate(columns) if cells.mostly_numbers(column)]

    def precedes_data(row: Sequence[Any]) -> bool:
        return not numeric or not all(cells.is_number(row[column]) for column in numeric)

    def name_count(row: Sequence[Any]) -> int:
        over_numbers = [row[column] for column in numeric]
        names, numbers = (sum(map(kind, over_numbers)) for kind in (cells.is_text, cells.is_number))
        return sum(map(cells.is_text, row)) if names > numbers or not numeric else 0

    counts = [name_count(row) for row in takewhile(precedes_data, padded)]
    if max(counts, default=0) < min(2, max(width, 1)):
        return None
    # Export details can be as wide as the header, and so can a row of units. An empty row sets
    # details apart; a row of units follows the header directly.
    header = max(range(len(counts)), key=lambda index: (counts[index], index))
    while header and counts[header - 1] == counts[header]:
        header -= 1
    return header


def _is_years(row: Sequence[Any]) -> bool:
    """Such as "Country, 2022, 2023": numbers that name their columns."""
    numbers = [cells.number(cell, ".") or 0 for cell in row if cells.is_number(cell)]
    is_rising = len(numbers) > 1 and numbers == sorted(set(numbers))
    return is_rising and cells.is_text(row[0]) and all(map(_is_year, numbers))


def _is_year(cell: Any) -> bool:
    return cells.number(cell, ".") in range(1800, 2200)
