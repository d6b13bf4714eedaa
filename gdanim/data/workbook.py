"""Reads a sheet of an xlsx workbook into a Table, as its user sees it."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

import numpy as np
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from gdanim import limits
from gdanim.data import cells
from gdanim.data.ambiguity import several_readings
from gdanim.data.amounts import proven_marks
from gdanim.data.files import read_bytes
from gdanim.data.header import SAMPLE_ROWS, find_header, row_naming
from gdanim.data.table import MarkEvidence, Table, columns_of, folded, refuse_too_large
from gdanim.errors import GdanimError, notify, unknown
from gdanim.phrases import counted, listed, plain, quoted
from gdanim.spelling import option

_LOCALE_CURRENCY = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
_LITERAL = re.compile(r'"[^"]*"|\\.')
_PADDING = re.compile(r"[_*].|\[[^\]]*\]")
_RECALCULATES = re.compile(rb'fullCalcOnLoad="(1|true)"')

type Rows = dict[int, list[Any]]


@dataclass
class _Markup:
    """What openpyxl leaves out when it reads a sheet row by row."""

    hidden_rows: set[int] = field(default_factory=set)
    uncomputed: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)


def read_workbook(
    path: Path, wanted: Sequence[str], *, header: int | str | None, sheet: str | None
) -> Table:
    content = read_bytes(path, limits.WORKBOOK_BYTES)
    try:
        # openpyxl warns about styles and extensions, which have no bearing on the numbers.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
            if sum(part.file_size for part in reader.archive.infolist()) > limits.UNPACKED_BYTES:
                most = limits.UNPACKED_BYTES // 10**6
                raise GdanimError(f"{path} unpacks to more than the limit of {most} MB")
            reader.read()
            chosen = _choose_sheet(reader.wb.worksheets, sheet, wanted)
            rows = dict(_filled_rows(chosen))
            markup = _read_markup(reader, chosen.title)
    except (GdanimError, Warning):
        raise
    except Exception as error:  # a damaged workbook fails in the zip, XML or openpyxl layer
        raise GdanimError(f"{path} is not a readable xlsx workbook ({error})") from error
    return _table(path, _marked_up(rows, markup), markup.hidden_rows, header, wanted)


def _choose_sheet(sheets: Sequence[Any], given: str | None, wanted: Sequence[str]) -> Any:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if given is not None:
        return _given_sheet(sheets, visible, given)
    first, *later = visible
    if later and not _holds_data(first, wanted):
        found = [plain(sheet.title) for sheet in later if _holds_data(sheet, wanted)]
        if found:
            raise GdanimError(
                f"the data is not on the first sheet, {quoted(first.title)}, but on "
                f"{listed(map(quoted, found))}. Give {option('sheet', found[0])}"
            )
    if later:
        others = listed(plain(sheet.title) for sheet in later)
        notify(f"read the sheet {quoted(first.title)}. {option('sheet')} picks another: {others}")
    return first


def _given_sheet(sheets: Sequence[Any], visible: Sequence[Any], given: str) -> Any:
    by_name = {folded(sheet.title): sheet for sheet in sheets}
    if folded(given) in by_name:
        return by_name[folded(given)]
    if not given.isdecimal() or not 1 <= int(given) <= len(sheets):
        raise unknown("sheet", given, [plain(sheet.title) for sheet in sheets])
    index = int(given) - 1
    if index < len(visible) and visible[index] is not sheets[index]:
        meanings = {
            plain(visible[index].title): "the tab in that place",
            plain(sheets[index].title): "the sheet there if hidden ones count",
        }
        raise several_readings(option("sheet", int(given)), "sheet", meanings)
    return sheets[index]


def _holds_data(sheet: Any, wanted: Sequence[str]) -> bool:
    rows = dict(islice(_filled_rows(sheet), SAMPLE_ROWS))
    if wanted:
        return row_naming(rows, wanted) is not None
    return sum(sum(map(cells.is_value, row)) > 1 for row in rows.values()) > 1


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # or one stray cell would pad every row to reach it
    for number, row in enumerate(sheet.iter_rows(), 1):
        values = [_value(cell) for cell in row]
        if values and (width := cells.filled_width(values)):
            yield number, values[:width]


def _value(cell: Any) -> Any:
    if cell.data_type == "e":
        return "#N/A"
    if cell.data_type != "n" or cell.value is None:
        return cell.value
    unit, factor = _shown_as(cell.number_format)
    if not unit:
        return cell.value
    return cells.Amount(float(Decimal(str(cell.value)) * factor), unit)  # 0.07 * 100 is not 7


@cache
def _shown_as(number_format: str) -> tuple[str, int]:
    """The unit that a number format shows, and what it multiplies the number by."""
    shown = _PADDING.sub("", _LOCALE_CURRENCY.sub(r"\1", number_format.split(";")[0]))
    if "%" in _LITERAL.sub("", shown):
        return "%", 100
    unit = re.search(f"%|{cells.CURRENCY}", re.sub(r'["\\]', "", shown))
    return unit[0] if unit else "", 1


def _read_markup(reader: Any, title: str) -> _Markup:
    (part,) = [link.target for sheet, link in reader.parser.find_sheets() if sheet.name == title]
    # A program that writes formulas without working them out stores 0, and asks for this.
    is_stale = _RECALCULATES.search(reader.archive.read(reader.parser.workbook_part_name))
    markup, number = _Markup(), 0
    for _, element in iterparse(reader.archive.open(part)):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true"):
                markup.hidden_rows.add(number)
            for cell in element.iterfind("{*}c/{*}f/.."):
                value = cell.findtext("{*}v")
                if (not value and cell.get("t") != "str") or (is_stale and value == "0"):
                    markup.uncomputed.append(cell.attrib["r"])
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            markup.merged.append(element.attrib["ref"])
    return markup


def _marked_up(rows: Rows, markup: _Markup) -> Rows:
    def put(number: int, column: int, value: Any) -> None:
        row = rows.setdefault(number, [])
        row += [None] * (column - len(row))
        row[column - 1] = value

    for reference in markup.uncomputed:
        put(*coordinate_to_tuple(reference), cells.UncomputedFormula())
    for reference in markup.merged:
        column, top, _, bottom = (bound or 0 for bound in range_boundaries(reference))
        if 0 < column <= len(rows.get(top, [])):
            for number in filter(rows.__contains__, range(top + 1, bottom + 1)):
                put(number, column, rows[top][column - 1])
    return dict(sorted(rows.items()))


def _table(
    path: Path, rows: Rows, hidden: set[int], given_header: int | str | None, wanted: Sequence[str]
) -> Table:
    shown = {number: row for number, row in rows.items() if number not in hidden}
    if not shown:
        raise GdanimError("the sheet has no rows of data")
    most = SAMPLE_ROWS + (given_header if isinstance(given_header, int) else 0)
    header = find_header(dict(islice(shown.items(), most)), given_header, wanted)
    if left_out := [str(own) for own in rows if own in hidden and own >= header.first_data_row]:
        notify(
            f"left out {counted(len(left_out), 'row')} that the sheet hides or filters out: "
            f"{listed(left_out)}. Show them to have them fitted"
        )
    body = {number: row for number, row in shown.items() if number >= header.first_data_row}
    used = {index for row in body.values() for index, cell in enumerate(row) if cell is not None}
    refuse_too_large(len(body), len(used))
    empty = np.full(len(body), None)
    filled = {index: empty.copy() for index in used}
    for position, row in enumerate(body.values()):
        for index, cell in enumerate(row):
            if cell is not None:
                filled[index][position] = cell
    width = max(len(header.names), max(filled, default=0) + 1)
    arrays = [filled.get(index, empty) for index in range(width)]
    sample = zip(*(own[:SAMPLE_ROWS] for own in filled.values()), strict=True)
    marks = MarkEvidence(proven_marks(sample), usual=None)
    return Table(columns_of(header.names, arrays, np.array(list(body))), marks, path.absolute())
