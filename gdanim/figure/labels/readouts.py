"""The numbers that a figure prints at each moment, as text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gdanim.descent.ending import Ending
from gdanim.errors import notify
from gdanim.figure.labels.methods import (
    FEW_RUNS,
    Printer,
    lone_method,
    shared_method,
    shared_start,
    unsaid_settings,
)
from gdanim.figure.panel import Context
from gdanim.figure.settings import READOUTS
from gdanim.figure.shown_run import ShownRun, counts_epochs
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import Moment
from gdanim.text.equation import MOST_TERMS, equation
from gdanim.text.markup import joined, separated

_LOPSIDED = 0.85  # of the rows, in one class
_SCORE, _SUBJECT, _EQUATION, _METHOD = range(1, 5)  # ranks


@dataclass(frozen=True, eq=False)
class Readout:
    text: Printer
    colour: str
    bold: bool = False
    key: ShownRun | None = None  # the run whose line is drawn before it
    is_listed: bool = False  # one of a list, which starts a line rather than break across two
    is_score: bool = False  # these too stay together, where that costs no line
    rank: int = 0  # in a small figure, the highest are left out. 0 never is

    def width(self, style: Style, moments: Sequence[Moment]) -> float:
        """Of the widest of its texts at these moments, at size 1."""
        face = style.face(self.bold)
        return max(face.width(text, 1) for text in set(map(self.text, moments)))


def header_readouts(context: Context, needs_legend: bool) -> list[Readout]:
    style, runs, asked = context.style, context.runs, context.settings.readout
    wanted = asked or READOUTS
    if "equation" in (asked or ()) and not any(_equation(own)(Moment(0)) for own in runs):
        notify(f"only an equation of one output and up to {MOST_TERMS} terms can be printed")
    readouts = [Readout(_counter_with_steps(context), style.ink, bold=True)] * (
        "iteration" in wanted
    )
    subjects = {shown.quantities.subject for shown in runs}
    subject = subjects.pop() if len(subjects) == 1 and not asked else ""
    if len(runs) == 1:
        (shown,) = runs
        readouts += [Readout(lambda _: subject, style.ink, rank=_SUBJECT)]
        readouts += _lone_readouts(style, shown, wanted, is_asked=bool(asked))
    else:
        shared = shared_method(context) if "rate" in wanted else ""
        readouts += [
            Readout(lambda _: subject, style.ink, rank=_SUBJECT),
            Readout(lambda _: shared, style.muted, rank=_METHOD),
        ]
        if len({own.run.settings.get("scale") for own in runs}) > 1 and not asked:
            units = context.words("own_units", runs[0].quantities.loss_name) * any(
                own.quantities.loss_factor != 1 for own in runs
            )
            readouts.append(Readout(lambda _: units, style.muted, rank=_METHOD))
        if len(runs) > FEW_RUNS and not asked:
            readouts.append(
                Readout(partial(_constant, shared_start(context)), style.muted, rank=_METHOD)
            )
        numbers = [name for name in ("equation", "loss") if asked and name in asked]
        unsaid = unsaid_settings(context) if "rate" in wanted else {}
        has_keys = bool(numbers or needs_legend)
        for own in runs if has_keys else unsaid:
            is_named = has_keys or len(unsaid) > 1
            name = separated(
                context.words.numerals.separator,
                [part for part in (own.label if is_named else "", unsaid.get(own)) if part],
            )
            key = own if has_keys else None
            text = _labelled(own, name, numbers) if has_keys else partial(_constant, name)
            rank = 0 if is_named else _METHOD  # a lone μ matters no more than the α before it
            readouts.append(Readout(text, own.colour, key=key, is_listed=is_named, rank=rank))
    last = Moment(max(shown.end for shown in runs))
    return [replace(own, rank=0) if asked else own for own in readouts if own.text(last)]


def counter(context: Context) -> Printer:
    words, runs = context.words, [shown.run for shown in context.runs]
    if not counts_epochs(runs):
        return lambda moment: f"{words('iteration')} {moment.iteration}"
    steps = max(run.steps_per_epoch for run in runs)
    epochs = max(run.iterations / run.steps_per_epoch for run in runs)
    places = 0 if steps == 1 else 1 if epochs >= 10 or steps <= 10 else 2

    def epoch(moment: Moment) -> str:
        reached = moment.iteration * 10**places // steps / 10**places  # never rounded up
        return f"{words('epoch')} {words.numerals.fixed(reached, places)}"

    return epoch


def _counter_with_steps(context: Context) -> Printer:
    """While one of a few long steps is under way, the picture is between two iterations."""
    reached, runs = counter(context), [shown.run for shown in context.runs]
    has_fractions = counts_epochs(runs) and any(run.steps_per_epoch > 1 for run in runs)
    if context.settings.still is not None or has_fractions:
        return reached
    return lambda moment: (
        reached(moment) + f" → {moment.iteration + 1}" * context.is_mid_step(moment)
    )


def _lone_readouts(
    style: Style, shown: ShownRun, wanted: Sequence[str], *, is_asked: bool
) -> list[Readout]:
    readouts = []
    if "equation" in wanted:
        readouts.append(Readout(_equation(shown, is_asked=is_asked), shown.colour, rank=_EQUATION))
    if "loss" in wanted:
        score = partial(Readout, is_score=True, rank=_SCORE)
        readouts += [score(printer, style.ink) for printer in scores(shown)]
        readouts.append(score(partial(_constant, _baseline(shown)), style.muted))
    if "rate" in wanted:
        readouts.append(Readout(lone_method(shown), style.muted, rank=_METHOD))
    if "iteration" in wanted:
        # Once it is out of sight, nothing else would tell what has become of it.
        gone = shown.framed if shown.run.ending is Ending.DIVERGED else None
        readouts.append(Readout(_failure(shown, gone), shown.colour, bold=True))
    return readouts


def _class_shares(shown: ShownRun) -> dict[str, float]:
    data = shown.run.objective.data
    if not data or not data.classes:
        return {}
    shares = np.bincount(data.y.astype(int), minlength=len(data.classes)) / len(data.y)
    return dict(zip(data.classes, shares.tolist(), strict=True))


def _is_lopsided(shown: ShownRun) -> bool:
    return max(_class_shares(shown).values(), default=0) > _LOPSIDED


def _baseline(shown: ShownRun) -> str:
    """Where nearly all rows have one class, a high accuracy says nothing without this."""
    if not _is_lopsided(shown):
        return ""
    words, shares = shown.quantities.words, _class_shares(shown)
    commonest = max(shares, key=shares.__getitem__)
    return words("always", commonest, words.numerals.percent(shares[commonest], 1))


def _equation(shown: ShownRun, *, is_asked: bool = True) -> Printer:
    printer = equation(shown.quantities, shown.usual_points, is_asked=is_asked)
    return lambda moment: printer(shown.run.path[shown.iteration(moment)]) if printer else ""


def scores(shown: ShownRun) -> list[Printer]:
    """The loss, with the held-out rows' beside it, and then likewise any accuracy."""
    run, quantities = shown.run, shown.quantities
    words, metrics = quantities.words, run.objective.metrics

    def loss(iteration: int, value: float) -> str:
        sign, number = "" if run.objective.model else "= ", value * quantities.loss_factor
        is_zero = shown.is_nearly_zero(iteration, value)
        return "≈ 0" if is_zero else sign + shown.loss_numerals.significant(number)

    def scored(title: str, name: str, spell: Callable[[int, float], str]) -> Printer:
        def value(of: str, moment: Moment) -> str:
            iteration = shown.iteration(moment)
            return spell(iteration, float(run.series(of, np.array([iteration]))[0]))

        if f"validation_{name}" not in metrics:
            return lambda moment: f"{title} {value(name, moment)}"
        return lambda moment: words.qualified(
            f"{title} {value(name, moment)}",
            f"{words('validation')} {value(f'validation_{name}', moment)}",
        )

    printers = [scored(quantities.loss_name, "loss", loss)]
    if "accuracy" in metrics:
        places = int(_is_lopsided(shown))  # or it would seem to stay at the baseline
        printers.append(
            scored(
                words("accuracy"),
                "accuracy",
                lambda _, share: words.numerals.percent(share, places),
            )
        )
    return printers


