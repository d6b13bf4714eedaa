"""The numbers that a model is fitted to, and what each column of them stands for."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np

from gdanim.arrays import Floats, Indices

type Kind = Literal["number", "date", "category"]


@dataclass(frozen=True)
class Variable:
    """A column that the user chose."""

    name: str
    kind: Kind = "number"  # a date's values are decimal years
    unit: str = ""  # "%", or a currency
    levels: tuple[str, ...] = ()  # of a category, the base first
    columns: tuple[int, ...] = ()  # the columns of Dataset.x that code it; none for the response
    two_codes: tuple[int, int] | None = None  # a number's only values, such as 0 and 1

    @property
    def coded_names(self) -> tuple[str, ...]:
        """A category is a 0/1 column for each level but the base, as in R."""
        return tuple(f"{self.name}[{level}]" for level in self.levels[1:]) or (self.name,)

    def codes(self, x: Floats) -> Indices:
        """Of a predictor that has levels: the number of each row's."""
        is_level = x[:, list(self.columns)] == self.coded_levels.max()
        codes: Indices = is_level @ np.arange(1, len(self.levels))
        return codes

    @property
    def coded_levels(self) -> Floats:
        """What its columns hold, in a row for each level."""
        no, yes = self.two_codes or (0, 1)
        return no + (yes - no) * np.eye(len(self.levels))[:, 1:]


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Floats  # a row for each observation
    y: Floats  # for classes: 0, 1, 2, …
    predictors: tuple[Variable, ...]
    outcome: Variable
    dropped_rows: int = 0
    file: Path | None = None  # which no output may replace

    def __post_init__(self) -> None:
        self.x.flags.writeable = self.y.flags.writeable = False

    @property
    def x_names(self) -> tuple[str, ...]:
        return tuple(name for predictor in self.predictors for name in predictor.coded_names)

    @property
    def y_name(self) -> str:
        return self.outcome.name

    @property
    def classes(self) -> tuple[str, ...] | None:
        return self.outcome.levels or None

    @property
    def response(self) -> str:
        """What the model predicts."""
        match self.classes:
            case None:
                return self.y_name
            case (_, positive):
                return f"P({self.y_name} = {positive})"
        return f"P({self.y_name})"

    @cached_property
    def group(self) -> Variable | None:
        """Of two predictors, the one that parts the rows into groups, if the other is a number."""
        found = [own for own in self.predictors if own.levels]
        found = found or [
            replace(own, levels=tuple(f"{code}".replace("-", "−") for code in own.two_codes))
            for own in self.predictors
            if own.two_codes
        ]
        return found[0] if (len(found), len(self.predictors)) == (1, 2) else None

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for the same data, however often it was read."""
        checksums = zlib.crc32(self.x.tobytes()), zlib.crc32(self.y.tobytes())
        return self.predictors, self.outcome, *checksums

    def take(self, rows: Indices) -> Self:
        """These rows only, with the same coding of categories and classes."""
        # Column-major, because sums run down the columns.
        return replace(self, x=np.asfortranarray(self.x[rows]), y=self.y[rows])
