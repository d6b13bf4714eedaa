"""What one cell can be: missing, a number, a date or text."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from numbers import Number
from typing import Any, Literal

import numpy as np

type CellKind = Literal["missing", "number", "date", "text"]
type Row = Sequence[Any]

MARKS = (".", ",")
MISSING = frozenset(
    {"", "?", ".", "..", "...", "NA", "N/A", "NaN", "NaT", "<NA>", "NULL"}
    | {"*" * count for count in range(1, 13)}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
    | {"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#N/D", "#VALOR!", "#NOME?", "#NÚM!"}
)
_MISSING_FOLDED = {marker.casefold() for marker in MISSING}

CURRENCY = (
    r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱฿]|USD|EUR|GBP|BRL|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|kr|zł|Kč"
)
_WRITTEN_AMOUNT = re.compile(
    rf"(?P<sign>[-+−–(]?)\s*(?P<before>{CURRENCY})?\s*(?P<inner_sign>[-+−–(]?)\s*"
    r"(?P<digits>[\d.,](?:[\d.,'’\s]*[\d.,])?(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?))"
    rf"\s*(?P<inner_close>\)?)\s*(?P<after>%|{CURRENCY})?\s*(?P<close>\)?)"
)
_ACCOUNTING_ZERO = re.compile(rf"({CURRENCY})\s*-|-\s*({CURRENCY})")
_LONGEST_NUMBER = 400
_SIGNS = {"": 1, "+": 1, "-": -1, "−": -1, "–": -1, "()": -1}
_GROUPERS = " '’\u00a0\u2009\u202f"
_TO_PYTHON = {mark: str.maketrans(dict.fromkeys(_GROUPERS + ".,") | {mark: "."}) for mark in MARKS}

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}(?:[T, ].*)?|\d{4}([-/.])\d{1,2}\2\d"
    r"|\d{4}[-/M]\d\d?|\d\d?/\d{4}|\d{4}[- ]?Q[1-4]|Q[1-4][- ]\d{4}"
    rf"|(?:\w+day,? )?(?:\d{{1,4}}(?:st|nd|rd|th)?[-/. ]*)?{_MONTH}[-/., ]*\d.*"
    rf"|\d{{4}}[- ]{_MONTH}",
    re.IGNORECASE,
)


def _digits(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{thousands}{_GROUPERS}])\d{{3}}(?:\1\d{{3}})*"
    if thousands == ",":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # in lakhs
    fraction = rf"(?:[{decimal}]\d*)?"
    ungrouped = rf"(?:\d+{fraction}|[{decimal}]\d+)(?:e[-+]?\d+)?"
    return re.compile(
        rf"[-+]?(?:{ungrouped}|(?:{grouped}){fraction}|inf(?:inity)?)", re.I | re.ASCII
    )


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}


@dataclass(frozen=True, slots=True)
class Amount:
    value: float
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.value:.15g}{self.unit}"


class UncomputedFormula:
    """Stands for a workbook's formula whose value was never stored."""

    def __str__(self) -> str:
        return "=…"


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled_width(row: Row) -> int:
    return max((index + 1 for index, cell in enumerate(row) if not is_blank(cell)), default=0)


def is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return cell.strip().casefold() in _MISSING_FOLDED
    return cell is None or (isinstance(cell, float | np.floating) and math.isnan(cell))


def amount(cell: Any, mark: str) -> Amount | None:
    """The cell's number and unit where `mark` is the decimal mark, or None if it has none so."""
    if isinstance(cell, str):
        return _written_amount(cell.strip(), mark)
    if isinstance(cell, Amount):
        return cell
    is_real = isinstance(cell, Number) and not isinstance(cell, complex | bool)
    return Amount(float(str(cell))) if is_real and not is_missing(cell) else None


@lru_cache(maxsize=2**17)
def _written_amount(text: str, mark: str) -> Amount | None:
    if len(text) > _LONGEST_NUMBER:
        return None
    if _DIGITS[mark].fullmatch(text):
        return Amount(float(text.translate(_TO_PYTHON[mark])))
    if zero := _ACCOUNTING_ZERO.fullmatch(text):
        return Amount(0.0, zero[1] or zero[2])
    # With single spaces, the pattern can't backtrack for long.
    parts = _WRITTEN_AMOUNT.fullmatch(" ".join(text.split()))
    if not parts or not _DIGITS[mark].fullmatch(parts["digits"]):
        return None
    sign = _SIGNS.get("".join(parts.group("sign", "inner_sign", "inner_close", "close")))
    if sign is None or (parts["before"] and parts["after"]):
        return None
    value = float(parts["digits"].translate(_TO_PYTHON[mark]))
    return Amount(sign * value, parts["before"] or parts["after"] or "")


def possible_marks(cell: Any) -> list[str]:
    """The decimal marks that make the cell a number: 27,3 has one, and 1,234 has both."""
    return [mark for mark in MARKS if amount(cell, mark)]


def kind(cell: Any) -> CellKind:
    if is_missing(cell):
        return "missing"
    if isinstance(cell, UncomputedFormula) or any(amount(cell, mark) for mark in MARKS):
        return "number"
    is_written_date = isinstance(cell, str) and _DATE.fullmatch(cell.strip())
    return "date" if is_written_date or isinstance(cell, date | np.datetime64) else "text"


def is_value(cell: Any) -> bool:
    return kind(cell) in ("number", "date")


def main_kind(column: Iterable[Any]) -> CellKind:
    """What at least half of the cells are, the missing apart."""
    counts = Counter(kind(cell) for cell in column if not is_missing(cell))
    if not counts:
        return "missing"
    if 2 * counts["number"] >= counts.total():
        return "number"
    return "date" if 2 * counts["date"] >= counts.total() else "text"