def _constant(text: str, moment: Moment) -> str:
    return text


def _failure(shown: ShownRun, sooner: int | None = None) -> Printer:
    """From the run's last iteration on, or from a `sooner` one."""
    first = min(shown.run.iterations, sooner or shown.run.iterations)
    return lambda moment: shown.failure * (shown.iteration(moment) >= first)


def _run_numbers(shown: ShownRun, wanted: Sequence[str]) -> Printer:
    """One of several runs, in a line."""
    printers = [_equation(shown)] * ("equation" in wanted) + scores(shown) * ("loss" in wanted)
    separator = shown.quantities.words.numerals.separator
    failure = _failure(shown) if wanted or shown.unsaid_failure else lambda _: ""
    numbers = _with_own_end(
        shown, lambda moment: separator.join(filter(None, (own(moment) for own in printers)))
    )
    return lambda moment: failure(moment) or numbers(moment)


def _with_own_end(shown: ShownRun, numbers: Printer) -> Printer:
    """Where others go on, the numbers of a run that was cut short would pass for later ones."""
    run, words = shown.run, shown.quantities.words
    if run.status == "converged" or counts_epochs([run]):
        return numbers
    end = words("at_iteration", run.iterations)
    return lambda moment: (
        (text := numbers(moment)) and words.qualified(text, end * (moment.iteration > shown.end))
    )


def brief_numbers(shown: ShownRun) -> Printer:
    """For a panel's heading, which has room for one score: a classifier's is its accuracy."""
    failure, score = _failure(shown), _with_own_end(shown, scores(shown)[-1])
    return lambda moment: failure(moment) or score(moment)


def _labelled(shown: ShownRun, name: str, wanted: Sequence[str]) -> Printer:
    numbers = _run_numbers(shown, wanted)
    return lambda moment: joined(name, f": {own}" if (own := numbers(moment)) else "")


def labelled_numbers(shown: ShownRun) -> Printer:
    return _labelled(shown, shown.label, ("loss",))
