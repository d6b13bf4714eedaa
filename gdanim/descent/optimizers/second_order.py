"""The rules that step to the stationary point of a quadratic model of the loss."""

from dataclasses import dataclass, replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.base import Differentiable, Optimizer
from gdanim.descent.step import Step
from gdanim.problems.hessians import equilibrated
from gdanim.problems.lasso import lasso

_PLAIN_CONDITION = 1e-6
_ROUNDING = 1e-14  # of the largest curvature: anything flatter is flat
_LEAST_SECANT = 1e-10  # the cosine between a step and its change of gradient


@dataclass(frozen=True)
class Curvatures:
    """A Hessian's eigenvalues, in units that give it a diagonal of ones.

    So a parameter in square feet beside one in bedrooms doesn't make it look singular.
    """

    units: Floats
    values: Floats  # exactly zero where flat
    axes: Floats

    @classmethod
    def of(cls, hessian: Floats) -> "Curvatures":
        hessian = hessian if np.isfinite(hessian).all() else np.zeros_like(hessian)
        balanced, units = equilibrated(hessian)
        values, axes = np.linalg.eigh(balanced)
        values[np.abs(values) <= _ROUNDING * np.abs(values).max()] = 0
        return cls(units, values, axes)

    @property
    def is_singular(self) -> bool:
        return not self.values.all()

    def solve(self, vector: Floats) -> Floats:
        """H⁻¹·vector, with no move along a flat direction."""
        along = vector / self.units @ self.axes
        along = np.divide(along, self.values, out=np.zeros_like(along), where=self.values != 0)
        solution: Floats = self.axes @ along / self.units
        return solution

    def upward(self) -> "Curvatures":
        """With negative curvatures made positive, and zero ones slightly positive."""
        sizes = np.abs(self.values)
        return replace(self, values=np.maximum(sizes, _ROUNDING * max(sizes.max(), 1)))

    def matrix(self) -> Floats:
        axes = self.axes * self.units[:, np.newaxis]
        matrix: Floats = axes * self.values @ axes.T
        return matrix

    def root(self) -> Floats:
        """An R with RᵀR = H, where no curvature is negative."""
        return np.sqrt(self.values)[:, np.newaxis] * self.axes.T * self.units


@dataclass(frozen=True)
class Newton(Optimizer):
    """As it stands, it heads for a maximum or a saddle as readily as for a minimum."""

    name = "newton"
    title = "Newton"
    summary = "jumps to the stationary point of the local parabola"
    rule = ("{d} ← {H}⁻¹·{gradient}", "{parameters} ← {parameters} − {rate}·{d}")
    usual_rate = 1.0
    is_second_order = uses_hessian = True

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient, hessian = objective.gradient(point), objective.hessian(point)
        curvatures = Curvatures.of(hessian)
        model = self._model(curvatures)
        if (model.values != curvatures.values).any():
            hessian = model.matrix()
        direction = model.solve(gradient)
        return Step(gradient, direction, rate, {"H": hessian, "d": direction}, hessian=hessian)

    def downhill(self) -> Optimizer:
        return DownhillNewton()

    def for_lasso(self, strengths: Floats) -> Optimizer:
        return ProximalNewton(strengths)

    def _model(self, curvatures: Curvatures) -> Curvatures:
        return curvatures


@dataclass(frozen=True)
class DownhillNewton(Newton):
    """Newton's method with the Hessian modified (Nocedal and Wright 2006, section 3.4)."""

    name = Newton.name
    title = Newton.title

    def _model(self, curvatures: Curvatures) -> Curvatures:
        if curvatures.values[0] < 0:
            # In the variables' own units, as in the book, unless those would cost the digits.
            plain = Curvatures(np.ones_like(curvatures.units), *np.linalg.eigh(curvatures.matrix()))
            sizes = np.abs(plain.values)
            curvatures = plain if sizes.min() > _PLAIN_CONDITION * sizes.max() else curvatures
        return curvatures.upward()


class ProximalNewton(Newton):
    """Heads for the minimum of the quadratic model plus the lasso penalty (Lee and others 2014).

    q is the penalty's subgradient there.
    """

    name = Newton.name
    title = Newton.title
    rule = ("{d} ← {H}⁻¹·({gradient} + {q})", "{parameters} ← {parameters} − {rate}·{d}")

    def __init__(self, strengths: Floats) -> None:
        self._strengths = strengths

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient = objective.gradient(point)
        root = Curvatures.of(objective.hessian(point)).upward().root()
        target = root @ point - np.linalg.solve(root.T, gradient)
        direction = point - lasso(root, target, 2 * self._strengths, point)
        hessian = root.T @ root
        parts = {"H": hessian, "d": direction, "q": hessian @ direction - gradient}
        return Step(gradient, direction, rate, parts, hessian=hessian)

    def gain(self, step: Step) -> float:
        return 0.0  # the direction has the penalty in it already

    def downhill(self) -> Optimizer:
        return self


@dataclass(frozen=True)
class BFGS(Optimizer):
    """Broyden, Fletcher, Goldfarb and Shanno 1970, from B = I.

    The last move s and the change y that it made to the gradient update B, unless yᵀs ≤ 0.
    """

    name = "bfgs"
    title = "BFGS"
    summary = "Newton's method, with the Hessian estimated from the gradients so far"
    rule = (
        "{B} ← {B} + {y}·{y}ᵀ / ({y}ᵀ·{s}) − {B}·{s}·{s}ᵀ·{B} / ({s}ᵀ·{B}·{s})",
        "{d} ← {B}⁻¹·{gradient}",
        "{parameters} ← {parameters} − {rate}·{d}",
    )
    usual_rate = "backtracking"
    is_second_order = True

    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        gradient = objective.gradient(point)
        estimate = np.eye(len(point)) if previous.hessian is None else previous.hessian
        inverse = previous.parts.get("B⁻¹", estimate)
        move, change = -previous.rate * previous.direction, gradient - previous.gradient
        bend, secant = change @ move, {}
        if bend > _LEAST_SECANT * np.linalg.norm(change) * np.linalg.norm(move):
            expected = estimate @ move
            gained, lost = np.outer(change, change / bend), np.outer(expected, expected)
            estimate = estimate + gained - lost / (expected @ move)
            # The same update of the inverse, which spares solving with B.
            half = inverse - np.outer(move / bend, change @ inverse)
            inverse = half + np.outer(move - half @ change, move / bend)
            secant = {"s": move, "y": change}
        direction = inverse @ gradient
        parts = {"B": estimate, "B⁻¹": inverse, "d": direction} | secant
        return Step(gradient, direction, rate, parts, hessian=estimate)
