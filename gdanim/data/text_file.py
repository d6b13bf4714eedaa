"""Reads CSV, TSV and text parted by spaces into a Table."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from gdanim import limits
from gdanim.arrays import Indices
from gdanim.data import cells, comments
from gdanim.data.amounts import mark_of_table, proven_marks
from gdanim.data.files import decode, lines_of, read_bytes
from gdanim.data.frames import cells_of
from gdanim.data.header import SAMPLE_ROWS, Header, find_header
from gdanim.data.separator import WHITESPACE, find_separator, records
from gdanim.data.table import MarkEvidence, Table, columns_of, refuse_too_large
from gdanim.errors import GdanimError
from gdanim.spelling import option

_SEPARATOR_LINE = re.compile(rb'"?sep=([\t !#-~])"?[,;\t]*(?=\n)', re.IGNORECASE)
_POINT_OR_THOUSANDS = re.compile(rb"\.\d{3}(?!\d)")  # pandas would take it for a decimal
_USUAL_MARKS = {",": ".", ";": ","}
# Before 3.1, pandas loses digits of 0.000000001234567891 unless told; since, telling is deprecated.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
_ALL_DIGITS: dict[str, Any] = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


@dataclass(frozen=True)
class _Body:
    """The rows below the header."""

    content: bytes
    separator: str
    first_row: int
    width: int


def read_text_file(
    path: Path,
    wanted: Sequence[str],
    *,
    header: int | str | None,
    sep: str | None,
    decimal: str | None,
    encoding: str | None,
) -> Table:
    content = decode(read_bytes(path, limits.TEXT_FILE_BYTES), path, encoding).encode(
        errors="replace"
    )
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").rstrip(b"\n\x1a")
    if declared := _SEPARATOR_LINE.match(content):
        sep, content = sep or declared[1].decode(), content[declared.end() :]
    try:
        names, sample, body = _read_top(content, wanted, header, sep)
        del content
        proven = frozenset([decimal]) if decimal else proven_marks(sample)
        marks = MarkEvidence(proven, _USUAL_MARKS.get(body.separator))
        frame = _parse(body, mark_of_table(sample, marks), max(map(len, sample)))
        rows = _data_rows(body, frame)
    except csv.Error as error:
        raise GdanimError(f"{path} is not a table: {error}. Is a quote never closed?") from error
    kept = rows if len(rows) < len(frame) else slice(None)
    arrays = [cells_of(column)[kept] for _, column in islice(frame.items(), body.width)]
    return Table(columns_of(names, arrays, rows + body.first_row), marks, path.absolute())


def _first_lines(content: bytes) -> Iterator[str]:
    """Whole lines, and few enough of a very wide table's that judging them stays quick."""
    if len(content) > limits.LINE_BYTES:
        content = content[: content.rfind(b"\n", 0, limits.LINE_BYTES) + 1]
        if not content:
            raise GdanimError(f"row 1 is longer than the limit of {limits.LINE_BYTES:,} bytes")
    return lines_of(content)


def _read_top(
    content: bytes, wanted: Sequence[str], given_header: int | str | None, sep: str | None
) -> tuple[list[str], list[list[str]], _Body]:
    """The columns' names, the first rows of data, and where all the data is."""
    separator = sep or find_separator(filter(comments.is_uncommented, _first_lines(content)))
    content, commented = comments.remove(content, separator)
    numbered = enumerate(records(_first_lines(content), separator), 1)
    filled = ((number, row, end) for number, (row, end) in numbered if cells.filled_width(row))
    most = SAMPLE_ROWS + (given_header if isinstance(given_header, int) else 0)
    top = list(islice(filled, most))
    rows = {number: row for number, row, _ in top}
    if not rows:
        raise GdanimError("the table has no rows of data")
    in_comment = comments.header_among(commented, rows, separator, given_header, wanted)
    header = in_comment or find_header(rows, given_header, wanted)
    sample = [row for number, row in rows.items() if number >= header.first_data_row]
    if not sample:
        raise GdanimError("the table has no rows of data")
    above = [end - number for number, _, end in top if number < header.first_data_row]
    lines_above = header.first_data_row - 1 + (above[-1] if above else 0)
    content = content.split(b"\n", lines_above)[-1]
    names = _with_row_names(header, sample, content, separator)
    width = len(names) or mode(map(len, sample))
    return names, sample, _Body(content, separator, header.first_data_row, width)


