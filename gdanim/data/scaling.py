"""Standardizing: centre on the mean, and divide by the sample standard deviation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gdanim.arrays import Floats


@dataclass(frozen=True)
class Scale:
    x: bool
    y: bool
    mixes_terms: bool = False  # so that the parameters aren't those of plain powers


SCALES = {
    "standard": Scale(x=True, y=True),
    "features": Scale(x=True, y=False),
    "terms": Scale(x=True, y=True, mixes_terms=True),
    "whiten": Scale(x=True, y=True, mixes_terms=True),
    "none": Scale(x=False, y=False),
}


@dataclass(frozen=True, eq=False)
class Scaler:
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        return cls(values.mean(axis=0), values.std(axis=0, ddof=1))

    def identity(self) -> "Scaler":
        return Scaler(np.zeros_like(self.centre), np.ones_like(self.spread))

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.centre
