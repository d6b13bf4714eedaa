"""The quantities that can be followed along a run."""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats, Indices, spread_over
from gdanim.descent.diagnostics import Diagnostics
from gdanim.descent.stepper import lasso_strengths
from gdanim.descent.trace import Trace, along
from gdanim.errors import GdanimError, unknown
from gdanim.problems.objective import Objective

SERIES = ("loss", "gap", "gradient", "distance")

_SEARCHED_WORK = 50_000_000  # iterations × rows
_FEWEST_SEARCHED = 200


def at(diagnostics: Diagnostics, name: str, iterations: Indices) -> Floats:
    trace, rows = diagnostics.trace, iterations.ravel()
    if name == "loss":
        values = trace.losses_at(rows)
    elif name in trace.objective.metrics:
        values = trace.measured_at(trace.objective.metrics[name], rows)
    else:
        values = along(_measure(diagnostics, name), trace.path[rows])
    return values.reshape(iterations.shape)


def best_iteration(trace: Trace) -> int | None:
    """On a long run over many rows: the best of a spread of iterations, then of those near it."""
    validation_loss = trace.objective.metrics.get("validation_loss")
    if validation_loss is None:
        return None
    count = max(_SEARCHED_WORK // trace.objective.cost, _FEWEST_SEARCHED)
    first, last, best = 0, trace.iterations, 0
    while True:
        searched = np.union1d(first + spread_over(last - first + 1, count), [best])
        place = int(np.nanargmin(trace.measured_at(validation_loss, searched)))
        best = int(searched[place])
        if last - first < count:
            return best
        first = int(searched[max(place - 1, 0)])
        last = int(searched[min(place + 1, len(searched) - 1)])


def _measure(diagnostics: Diagnostics, name: str) -> Callable[[Floats], Floats]:
    objective = diagnostics.objective
    if name == "gradient":
        return lambda points: np.array([_slope(objective, point) for point in points])
    if name not in SERIES:
        raise unknown("series", name, [*SERIES, *objective.metrics])
    if (target := diagnostics.target) is None:
        raise GdanimError(f"the {name} is measured from an optimum, and none is known here")
    if name == "gap":
        return lambda points: objective.excess(points, target)
    return lambda points: np.linalg.norm(points - target, axis=-1)


def _slope(objective: Objective, point: Floats) -> float:
    """The norm of the gradient. With a lasso penalty, of the smallest subgradient."""
    gradient = objective.gradient(point)
    if objective.penalties.get("lasso"):
        pulled = gradient + np.sign(point) * lasso_strengths(objective)
        gradient = np.where(point == 0, objective.proximal(gradient, 1.0), pulled)
    return float(np.linalg.norm(gradient))
