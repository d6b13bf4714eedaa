"""Update rules, with PyTorch's equations and defaults.

Each turns a gradient g into a direction d, and the descent then sets β ← β − α·d.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from gdanim.arrays import Floats


@dataclass(frozen=True)
class Optimizer(ABC):
    summary: ClassVar[str]
    direction: ClassVar[str]  # d as the step view writes it; {g} is the gradient
    definitions: ClassVar[tuple[str, ...]] = ()

    def init(self) -> Any:
        return 0.0

    @abstractmethod
    def update(self, state: Any, gradient: Floats) -> tuple[Floats, Any]:
        """The direction, and the state for the next step."""

    def stability(self) -> float | None:
        """On a quadratic, it diverges once α·λmax passes this. None where steps are bounded."""
        return None


@dataclass(frozen=True)
class GradientDescent(Optimizer):
    """d = g (Cauchy 1847)."""

    summary = "plain gradient descent"
    direction = "{g}"

    def update(self, state: Any, gradient: Floats) -> tuple[Floats, Any]:
        return gradient, state

    def stability(self) -> float:
        return 2.0


@dataclass(frozen=True)
class Momentum(Optimizer):
    """v ← μv + g, d = v (Polyak 1964)."""

    summary = "a heavy ball that keeps its velocity"
    direction = "v"
    definitions = ("v ← {momentum}·v + {g}",)
    momentum: float = 0.9

    def update(self, state: Any, gradient: Floats) -> tuple[Floats, Any]:
        velocity = self.momentum * state + gradient
        return velocity, velocity

    def stability(self) -> float:
        return 2 * (1 + self.momentum)


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v ← μv + g, d = g + μv (Sutskever and others 2013)."""

    summary = "momentum that looks one step ahead"
    direction = "({g} + {momentum}·v)"

    def update(self, state: Any, gradient: Floats) -> tuple[Floats, Any]:
        velocity, _ = super().update(state, gradient)
        return gradient + self.momentum * velocity, velocity

    def stability(self) -> float:
        return super().stability() / (1 + 2 * self.momentum)


@dataclass(frozen=True)
class AdaGrad(Optimizer):
    """s ← s + g², d = g / (√s + ε) (Duchi, Hazan and Singer 2011)."""

    summary = "divides by the root of all squared gradients so far"
    direction = "{g} / (√s + ε)"
    definitions = ("s ← s + ({g})²",)
    eps: float = 1e-10

    def update(self, state: Any, gradient: Floats) -> tuple[Floats, Any]:
        squares = state + gradient**2
        return gradient / (np.sqrt(squares) + self.eps), squares


@dataclass(frozen=True)
class RMSProp(Optimizer):
    """s ← ρs + (1 − ρ)g², d = g / (√s + ε) (Tieleman and Hinton 2012). PyTorch calls ρ alpha."""

    summary = "divides by the root of recent squared gradients"
    direction = "{g} / (√s + ε)"
    definitions = ("s ← {rho}·s + (1 − {rho})·({g})²",)
    rho: float = 0.99
    eps: float = 1e-8

    def update(self, state: Any, gradient: Floats) -> tuple[Floats, Any]:
        squares = self.rho * state + (1 - self.rho) * gradient**2
        return gradient / (np.sqrt(squares) + self.eps), squares


@dataclass(frozen=True)
class Adam(Optimizer):
    """u ← β₁u + (1 − β₁)g, s ← β₂s + (1 − β₂)g², d = û / (√ŝ + ε) (Kingma and Ba 2015).

    The hats undo the start from zero: û = u / (1 − β₁ᵗ) and ŝ = s / (1 − β₂ᵗ).
    """

    summary = "momentum and RMSProp together, corrected for their start from zero"
    direction = "û / (√ŝ + ε)"
    definitions = ("u ← {beta1}·u + (1 − {beta1})·{g}", "s ← {beta2}·s + (1 − {beta2})·({g})²")
    beta1: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8

    def init(self) -> Any:
        return 0, 0.0, 0.0

    def update(self, state: Any, gradient: Floats) -> tuple[Floats, Any]:
        steps, mean, squares = state
        steps += 1
        mean = self.beta1 * mean + (1 - self.beta1) * gradient
        squares = self.beta2 * squares + (1 - self.beta2) * gradient**2
        root = np.sqrt(squares / (1 - self.beta2**steps))
        return mean / (1 - self.beta1**steps) / (root + self.eps), (steps, mean, squares)


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "gd": GradientDescent,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": AdaGrad,
    "rmsprop": RMSProp,
    "adam": Adam,
}
