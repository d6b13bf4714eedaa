"""What the loop leaves behind: the path, from which losses and steps are worked out on demand."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Indices, blocks
from gdanim.descent.ending import Ending
from gdanim.descent.step import Step
from gdanim.descent.stepper import Stepper
from gdanim.problems.objective import Metric, Objective

_SLIGHT_WORK = 1_000_000  # iterations × rows; up to this, all losses are worked out and kept


@dataclass(frozen=True, eq=False)
class Trace:
    objective: Objective
    path: Floats  # every iteration, with the start as row 0
    interruption: Ending | None  # why the loop broke off, if it did
    stepper: Stepper | None = None  # None for the iterates of someone else's loop
    checkpoints: Mapping[int, Step] = field(default_factory=dict)  # the step before each of these
    rates: Floats = field(default_factory=lambda: np.empty(0))  # that each step took

    def __post_init__(self) -> None:
        self.path.flags.writeable = False

    @property
    def iterations(self) -> int:
        return len(self.path) - 1

    @cached_property
    def losses(self) -> Floats:
        losses = along(self.objective.loss, self.path)
        losses.flags.writeable = False
        return losses

    def losses_at(self, iterations: Indices) -> Floats:
        if len(self.path) * self.objective.cost <= _SLIGHT_WORK:
            return self.losses[iterations]
        return self.measured_at(self.objective.loss, iterations)

    def measured_at(self, measure: Metric, iterations: Indices) -> Floats:
        """A frame's header and its curves ask for the same ones, and so may the next frame."""
        if measure not in self._measured:
            self._measured[measure] = np.full(len(self.path), np.nan)
        known = self._measured[measure]
        new = np.unique(iterations[np.isnan(known[iterations])])
        known[new] = along(measure, self.path[new])
        return known[iterations]

    @cached_property
    def _measured(self) -> dict[Metric, Floats]:
        return {}

    @property
    def attempts(self) -> int:
        """The steps that it took, and any that led out of the function's domain."""
        return self.iterations + (self.interruption is Ending.LEFT_DOMAIN and bool(self.stepper))

    def step(self, number: int) -> Step:
        """Taken again from the checkpoint before it, since keeping every step would fill memory."""
        if self.stepper is None or not 0 <= number < self.attempts:
            raise IndexError(f"this run has no step {number}")
        first = next(t for t in range(number + 1, -1, -1) if t in self.checkpoints)
        step = self.checkpoints[first]
        with np.errstate(all="ignore"):
            for t in range(first, number + 1):
                step, _ = self.stepper.take(t, self.path[t], step)
        return deepcopy(step)


def along(measure: Callable[[Floats], Floats], points: Floats) -> Floats:
    """A vectorized measure of each point, without the memory that all at once would take."""
    with np.errstate(all="ignore"):
        parts = [measure(points[block]) for block in blocks(len(points), numbers_each=1)]
    return np.concatenate([np.empty(0), *parts])
