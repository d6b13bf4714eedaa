"""Splits text into cells, and finds the separator that does it."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import multimode

from gdanim.data import cells
from gdanim.data.ambiguity import several_readings

WHITESPACE = " "
NAMES = {"\t": "tab", WHITESPACE: "space"}
_SEPARATORS = "\t;|,"  # the least likely to be part of a cell comes first
_SAMPLE_LINES = 200


def records(lines: Iterable[str], separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row's cells, and the count of lines up to its end: a quoted cell can span several."""
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((row, reader.line_num) for row in reader)


@dataclass(frozen=True)
class _Split:
    separator: str
    rows: list[list[str]]  # the header and the data, where they have the usual width

    @property
    def digits(self) -> int:
        """How many digits end up in numbers and dates."""
        values = (cell for row in self.rows for cell in row if cells.is_value(cell))
        return sum(map(str.isdigit, "".join(values)))

    @property
    def joins_cells(self) -> bool:
        """Whether most rows have a cell that spaces would part into several."""

        def is_several(cell: str) -> bool:
            return ' "' in cell or sum(map(cells.is_value, cell.split())) > 1

        return 2 * sum(any(map(is_several, row)) for row in self.rows) >= len(self.rows)


def find_separator(lines: Iterable[str]) -> str:
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE_LINES))
    splits = [split for separator in _SEPARATORS if (split := _split(sample, separator))]
    best = max(splits, key=lambda split: (split.digits, len(split.rows)), default=None)
    spaced = _split(sample, WHITESPACE)
    if best is None or spaced is None:
        return next((split.separator for split in (best, spaced) if split), ",")
    # Spaces also part the words of a name, so they need more than the digits in their favour.
    if spaced.digits < best.digits or len(spaced.rows) < len(best.rows):
        return best.separator
    if len(spaced.rows) > len(best.rows):
        return WHITESPACE
    if not best.joins_cells:
        return best.separator
    if spaced.digits > best.digits:
        return WHITESPACE
    meanings = {
        NAMES.get(split.separator, split.separator): f"the cells {split.rows[-1]}"
        for split in (best, spaced)
    }
    raise several_readings("each row", "sep", meanings)


def _split(lines: list[str], separator: str) -> _Split | None:
    rows = [row for row, _ in records(lines, separator)]
    parted = [at for at, row in enumerate(rows) if len(row) > 1 and any(map(cells.is_value, row))]
    widths = [len(rows[at]) for at in parted] or [len(row) for row in rows]
    width = max(multimode(widths), default=0)
    if width < 2:
        return None
    first = next((at for at in parted if len(rows[at]) == width), 0)
    return _Split(separator, [row for row in rows[max(first - 1, 0) :] if len(row) == width])
