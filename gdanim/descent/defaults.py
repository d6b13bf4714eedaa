"""Chooses what the user left open, so that the run arrives: its rate, then its length or rule.

The choice is made by trial runs of the usual length, so it never depends on the length asked for.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.descent.ending import Ending
from gdanim.descent.line_search import Backtracking
from gdanim.descent.loop import try_out
from gdanim.descent.method import USUAL_ITERATIONS
from gdanim.descent.optimizers.momentum import Nesterov
from gdanim.descent.optimizers.second_order import BFGS
from gdanim.descent.quadratic import QuadraticModel
from gdanim.descent.stepper import Stepper
from gdanim.descent.symptoms import ARRIVED_EXCESS, Symptoms

_SAFE_SHARE = 0.9  # of the rate at which divergence begins
_LONGER = (3000, 10_000)
_LONGEST = 100_000
_LARGE_STEP = 20_000  # rows × parameters, past which a trial runs on a stand-in
_MOST_WORK = 2e9  # rows × parameters × iterations, in a lengthened run
_MOST_TRIALS = 40
_SETTLED_GAP = 1e-7  # so that the printed digits are the optimum's
_WATCHABLE = 50  # iterations that a path should take


@dataclass(frozen=True)
class Choice:
    stepper: Stepper
    iterations: int = USUAL_ITERATIONS


def choose(usual: Stepper, start: Floats, *, may_change_rule: bool) -> Choice:
    objective = usual.objective
    limit = usual.stable_below() or math.inf
    if usual.lr >= limit * (1 - 1e-9):
        usual = replace(usual, lr=_two_digits(limit / 2))
        if objective.data is None:
            usual = replace(usual, lr=_rung_below(limit / 4))
    if objective.model is None:
        is_settled = objective.window is not None or usual.optimizer.usual_rate is not None
        return Choice(usual) if is_settled else _FunctionSearch(usual, start).by_rate_and_length()
    if not objective.is_convex:
        return Choice(usual)  # a network's usual rates are its own
    if not objective.model.scales_x:
        return Choice(usual)  # raw data is for worked examples, and for showing what scaling gains
    if (
        optimum := objective.optimum_near(start)
    ) is None:  # separable classes: go as far as is safe
        safe = _rung_below(limit / 2) if limit < math.inf else 10 * usual.lr
        return Choice(replace(usual, lr=max(usual.lr, safe)))
    search = _ConvexSearch(usual, start, optimum)
    choice, arrives = search.by_rate_and_length()
    if arrives or not may_change_rule or usual.batches or usual.decay:
        return choice
    return search.by_rule() or choice


def fastest(usual: Stepper) -> Stepper | None:
    """At about its best constant rate, where that is known."""
    limit, curvature = usual.stable_below(), usual.objective.curvature
    if limit is None or usual.batches:
        return None
    optimal = curvature[1] / sum(curvature) if curvature else 1
    return replace(usual, lr=_two_digits(limit * min(optimal, _SAFE_SHARE)))


@dataclass(frozen=True)
class _ConvexSearch:
    usual: Stepper
    start: Floats
    optimum: Floats

    @cached_property
    def _step_work(self) -> int:
        rows = self.usual.batches.size if self.usual.batches else self.usual.objective.cost
        return rows * len(self.start)

    @cached_property
    def _stand_in(self) -> QuadraticModel | None:
        if self.usual.objective.cost == 1 or self._step_work <= _LARGE_STEP:
            return None
        return QuadraticModel(self.usual.objective, self.optimum)

    def by_rate_and_length(self) -> tuple[Choice, bool]:
        """The usual rate if it arrives, or else the gentlest that settles, or else the best."""
        first = self._try(self.usual)
        if self._arrives(first):
            return Choice(self.usual), True
        # Noise makes the loss of mini-batches a poor guide, so another rate must do far better.
        best, least = self.usual, first.excess / (2 if self.usual.batches else 1)
        arrives = False
        for stepper in self._other_rates():
            trial = self._try(stepper)
            if trial.is_converged(trial.trace.path[-1], _SETTLED_GAP):
                return Choice(stepper), True
            if trial.excess < least:
                best, least, arrives = stepper, trial.excess, self._arrives(trial)
            elif stepper.lr > best.lr and trial.excess > 10 * least:
                break
        longer = None if arrives or best.batches else self._lengthened(best, _LONGER)
        return longer or Choice(best), arrives or longer is not None

    def by_rule(self) -> Choice | None:
        """For a valley too narrow for plain descent at any rate."""
        if not self.usual.is_proximal:
            if len(self.start) > limits.HESSIAN_PARAMETERS:
                return None
            return Choice(replace(self.usual, optimizer=BFGS(), line_search=Backtracking()))
        for momentum, lengths in ((0.99, (USUAL_ITERATIONS, _LONGER[-1])), (0.999, (_LONGEST,))):
            stepper = replace(self.usual, optimizer=Nesterov(momentum))
            stepper = replace(stepper, lr=_two_digits(0.7 * (stepper.stable_below() or 1)))
            if choice := self._lengthened(stepper, lengths):
                return choice
        return Choice(stepper, _LONGER[-1])

    def _other_rates(self) -> Iterator[Stepper]:
        limit, rate = self.usual.stable_below(), self.usual.lr
        top = _two_digits(_SAFE_SHARE * limit) if limit else 1000 * rate
        rates = [] if limit or self.usual.batches else [rate / 10, rate / 5, rate / 2]
        while rate < top:
            rates.append(rate := min(_rung_above(rate), top))
        return (replace(self.usual, lr=rate) for rate in rates)

    def _lengthened(self, stepper: Stepper, lengths: tuple[int, ...]) -> Choice | None:
        for iterations in lengths:
            is_affordable = iterations * max(self._step_work, 20 * len(self.start)) <= _MOST_WORK
            if is_affordable and self._arrives(self._try(stepper, iterations)):
                return Choice(stepper, iterations)
        return None

    def _try(self, stepper: Stepper, iterations: int = USUAL_ITERATIONS) -> Symptoms:
        if self._stand_in is None:
            return Symptoms(try_out(stepper, self.start, iterations))
        on_model = replace(stepper, objective=self._stand_in, batches=None)
        return Symptoms(try_out(on_model, self.start, iterations))

    def _arrives(self, trial: Symptoms) -> bool:
        return trial.has_least_loss(ARRIVED_EXCESS / (1 if self._stand_in is None else 4))


@dataclass(frozen=True)
class _FunctionSearch:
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
        for iterations in _LONGER:
            if _has_settled(longer := self._try(rate, iterations)):
                return Choice(replace(self.usual, lr=rate), iterations)
        if longer.swings:  # as at a cusp, where a lower rate only puts the swinging off
            rate = min(self._tried, key=self._tried.__getitem__)
        return Choice(replace(self.usual, lr=rate))

    def _lowered(self, rate: float, trial: Symptoms) -> tuple[float, Symptoms]:
        for _ in range(_MOST_TRIALS):
            rate = _rung_below(rate / (5 if trial.trace.iterations < 10 else 1))
            if _has_settled(trial := self._try(rate)) or not _overshoots(trial):
                break
        while _arrives_at_once(trial) and _has_settled(gentler := self._try(_rung_below(rate))):
            rate, trial = _rung_below(rate), gentler
        return rate, trial

    def _raised(self, rate: float, trial: Symptoms, limit: float) -> tuple[float, Symptoms]:
        top = _rung_below(limit) if 0 < limit < math.inf else math.inf
        for _ in range(_MOST_TRIALS):
            if rate >= top:
                break
            higher = min(_rung_above(rate * (1 if trial.is_within(0.99) else 5)), top)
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

    def _try(self, rate: float, iterations: int = USUAL_ITERATIONS) -> Symptoms:
        trial = Symptoms(try_out(replace(self.usual, lr=rate), self.start, iterations))
        self._tried.setdefault(rate, trial.excess)
        return trial

    def _limit_at(self, minimum: Floats) -> float:
        """The rate past which the run would be thrown out of this minimum."""
        with np.errstate(all="ignore"):
            steepest = np.linalg.norm(np.nan_to_num(self.usual.objective.hessian(minimum)), 2)
            return float((self.usual.optimizer.stability() or math.inf) / steepest)


def _has_settled(trial: Symptoms) -> bool:
    """Whether it ends at a minimum, for all that a figure would show."""
    if trial.target is None or trial.has_broken_off:
        return False
    if trial.is_converged(trial.trace.path[-1]):
        return True
    height = float(trial.objective.excess(trial.trace.path[0], trial.target))
    miss = trial.distances(trial.last_points).max()
    if trial.swings:  # at a kink, or by the rule's own nature, no rate stills it altogether
        return bool(miss <= 0.005 * trial.farthest and trial.excess <= 0.005 * height)
    return bool(miss <= 0.05 * trial.farthest and trial.excess <= 1e-5 * height)


def _overshoots(trial: Symptoms) -> bool:
    if trial.has_broken_off:  # which no rate would prevent, if there was no minimum to reach
        return trial.trace.interruption is Ending.DIVERGED or trial.target is not None
    return trial.swings and trial.level_ground() is None


def _arrives_at_once(trial: Symptoms) -> bool:
    if not _has_settled(trial):
        return False
    early = trial.distances(trial.trace.path[_WATCHABLE // 5 : _WATCHABLE])
    return bool(np.min(early) <= 0.01 * trial.farthest)


def _rung_above(rate: float) -> float:
    """The next of …, 0.01, 0.02, 0.05, 0.1, …"""
    return next(rung for rung in _rungs(rate) if rung > rate * (1 + 1e-9))


def _rung_below(rate: float) -> float:
    return next(rung for rung in reversed(_rungs(rate)) if rung < rate * (1 - 1e-9))


def _rungs(rate: float) -> list[float]:
    power = math.floor(math.log10(rate))
    return [float(f"{digit}e{power + more}") for more in (-1, 0, 1) for digit in (1, 2, 5)]


def _two_digits(rate: float) -> float:
    return float(f"{rate:.2g}")
