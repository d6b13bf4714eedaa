"""How each step of a run is taken: its rule, its rate and its rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.method import NAMED_RATES, Method
from gdanim.descent.optimizers import Optimizer
from gdanim.errors import GdanimError
from gdanim.problems.objective import Objective

_FALLBACK_RATES = 6


@lru_cache(maxsize=8)
def _shuffled(rows: int, seed: int, epoch: int) -> Indices:
    return np.random.default_rng([seed, epoch + 1]).permutation(rows)


@dataclass(frozen=True)
class Batches:
    """Each epoch has its own seed, so that any step's rows can be found again."""

    rows: int
    size: int
    seed: int

    def of(self, step: int) -> Indices:
        epoch, number = divmod(step, math.ceil(self.rows / self.size))
        return _shuffled(self.rows, self.seed, epoch)[number * self.size : (number + 1) * self.size]


@dataclass(frozen=True)
class Stepper:
    """Step t leads from iteration t to iteration t + 1."""

    objective: Objective
    optimizer: Optimizer
    lr: float
    decay: float
    batches: Batches | None

    def rate(self, step: int) -> float:
        return self.lr / (1 + self.decay * step)

    def gradient(self, step: int, point: Floats) -> Floats:
        return self.objective.gradient(point, self.batches.of(step) if self.batches else None)

    def stable_below(self) -> float | None:
        """Rates under this don't diverge. It is exact for a full batch on a quadratic."""
        steepest = self.objective.steepest(self.batches.size if self.batches else None)
        stability = self.optimizer.stability()
        return stability / steepest if stability and steepest else None

    def must_diverge(self) -> bool:
        is_exact = self.objective.curvature and not self.batches and not self.decay
        return bool(is_exact) and self.lr > (self.stable_below() or math.inf) * (1 + 1e-12)


def steppers(objective: Objective, method: Method) -> Iterator[Stepper]:
    """The steppers to try in turn: one for a rate that was asked for, or ever safer defaults."""
    batches = None
    size = method.batch_size
    if objective.data and isinstance(size, int) and size < len(objective.data.y):
        batches = Batches(len(objective.data.y), size, method.seed)

    def at(lr: float) -> Stepper:
        return Stepper(objective, method.rule(), lr, method.decay, batches)

    if isinstance(method.lr, str):
        yield at(_named_rate(objective, method.lr))
    elif method.lr is not None:
        yield at(method.lr)
    else:
        usual = objective.usual_rate(method.optimizer)
        limit = at(usual).stable_below() or math.inf
        first = usual if usual < limit * (1 - 1e-9) else limit / 2
        for attempt in range(_FALLBACK_RATES):
            yield at(float(f"{first / 10**attempt:.2g}"))


def _named_rate(objective: Objective, name: str) -> float:
    if objective.curvature is None:
        raise GdanimError(
            f"--lr {name} can only be promised on a quadratic bowl, such as that of least squares. "
            "Here the curvature changes from place to place, so give a number"
        )
    flattest, steepest = objective.curvature
    return NAMED_RATES[name](2 / (flattest + steepest), 2 / steepest)
