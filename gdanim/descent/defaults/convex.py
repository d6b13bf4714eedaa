"""The default descent on a convex model: one that ends within 0.2% of the least loss."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gdanim.arrays import Floats
from gdanim.descent.defaults.choice import LONGER, SAFE_SHARE, Choice, round_rate_above, two_digits
from gdanim.descent.defaults.quadratic import QuadraticModel
from gdanim.descent.diagnostics import Diagnostics
from gdanim.descent.line_search import Backtracking
from gdanim.descent.loop import try_out
from gdanim.descent.optimizers.momentum import Nesterov
from gdanim.descent.optimizers.second_order import BFGS, DownhillNewton, ProximalNewton
from gdanim.descent.stepper import Stepper
from gdanim.problems.objective import ARRIVED_EXCESS, USUAL_ITERATIONS

_LARGE_STEP = 20_000  # rows × parameters, past which a trial runs on a quadratic surrogate
_MOST_WORK = 2e9  # rows × parameters × iterations, in a lengthened run
_MANY_PARAMETERS = 100
_LASSO_GAP = 0.005
_SETTLED_GAP = 1e-7  # so that the printed digits are the optimum's


@dataclass(frozen=True)
class ConvexSearch:
    usual: Stepper
    start: Floats
    optimum: Floats

    @cached_property
    def _step_work(self) -> int:
        rows = self.usual.batches.size if self.usual.batches else self.usual.objective.cost
        return rows * len(self.start)

    @cached_property
    def _surrogate(self) -> QuadraticModel | None:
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
        longer = None if arrives or best.batches else self._lengthened(best, LONGER)
        return longer or Choice(best), arrives or longer is not None

    def by_rule(self) -> Choice:
        """For a valley too narrow for plain descent at any rate."""
        searching = replace(self.usual, line_search=Backtracking())
        if not self.usual.is_proximal:
            bfgs = replace(searching, optimizer=BFGS())
            is_small = self._surrogate is None and len(self.start) <= _MANY_PARAMETERS
            if is_small and self._arrives(self._try(bfgs)):
                return Choice(bfgs)
            return Choice(replace(searching, optimizer=DownhillNewton()))
        nesterov = replace(self.usual, optimizer=Nesterov(0.99))
        nesterov = replace(nesterov, lr=two_digits(0.7 * (nesterov.stable_below() or 1)))
        newton = replace(searching, optimizer=ProximalNewton(self.usual.lasso))
        return self._lengthened(nesterov, (USUAL_ITERATIONS, *LONGER)) or Choice(newton)

    def _other_rates(self) -> Iterator[Stepper]:
        limit, rate = self.usual.stable_below(), self.usual.lr
        top = two_digits(SAFE_SHARE * limit) if limit else 1000 * rate
        rates = [] if limit or self.usual.batches else [rate / 10, rate / 5, rate / 2]
        while rate < top:
            rates.append(rate := min(round_rate_above(rate), top))
        return (replace(self.usual, lr=rate) for rate in rates)

    def _lengthened(self, stepper: Stepper, lengths: tuple[int, ...]) -> Choice | None:
        for iterations in lengths:
            is_affordable = iterations * max(self._step_work, 20 * len(self.start)) <= _MOST_WORK
            if not is_affordable:
                break
            trial = self._try(stepper, iterations)
            if self._arrives(trial):
                return Choice(stepper, iterations)
            if trial.excess > 0 and not trial.has_broken_off and _is_hopeless(trial, lengths[-1]):
                break
        return None

    def _try(self, stepper: Stepper, iterations: int = USUAL_ITERATIONS) -> Diagnostics:
        if self._surrogate is None:
            return Diagnostics(try_out(stepper, self.start, iterations))
        on_model = replace(stepper, objective=self._surrogate, batches=None)
        return Diagnostics(try_out(on_model, self.start, iterations))

    def _arrives(self, trial: Diagnostics) -> bool:
        if self.usual.is_proximal and not self._has_coefficients(trial.trace.path[-1]):
            return False
        return trial.has_least_loss(ARRIVED_EXCESS / (1 if self._surrogate is None else 4))

    def _has_coefficients(self, point: Floats) -> bool:
        """A lasso is run for its coefficients, which settle long after its loss nearly has."""
        differs = (point == 0) != (self.optimum == 0)
        is_near = self.usual.objective.gap(point, self.start) <= _LASSO_GAP
        return is_near and not (differs * self.usual.lasso).any()


def _is_hopeless(trial: Diagnostics, iterations: int) -> bool:
    """On a quadratic, plain descent never gains faster than it has lately."""
    trace, stepper = trial.trace, trial.trace.stepper
    if (
        not (stepper and stepper.has_exact_limit and stepper.optimizer.name == "gd")
        or trial.target is None
    ):
        return False
    half = trace.iterations // 2
    before = float(trial.objective.excess(trace.path[-1 - half], trial.target))
    at_best = trial.excess * (trial.excess / before) ** ((iterations - trace.iterations) / half)
    return at_best > 2 * ARRIVED_EXCESS * abs(float(trial.objective.loss(trial.target))) > 0
