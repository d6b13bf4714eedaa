"""Heights for contours and colours that show every hill and valley in a window."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from gdanim.arrays import Floats
from gdanim.text.numerals import magnitude

_MEDIAN_RANK = (0.55, 0.7)  # a bowl's rings are evenly spaced when its median lands near 0.55
_STEEPEST = 1e4  # times the median's height: above that, as on an exponential wall, all is one
_POLE_SHARE = 0.2  # per cent of the heights at each end, which may belong to a pole


@dataclass(frozen=True)
class HeightScale:
    """Maps heights onto 0 to 1, stretching the end at which most of them lie."""

    low: float
    high: float
    bend: float  # 0 is linear; above 0 it stretches the low end, and below 0 the high

    @classmethod
    def of(cls, heights: Floats) -> Self:
        finite = heights[np.isfinite(heights)]
        if not finite.size or not np.ptp(finite) > 1e-13 * np.abs(finite).max():
            level = float(finite.flat[0]) if finite.size else 0.0
            return cls(level, level + max(abs(level), 1), 0)
        low, floor, median, ceiling, high = np.percentile(
            finite, [0, _POLE_SHARE, 50, 100 - _POLE_SHARE, 100]
        ).tolist()
        if ceiling > floor:
            low = low if floor - low < ceiling - floor else floor
            high = high if high - ceiling < ceiling - floor else ceiling
        if median > low:
            high = min(high, low + _STEEPEST * (median - low))
        share = (median - low) / (high - low)
        if share < _MEDIAN_RANK[0]:
            return cls(low, high, _bend(share, _MEDIAN_RANK[0]))
        return cls(
            low, high, -_bend(1 - share, 1 - _MEDIAN_RANK[1]) if share > _MEDIAN_RANK[1] else 0
        )

    def rank(self, heights: Floats) -> Floats:
        shares: Floats = np.clip((heights - self.low) / (self.high - self.low), 0, 1)
        if self.bend < 0:
            return 1 - np.log1p((1 - shares) * math.expm1(-self.bend)) / -self.bend
        return np.log1p(shares * math.expm1(self.bend)) / self.bend if self.bend else shares

    def height(self, ranks: Floats) -> Floats:
        shares = ranks
        if self.bend < 0:
            shares = 1 - np.expm1((ranks - 1) * self.bend) / math.expm1(-self.bend)
        elif self.bend:
            shares = np.expm1(ranks * self.bend) / math.expm1(self.bend)
        return self.low + shares * (self.high - self.low)

    def levels(self, count: int) -> Floats:
        """Round heights at about even ranks."""
        ranks = (np.arange(count) + 0.62) / (count + 0.35)
        slack = 0.3 / count
        ends = zip(
            self.height(ranks - slack), self.height(ranks), self.height(ranks + slack), strict=True
        )
        return np.unique([_roundest(*own) for own in ends])


def _bend(share: float, rank: float) -> float:
    """The bend that gives this share of the range this rank, by bisection."""
    low, high = 1e-6, 60.0
    for _ in range(30):
        bend = (low + high) / 2
        low, high = (
            (bend, high) if math.log1p(share * math.expm1(bend)) / bend < rank else (low, bend)
        )
    return low


def _roundest(low: float, best: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    first = magnitude(max(abs(low), abs(high)))
    for step in (lead * 10.0**power for power in range(first, first - 15, -1) for lead in (5, 1)):
        value = float(f"{round(best / step) * step:.15g}")
        if low <= value <= high:
            return value
    return best
