"""The default descent on a formula: one that settles, and not in a single leap."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.defaults.choice import LONGER, Choice, round_rate_above, round_rate_below
from gdanim.descent.diagnostics import Diagnostics
from gdanim.descent.ending import Ending
from gdanim.descent.loop import try_out
from gdanim.descent.stepper import Stepper
from gdanim.problems.objective import USUAL_ITERATIONS

_MOST_TRIALS = 40
_FLUNG = 3  # times the height of the start
_FEW_STEPS = 30  # a path this short is over before it is seen


@dataclass(frozen=True)
class FunctionSearch:
    usual: Stepper
    start: Floats
    _tried: dict[float, float] = field(default_factory=dict)  # each rate's excess loss

    def by_rate_and_length(self) -> Choice:
        rate, trial = self.usual.lr, self._try(self.usual.lr)
        if _has_settled(trial):
            return Choice(self.usual)
        if _overshoots(trial):
            rate, trial = self._lowered(rate, trial)
        elif trial.target is not None:
            rate, trial = self._raised(rate, trial, self._limit_at(trial.target))
        if trial.target is None or _has_settled(trial):
            return Choice(replace(self.usual, lr=rate))
        if rate / 5 < (limit := self._limit_at(trial.target)) <= rate:
            rate = round_rate_below(limit)  # or it would be thrown out as soon as it came near
        for iterations in LONGER:
            if _has_settled(longer := self._try(rate, iterations)):
                return Choice(replace(self.usual, lr=rate), iterations)
        if longer.swings:  # as at a cusp, where a lower rate only puts the swinging off
            rate = min(self._tried, key=self._tried.__getitem__)
        return Choice(replace(self.usual, lr=rate))

    def _lowered(self, rate: float, trial: Diagnostics) -> tuple[float, Diagnostics]:
        for _ in range(_MOST_TRIALS):
            rate = round_rate_below(rate / (5 if trial.trace.iterations < 10 else 1))
            if _has_settled(trial := self._try(rate)) or not _overshoots(trial):
                break
        for _ in range(_MOST_TRIALS):  # from a start at the minimum, any rate arrives at once
            if not (
                _arrives_at_once(trial)
                and _has_settled(gentler := self._try(round_rate_below(rate)))
            ):
                break
            rate, trial = round_rate_below(rate), gentler
        return rate, trial

    def _raised(self, rate: float, trial: Diagnostics, limit: float) -> tuple[float, Diagnostics]:
        top = round_rate_below(limit) if 0 < limit < math.inf else math.inf
        for _ in range(_MOST_TRIALS):
            if rate >= top:
                break
            higher = min(round_rate_above(rate * (1 if trial.is_within(0.99) else 5)), top)
            bolder = self._try(higher)
            is_worse = bolder.target is None or bolder.excess > trial.excess or _overshoots(bolder)
            if is_worse and not _has_settled(bolder):
                break
            if _has_settled(trial) and _arrives_at_once(bolder):
                break
            rate, trial = higher, bolder
            if trial.is_converged(trial.trace.path[-1]) or (_has_settled(trial) and trial.swings):
                break
        return rate, trial

    def _try(self, rate: float, iterations: int = USUAL_ITERATIONS) -> Diagnostics:
        trial = Diagnostics(try_out(replace(self.usual, lr=rate), self.start, iterations))
        self._tried.setdefault(rate, trial.excess)
        return trial

    def _limit_at(self, minimum: Floats) -> float:
        """The rate past which the run would be thrown out of this minimum."""
        with np.errstate(all="ignore"):
            steepest = np.linalg.norm(np.nan_to_num(self.usual.objective.hessian(minimum)), 2)
            return float((self.usual.optimizer.stability() or math.inf) / steepest)


def _has_settled(trial: Diagnostics) -> bool:
    """Whether it ends at a minimum, for all that a figure would show."""
    if trial.target is None or trial.has_broken_off or _is_flung_up(trial):
        return False
    if trial.is_converged(trial.trace.path[-1]):
        return True
    height = float(trial.objective.excess(trial.trace.path[0], trial.target))
    miss = trial.distances(trial.last_points).max()
    if trial.swings:  # at a kink, or by the rule's own nature, it swings at every rate
        return bool(miss <= 0.005 * trial.farthest and trial.excess <= 0.005 * height)
    return bool(miss <= 0.05 * trial.farthest and trial.excess <= 1e-5 * height)


def _overshoots(trial: Diagnostics) -> bool:
    if trial.has_broken_off:  # which no rate would prevent, if there was no minimum to reach
        return trial.trace.interruption is Ending.DIVERGED or trial.target is not None
    if _is_flung_up(trial):
        return True
    if trial.target is not None:  # it may have been flung far out, to creep back from there
        excesses = trial.objective.excess(trial.trace.path, trial.target)
        if excesses.min() < 0.9 * excesses[-1] and excesses[-1] > 0.01 * excesses[0]:
            return True
    return trial.swings and trial.stationary_ending() is None


def _is_flung_up(trial: Diagnostics) -> bool:
    """A rate that is unstable at the start may yet land it near the minimum, by luck."""
    stepper = trial.trace.stepper
    if trial.target is None or not (stepper and stepper.optimizer.stability()):
        return False
    excesses = trial.objective.excess(trial.trace.path[:_FEW_STEPS], trial.target)
    return bool(excesses.max() > _FLUNG * excesses[0] > 0)


def _arrives_at_once(trial: Diagnostics) -> bool:
    if not _has_settled(trial):
        return False
    return bool(trial.distances(trial.trace.path[_FEW_STEPS]) <= 0.01 * trial.farthest)
