"""A figure's numbers as text alone: what it prints at each iteration, and its alt text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from gdanim.descent.run import Run
from gdanim.views.style import Actor, Style
from gdanim.views.subjects import Field

_MOST_DESCRIBED = 6  # parameters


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
        return [counter, *(_legend_entry(style, actor) for actor in style.actors)]
    (actor,) = style.actors
    run, subject = actor.run, style.subject(actor.run.objective)
    failure = Field(lambda t: say.failure(run) if t >= run.iterations else "")
    candidates = [
        Readout(subject.state(run), actor.colour),
        Readout([Field(partial(_loss, style, subject.loss_lead, run))], style.ink),
        Readout([Field.fixed(actor.label)], style.muted),
        Readout([failure], actor.colour, bold=True),
    ]
    return [counter, *(readout for readout in candidates if readout.text(run.iterations))]


def _legend_entry(style: Style, actor: Actor) -> Readout:
    run, failure = actor.run, style.say.failure(actor.run)
    loss = partial(_loss, style, f"{style.subject(run.objective).loss_symbol} =", run)
    standing = Field(lambda t: failure if failure and t >= run.iterations else loss(t))
    return Readout([standing], style.muted, key=actor)


def _loss(style: Style, lead: str, run: Run, iteration: int) -> str:
    return f"{lead} {style.say.numerals.significant(run.losses[min(iteration, run.iterations)])}"


def alt_text(style: Style) -> str:
    opening = style.subject(style.actors[0].run.objective).description
    return " ".join([opening, *(_described(style, actor) for actor in style.actors)])


def _described(style: Style, actor: Actor) -> str:
    say, numerals, run = style.say, style.say.numerals, actor.run
    symbols, sizes = style.subject(run.objective).symbols, run.objective.parameter_sizes()
    values = zip(symbols, run.path[-1], sizes, strict=True)
    end = [f"{symbol} = {numerals.steady(value, size)}" for symbol, value, size in values]
    return say(
        "alt_run",
        label=numerals.joined([part for part in (actor.label, say.failure(run)) if part])
        or say("gd"),
        first=numerals.short(run.losses[0]),
        last=numerals.short(run.loss),
        iterations=run.iterations,
        end=numerals.joined(end[:_MOST_DESCRIBED] + ["…"] * (len(end) > _MOST_DESCRIBED)),
    )
