"""The named functions, each with a window, a start and rates that make a good figure."""

from collections.abc import Mapping
from dataclasses import dataclass

from gdanim.problems.objective import Window


@dataclass(frozen=True)
class Landscape:
    title: str | None  # where it bears a person's name; the others go by their formulas
    formula: str
    window: Window
    start: tuple[float, ...]
    minima: tuple[tuple[float, ...], ...]  # the global ones, and the others if they are few
    rates: Mapping[str, float]  # an optimizer that isn't here takes its own default

    @property
    def summary(self) -> str:
        return self.formula


def _rates(
    gd: float, momentum: float, adagrad: float, rmsprop: float, adam: float
) -> dict[str, float]:
    with_velocity = {"momentum": momentum, "nesterov": momentum}
    return {"gd": gd, "adagrad": adagrad, "rmsprop": rmsprop, "adam": adam} | with_velocity


LANDSCAPES = {
    "parabola": Landscape(
        None, "x^2", ((-3, 3),), (-2.5,), ((0,),), _rates(0.1, 0.02, 0.5, 0.03, 0.1)
    ),
    "double-well": Landscape(
        None,
        "x^4/4 + x^3/6 - 3*x^2/2",
        ((-3.1, 2.7),),
        (2.5,),
        ((-2,), (1.5,)),
        _rates(0.02, 0.02, 0.2, 0.01, 0.05),
    ),
    "ravine": Landscape(
        None,
        "x^2/20 + 5*y^2",
        ((-10, 4), (-4, 4)),
        (-9, 2.5),
        ((0, 0),),
        _rates(0.19, 0.05, 1, 0.05, 0.3),
    ),
    "saddle": Landscape(
        None,
        "x^2 - 2*y^2 + y^4",
        ((-1.6, 1.6), (-1.5, 1.5)),
        (-1.4, 0.001),
        ((0, -1), (0, 1)),
        _rates(0.03, 0.005, 0.15, 0.005, 0.03),
    ),
    "rosenbrock": Landscape(
        "Rosenbrock",
        "(1 - x)^2 + 100*(y - x^2)^2",
        ((-2, 2), (-1, 3)),
        (-1.5, 2),
        ((1, 1),),
        _rates(0.001, 0.0005, 0.2, 0.005, 0.05),
    ),
    "himmelblau": Landscape(
        "Himmelblau",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        ((-5, 5), (-5, 5)),
        (-0.5, 0),
        (
            (3, 2),
            (-2.805118086952745, 3.131312518250573),
            (-3.779310253377747, -3.283185991286170),
            (3.584428340330492, -1.848126526964404),
        ),
        _rates(0.005, 0.001, 0.4, 0.02, 0.08),
    ),
    "beale": Landscape(
        "Beale",
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        ((-0.5, 4), (-1.5, 2)),
        (1, 1.5),
        ((3, 0.5),),
        _rates(0.01, 0.002, 0.4, 0.01, 0.05),
    ),
    "six-hump-camel": Landscape(
        None,
        "4x^2 - 2.1x^4 + x^6/3 + x*y - 4y^2 + 4y^4",
        ((-2, 2), (-1.2, 1.2)),
        (-1.9, -1),
        (
            (0.08984201310031806, -0.7126564030207396),
            (-0.08984201310031806, 0.7126564030207396),
            (1.703606714969981, -0.7960835686726251),
            (-1.703606714969981, 0.7960835686726251),
            (1.6071047529201972, 0.5686514548841314),
            (-1.6071047529201972, -0.5686514548841314),
        ),
        _rates(0.005, 0.006, 0.1, 0.003, 0.03),
    ),
    "rastrigin": Landscape(
        "Rastrigin",
        "20 + x^2 - 10*cos(2*pi*x) + y^2 - 10*cos(2*pi*y)",
        ((-2.6, 2.6), (-2.6, 2.6)),
        (-1.45, 2.3),
        ((0, 0),),
        _rates(0.0002, 0.0002, 0.05, 0.003, 0.02),
    ),
    "ackley": Landscape(
        "Ackley",
        # In this order the terms cancel exactly at the origin.
        "20 - 20*exp(-0.2*sqrt((x^2 + y^2)/2)) + (e - exp((cos(2*pi*x) + cos(2*pi*y))/2))",
        ((-3.5, 3.5), (-3.5, 3.5)),
        (-2.55, 1.6),
        ((0, 0),),
        _rates(0.01, 0.005, 0.05, 0.003, 0.05),
    ),
}
