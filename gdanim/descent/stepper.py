"""How each step of a run is taken: its rule, its rate and its rows."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.batches import Batches, OnBatch
from gdanim.descent.line_search import LineSearch, Ray
from gdanim.descent.optimizers import Optimizer
from gdanim.descent.step import Step
from gdanim.problems.objective import Objective


@dataclass(frozen=True)
class Stepper:
    """Step t leads from iteration t to iteration t + 1."""

    objective: Objective
    optimizer: Optimizer
    lr: float = 1.0  # a line search finds its own
    line_search: LineSearch | None = None
    decay: float = 0.0
    batches: Batches | None = None

    @cached_property
    def is_proximal(self) -> bool:
        return bool(self.objective.penalties.get("lasso"))

    @cached_property
    def lasso(self) -> Floats:
        return lasso_strengths(self.objective)

    @property
    def can_finish(self) -> bool:
        """Whether a step that gets nowhere means that no later one would."""
        return bool(self.line_search or self.optimizer.is_second_order)

    def take(self, number: int, point: Floats, previous: Step) -> tuple[Step, Floats]:
        """The step from a point, and where it leads."""
        seen = OnBatch(self.objective, self.batches.of(number)) if self.batches else self.objective
        rate = self.lr / (1 + self.decay * number) if self.decay else self.lr
        step = self.optimizer.step(seen, point, rate, previous)
        if self.line_search:
            step = self.line_search.search(self.ray(point, step))
        point = point - step.rate * step.direction
        if self.is_proximal:
            point = self.objective.proximal(point, self.proximal_rate(step))
        return step, point

    def ray(self, point: Floats, step: Step) -> Ray:
        return Ray(self.objective, point, step, self.optimizer.gain(step), self.lasso)

    def proximal_rate(self, step: Step) -> float | Floats:
        """The penalty must act at the gradient's own rate, or they balance at the wrong point."""
        return step.rate * self.optimizer.gain(step)

    def stable_below(self) -> float | None:
        """Rates under this don't diverge. It is exact for a full batch on a quadratic."""
        stability = None if self.line_search else self.optimizer.stability()
        if not stability:
            return None
        if self.batches:  # batch noise can build up a velocity, so assume the full gain
            gain = self.optimizer.gain(Step.before_start(len(self.objective.names)))
            stability = min(stability, 2 / float(np.max(gain)))
        steepest = self.objective.steepest(self.batches.size if self.batches else None)
        return stability / steepest if steepest else None

    @property
    def has_exact_limit(self) -> bool:
        is_steady = not (self.batches or self.decay or self.is_proximal)
        return is_steady and self.objective.curvature is not None

    def must_diverge(self) -> bool:
        return self.has_exact_limit and self.lr > (self.stable_below() or math.inf) * (1 + 1e-12)


def lasso_strengths(objective: Objective) -> Floats:
    """The penalty on each parameter's size, which a proximal step of rate 1 takes off it."""
    whole = np.full(len(objective.names), objective.penalties.get("lasso", 0.0))
    return np.asarray(whole - objective.proximal(whole, 1.0))
