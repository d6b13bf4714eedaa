"""The data sets that come with gdanim. They load without pandas, which is slow to import."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.table import Table, columns_of

_CLASS_POINTS = 200


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    table: Callable[[], Table]
    x: tuple[str, ...]
    y: str
    class_columns: tuple[str, ...] = ()


def _sample(name: str) -> Table:
    path = Path(__file__).with_name("samples") / f"{name}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    return Table(columns_of(names, list(np.array(rows, dtype=object).T), np.arange(len(rows)) + 2))


def _generated(columns: dict[str, Floats]) -> Table:
    # Rounding hides the last digits of sin and cos, which differ between machines.
    values = [column.round(3) for column in columns.values()]
    return Table(columns_of(list(columns), values, np.arange(len(values[0])) + 1))


def _random(seed: int) -> "np.random.RandomState":
    return np.random.RandomState(seed)  # unlike Generator's, its stream is the same in every numpy


def _sine() -> Table:
    random, count = _random(29), 26
    x = 2 * np.pi * (np.arange(count) + random.uniform(size=count)) / count
    return _generated({"x": x, "y": np.sin(x) + random.normal(0, 0.25, count)})


def _two_classes(place: Callable[[Floats, Floats], Floats], noise: float) -> Table:
    """`place` takes each point's class and its share of the way along it, and gives (x1, x2)."""
    order = np.arange(_CLASS_POINTS)
    classes, along = (order % 2).astype(float), order // 2 / (_CLASS_POINTS / 2)
    x1, x2 = place(classes, along) + _random(0).normal(0, noise, (2, _CLASS_POINTS))
    return _generated({"x1": x1, "x2": x2, "class": classes})


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.array([radius * np.cos(angle), radius * np.sin(angle)])


def _xor(classes: Floats, along: Floats) -> Floats:
    side = np.where(along < 0.5, 1, -1)
    x1, x2 = _random(1).uniform(0.4, 5, (2, len(along)))
    return np.array([side * x1, side * (1 - 2 * classes) * x2])


def _circles(classes: Floats, along: Floats) -> Floats:
    share = _random(1).uniform(size=len(along))
    return _polar(np.where(classes, 2.4 * np.sqrt(share), 3.5 + 1.5 * share), 2 * np.pi * along)


def _moons(classes: Floats, along: Floats) -> Floats:
    return (1 - 2 * classes) * (_polar(3, np.pi * along) - [[1.5], [0.75]])


def _spirals(classes: Floats, along: Floats) -> Floats:
    out = along**0.75  # more points on the outer turns, which are longer
    return _polar(0.4 + 4.6 * out, np.pi * (3.25 * out + classes))


def _pattern(summary: str, place: Callable[[Floats, Floats], Floats], noise: float) -> BuiltIn:
    table = partial(_two_classes, place, noise)
    return BuiltIn(f"two classes {summary}", table, ("x1", "x2"), "class", ("class",))


DATASETS = {
    "mtcars": BuiltIn(
        "32 cars (Henderson and Velleman 1981, from Motor Trend)",
        partial(_sample, "mtcars"),
        ("wt",),
        "mpg",
    ),
    "cars": BuiltIn(
        "50 stopping distances (Ezekiel 1930)", partial(_sample, "cars"), ("speed",), "dist"
    ),
    "penguins": BuiltIn(
        "344 Palmer penguins of three species (Gorman, Horst and Hill; CC0)",
        partial(_sample, "penguins"),
        ("flipper_length_mm",),
        "body_mass_g",
        ("species", "island", "sex"),
    ),
    "three-points": BuiltIn(
        "three points, to follow by hand", partial(_sample, "three-points"), ("x",), "y"
    ),
    "three-points-2d": BuiltIn(
        "three points with two predictors", partial(_sample, "three-points-2d"), ("x1", "x2"), "y"
    ),
    "sine": BuiltIn("26 noisy points on a sine wave, to overfit", _sine, ("x",), "y"),
    "xor": _pattern("in opposite quadrants", _xor, 0.05),
    "circles": _pattern("as a disc inside a ring", _circles, 0.1),
    "moons": _pattern("as interlocking half circles", _moons, 0.3),
    "spirals": _pattern("as two spirals", _spirals, 0.1),
}
