"""What one cell means: a number, a missing value or text."""

import math
import re
from collections.abc import Iterable
from numbers import Number
from typing import Any

MISSING = frozenset(
    {"", "?", "NA", "N/A", "NaN", "NULL"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
    | {"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#N/D", "#VALOR!", "#NOME?", "#NÚM!"}
)
_MISSING_FOLDED = {marker.casefold() for marker in MISSING}


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’\u00a0\u202f]\d{{3}})+"
    fraction = rf"(?:[{decimal}]\d*)?"
    ungrouped = rf"(?:\d+{fraction}|[{decimal}]\d+)(?:e[-+]?\d+)?"
    spelling = rf"[-+−]?(?:{ungrouped}|{grouped}{fraction}|inf(?:inity)?)"
    return re.compile(spelling, re.IGNORECASE | re.ASCII)


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_NOT_DIGITS = dict.fromkeys(" '’\u00a0\u202f.,") | {"−": "-"}
_TO_PYTHON = {mark: str.maketrans(_NOT_DIGITS | {mark: "."}) for mark in _SPELLINGS}


def is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return cell.strip().casefold() in _MISSING_FOLDED
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def number(cell: Any, decimal: str) -> float | None:
    """The cell's value where `decimal` is the decimal mark, or None if it isn't a number so."""
    if isinstance(cell, str):
        spelt = _SPELLINGS[decimal].fullmatch(cell.strip())
        return float(spelt[0].translate(_TO_PYTHON[decimal])) if spelt else None
    is_real = isinstance(cell, Number) and not isinstance(cell, complex | bool)
    return float(str(cell)) if is_real and not is_missing(cell) else None


def _possible_marks(cell: Any) -> list[str]:
    return [mark for mark in _SPELLINGS if number(cell, mark) is not None]


def is_number(cell: Any) -> bool:
    return bool(_possible_marks(cell))


def is_text(cell: Any) -> bool:
    return not is_missing(cell) and not is_number(cell)


def mostly_numbers(cells: Iterable[Any]) -> bool:
    verdicts = [is_number(cell) for cell in cells if not is_missing(cell)]
    return any(verdicts) and 2 * sum(verdicts) >= len(verdicts)


def proven_mark(cell: Any) -> str | None:
    """The decimal mark that this cell must use: 27,3 proves the comma, while 1,234 proves none."""
    marks = _possible_marks(cell)
    return marks[0] if len(marks) == 1 else None
