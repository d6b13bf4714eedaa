"""Spots rows of totals, means and the like, which would otherwise pass for observations."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.table import Table
from gdanim.errors import GdanimError

type Statistic = Callable[[Floats], Any]

_TOTAL = r"((grand|sub|zwischen)[- ]?)?(totals?|totais|sum|summe|soma|(ins)?gesamt\w*)"
_ONLY_TOTAL = re.compile(rf"\W*{_TOTAL}\W*(\(.*\))?", re.IGNORECASE)
_STATISTICS: dict[str, tuple[Statistic, ...]] = {
    rf"{_TOTAL}|all|alle|overall|Σ": (np.sum, np.mean),
    r"mean|average|avg|median\w*|mittel\w*|\w*schnitt|m[eé]dia|ø": (np.mean, np.median),
    r"m[ií]n(imum|imo)?|lowest": (np.min,),
    r"m[aá]x(imum|imo)?|highest": (np.max,),
    r"sd|std\w*|standard ?(dev|abw)\w*|desvio": (np.std, partial(np.std, ddof=1)),
    r"var|varian\w+": (np.var, partial(np.var, ddof=1)),
    r"n|count|anzahl": (len,),
}
_ANY_SUMMARY = re.compile(rf"\b({'|'.join(_STATISTICS)})\b", re.IGNORECASE)
_CLOSING_ROWS = 12
_SEARCHED_ROWS = 20_000  # of a longer table, only the ends are searched for labels
_MOST_LABELLED_ROWS = 100
_FEWEST_SUMMANDS = 4  # 1, 2, 3 is data, though it ends in its sum
_UNLIKELY = 1e-5


@dataclass(frozen=True)
class _Label:
    row: int
    text: str
    recurs: bool  # as a category does, or a subtotal

    @property
    def statistics(self) -> Iterator[Statistic]:
        for words, statistics in _STATISTICS.items():
            if re.search(rf"\b({words})\b", self.text, re.IGNORECASE):
                yield from statistics


def refuse_summary_rows(table: Table, measured: list[Floats]) -> None:
    """`measured` holds the chosen columns of numbers, with NaN for the missing."""
    if not measured:
        return
    is_complete = ~np.any([np.isnan(column) for column in measured], axis=0)
    closing = np.flatnonzero(is_complete)[2:][-_CLOSING_ROWS:].tolist()
    with np.errstate(over="ignore", invalid="ignore"):
        rows = [row for row in closing if _is_unlabelled_summary(measured, row)]
        rows += _labelled_summaries(table, measured, closing)
    if rows:
        raise GdanimError(
            f"row {table.columns[0].row_numbers[min(rows)]} holds totals or another summary of "
            "the other rows, not an observation. Remove it, and any others like it"
        )


def _labelled_summaries(table: Table, measured: list[Floats], closing: list[int]) -> Iterator[int]:
    for label in _labels(table):
        row, statistics = label.row, list(label.statistics)
        is_at_an_end = (row == 0 or row in closing) and not label.recurs
        if is_at_an_end and row and _ONLY_TOTAL.fullmatch(label.text):
            yield row
        # Max is also a name and "average" a rating, so the values must bear the label out.
        if not is_at_an_end:
            statistics = [own for own in statistics if own is np.sum]
        others = slice(row) if row else slice(1, None)
        if all(_is_any(statistics, column[row], column[others]) for column in measured):
            yield row


def _labels(table: Table) -> Iterator[_Label]:
    for column in (own.cells for own in table.columns if own.cells.dtype.kind == "O"):
        ends = (*column[:1], *column[-2 * _CLOSING_ROWS :])
        texts = set(ends if len(column) > _SEARCHED_ROWS else column)
        found = (text for text in texts if isinstance(text, str) and _ANY_SUMMARY.search(text))
        for text in sorted(found, key=lambda text: (len(text), text))[:_MOST_LABELLED_ROWS]:
            rows = np.flatnonzero(column == text)
            yield _Label(int(rows[0]), text, recurs=len(rows) > 1)


def _is_unlabelled_summary(measured: list[Floats], row: int) -> bool:
    """Whether the row holds the sums or the means of those above it, and hardly by chance."""
    pairs = [(column[row], column[:row]) for column in measured]
    if row < _FEWEST_SUMMANDS or len(pairs) < 2:  # a lone column may simply be doubling
        return False
    if not all(_is_any([np.sum, np.mean], *pair) for pair in pairs):
        return False
    if any(abs(value) > 1.5 * np.nanmax(abs(above)) for value, above in pairs):
        return True
    chance = np.prod([2 * _rounding(value, above) for value, above in pairs])
    return bool(
        chance < _UNLIKELY * np.prod([np.ptp(above[~np.isnan(above)]) for _, above in pairs])
    )


def _is_any(statistics: Iterable[Statistic], value: float, rows: Floats) -> bool:
    rows = rows[~np.isnan(rows)]
    if len(rows) < 2 or np.isnan(value):
        return False
    return any(abs(own(rows) - value) <= _rounding(value, rows) * 1.001 for own in statistics)


def _rounding(value: float, rows: Floats) -> float:
    """How far a summary may be from the exact one, since it and its rows were rounded."""
    of_rows = _last_place(rows[:100]) * np.sqrt(len(rows))
    return float(max(_last_place(np.array([value])) / 2, min(of_rows / 2, abs(value) / 100)))


def _last_place(values: Floats) -> float:
    """0.01 for 3.25, and 1 for whole numbers."""
    values = values[~np.isnan(values)]
    size = float(np.abs(values).max(initial=0))
    for digits in range(20):
        if (np.abs(values - values.round(digits)) <= size * 1e-13).all():
            return max(10.0**-digits, size * 1e-12)
    return size * 1e-12
