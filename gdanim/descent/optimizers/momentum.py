"""Plain gradient descent, and the rules that add a velocity. The equations are PyTorch's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from gdanim.arrays import Floats
from gdanim.checks import fraction
from gdanim.descent.optimizers.base import Differentiable, Optimizer, hyperparameter
from gdanim.descent.step import Step


@dataclass(frozen=True)
class GradientDescent(Optimizer):
    """Cauchy 1847."""

    name = "gd"
    title = "gradient descent"
    summary = "plain gradient descent"
    rule = ("{parameters} ← {parameters} − {rate}·{gradient}",)

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient = objective.gradient(point)
        return Step(gradient, gradient, rate)

    def for_lasso(self, strengths: Floats) -> Optimizer:
        return self

    def stability(self) -> float:
        return 2.0

    @classmethod
    def tuned(cls, flattest: float, steepest: float) -> Mapping[str, float]:
        return {}


@dataclass(frozen=True)
class Momentum(Optimizer):
    """Polyak 1964."""

    name = "momentum"
    summary = "a heavy ball that keeps its velocity"
    rule = ("{v} ← {momentum}·{v} + {gradient}", "{parameters} ← {parameters} − {rate}·{v}")

    momentum: float = hyperparameter(0.9, "μ", fraction, "The share of the velocity that is kept")

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient = objective.gradient(point)
        carried = self.momentum * previous.direction
        velocity = carried + gradient
        return Step(gradient, velocity, rate, {"v": velocity}, carried)

    def for_lasso(self, strengths: Floats) -> Optimizer:
        return self

    def stability(self) -> float:
        return 2 * (1 + self.momentum)

    def gain(self, step: Step) -> float:
        return 1 / (1 - self.momentum)

    def downhill(self) -> None:
        return None

    @classmethod
    def tuned(cls, flattest: float, steepest: float) -> Mapping[str, float] | None:
        root = math.sqrt(steepest / flattest)
        return {"momentum": ((root - 1) / (root + 1)) ** 2}


@dataclass(frozen=True)
class Nesterov(Momentum):
    """In the form of Sutskever and others 2013."""

    name = "nesterov"
    title = "Nesterov"
    summary = "momentum that looks one step ahead"
    rule = (
        "{v} ← {momentum}·{v} + {gradient}",
        "{parameters} ← {parameters} − {rate}·({gradient} + {momentum}·{v})",
    )

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient = objective.gradient(point)
        velocity = self.momentum * previous.parts.get("v", 0.0) + gradient
        carried = self.momentum * velocity
        return Step(gradient, gradient + carried, rate, {"v": velocity}, carried)

    def stability(self) -> float:
        return super().stability() / (1 + 2 * self.momentum)

    @classmethod
    def tuned(cls, flattest: float, steepest: float) -> None:
        return None
