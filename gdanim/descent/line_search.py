"""Choosing each step's rate by looking along its direction."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.step import Step
from gdanim.problems.objective import Objective

_MOST_TRIALS = 10_000  # enough for a `shrink` of 0.99
_MOST_DOUBLINGS = 200
_MOST_NARROWINGS = 200
_LEVEL = 1e-13  # of the first slope
_ROUNDING = 4e-16


@dataclass(frozen=True)
class _Probe:
    rate: float
    loss: float
    slope: float

    def is_no_higher(self, other: "_Probe") -> bool:
        return self.loss <= other.loss + _ROUNDING * abs(other.loss)

    def continues(self, nearer: "_Probe") -> bool:
        """Whether the loss has fallen, and still falls."""
        return self.slope < 0 and self.is_no_higher(nearer)


@dataclass(frozen=True)
class Ray:
    """Where a step would end at each rate."""

    objective: Objective
    point: Floats
    step: Step
    gain: float | Floats
    lasso: Floats  # the penalty on each parameter's size

    def end(self, rate: float) -> Floats:
        return self.objective.proximal(self.point - rate * self.step.direction, rate * self.gain)

    def promise(self, end: Floats) -> float:
        """How far the loss would fall if the gradient stayed as it is."""
        shrinkage = self.lasso @ (np.abs(self.point) - np.abs(end))
        return float(self.step.gradient @ (self.point - end) + shrinkage)

    @cached_property
    def first_loss(self) -> float:
        return float(self.objective.loss(self.point))

    def fall(self, end: Floats) -> float:
        """How far the loss does fall."""
        return self.first_loss - float(self.objective.loss(end))

    def at(self, rate: float) -> _Probe:
        point = self.end(rate)
        slope = -self.objective.gradient(point) @ self.step.direction
        return _Probe(rate, float(self.objective.loss(point)), float(slope))


@dataclass(frozen=True)
class Backtracking:
    """Shrinks the rate from 1 until the loss falls by enough (Armijo 1966)."""

    name: ClassVar[str] = "backtracking"
    armijo: float = 0.1
    shrink: float = 0.5

    def search(self, ray: Ray) -> Step:
        """The step with the rate that was found, which is 0 where none lowers the loss."""
        rate = 1.0
        refused: list[float] = []
        while len(refused) < _MOST_TRIALS:
            trial = ray.end(rate)
            promised = ray.promise(trial)
            if promised <= _ROUNDING * abs(ray.first_loss):
                break
            if ray.fall(trial) >= self.armijo * promised:
                return replace(ray.step, rate=rate, trials=tuple(refused))
            refused.append(rate)
            rate *= self.shrink
        return replace(ray.step, rate=0.0, trials=tuple(refused))


@dataclass(frozen=True)
class Exact:
    """Goes to the bottom of a valley on the line, where the slope along it is zero."""

    name: ClassVar[str] = "exact"

    def search(self, ray: Ray) -> Step:
        """The step with the rate that was found, which is 0 where none lowers the loss."""
        start = low = ray.at(0.0)
        if not -start.slope > _ROUNDING**2 * abs(start.loss):
            return replace(ray.step, rate=0.0)
        high = ray.at(min(1.0, _reach(ray.point, ray.step.direction)))
        for _ in range(_MOST_DOUBLINGS):
            if not high.continues(low):
                low = _bottom(ray, low, high)
                break
            low, high = high, ray.at(2 * high.rate)
        return replace(ray.step, rate=low.rate)


type LineSearch = Backtracking | Exact


def _reach(point: Floats, direction: Floats) -> float:
    """A rate whose move is small beside the point, so that the nearest valley isn't leapt."""
    return float(0.1 * max(np.abs(point).max(), 1) / np.abs(direction).max())


def _bottom(ray: Ray, low: _Probe, high: _Probe) -> _Probe:
    """The lowest point between two, by secant steps on the slope alternating with bisection."""
    level = -_LEVEL * low.slope
    for number in range(_MOST_NARROWINGS):
        share = 0.5
        if number % 2 == 0 and 0 < high.slope < math.inf:
            share = low.slope / (low.slope - high.slope)
        middle = ray.at(low.rate + share * (high.rate - low.rate))
        if abs(middle.slope) <= level and middle.is_no_higher(low):
            return middle
        low, high = (middle, high) if middle.continues(low) else (low, middle)
        if high.rate - low.rate <= _LEVEL * high.rate:
            break
    return low
