"""How a figure speaks of its objective: as a function, or as a model of data."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from gdanim.descent.run import Run
from gdanim.problems.linear import Linear
from gdanim.problems.objective import Objective
from gdanim.views.numerals import raised
from gdanim.views.wording import Wording

_UNIT = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]")
_SHORT_NAME = 12
_LONGEST_NAME = 16
_MOST_TERMS = 4


@dataclass(frozen=True)
class Field:
    """Text with a place of its own, so that changing digits never push their neighbours."""

    text: Callable[[int], str]  # at an iteration
    align: str = "left"

    @classmethod
    def fixed(cls, text: str) -> "Field":
        return cls(lambda iteration: text)


@dataclass(frozen=True)
class Subject:
    names: list[str]  # of the parameters, in words
    symbols: list[str]
    labels: list[str]  # for an axis of each parameter
    vector: str  # the symbol for all of them
    values_label: str  # for an axis of all of them
    loss_symbol: str
    loss_label: str
    loss_lead: str  # what stands before its value
    description: str
    state: Callable[[Run], list[Field]]  # prints where a run stands


def subject_of(objective: Objective, say: Wording, units: str) -> Subject:
    if objective.data:
        return _model(cast(Linear, objective.model), objective.loss_name, say, units)
    return _function(objective, say)


def _function(function: Objective, say: Wording) -> Subject:
    names, variables = list(function.names), ", ".join(function.names)
    return Subject(
        names=names,
        symbols=names,
        labels=names,
        vector=variables if len(names) == 1 else f"({variables})",
        values_label=say("value"),
        loss_symbol="f",
        loss_label=f"f({variables})",
        loss_lead="f =",
        description=say("alt_function", function=function.traits.get("function", "f")),
        state=partial(_variables, say),
    )


def _variables(say: Wording, run: Run) -> list[Field]:
    size = float(np.abs(run.path[: run.framed]).max()) or 1

    def value(index: int, iteration: int) -> str:
        return say.numerals.steady(run.path[iteration, index], size)

    return [
        field
        for index, name in enumerate(run.objective.names)
        for field in (Field.fixed(f"{'  ' * index}{name} ="), Field(partial(value, index), "right"))
    ]


def _model(model: Linear, loss_name: str, say: Wording, units: str) -> Subject:
    data, symbols = model.data, say.notation.symbols(len(model.names))
    names = [say("intercept"), *_without_units(model.names[1:])]
    roles = [names[0], say("slope")] if len(names) == 2 else names
    coefficient = say("coefficient")
    return Subject(
        names=names,
        symbols=symbols,
        labels=[f"{symbol} ({role})" for symbol, role in zip(symbols, roles, strict=True)],
        vector=say.notation.vector,
        values_label=say("standardized", coefficient) if model.scales_x else coefficient,
        loss_symbol=say.notation.loss,
        loss_label=say(loss_name),
        loss_lead=f"{say('loss')}:",
        description=say("alt_data", y=data.response, x=", ".join(data.x_names), rows=len(data.y)),
        state=partial(_equation, model, names, say, units == "original"),
    )


def _without_units(names: tuple[str, ...]) -> list[str]:
    """A long "Study time (hours/week)" becomes "Study time", unless that is another's name too."""
    brief = [_UNIT.sub("", name) if len(name) > _SHORT_NAME else name for name in names]
    return brief if len(set(brief)) == len(brief) else list(names)


def _equation(
    model: Linear, names: list[str], say: Wording, is_original: bool, run: Run
) -> list[Field]:
    """In the fit panel's units. Too long an equation is left to the coefficients view."""
    if len(names) > _MOST_TERMS:
        return []
    path = model.original_units(run.path) if is_original else run.path
    # Where the run stays far above the natural size, that size would print too many digits.
    reach = np.abs(path[: run.framed]).max(axis=0)
    sizes = np.maximum(model.parameter_sizes(original=is_original), reach / 90)
    is_named = len(model.data.x_names) > 1
    if is_named:
        factors = [name[:_LONGEST_NAME] + "…" * (len(name) > _LONGEST_NAME) for name in names[1:]]
    else:
        factors = ["x", *(f"x{raised(power)}" for power in range(2, model.degree + 1))]
    order = list(range(len(names)))
    if say.notation.school_form:
        order = [*order[1:], 0] if is_named else order[::-1]
    opening, closing = ("p = σ(", ")") if model.data.classes else ("ŷ =", "")
    if is_named and model.scales_x and not is_original:  # or they would pass for the file's units
        closing = say("standardized", closing)

    def term(index: int, iteration: int) -> str:
        number = say.numerals.steady(path[iteration, index], sizes[index])
        if index != order[0]:
            number = f"− {number[1:]}" if number.startswith("−") else f"+ {number}"
        return number + (f" {factors[index - 1]}" if index else "") + closing * (index == order[-1])

    first, *others = (partial(term, index) for index in order)
    return [Field.fixed(opening), Field(first, "right"), *map(Field, others)]
