"""Reads a column of dates, as decimal years."""

import re
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats
from gdanim.data import cells
from gdanim.data.ambiguity import several_readings
from gdanim.data.table import Column
from gdanim.phrases import quoted
from gdanim.spelling import option

if TYPE_CHECKING:
    import pandas as pd

type Moments = NDArray[np.datetime64]

_MOMENT = "datetime64[us]"
_ISO = "ISO8601"
_ORDERS = ("%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %m %y", "%m %d %y", "%y %m %d")
_WITH_MONTH_NAMES = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %Y", "%Y %b", "%b %y")
_FORMATS = (
    _ISO,
    *(order.replace(" ", between) for between in "/-" for order in _ORDERS),
    *("%d.%m.%Y", "%d.%m.%y", "%Y.%m.%d", "%m/%Y", "%Y/%m", "%YM%m", "%d%b%Y", "%b %d, %Y"),
    *("%B %d, %Y", "%A, %B %d, %Y", "%A, %d %B %Y"),
    *(
        order.replace(" ", between).replace("%b", month)
        for order in _WITH_MONTH_NAMES
        for between in " -/"
        for month in ("%b", "%B")
    ),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", ", %H:%M:%S")
_QUARTER = re.compile(r"(?=.*(\d{4}))(?:\d{4}[- ]?)?Q([1-4])(?:[- ]\d{4})?", re.IGNORECASE)
_COMPACT = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_LAST_SHORT_YEAR = 2040  # strptime would take 55 for 2055


def holds_dates(column: Column, given_format: str | None) -> bool:
    kind = cells.main_kind(column.sample)
    if kind == "date":
        return True
    texts = [_text(cell) for cell in column.sample if not cells.is_missing(cell)]
    if given_format is None or not texts:
        return len(set(texts)) > 2 and all(map(_COMPACT.fullmatch, texts))
    moments = _parse(texts, given_format)
    if kind == "number":  # strptime is lax enough to find a date in many a number
        return list(moments.strftime(given_format)) == texts
    return bool(moments.notna().any())


def read_dates(column: Column, given_format: str | None) -> Floats:
    """Decimal years, with NaN for the missing."""
    if column.cells.dtype.kind == "M":
        return decimal_years(column.cells)
    rows = np.flatnonzero([not cells.is_missing(cell) for cell in column.cells])
    is_stored = np.array([isinstance(cell, date) for cell in column.cells[rows]])
    # Where a spreadsheet took only some for dates, it may have swapped their day and month.
    if is_stored.any() and not is_stored.all():
        raise column.bad_cell(
            int(rows[is_stored.argmin()]), "is not stored as a date, as others are"
        )
    texts = [_text(cell) for cell in column.cells[rows]]
    formats = [_ISO] if is_stored.all() else [given_format] if given_format else _FORMATS
    readings = {
        own: _moments(texts, own) for own in formats if not np.isnat(_moments(texts[:1], own)[0])
    }
    consistent = {own: moments for own, moments in readings.items() if not np.isnat(moments).any()}
    if not consistent:
        failed = max((np.isnat(moments).argmax() for moments in readings.values()), default=0)
        raise column.bad_cell(int(rows[failed]), _why_not_a_date(given_format, is_first=not failed))
    (chosen, moments), *others = consistent.items()
    for _, other in others:
        if (differing := np.flatnonzero(moments != other)).size:
            meanings = {own: _in_words(each[differing[0]]) for own, each in consistent.items()}
            subject = f"day first or month first? {column.mention_cell(int(rows[differing[0]]))}"
            raise several_readings(subject, "date_format", meanings)
    years = np.full(len(column.cells), np.nan)
    years[rows] = decimal_years(moments)
    if "%y" in chosen and (late := np.flatnonzero(years >= _LAST_SHORT_YEAR + 1)).size:
        raise column.bad_cell(
            int(late[0]), "doesn't show its century. Write years with four digits"
        )
    return years


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    text = str(cell).strip()
    quarter = _QUARTER.fullmatch(text) if "Q" in text else None
    return f"{quarter[1]}-{3 * int(quarter[2]) - 2:02}" if quarter else text


def _parse(texts: Any, date_format: str) -> "pd.DatetimeIndex":
    import pandas as pd

    moments = pd.to_datetime(texts, format=date_format, errors="coerce", utc=True)
    return pd.DatetimeIndex(moments).tz_localize(None)


def _moments(texts: list[str], date_format: str) -> Moments:
    """Each text as a date in this format, with or without a time of day; NaT where it is none."""
    moments = np.full(len(texts), "NaT", _MOMENT)
    has_own_time = date_format == _ISO or re.search("%[HIMSfpcX]", date_format)
    array = np.array(texts, dtype=object)
    for time in [""] if has_own_time else _TIMES:
        if (unread := np.isnat(moments)).any():
            moments[unread] = _parse(array[unread], date_format + time).to_numpy(_MOMENT)
    return moments


def decimal_years(moments: Moments) -> Floats:
    years = moments.astype("datetime64[Y]")
    start, end = years.astype(_MOMENT), (years + np.timedelta64(1, "Y")).astype(_MOMENT)
    share = (moments.astype(_MOMENT) - start) / (end - start)
    return np.asarray(1970 + years.astype(float) + share)


def _in_words(moment: np.datetime64) -> str:
    return f"{moment.item():%d %B %Y}".lstrip("0")


def _why_not_a_date(given_format: str | None, *, is_first: bool) -> str:
    if given_format:
        return f"is not a date in the format {quoted(given_format)}"
    if is_first:
        return f"is not a date in a known format. Give {option('date_format')}"
    return "is not a date like those above it"
