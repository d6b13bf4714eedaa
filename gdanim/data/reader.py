"""Reads text files, workbooks and DataFrames into a Table."""

import csv
import io
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from gdanim import limits
from gdanim.data import cells, outline
from gdanim.data.table import Table
from gdanim.errors import GdanimError, explaining, notify, unknown
from gdanim.phrases import counted, listed, plain

_SAMPLE_CHARACTERS = 1_000_000
_SEPARATOR_LINE = re.compile(r'"?sep=([\t !#-~])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_TOO_MANY_CELLS = (
    "row {} has more cells than the table has columns. "
    "Quote numbers and text that hold the separator, or give --sep"
)


def from_frame(frame: pd.DataFrame) -> Table:
    names = [plain(name) for name in frame.columns]
    return Table(names, _columns(frame), np.arange(len(frame)) + 1)


def read_workbook(path: Path, wanted: Sequence[str], sheet: str | None, mark: str | None) -> Table:
    content = _content(path, limits.WORKBOOK_BYTES)
    try:
        # openpyxl warns about styles and extensions, which have no bearing on the numbers.
        with (
            warnings.catch_warnings(action="ignore"),
            pd.ExcelFile(io.BytesIO(content), engine="openpyxl") as book,
        ):
            name = _choose_sheet([str(name) for name in book.sheet_names], sheet)
            frame = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
    except GdanimError:
        raise
    except Exception as error:  # a damaged workbook fails in the zip, XML or openpyxl layer
        raise GdanimError(f"{path} is not a readable xlsx workbook ({error})") from error
    if sheet is None and len(book.sheet_names) > 1:
        others = listed(map(plain, book.sheet_names[1:]))
        notify(f"read the first sheet, {name!r}. --sheet picks another: {others}")
    sample = frame.head(outline.SAMPLE_ROWS).fillna("#N/A").to_numpy().tolist()
    header = outline.find_header(sample, wanted)
    start = _first_data_row(sample, header)
    body = frame.iloc[start:].mask(frame == "").infer_objects()
    names = [] if header is None else sample[header]
    return _table(path, body, names, start, mark or outline.find_decimal(sample[start:], ""))


def read_text(
    path: Path, wanted: Sequence[str], separator: str | None, mark: str | None, encoding: str | None
) -> Table:
    text = _decode(path, encoding)
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    try:
        separator = separator or outline.find_separator(text[:_SAMPLE_CHARACTERS])
        sample = outline.split(text[:_SAMPLE_CHARACTERS], separator)
    except csv.Error as error:
        raise GdanimError(f"{path} is not a table: {error}") from error
    header = outline.find_header(sample, wanted)
    start = _first_data_row(sample, header)
    mark = mark or outline.find_decimal(sample[start:], separator)
    rows = [row for row in sample[start:] if outline.filled_width(row)]
    if not rows:
        raise GdanimError(f"{path} has no rows of data")
    names = [""] * mode(map(len, rows)) if header is None else sample[header]
    if separator != "," and all(outline.filled_width(row) == len(names) + 1 for row in rows):
        names = ["", *names]  # R's write.table gives its column of row names no header cell

    # With bare CR line ends, pandas would miscount the rows to skip, and lose one of the data.
    content = text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")
    del text
    body = _parse(content, separator, mark, start, width=max(map(len, [names, *rows])) + 1)
    _refuse_shifted_cells(body, len(names), start, separator)
    return _table(path, body, names, start, mark)


def _content(path: Path, most_bytes: int) -> bytes:
    with explaining("read", path), path.open("rb") as file:
        # A pipe reports no size, so the read is bounded too.
        if (
            path.stat().st_size > most_bytes
            or len(content := file.read(most_bytes + 1)) > most_bytes
        ):
            raise GdanimError(f"{path} is larger than the limit of {most_bytes // 10**6} MB")
    return content