def _with_row_names(
    header: Header, sample: list[list[str]], content: bytes, separator: str
) -> list[str]:
    """R's write.table gives its column of row names no cell in the header."""
    names = header.names
    if not names or any(cells.filled_width(row) != len(names) + 1 for row in sample):
        return names
    firsts = [row[0] for row in sample]
    first_line = next(lines_of(content))
    is_only_text_quoted = first_line.startswith('"') and first_line.count('"') < 2 * len(sample[0])
    are_words = separator != "," and not any(map(cells.is_value, firsts))
    if len(set(firsts)) == len(firsts) and (is_only_text_quoted or are_words):
        return ["", *names]
    raise GdanimError(
        f"row {header.first_data_row} has more cells than the header, as do the others, so it "
        "isn't clear which column has no name. Name it, or quote numbers that hold the separator"
    )


def _parse(body: _Body, mark: str | None, widest_row: int) -> pd.DataFrame:
    by_whitespace = body.separator == WHITESPACE
    width = max(body.width, widest_row) + 1  # anything in the last shows a row to be too long
    lines = body.content.count(b"\n") + 1
    refuse_too_large(lines, width - 1)
    stays_text = not mark and _POINT_OR_THOUSANDS.search(body.content)
    markers = {spelling for marker in cells.MISSING for spelling in (marker, marker.lower())}
    try:
        # A column that mixes numbers and text is sorted out when, and if, it is used.
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(body.content),
                sep=r"\s+" if by_whitespace else body.separator,
                header=None,
                names=list(range(width)),
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                # Between spaces, only a cell that isn't there may become NaN: it shifts the rest.
                na_values=[""] if by_whitespace else sorted(markers),
                decimal=mark or ".",
                dtype=object if stays_text else None,
                **_ALL_DIGITS,
            )
    except (pd.errors.ParserError, OverflowError) as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_many_cells(body.first_row + int(line[1]) - 1) from error
        if row := re.search(r"inside string starting at row (\d+)", str(error)):
            _refuse_swallowed_rows(body)
            raise _open_quote(body.first_row + int(row[1])) from error
        raise GdanimError(f"the file is not a table: {str(error).strip()}") from error
    return frame


def _data_rows(body: _Body, frame: pd.DataFrame) -> Indices:
    """The rows that aren't blank, once it is clear that every cell is in its own column."""
    if len(frame) <= body.content.count(b"\n"):
        _refuse_swallowed_rows(body)
    filled = frame.notna().to_numpy()
    if (long := np.flatnonzero(filled[:, body.width :].any(axis=1))).size:
        raise _too_many_cells(body.first_row + int(long[0]))
    short = np.flatnonzero(filled[:, 0] & ~filled[:, body.width - 1])
    if body.separator == WHITESPACE and short.size:
        raise GdanimError(
            f"row {body.first_row + short[0]} has fewer cells than the table has columns, "
            "and spaces don't show which is missing. Write NA in its place"
        )
    is_data = filled.any(axis=1)
    if not is_data.all():  # pandas doesn't tell a blank row from one of NA, NA
        rows = records(lines_of(body.content), body.separator)
        is_data = np.array([bool("".join(row).strip()) for row, _ in rows])[: len(frame)]
    return np.flatnonzero(is_data)


def _refuse_swallowed_rows(body: _Body) -> None:
    """Lone quotes, such as ditto marks, would make one cell of the rows between them."""
    separator = None if body.separator == WHITESPACE else body.separator
    lines, start = lines_of(body.content), 0
    rows = records(lines_of(body.content), body.separator)
    for number, (_, end) in enumerate(rows, body.first_row):
        unquoted = [line.split(separator) for line in islice(lines, end - start)]
        whole = [row for row in unquoted if len(row) >= body.width]
        if len(whole) > 1 and sum(any(map(cells.is_value, row)) for row in whole) > 1:
            raise _open_quote(number)
        start = end


def _open_quote(row: int) -> GdanimError:
    return GdanimError(
        f"a quote in row {row} is not closed there, and would swallow the rows below. "
        "Close it or, if it is a ditto mark, write the value out"
    )


def _too_many_cells(row: int) -> GdanimError:
    return GdanimError(
        f"row {row} has more cells than the table has columns. "
        f"Quote numbers and text that hold the separator, or give {option('sep')}"
    )
