"""Ticks at whole years, months, days or hours, for an axis of decimal years."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.dates import (
    AutoDateFormatter,
    ConciseDateFormatter,
    DateFormatter,
    DateLocator,
    date2num,
    num2date,
)
from matplotlib.ticker import Formatter, Locator
from matplotlib.units import ConversionInterface

from gdanim.data.dates import decimal_years

FIRST_YEAR, LAST_YEAR = 1, 9998  # those whose start and end a datetime can hold
_YEAR_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)
_MONTH_STEPS = (1, 2, 3, 6)
_MINUTE_STEPS = (1, 5, 15, 30, 60, 180, 360, 720, *(1440 * days for days in (1, 2, 7, 14)))


class DecimalYears(ConversionInterface):
    """Lets a user give dates to the Axes, as well as years."""

    @staticmethod
    def convert(value: Any, unit: Any, axis: Any) -> Any:
        values = np.asarray(value)
        if values.dtype.kind in "iuf":
            return value
        years = decimal_years(np.atleast_1d(values).astype("datetime64[us]"))
        return years if values.ndim else years[0]


def ticks(low: float, high: float, most: int) -> list[float]:
    low, high = max(low, FIRST_YEAR), min(high, LAST_YEAR)
    if low >= high:
        return []
    first, years = math.floor(low), high - low
    if years * 365 * 1440 / _MINUTE_STEPS[-1] <= most:
        step = next(step for step in _MINUTE_STEPS if years * 365 * 1440 / step <= most)
        start, length = _date(low), timedelta(minutes=step)
        start -= (start - datetime.min) % length
        return [_years(start + count * length) for count in range(most + 2)]
    if years * 12 / _MONTH_STEPS[-1] <= most and years < 2.5:
        step = next(step for step in _MONTH_STEPS if years * 12 / step <= most)
        months = range(12 * first, 12 * math.ceil(high) + 1, step)
        return [_years(datetime(month // 12, month % 12 + 1, 1)) for month in months]
    step = next(step for step in _YEAR_STEPS if years / step <= most)
    return [
        float(year) for year in range(math.ceil(first / step) * step, math.ceil(high) + 1, step)
    ]


def labels(values: Sequence[float], months: Sequence[str]) -> list[str]:
    """As exact as the ticks need, with the larger unit where it changes."""
    moments = [_date(value) for value in values]
    if any(moment.hour or moment.minute for moment in moments):
        parts = [(f"{at:%H:%M}", f"{at.day} {months[at.month - 1]}") for at in moments]
    elif any(moment.day > 1 for moment in moments):
        parts = [(f"{at.day} {months[at.month - 1]}", str(at.year)) for at in moments]
    elif any(moment.month > 1 for moment in moments):
        parts = [(months[at.month - 1], str(at.year)) for at in moments]
    else:
        return [str(moment.year) for moment in moments]
    return [
        small if index and large == parts[index - 1][1] else f"{small} {large}"
        for index, (small, large) in enumerate(parts)
    ]


def _date(years: float) -> datetime:
    year = min(max(math.floor(years), FIRST_YEAR), LAST_YEAR)
    start = datetime(year, 1, 1)
    length = datetime(year + 1, 1, 1) - start
    return start + timedelta(minutes=round((years - year) * length / timedelta(minutes=1)))


def _years(moment: datetime) -> float:
    return float(DecimalYears.convert(moment, None, None))


def count_in_years(axis: Axis) -> None:
    """Convert for any of matplotlib's locators and formatters of dates, which count in days."""
    if not isinstance(axis.get_converter(), DecimalYears):
        return
    for ticker in (axis.major, axis.minor):
        if isinstance(ticker.locator, DateLocator):
            ticker.locator = _DateTicks(ticker.locator)
            ticker.locator.set_axis(axis)
        if isinstance(ticker.formatter, DateFormatter | AutoDateFormatter | ConciseDateFormatter):
            ticker.formatter = _DateLabels(ticker.formatter)


class _DateTicks(Locator):
    def __init__(self, locator: Any) -> None:
        self._locator = locator

    def __call__(self) -> Sequence[float]:
        assert self.axis
        ends = (_date(own).replace(tzinfo=UTC) for own in sorted(self.axis.get_view_interval()))
        days = num2date(self._locator.tick_values(*ends))
        return [_years(own.replace(tzinfo=None)) for own in days]


class _DateLabels(Formatter):
    def __init__(self, formatter: Formatter) -> None:
        self._formatter = formatter

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        return self._formatter.format_ticks([date2num(_date(own)) for own in values])

    def get_offset(self) -> str:
        return self._formatter.get_offset()
