"""One axis of a panel: its limits, its scale and ticks that stay short whatever the numbers."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from matplotlib.ticker import MaxNLocator

from gdanim.arrays import Floats
from gdanim.views.numerals import Numerals, raised
from gdanim.views.wording import Wording

_LINEAR_ITERATIONS = 50


@dataclass(frozen=True)
class Ticks:
    places: list[float]
    labels: list[str]
    unit: str = ""  # the factor and offset that the labels leave out


@dataclass(frozen=True)
class Axis:
    low: float  # as placed
    high: float
    label: str
    knee: float | None = None  # the scale is linear well below this, and logarithmic above
    whole: bool = False

    @classmethod
    def around(
        cls, values: Any, label: str, margin: float = 0.06, knee: float | None = None
    ) -> Self:
        ends = cls(0, 0, label, knee).place(np.array([np.min(values), np.max(values)]))
        low, high = float(ends[0]), float(ends[1])
        is_flat = high - low <= 1e-13 * max(abs(low), abs(high), 1e-200)
        room = (abs(low) or 1) / 2 if is_flat else margin * (high - low)
        return cls(low - room, high + room, label, knee)

    @classmethod
    def of_iterations(cls, last: int, say: Wording) -> Self:
        """A long run gets a log scale, so that its first ten steps can be seen."""
        if last <= _LINEAR_ITERATIONS:
            return replace(cls.around([0, max(last, 1)], say("iteration"), 0.04), whole=True)
        return cls.around([0, last], say("logarithmic", say("iteration")), 0.04, knee=1)

    @property
    def span(self) -> float:
        return self.high - self.low

    def widened(self, span: float) -> Self:
        room = max(span - self.span, 0) / 2
        return replace(self, low=self.low - room, high=self.high + room)

    def place(self, values: Any) -> Floats:
        """Where values lie on the axis."""
        values = np.asarray(values, dtype=float)
        if self.knee:
            values = np.sign(values) * (np.log(np.abs(values) + self.knee) - math.log(self.knee))
        # Far enough out to keep its direction, and near enough for a renderer's arithmetic.
        reach = 1e5 * self.span if self.span else np.inf
        placed: Floats = np.clip(values, self.low - reach, self.high + reach)
        return placed

    def ticks(self, most: int, numerals: Numerals) -> Ticks:
        most = max(most, 2)
        return self._powers(most, numerals, self.knee) if self.knee else self._even(most, numerals)

    def _even(self, most: int, numerals: Numerals) -> Ticks:
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.whole, min_n_ticks=2)
        values = np.array(locator.tick_values(self.low, self.high))
        step = float(values[1] - values[0])
        values = values[(values >= self.low) & (values <= self.high)]
        offset = float(values[0]) if np.abs(values).max() > 1e5 * step else 0.0
        largest = np.abs(values - offset).max() or step
        exponent = 0 if 2e-3 <= largest < 1e5 else 3 * math.floor(math.log10(largest) / 3)
        places = max(0, exponent - math.floor(math.log10(step * 1.01)))
        labels = [numerals.fixed((value - offset) / 10.0**exponent, places) for value in values]
        unit = f"×10{raised(exponent)}" if exponent else ""
        if offset:
            unit += f" {'+' if offset > 0 else '−'} {numerals.short(abs(offset), 15)}"
        return Ticks(values.tolist(), labels, unit.strip())

    def _powers(self, most: int, numerals: Numerals, knee: float) -> Ticks:
        top = math.floor(math.log10(knee) + self.high / math.log(10))
        exponents = [
            exponent
            for exponent in range(top, math.ceil(math.log10(knee) - 1e-9) - 1, -1)
            if self.low <= self.place(10.0**exponent) <= self.high
        ]
        exponents = exponents[:: math.ceil(len(exponents) / most) or 1][::-1]
        places = [float(self.place(10.0**exponent)) for exponent in exponents]
        labels = [numerals.power_of_ten(exponent) for exponent in exponents]
        if self.low <= 0 and min(places, default=self.high) > 0.3 * self.span / most:
            places, labels = [0.0, *places], ["0", *labels]
        return Ticks(places, labels)
