"""The descent loop."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from gdanim import limits, progress
from gdanim.arrays import Floats
from gdanim.descent.method import Method
from gdanim.descent.run import Run
from gdanim.descent.stepper import Stepper, steppers
from gdanim.descent.verdict import CONVERGED_GAP, NEAR_GAP, Ending
from gdanim.errors import GdanimError
from gdanim.phrases import counted, listed
from gdanim.problems.objective import Objective

_RUNAWAY_GROWTH = 1e6
_TOO_LARGE = 1e140  # for a parameter; a loss may reach its square
_LONGEST_BLOCK = 4096


def descend(objective: Objective, method: Method, settings: Mapping[str, Any]) -> Run:
    if method.iterations * len(objective.names) > limits.PATH_NUMBERS:
        raise GdanimError(f"iterations × parameters is past the limit of {limits.PATH_NUMBERS:,}")
    start = _start(objective, method)
    for stepper in steppers(objective, method):
        path, losses, ending = _iterate(stepper, start, method)
        if ending is not Ending.DIVERGED:
            break
    return Run(objective, stepper, path, losses, (), ending, settings)


def check(objective: Objective, method: Method) -> None:
    """Raise what `descend` would raise before its first step."""
    _start(objective, method)
    next(steppers(objective, method))


def retrace(objective: Objective, path: Floats, settings: Mapping[str, Any]) -> Run:
    """The run for iterates that were worked out elsewhere."""
    _check_start(objective, path[0])
    with np.errstate(all="ignore"):
        losses = objective.loss(path)
        ceiling = _RUNAWAY_GROWTH * max(abs(losses[0]), objective.loss_scale)
        last, ending = _first_ending(path, losses, ceiling, None) or (len(path) - 1, None)
    path, losses = path[: last + 1], losses[: last + 1]
    ending = _judge(objective, path, ending, keeps_rising=bool(losses[-1] > 2 * abs(losses[0])))
    return Run(objective, None, path, losses, (), ending, settings)


def _start(objective: Objective, method: Method) -> Floats:
    if method.init is None:
        start = objective.start(method.seed)
    else:
        start = np.zeros(len(objective.names)) if method.init == "zeros" else np.array(method.init)
    if len(start) != len(objective.names):
        raise GdanimError(
            f"--init needs {counted(len(objective.names), 'number')} ({listed(objective.names)}), "
            f"not {len(start)}"
        )
    _check_start(objective, start)
    return start


def _check_start(objective: Objective, start: Floats) -> None:
    with np.errstate(all="ignore"):
        values = [*start, np.sqrt(np.abs(objective.loss(start))), *objective.gradient(start)]
    if not (np.abs(values) < _TOO_LARGE).all():
        point = ", ".join(f"{value:g}" for value in start)
        raise GdanimError(
            f"the loss or its gradient is undefined or too large at the start ({point}). "
            "Give another --init"
        )


def _iterate(stepper: Stepper, start: Floats, method: Method) -> tuple[Floats, Floats, Ending]:
    objective, optimizer = stepper.objective, stepper.optimizer
    path = np.empty((method.iterations + 1, len(start)))
    losses = np.empty(len(path))
    path[0], losses[0] = start, objective.loss(start)
    # Bounded steps can leap to a huge loss, and still come back.
    growth = _RUNAWAY_GROWTH if optimizer.stability() else math.inf
    ceiling = growth * max(abs(float(losses[0])), objective.loss_scale)

    # Checking costs more than a step, so it is done on growing blocks of steps at once.
    # Whatever a block worked out past an ending is cut off, and no overflow is ever kept.
    point, state, last, ending = start, optimizer.init(), 0, None
    with np.errstate(all="ignore"):
        while last < method.iterations and ending is None:
            first, last = last, min(last + min(last // 4 + 8, _LONGEST_BLOCK), method.iterations)
            for step in range(first, last):
                direction, state = optimizer.update(state, stepper.gradient(step, point))
                point = path[step + 1] = point - stepper.rate(step) * direction
            block = slice(first, last + 1)
            losses[first + 1 : last + 1] = objective.loss(path[first + 1 : last + 1])
            if found := _first_ending(path[block], losses[block], ceiling, method.tol):
                last, ending = first + found[0], found[1]
            progress.report("Descending", last, method.iterations)
    if last < method.iterations:
        path, losses = path[: last + 1].copy(), losses[: last + 1].copy()
    return path, losses, _judge(objective, path, ending, keeps_rising=stepper.must_diverge())


def _first_ending(
    path: Floats, losses: Floats, ceiling: float, tol: float | None
) -> tuple[int, Ending] | None:
    """The last row to keep and the reason, if the run ends within these rows."""
    usable = (np.abs(path) < _TOO_LARGE).all(axis=1) & (np.abs(losses) < _TOO_LARGE**2)
    ends = ~usable | (losses > ceiling) | (losses < -limits.MAGNITUDE)
    ends[0] = False
    still = np.zeros_like(ends)
    if tol is not None:
        still[1:] = np.abs(np.diff(path, axis=0)).max(axis=1) < tol
    if not (ends | still).any():
        return None
    row = int((ends | still).argmax())
    last = row if usable[row] else row - 1
    if not ends[row]:
        return last, Ending.STALLED
    if losses[row] < -limits.MAGNITUDE:
        return last, Ending.UNBOUNDED
    is_undefined = np.isnan(losses[row]) and not (np.abs(path[row]) >= _TOO_LARGE).any()
    return last, Ending.LEFT_DOMAIN if is_undefined else Ending.DIVERGED


def _judge(objective: Objective, path: Floats, ending: Ending | None, keeps_rising: bool) -> Ending:
    if ending is not None and ending is not Ending.STALLED:
        return ending
    if objective.gap(path[-1], path[0]) <= (NEAR_GAP if ending else CONVERGED_GAP):
        return Ending.CONVERGED
    return Ending.DIVERGED if keeps_rising else ending or Ending.OUT_OF_ITERATIONS
