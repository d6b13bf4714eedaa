"""A table before any column is chosen, and the tables that ship with gdanim."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gdanim.arrays import Indices


@dataclass(frozen=True)
class Table:
    names: Sequence[str]  # "" for a column without one
    columns: Sequence[Any]  # array-likes of numbers or of raw cells
    row_numbers: Indices  # as the user's editor or spreadsheet counts them
    decimal: str | None = "."  # the file's decimal mark; None when it mixes both
    file: Path | None = None


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    x: tuple[str, ...]
    y: str


DATASETS = {
    "mtcars": BuiltIn("32 cars (Henderson and Velleman 1981, from Motor Trend)", ("wt",), "mpg"),
    "cars": BuiltIn("50 stopping distances (Ezekiel 1930)", ("speed",), "dist"),
    "three-points": BuiltIn("three points, to follow by hand", ("x",), "y"),
    "three-points-2d": BuiltIn("three points with two predictors", ("x1", "x2"), "y"),
}


def built_in(name: str) -> Table:
    # These files are clean, and importing pandas would add a third to the command's time.
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    return Table(names, list(np.array(rows, dtype=object).T), np.arange(len(rows)) + 2)
