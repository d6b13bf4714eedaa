"""The descent loop, and what breaks it off."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdanim import limits, progress
from gdanim.arrays import Floats, Mask
from gdanim.descent.ending import Ending
from gdanim.descent.step import Step
from gdanim.descent.stepper import Stepper
from gdanim.descent.trace import Trace
from gdanim.problems.objective import Objective

TOO_LARGE = 1e140  # for a parameter; a loss may reach its square
RUNAWAY_GROWTH = 1e6  # of the loss

_LONGEST_BLOCK = 4096
_CHECKPOINT_NUMBERS = 2_000_000
_ROUNDING = 2e-16
_JITTER = 1e-9  # what a badly conditioned Hessian may make of rounding

type Interruption = tuple[int, Ending]  # the last row to keep, and why


def iterate(stepper: Stepper, start: Floats, iterations: int, tol: float | None = None) -> Trace:
    path = np.empty((iterations + 1, len(start)))
    path[0] = start
    # A rule without a stability limit, such as Adam, can reach a huge loss and still come back.
    growth = RUNAWAY_GROWTH if stepper.optimizer.stability() else math.inf
    stop_check = _StopCheck(stepper.objective, start, growth, tol, stepper.can_finish)
    rates, spacing, most_checkpoints = np.empty(iterations), 1, _most_checkpoints(stepper)

    # Checking costs more than a plain step, so it is done on growing blocks of steps at once.
    # Whatever a block worked out past an ending is cut off, and no overflow is ever kept.
    longest = 1 if stepper.can_finish else max(_LONGEST_BLOCK, stepper.objective.cost // 16)
    take, point, step = stepper.take, start, Step.before_start(len(start))
    checkpoints, last, ending = {}, 0, None
    with np.errstate(all="ignore"):
        while last < iterations and ending is None:
            first, last = last, min(last + min(last // 4 + 8, longest), iterations)
            for number in range(first, last):
                if not number % spacing:
                    checkpoints[number] = step
                    if len(checkpoints) > most_checkpoints:  # so a run that ends soon keeps all
                        spacing *= 2
                        checkpoints = {t: own for t, own in checkpoints.items() if not t % spacing}
                step, point = take(number, point, step)
                path[number + 1], rates[number] = point, step.rate
            if found := stop_check.interruption(path[first : last + 1]):
                last, ending = first + found[0], found[1]
            progress.report("Descending", last, iterations)
    if ending is Ending.STUCK:
        last, ending = _stuck_or_lost(stop_check, path[: last + 1])
    if last < iterations:
        path, rates = path[: last + 1].copy(), rates[: last + 1].copy()
    return Trace(stepper.objective, path, ending, stepper, checkpoints, rates)


def _stuck_or_lost(stop_check: "_StopCheck", path: Floats) -> Interruption:
    """Far out, rounding leaves Newton's method without a step. It diverged as it left."""
    loss, ceiling = stop_check.objective.loss, replace(stop_check, growth=RUNAWAY_GROWTH).ceiling
    if loss(path[-1]) <= ceiling:
        return len(path) - 1, Ending.STUCK
    return int(np.flatnonzero(loss(path) <= ceiling)[-1]) + 1, Ending.DIVERGED


def try_out(stepper: Stepper, start: Floats, iterations: int, tol: float | None = None) -> Trace:
    """A run that the user didn't ask for, and whose progress isn't shown."""
    with progress.reporting_to(lambda task, done, total: None):
        return iterate(stepper, start, iterations, tol)


def follow(objective: Objective, path: Floats) -> Trace:
    """The trace of iterates that were worked out elsewhere, as far as the loop would have gone."""
    with np.errstate(all="ignore"):
        found = _StopCheck(objective, path[0], RUNAWAY_GROWTH).interruption(path)
    last, ending = found or (len(path) - 1, None)
    return Trace(objective, path[: last + 1], ending)


def _most_checkpoints(stepper: Stepper) -> int:
    size = len(stepper.objective.names)
    numbers_in_step = 200 + 8 * size + 2 * size**2 * stepper.optimizer.is_second_order
    return math.ceil(_CHECKPOINT_NUMBERS / numbers_in_step)


@dataclass(frozen=True)
class _StopCheck:
    objective: Objective
    start: Floats
    growth: float  # of the loss, past which the run has diverged
    tol: float | None = None
    can_finish: bool = False  # so the rows come a step at a time

    @cached_property
    def ceiling(self) -> float:
        loss = abs(float(self.objective.loss(self.start)))
        return self.growth * max(loss, self.objective.loss_scale)

    def interruption(self, rows: Floats) -> Interruption | None:
        """The first reason to break off within these rows, of which the first is sound."""
        return self._standstill(rows) or self._failure(rows)

    def _standstill(self, rows: Floats) -> Interruption | None:
        if self.can_finish and self._gets_nowhere(rows):
            return 0, Ending.STUCK
        if self.tol is None:
            return None
        if not (small := np.abs(np.diff(rows, axis=0)).max(axis=1) < self.tol).any():
            return None
        row = int(small.argmax()) + 1
        return self._failure(rows[: row + 1]) or (row, Ending.SMALL_STEPS)

    def _gets_nowhere(self, rows: Floats) -> bool:
        old, new = rows
        move, size = np.abs(new - old).max(), max(np.abs(old).max(), np.abs(self.start).max())
        if not move <= _JITTER * size:
            return False
        slopes = [np.abs(self.objective.gradient(point)).max() for point in rows]
        loss = self.objective.loss
        is_no_better = slopes[1] >= slopes[0] and loss(new) >= loss(old)
        return bool(move <= _ROUNDING * size or is_no_better)

    def _failure(self, rows: Floats) -> Interruption | None:
        if self.objective.data is None:  # a function's domain can have holes
            failed = self._fails(rows[1:])
            row = int(failed.argmax()) + 1 if failed.any() else None
        elif self._fails(rows[-1]):  # a model's loss costs a pass over the data
            row = bisect_left(range(len(rows)), True, 1, key=lambda t: bool(self._fails(rows[t])))
        else:
            row = None
        if row is None:
            return None
        point, loss = rows[row], self.objective.loss(rows[row])
        last = row if _is_usable(point, loss) else row - 1
        if loss < -limits.MAGNITUDE:
            return last, Ending.UNBOUNDED
        is_undefined = np.isnan(loss) and not (np.abs(point) >= TOO_LARGE).any()
        return last, Ending.LEFT_DOMAIN if is_undefined else Ending.DIVERGED

    def _fails(self, points: Floats) -> Mask:
        losses = self.objective.loss(points)
        return ~_is_usable(points, losses) | (losses > self.ceiling) | (losses < -limits.MAGNITUDE)


def _is_usable(points: Floats, losses: Floats) -> Mask:
    return np.asarray((np.abs(points) < TOO_LARGE).all(axis=-1) & (np.abs(losses) < TOO_LARGE**2))
