"""One axis of a panel: its limits, its scale, and ticks that stay short whatever the numbers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from matplotlib.ticker import Formatter, Locator, MaxNLocator

from gdanim.arrays import Floats
from gdanim.figure.axes import dates
from gdanim.text.numerals import magnitude
from gdanim.text.words import Words

_MOST_DIGITS = 7  # in a tick's label; past that, an offset is taken out


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str
    qualifier: str = ""  # such as "standardized", which stays whatever label the user gives
    scale: Literal["linear", "log"] = "linear"
    kind: str = "number"  # or "whole", or "date" for decimal years
    unit: str = ""  # of money, or %
    logarithm: str = ""  # such as "log10", where that of a column is drawn in its place
    names: Mapping[float, str] | None = None  # the only ticks, where they are words

    @classmethod
    def around(cls, values: Any, label: str, qualifier: str = "", margin: float = 0.06) -> Self:
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        is_flat = high - low <= 1e-13 * max(abs(low), abs(high), 1e-200)
        room = (abs(low) or 1) / 2 if is_flat else margin * (high - low)
        return cls(low - room, high + room, label, qualifier)

    @classmethod
    def around_log(cls, values: Floats, label: str, qualifier: str, margin: float) -> Self:
        """Likewise on a log scale, for those of the values that have a place on one."""
        powers = cls.around(np.log10(values[values > 0]), label, qualifier, margin)
        return replace(powers, low=10**powers.low, high=10**powers.high, scale="log")

    def spread(self, count: int) -> Floats:
        """Values that are evenly spaced along it."""
        if self.scale == "log":
            return np.geomspace(self.low, self.high, count)
        return np.linspace(self.low, self.high, count)

    @property
    def span(self) -> float:
        return self.high - self.low

    def shares(self, values: Floats) -> Floats:
        """How far along it these are, from 0 to 1."""
        places = np.r_[self.low, self.high, values]
        places = np.log(places) if self.scale == "log" else places
        shares: Floats = (places[2:] - places[0]) / (places[1] - places[0])
        return shares

    def widened(self, span: float) -> Self:
        room = max(span - self.span, 0) / 2
        return replace(self, low=self.low - room, high=self.high + room)


class Ticks(Locator):
    """At most `most` round values, for whatever limits the Axes have at the time."""

    def __init__(self, axis: Axis, most: int, words: Words) -> None:
        self._axis, self._most, self._words = axis, max(most, 2), words
        self._stride = 1 if most > 1 else 2  # a round step may give three where one was wanted

    def __call__(self) -> Sequence[float]:
        assert self.axis
        return self.tick_values(*self.axis.get_view_interval())

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        low, high = sorted((vmin, vmax))
        if self._axis.names:
            values = list(self._axis.names)
        elif self._axis.kind == "date":
            values = dates.ticks(low, high, self._most)
        elif self._axis.scale == "log" and high > 4 * low > 0:
            values = self._logarithmic(low, high)
        else:
            is_whole = self._axis.kind == "whole"
            fewest = 2 if self._most <= 3 or (is_whole and high - low < 2) else 3
            even = MaxNLocator(
                self._most, steps=[1, 2, 5, 10], integer=is_whole, min_n_ticks=fewest
            )
            values = list(even.tick_values(low, high))
        slack = 1e-9 * (high - low if self._axis.scale == "linear" else low)
        return [float(value) for value in values if low - slack <= value <= high + slack][
            :: self._stride
        ]

    def _logarithmic(self, low: float, high: float) -> list[float]:
        first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
        decades = math.log10(high) - math.log10(low)
        if decades < 2.5:
            leads = (1, 2, 5) if 3 * decades <= self._most + 1 else (1, 3)
            return [lead * 10.0**power for power in range(first, last + 1) for lead in leads]
        strides = (1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 400)
        stride = next(stride for stride in strides if decades / stride <= self._most)
        return [10.0**power for power in range(first, min(last, 308) + 1) if not power % stride]

    def labels(self, values: Sequence[float]) -> tuple[list[str], str]:
        """The label of each value, and any offset that they all leave out."""
        axis, numerals = self._axis, self._words.numerals
        if axis.names:
            return [axis.names.get(value, "") for value in values], ""
        if axis.kind == "date":
            return dates.labels(values, self._words("months").split()), ""
        if not len(values):
            return [], ""
        if axis.scale == "log" and max(values) > 3 * min(values):
            is_plain = min(values) >= 0.99e-3 and max(values) < (1.01e7 if axis.unit else 1.01e4)
            labels = [numerals.short(value) if is_plain else self._power(value) for value in values]
            return [numerals.with_unit(label, axis.unit) for label in labels], ""
        step = min(np.abs(np.diff(values)), default=abs(values[0])) or 1
        is_long = magnitude(max(map(abs, values))) - magnitude(step) >= _MOST_DIGITS
        offset = values[0] if is_long else 0
        labels = self._even([value - offset for value in values], step)
        left_out = f"{'+' if offset > 0 else '−'} {numerals.short(abs(offset), 15)}"
        return [numerals.with_unit(label, axis.unit) for label in labels], left_out * is_long

    def _even(self, values: list[float], step: float) -> list[str]:
        numerals, last_digit = self._words.numerals, magnitude(1.01 * step)
        if -4 <= magnitude(max(map(abs, values))) < 7:
            largest = max(map(abs, values))
            return [numerals.fixed(value, max(0, -last_digit), largest) for value in values]
        return [numerals.scientific(round(value, -last_digit)) for value in values]

    def _power(self, value: float) -> str:
        return self._words.numerals.scientific(value).removeprefix("1×")


class TickLabels(Formatter):
    def __init__(self, ticks: Ticks) -> None:
        self._ticks, self._offset = ticks, ""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}"  # for a cursor's position; ticks are labelled together

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        labels, self._offset = self._ticks.labels(values)
        return labels

    def get_offset(self) -> str:
        return self._offset