def _decode(path: Path, encoding: str | None) -> str:
    from bs4.dammit import UnicodeDammit

    content = _content(path, limits.TEXT_FILE_BYTES)
    try:
        if encoding:
            text = content.decode(encoding)
        else:
            text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    except (UnicodeError, LookupError) as error:
        raise GdanimError(f"cannot read {path} as {encoding}: {error}") from error
    if "\0" in text:
        raise GdanimError(f"{path} is not text. Save it as CSV or xlsx, or give its --encoding")
    return text.removeprefix("\ufeff") if content else ""


def _choose_sheet(names: list[str], sheet: str | None) -> str:
    positions = {str(number): name for number, name in enumerate(names, 1)}
    choices = positions | {name.strip().casefold(): name for name in names}
    if sheet is None:
        return names[0]
    if sheet.strip().casefold() not in choices:
        raise unknown("sheet", sheet, names)
    return choices[sheet.strip().casefold()]


def _first_data_row(sample: outline.Rows, header: int | None) -> int:
    filled = [index for index, row in enumerate(sample) if outline.filled_width(row)]
    if header is None:
        first = next((index for index in filled if any(map(cells.is_number, sample[index]))), 0)
        if filled and (first != filled[0] or not all(map(cells.is_number, sample[first]))):
            mend = "If there is one, give -x and -y by name"
            notify(f"found no header, so the data starts in row {first + 1}. {mend}")
        return first
    if skipped := filled.index(header):
        notify(f"skipped {counted(skipped, 'row')} above the header in row {header + 1}")
    return header + 1


def _parse(
    content: bytes, separator: str, mark: str | None, start: int, width: int
) -> pd.DataFrame:
    by_whitespace = separator == outline.WHITESPACE
    markers = {spelling for marker in cells.MISSING for spelling in (marker, marker.lower())}
    try:
        # A column that mixes numbers and text is sorted out when, and if, it is used.
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if by_whitespace else separator,
                header=None,
                names=list(range(width)),
                skiprows=start,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                # Between spaces, only a cell that isn't there may become NaN: it shifts the rest.
                na_values=[""] if by_whitespace else sorted(markers),
                decimal=mark or ".",
                dtype=None if mark else object,
            )
    except (pd.errors.ParserError, OverflowError) as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise GdanimError(_TOO_MANY_CELLS.format(line[1])) from error
        if row := re.search(r"inside string starting at row (\d+)", str(error)):
            raise GdanimError(f"a quote in row {int(row[1]) + 1} is never closed") from error
        raise GdanimError(f"the file is not a table: {str(error).strip()}") from error


def _refuse_shifted_cells(body: pd.DataFrame, width: int, start: int, separator: str) -> None:
    filled = body.notna().to_numpy()
    if (long := np.flatnonzero(filled[:, width:].any(axis=1))).size:
        raise GdanimError(_TOO_MANY_CELLS.format(start + long[0] + 1))
    short = np.flatnonzero(filled[:, 0] & ~filled[:, width - 1])
    if separator == outline.WHITESPACE and short.size:
        raise GdanimError(
            f"row {start + short[0] + 1} has fewer cells than the table has columns, "
            "and spaces don't show which is missing. Write NA in its place"
        )


def _table(
    path: Path, body: pd.DataFrame, header: Sequence[Any], start: int, mark: str | None
) -> Table:
    filled = body.notna().to_numpy()
    rows = np.flatnonzero(filled.any(axis=1))
    width = max(outline.filled_width(header), *(np.flatnonzero(filled.any(axis=0)) + 1), 0)
    names = [plain(name) for name in [*header, *[""] * width][:width]]
    columns = _columns(body.iloc[:, :width])
    if len(rows) < len(body):
        columns = [column[rows] for column in columns]
    return Table(names, columns, rows + start + 1, mark, path.absolute())


def _columns(frame: pd.DataFrame) -> list[Any]:
    return [_cells(column) for _, column in frame.items()]


def _cells(column: "pd.Series[Any]") -> Any:
    if column.dtype.kind in "mM":  # dates would pass for nanoseconds
        return column.astype(str).to_numpy(object)
    if column.dtype.kind == "b" and not column.hasnans:
        return column.to_numpy(bool)
    return column.to_numpy(float if column.dtype.kind in "iuf" else object, na_value=np.nan)
