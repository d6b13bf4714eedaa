"""The sliders of a web page: the setting that each one moves, and the values that it stops at."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gdanim import limits
from gdanim.checks import described, finite, items_of, whole
from gdanim.descent.method import LENGTHS, Method
from gdanim.descent.origin import refuse_data_settings
from gdanim.errors import GdanimError, InapplicableError
from gdanim.problems.problem import Problem
from gdanim.settings import declared_in, refuse_unknown
from gdanim.spelling import option

_DECLARED = declared_in(Problem, Method)
_RANGE = re.compile(r"(.+?)\.\.(.+?)(?::(.*))?")
_USUAL_STOPS = 25
_LOGARITHMIC = ("lr", "ridge", "lasso", "decay", "tol", "eps")
_DECADES_ABOVE_ZERO = 3  # of a logarithmic range that starts at 0
FEWEST_STARTS = 12


class Slider(NamedTuple):
    name: str
    values: tuple[Any, ...]  # none where the reader picks the start on the landscape


def sliders(given: Any) -> tuple[Slider, ...]:
    """From "lr=0.01..0.1", "init", {"lr": [0.01, 0.1]}, or a list of those."""
    found = tuple(_slider(*entry) for item in items_of(given) for entry in _entries(item))
    if len(found) > limits.SLIDERS:
        raise GdanimError(f"{len(found)} sliders are past the limit of {limits.SLIDERS}")
    if len({slider.name for slider in found}) < len(found):
        raise GdanimError(f"{found[0].name} is given twice")
    return found


def _entries(item: Any) -> list[tuple[str, Any]]:
    if isinstance(item, str):
        name, equals, values = item.partition("=")
        return [(name, values if equals else None)]
    if not isinstance(item, Mapping):
        raise GdanimError(f"must be NAME=VALUES, such as lr=0.001..0.1, not {described(item)}")
    return [(str(name), values) for name, values in item.items()]


def _slider(name: str, given: Any) -> Slider:
    name = name.strip().lstrip("-").replace("-", "_")
    refuse_unknown([name], Problem, Method)
    if not _DECLARED[name].compares:
        raise GdanimError(f"{name} can't be compared, so it can't be a slider")
    if given is None or given is True:
        if name != "init":
            raise GdanimError(f"{name} needs its values: {name}=A,B,... or {name}=LOW..HIGH")
        return Slider(name, ())
    try:
        checked = map(_DECLARED[name].check, _values(name, given))
        values = tuple(dict.fromkeys(checked))
    except GdanimError as error:
        raise GdanimError(f"{name}: {error}") from None
    if len(values) < 2:
        raise GdanimError(f"{name} needs at least two different values")
    return Slider(name, values)


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str) and (ends := _RANGE.fullmatch(given.strip())):
        count = _USUAL_STOPS if ends[3] is None else whole(2, limits.SLIDER_RUNS)(ends[3])
        return _range(name, finite(ends[1]), finite(ends[2]), count)
    # Where one value holds commas, as hidden=8,8 does, semicolons part the values.
    values = (
        given.split(";" if ";" in given else ",") if isinstance(given, str) else items_of(given)
    )
    if len(values) > limits.SLIDER_RUNS:
        raise GdanimError(f"{len(values):,} values are past the limit of {limits.SLIDER_RUNS:,}")
    return list(values)


def _range(name: str, low: float, high: float, count: int) -> list[float]:
    """Its values are round, so that the one which is printed is the one that was used."""
    if not 0 < high - low < math.inf:
        raise GdanimError(f"a range goes upwards, and {low:g}..{high:g} doesn't")
    _DECLARED[name].check(low)
    top = _DECLARED[name].check(high)
    if isinstance(top[0] if isinstance(top, tuple) else top, int):
        return [round(value) for value in np.linspace(low, high, count).tolist()]
    if name not in _LOGARITHMIC:
        step = (high - low) / (count - 1)
        places = math.ceil(-math.log10(step / 2))
        inner = [round(low + step * stop, places) for stop in range(1, count - 1)]
        return [low, *inner, high]
    first = [] if low else [0.0]
    exact = np.geomspace(low or high / 10**_DECADES_ABOVE_ZERO, high, count - len(first))
    growth = math.log(high / exact[0]) / (count - 1) or 1  # from one stop to the next
    digits = max(2, math.ceil(1 - math.log10(growth)))
    inner = [float(f"{value:.{digits}g}") for value in [*first, *exact][1:-1]]
    return [low, *inner, high]


def check_sliders(chosen: Sequence[Slider], runs: Sequence[tuple[Problem, Method]]) -> None:
    """Refuse sliders that would move nothing, undo a comparison or take too long."""
    for name, values in chosen:
        if runs[0][0].function is not None:
            refuse_data_settings({name: values}, Problem, Method)
        elif name == "function":
            raise GdanimError(f"{option('slider', name)} needs {option('function')}, not data")
        if len({given_value(run, name) for run in runs} - {None}) > 1:
            raise GdanimError(
                f"{option('slider', name)} would give every run the same {option(name)}, "
                "which is what they compare. Leave out one or the other"
            )
        # The other slider may bring what this one needs, as an optimizer does for its momentum.
        needs = [
            unused_by(run, {other: value}).get(name)
            for run in runs
            for other, others in chosen
            for value in (others if other != name else others[:1]) or [None]
        ]
        if all(needs):
            raise InapplicableError(f"{option('slider', name)} needs {needs[0]}", "slider")
    stops = math.prod(len(slider.values) or FEWEST_STARTS for slider in chosen)
    if (count := stops * len(runs)) > limits.SLIDER_RUNS:
        raise GdanimError(
            f"the sliders need {count:,} runs, past the limit of {limits.SLIDER_RUNS:,}. "
            "Give fewer stops, as in LOW..HIGH:10"
        )


def given_value(run: tuple[Problem, Method], name: str) -> Any:
    return next(getattr(group, name) for group in run if name in group.declared())


def unused_by(run: tuple[Problem, Method], settings: Mapping[str, Any]) -> dict[str, str]:
    """The settings that the run has no use for once it has these."""
    problem, method = run
    others = {name: value for name, value in settings.items() if name not in LENGTHS}
    return problem.updated(others).unused() | method.updated(others).unused()
