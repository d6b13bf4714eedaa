"""What would help a run that didn't converge. Advice is tried before it is given."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, spread_over
from gdanim.descent.diagnostics import Diagnostics
from gdanim.descent.line_search import Backtracking
from gdanim.descent.loop import try_out
from gdanim.descent.optimizers.second_order import BFGS
from gdanim.descent.stepper import Stepper
from gdanim.spelling import option

_LONGER = 3
_NOISY_POINTS = 64
_BFGS_STEPS = 200
_MOST_STEPS = 30_000
_MOST_WORK = 1e8  # rows × parameters × iterations, in one trial
_NARROW = 1e-2  # the least curvature over the greatest
_STEADY_FALL = 0.95  # of the excess loss over the last tenth: it then halves in thrice the length


@dataclass(frozen=True)
class Change:
    """Spelt only when it is shown, as a flag or as a keyword."""

    setting: str
    value: float | str | None = None  # None for more of it

    def __str__(self) -> str:
        if self.value is None:
            return f"more {option(self.setting)}"
        spelt = option(self.setting, self.value)
        needs_own_rate = self.setting in ("scale", "optimizer")
        return f"{spelt}, at its default rate," if needs_own_rate else spelt


def for_stopped(diagnostics: Diagnostics, asked: int, tol: float | None) -> Change | None:
    """A change that at least halves what is left of the loss above the optimum's."""
    stepper, target = diagnostics.trace.stepper, diagnostics.target
    if stepper is None or target is None:
        return None
    start, length = diagnostics.trace.path[0], diagnostics.trace.iterations

    def helps(other: Stepper, iterations: int, tol: float | None = tol) -> bool:
        if not _is_affordable(other, iterations):
            return False
        trial = Diagnostics(try_out(other, start, iterations, tol))
        excess = stepper.objective.excess(_ending_points(trial), target).max()
        return bool(excess <= diagnostics.excess / 2) and not trial.has_broken_off

    if tol and diagnostics.trace.interruption and helps(stepper, asked, tol / 100):
        return Change("tol", float(f"{tol / 100:.2g}"))
    scale = None if tol or stepper.decay else _other_scale(diagnostics)
    has_no_room = stepper.lr > (stepper.stable_below() or math.inf) / 10
    if scale and has_no_room and not diagnostics.is_within():
        return scale
    can_go_on = length == asked and not diagnostics.swings_for_ever
    if can_go_on and (_falls_steadily(diagnostics) or helps(stepper, _LONGER * length)):
        return Change("iterations")
    for advice, other in _other_rates(stepper, diagnostics.swings):
        if helps(other, asked):
            return advice
    bfgs = None if scale or diagnostics.is_within() else _as_bfgs(stepper)
    if bfgs and helps(bfgs, min(asked, _BFGS_STEPS)):
        return Change("optimizer", BFGS.name)
    return scale


def for_diverged(diagnostics: Diagnostics) -> Change | None:
    """A change with which the run doesn't diverge, and lowers the loss."""
    stepper = diagnostics.trace.stepper
    if stepper is None or stepper.line_search:
        return None
    length = min(max(_LONGER * diagnostics.trace.iterations, 200), _MOST_STEPS)
    first_loss = diagnostics.trace.losses_at(np.array([0]))[0]
    for advice, other in _other_rates(stepper, overshoots=True):
        if _is_affordable(other, length):
            trace = try_out(other, diagnostics.trace.path[0], length)
            trial = Diagnostics(trace)
            if not trial.has_broken_off and trace.objective.loss(trace.path[-1]) < first_loss:
                return advice
    return None


def _ending_points(trial: Diagnostics) -> Floats:
    """On batches, points from all the last third, since noise can stay lucky for long."""
    trace = trial.trace
    if not (trace.stepper and trace.stepper.batches):
        return trial.last_points
    return trace.path[-1 - spread_over(len(trace.path) // 3 + 1, _NOISY_POINTS)]


def _other_rates(stepper: Stepper, overshoots: bool) -> Iterator[tuple[Change, Stepper]]:
    if stepper.line_search:
        return
    downhill = stepper.optimizer.downhill()
    if stepper.optimizer.is_second_order and downhill and not (stepper.batches or stepper.decay):
        searching = replace(stepper, optimizer=downhill, line_search=Backtracking())
        yield Change("lr", Backtracking.name), searching
    if overshoots:
        rates = [stepper.lr / 10**power for power in (0.3, 1, 2, 4, 8)]
    else:
        limit = stepper.stable_below()
        bolder = [limit / 2] if limit else [stepper.lr * factor for factor in (100, 10, 1e4, 3)]
        rates = [rate for rate in bolder if rate > 1.5 * stepper.lr]
    for rate in rates:
        rounded = float(f"{rate:.1g}")
        yield Change("lr", rounded), replace(stepper, lr=rounded)


def _as_bfgs(stepper: Stepper) -> Stepper | None:
    """Only for plain descent, whose other settings would all still apply."""
    if stepper.optimizer.name != "gd" or stepper.batches or stepper.decay or stepper.is_proximal:
        return None
    if len(stepper.objective.names) > limits.HESSIAN_PARAMETERS:
        return None
    return replace(stepper, optimizer=BFGS(), line_search=Backtracking())


def _falls_steadily(diagnostics: Diagnostics) -> bool:
    """On a convex problem the trend can be trusted, which spares a trial."""
    trace, stepper = diagnostics.trace, diagnostics.trace.stepper
    if not stepper or stepper.batches or stepper.decay or not stepper.stable_below():
        return False
    if diagnostics.target is None or not trace.objective.is_convex or trace.iterations < 100:
        return False
    points = trace.path[[trace.iterations * 9 // 10, -1]]
    earlier, last = trace.objective.excess(points, diagnostics.target)
    return bool(last <= _STEADY_FALL * earlier)


def _other_scale(diagnostics: Diagnostics) -> Change | None:
    """For a long, narrow valley. With a penalty, another scale would be another problem."""
    objective = diagnostics.objective
    if not (objective.model and objective.data) or objective.penalties:
        return None
    if objective.model.scaling == "whiten" or diagnostics.swings or diagnostics.has_least_loss():
        return None
    if objective.model.scales_x:
        curvatures = np.linalg.eigvalsh(objective.hessian(np.zeros(len(objective.names))))
        if curvatures[curvatures > 1e-14 * curvatures[-1]][0] > _NARROW * curvatures[-1]:
            return None  # the terms aren't at fault
    has_powers = len(objective.names) > len(objective.data.x_names) + 1
    scale = "whiten" if has_powers or objective.model.scales_x else "standard"
    return Change("scale", scale)


def _is_affordable(stepper: Stepper, iterations: int) -> bool:
    rows = stepper.batches.size if stepper.batches else stepper.objective.cost
    work = rows * len(stepper.objective.names) * iterations
    return iterations <= _MOST_STEPS and work <= _MOST_WORK
