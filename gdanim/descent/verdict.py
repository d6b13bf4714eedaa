"""How a run ended, and one line on it with what would help."""

import enum
import math
from typing import TYPE_CHECKING

import numpy as np

from gdanim.phrases import counted

if TYPE_CHECKING:
    from gdanim.descent.run import Run

CONVERGED_GAP = 1e-4
NEAR_GAP = 1e-2  # near enough for a run that --tol ended
FAR_GAP = 5e-2


class Ending(enum.Enum):
    CONVERGED = enum.auto()
    OUT_OF_ITERATIONS = enum.auto()
    STALLED = enum.auto()
    DIVERGED = enum.auto()
    UNBOUNDED = enum.auto()
    LEFT_DOMAIN = enum.auto()

    @property
    def status(self) -> str:
        if self is Ending.CONVERGED:
            return "converged"
        return "stopped" if self in (Ending.OUT_OF_ITERATIONS, Ending.STALLED) else "diverged"


def explain(run: "Run") -> str:
    count = counted(run.iterations, "iteration")
    match run.ending:
        case Ending.CONVERGED:
            return f"converged in {count}"
        case Ending.DIVERGED:
            return f"diverged after {count}. {_stable_rates(run)}"
        case Ending.UNBOUNDED:
            return f"diverged after {count}: the function falls without bound this way"
        case Ending.LEFT_DOMAIN:
            mend = "Try a smaller --lr or another --init"
            return f"stopped after {count}: the next step leaves the function's domain. {mend}"
    cause = "steps fell below --tol" if run.ending is Ending.STALLED else "stopped"
    where = "not converged"
    if run.target is not None:
        where = (
            "far from the optimum" if run.needs_attention else f"close to the optimum but {where}"
        )
    return f"{cause} after {count}, {where}: {run.objective.advice() or _advice(run)}"


def _stable_rates(run: "Run") -> str:
    limit = run.stepper and run.stepper.stable_below()
    if not run.stepper or not limit or run.stepper.lr < limit:
        return "Try a smaller rate"
    if run.stepper.batches or not run.objective.curvature:
        return f"Rates below {limit:.6g} are safe here"
    return f"The largest stable rate here is {limit:.6g}"


def _advice(run: "Run") -> str:
    if run.ending is Ending.STALLED:
        return "a smaller --tol or a larger --lr would help"
    if stepper := run.stepper:
        recent = run.losses[-math.ceil(len(run.losses) / 10) - 1 :]
        is_noisy = stepper.batches or not stepper.optimizer.stability()
        if is_noisy and (np.diff(recent) > 0).mean() > 0.25:
            return "the loss still jumps about, so more --decay or a smaller --lr would help"
        if (limit := stepper.stable_below()) and stepper.lr < limit / 3:
            return f"more --iterations, or a larger --lr such as {limit / 2:.2g}, would help"
    return "more --iterations would help"
