"""The numbers that a figure prints for each iteration, as text alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from gdanim.descent.run import Run
from gdanim.objectives.regression import Regression
from gdanim.views.numerals import raised
from gdanim.views.style import Actor, Style

_MOST_TERMS = 4
_LONGEST_NAME = 16


@dataclass(frozen=True)
class Field:
    """Text with a place of its own, so that changing digits never push their neighbours."""

    text: Callable[[int], str]
    align: str = "left"


@dataclass(frozen=True)
class Readout:
    fields: Sequence[Field]
    colour: str
    bold: bool = False
    key: Actor | None = None  # the run whose line and label come first

    def text(self, iteration: int) -> str:
        parts = [field.text(iteration) for field in self.fields]
        return " ".join(filter(None, [f"{self.key.label}:" if self.key else "", *parts]))


def readouts(style: Style) -> list[Readout]:
    say = style.say
    counter = Readout([Field(lambda t: f"{say('iteration')}: {t}")], style.ink, bold=True)
    if len(style.actors) > 1:
        return [counter] + [
            Readout([Field(partial(_standing, style, actor.run))], style.muted, key=actor)
            for actor in style.actors
        ]
    (actor,) = style.actors
    run = actor.run
    loss_name = f"{say('loss')}:" if run.objective.data else "f ="
    model = _equation(style, run) if run.objective.data else _variables(style, run)
    failure = Field(lambda t: say.failure(run) if t >= run.iterations else "")
    candidates = [
        Readout(model, actor.colour),
        Readout(
            [Field(lambda t: f"{loss_name} {say.numerals.significant(run.losses[t])}")], style.ink
        ),
        Readout([Field(lambda t: actor.label)], style.muted),
        Readout([failure], actor.colour, bold=True),
    ]
    return [counter, *(readout for readout in candidates if readout.text(run.iterations))]


def _standing(style: Style, run: Run, iteration: int) -> str:
    say = style.say
    if iteration >= run.iterations and say.failure(run):
        return say.failure(run)
    loss = run.losses[min(iteration, run.iterations)]
    return f"{say.loss_symbol(run.objective)} = {say.numerals.significant(loss)}"


def _variables(style: Style, run: Run) -> list[Field]:
    size = float(np.abs(run.path[: run.framed]).max()) or 1

    def value(index: int, iteration: int) -> str:
        return style.say.numerals.steady(run.path[iteration, index], size)

    return [
        field
        for index, name in enumerate(run.objective.names)
        for field in (_fixed(f"{'  ' * index}{name} ="), Field(partial(value, index), "right"))
    ]


def _equation(style: Style, run: Run) -> list[Field]:
    """In the fit panel's units. Too long an equation is left to the coefficients view."""
    model, say = cast(Regression, run.objective), style.say
    if len(model.names) > _MOST_TERMS:
        return []
    is_original = style.look.units == "original"
    path = model.original_units(run.path) if is_original else run.path
    sizes = model.parameter_sizes(original=is_original)
    # Where the run stays far above the natural size, that size would print too many digits.
    sizes = np.maximum(sizes, np.abs(path[: run.framed]).max(axis=0) / 90)
    if len(model.data.x_names) == 1:
        terms = ["", " x", *(f" x{raised(power)}" for power in range(2, model.degree + 1))]
    else:
        names = [say.parameter_name(model, index) for index in range(1, len(model.names))]
        terms = [
            "",
            *(f" {name[:_LONGEST_NAME]}{'…' * (len(name) > _LONGEST_NAME)}" for name in names),
        ]
    order = list(range(len(terms)))[:: -1 if model.degree > 1 and say.notation.school_form else 1]
    if say.notation.school_form and model.degree == 1:
        order = [*order[1:], 0]

    def term(index: int, iteration: int) -> str:
        number = say.numerals.steady(path[iteration, index], sizes[index])
        if index != order[0]:
            number = f"− {number[1:]}" if number.startswith("−") else f"+ {number}"
        closing = ")" if model.data.classes and index == order[-1] else ""
        return number + terms[index] + closing

    opening = _fixed("p = σ(" if model.data.classes else "ŷ =")
    fields = [
        Field(partial(term, index), "right" if index == order[0] else "left") for index in order
    ]
    # Beside the columns' own names, the numbers would pass for the file's units.
    needs_note = len(model.data.x_names) > 1 and model.scales_x and not is_original
    return [opening, *fields, *[_fixed(say("standardized", "").strip())] * needs_note]


def _fixed(text: str) -> Field:
    return Field(lambda iteration: text)
