"""A description of a figure for those who can't see it, from the runs' own numbers."""

import numpy as np

from gdanim.figure.labels.readouts import scores
from gdanim.figure.panel import Context
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.problems.network import Network
from gdanim.text.equation import equation
from gdanim.text.run_labels import describe, method


def alt_text(context: Context) -> str:
    words, first = context.words, context.runs[0]
    objective = first.run.objective
    if data := objective.data:
        x = ", ".join(variable.name for variable in data.predictors)
        opening = [words("alt_data", y=data.response, x=x, rows=len(data.y))]
        if objective.validation:
            opening.append(words("alt_held_out", len(objective.validation.y)))
    else:
        opening = [words("alt_function", first.quantities.subject or first.quantities.loss_label)]
    return " ".join([*opening, *map(_described, context.runs)])


def _described(shown: ShownRun) -> str:
    run, quantities = shown.run, shown.quantities
    words, model = quantities.words, run.objective.model
    layers = {"hidden": model.hidden} if isinstance(model, Network) else {}
    label = shown.label or describe(words, run, layers | method(run)) or words("gd")
    printer, last = equation(quantities, shown.usual_points), Moment(shown.end)
    end = [score(last) for score in scores(shown)] + ([printer(run.path[-1])] if printer else [])
    start = shown.losses(np.array([0]))[0]
    return words(
        "alt_run",
        label=words.qualified(label, shown.failure),
        first=words.numerals.significant(start),
        iterations=run.iterations,
        end=words.numerals.joined(end),
    )
