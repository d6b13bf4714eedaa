"""The rules that give each parameter its own rate. The equations are PyTorch's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.checks import fraction, positive
from gdanim.descent.optimizers.base import Differentiable, Optimizer, hyperparameter
from gdanim.descent.step import Step

_DIVIDED_STEP = "{parameters} ← {parameters} − {rate}·{gradient} / (√{s} + {eps})"
_RECENT_SQUARES = "{s} ← {rho}·{s} + (1 − {rho})·({gradient})²"


def _eps(default: float) -> Any:
    return hyperparameter(default, "ε", positive, "Keeps a divisor above zero")


def _rho(default: float) -> Any:
    return hyperparameter(default, "ρ", fraction, "The share of the mean square that is kept")


@dataclass(frozen=True)
class AdaGrad(Optimizer):
    """Duchi, Hazan and Singer 2011."""

    name = "adagrad"
    title = "AdaGrad"
    summary = "divides by the root of all squared gradients so far"
    rule = ("{s} ← {s} + ({gradient})²", _DIVIDED_STEP)

    eps: float = _eps(1e-10)

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient = objective.gradient(point)
        squares = self._squares(previous.parts.get("s", 0.0), gradient)
        return Step(gradient, gradient / (np.sqrt(squares) + self.eps), rate, {"s": squares})

    def for_lasso(self, strengths: Floats) -> Optimizer:
        return self

    def gain(self, step: Step) -> Floats:
        gains: Floats = 1 / (np.sqrt(step.parts["s"]) + self.eps)
        return gains

    def _squares(self, before: Floats, gradient: Floats) -> Floats:
        return before + gradient**2


@dataclass(frozen=True)
class RMSProp(AdaGrad):
    """Tieleman and Hinton 2012. PyTorch calls ρ alpha."""

    name = "rmsprop"
    title = "RMSProp"
    summary = "divides by the root of recent squared gradients"
    rule = (_RECENT_SQUARES, _DIVIDED_STEP)

    rho: float = _rho(0.99)
    eps: float = _eps(1e-8)

    def _squares(self, before: Floats, gradient: Floats) -> Floats:
        return self.rho * before + (1 - self.rho) * gradient**2


@dataclass(frozen=True)
class Adam(Optimizer):
    """Kingma and Ba 2015. The hats undo the start from zero."""

    name = "adam"
    title = "Adam"
    summary = "momentum and RMSProp together, corrected for their start from zero"
    rule = (
        "{u} ← {beta1}·{u} + (1 − {beta1})·{gradient}",
        "{s} ← {beta2}·{s} + (1 − {beta2})·({gradient})²",
        "{û} ← {u} / (1 − {beta1}^{t})",
        "{ŝ} ← {s} / (1 − {beta2}^{t})",
        "{parameters} ← {parameters} − {rate}·{û} / (√{ŝ} + {eps})",
    )

    beta1: float = hyperparameter(0.9, "β₁", fraction, "The share of the mean that is kept")
    beta2: float = hyperparameter(
        0.999, "β₂", fraction, "The share of the mean square that is kept"
    )
    eps: float = _eps(1e-8)

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient, before = objective.gradient(point), previous.parts
        count = before.get("t", 0) + 1
        kept = self.beta1 * before.get("u", 0.0)
        mean = kept + (1 - self.beta1) * gradient
        squares = self.beta2 * before.get("s", 0.0) + (1 - self.beta2) * gradient**2
        mean_weight = 1 - self.beta1**count
        true_mean, true_squares = mean / mean_weight, squares / (1 - self.beta2**count)
        root = np.sqrt(true_squares) + self.eps
        parts = {"t": count, "u": mean, "s": squares, "û": true_mean, "ŝ": true_squares}
        return Step(gradient, true_mean / root, rate, parts, kept / mean_weight / root)

    def for_lasso(self, strengths: Floats) -> Optimizer:
        return self

    def gain(self, step: Step) -> Floats:
        gains: Floats = 1 / (np.sqrt(step.parts["ŝ"]) + self.eps)
        return gains

    def downhill(self) -> None:
        return None


@dataclass(frozen=True)
class Adadelta(Optimizer):
    """Zeiler 2012."""

    name = "adadelta"
    title = "Adadelta"
    summary = "RMSProp whose steps are sized by the recent steps"
    rule = (
        _RECENT_SQUARES,
        "{d} ← {gradient}·√({u} + {eps}) / √({s} + {eps})",
        "{u} ← {rho}·{u} + (1 − {rho})·({d})²",
        "{parameters} ← {parameters} − {rate}·{d}",
    )
    usual_rate = 1.0

    rho: float = _rho(0.9)
    eps: float = _eps(1e-6)

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient, before = objective.gradient(point), previous.parts
        squares = self.rho * before.get("s", 0.0) + (1 - self.rho) * gradient**2
        moves = before.get("u", 0.0)
        direction = gradient * np.sqrt((moves + self.eps) / (squares + self.eps))
        moves = self.rho * moves + (1 - self.rho) * direction**2
        return Step(gradient, direction, rate, {"s": squares, "d": direction, "u": moves})
