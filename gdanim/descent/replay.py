"""A run made of the iterates from someone else's loop, on the scale that the loop worked in."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.data.scaling import SCALES
from gdanim.descent.descend import retrace
from gdanim.descent.origin import Origin
from gdanim.descent.recipe import Prepared, prepare
from gdanim.descent.recording import record
from gdanim.descent.run import Run
from gdanim.errors import GdanimError, notify
from gdanim.phrases import counted, listed
from gdanim.problems.objective import Objective
from gdanim.settings import described
from gdanim.spelling import option

_STEP_TOLERANCE = 1e-3  # loose enough for a loop in single precision
_ARRIVED = 0.01  # of the loss that there was to lose
_ALL_EQUAL = "the iterates are all equal. If your loop updates one array in place, store copies"


def as_path(iterates: Any) -> Floats:
    try:
        rows = iterates.to_numpy() if hasattr(iterates, "iloc") else iterates
        if isinstance(rows, str | Mapping):  # whose letters or keys might pass for numbers
            raise TypeError(described(rows))
        path = np.array([np.ravel(row) for row in rows], dtype=float)
    except (TypeError, ValueError) as error:
        raise GdanimError("the iterates must be rows of numbers, all of one length") from error
    if len(path) < 2 or not path.size:
        raise GdanimError("a replay needs the start and at least one more iterate")
    if len(path) - 1 > limits.ITERATIONS:
        raise GdanimError(f"the iterates are past the limit of {limits.ITERATIONS:,} iterations")
    if not np.isfinite(path[0]).all():
        raise GdanimError("the first iterate, which is the start, must be finite")
    return path


def replayed(path: Floats, origin: Origin, columns: Sequence[object]) -> Run:
    """`columns` are those of a DataFrame of iterates, which may name the parameters."""
    ((origin, objective),) = prepare([replace(origin, label=origin.label or "replay")])
    if path.shape[1] != len(objective.names):
        raise GdanimError(
            f"each iterate needs {counted(len(objective.names), 'number')} "
            f"({listed(objective.names)}), not {path.shape[1]}"
        )
    if set(columns) == set(objective.names):
        path = path[:, [columns.index(name) for name in objective.names]]
    if isinstance(at := origin.method.at, tuple) and max(at) >= len(path):
        raise GdanimError(f"{option('at', max(at))} is past the last iterate, {len(path) - 1}")
    is_open = origin.data is not None and origin.problem.scale is None
    if (path == path[0]).all():
        if is_open:
            raise GdanimError(_ALL_EQUAL)
        notify(_ALL_EQUAL)
    if is_open:
        origin, objective = _on_its_own_scale(path, origin)
    run = replace(retrace(objective, path, origin), label=origin.label)
    return record([run], at)[0]


def _on_its_own_scale(path: Floats, origin: Origin) -> Prepared:
    """The one scale that the iterates themselves bear out. Where there is none, an error."""
    readings: list[Prepared] = []
    for scale in SCALES:
        with suppress(GdanimError):  # such as powers that are too large unscaled
            readings += prepare([replace(origin, problem=origin.problem.updated({"scale": scale}))])
    with np.errstate(all="ignore"):
        stepping = [own for own in readings if _steps_down_the_gradient(own[1], path)]
        fitting = [own for own in stepping or readings if _arrives(own[1], path)] or stepping
        ends = path[[0, 1, -1]]
        # Data that is standardized already reads the same on every scale.
        if fitting and all(
            np.allclose(other.loss(ends), fitting[0][1].loss(ends), atol=0, equal_nan=True)
            for _, other in fitting
        ):
            return fitting[0]
    raise GdanimError(
        f"the iterates don't show how your loop scaled the data. Give {option('scale', 'none')} "
        f"for raw data, {option('scale', 'features')} if it standardized x, or "
        f"{option('scale', 'standard')} if it standardized x and y"
    )


def _steps_down_the_gradient(objective: Objective, path: Floats) -> bool:
    """Whether the first step is this gradient times one rate, as with or without momentum."""
    step, gradient = path[0] - path[1], objective.gradient(path[0])
    rate = step @ gradient / (gradient @ gradient)
    rounding = 1e-6 * (np.abs(path[0]) + np.abs(step).max() * _STEP_TOLERANCE)
    is_parallel = np.abs(step - rate * gradient) <= _STEP_TOLERANCE * np.abs(step) + rounding
    # With one parameter, or a step lost in the rounding, any gradient would do.
    is_telling = len(step) > 1 and np.abs(step).max() > 100 * rounding.max()
    return bool(is_telling and rate > 0 and is_parallel.all())


def _arrives(objective: Objective, path: Floats) -> bool:
    optimum = objective.optimum_near(path[-1]) if np.isfinite(path[-1]).all() else None
    if optimum is None:
        return False
    first, last = objective.excess(path[[0, -1]], optimum)
    return bool(last <= _ARRIVED * min(first, objective.loss_scale))
