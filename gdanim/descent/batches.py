"""Which rows each step of a mini-batch descent sees."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.problems.objective import Objective


@dataclass(frozen=True)
class Batches:
    """Each epoch has its own seed, so that any step's rows can be found again."""

    rows: int
    size: int
    seed: int

    @cached_property
    def per_epoch(self) -> int:
        return math.ceil(self.rows / self.size)

    def of(self, step: int) -> Indices:
        epoch, number = divmod(step, self.per_epoch)
        return _shuffled(self.rows, self.seed, epoch)[number * self.size : (number + 1) * self.size]


@dataclass(slots=True)
class OnBatch:
    """An objective's derivatives on some of its rows."""

    objective: Objective
    rows: Indices

    def gradient(self, point: Floats) -> Floats:
        return self.objective.gradient(point, self.rows)

    def hessian(self, point: Floats) -> Floats:
        return self.objective.hessian(point, self.rows)


@lru_cache(maxsize=8)
def _shuffled(rows: int, seed: int, epoch: int) -> Indices:
    order = np.random.default_rng([seed, epoch + 1]).permutation(rows)
    order.flags.writeable = False
    return order
