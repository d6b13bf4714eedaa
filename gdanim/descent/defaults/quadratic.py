"""A surrogate for a convex objective on much data, on which a trial run doesn't read the rows."""

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.stepper import lasso_strengths
from gdanim.problems.objective import Objective


class QuadraticModel(Objective):
    """The objective's second-order expansion about its optimum, with its lasso penalty intact."""

    def __init__(self, objective: Objective, optimum: Floats) -> None:
        self._objective, self._optimum = objective, optimum
        self._least = float(objective.loss(optimum))
        self._slope, self._hessian = objective.gradient(optimum), objective.hessian(optimum)
        self.names, self.data, self.penalties = objective.names, objective.data, objective.penalties
        self.loss_scale = objective.loss_scale
        self._lasso = lasso_strengths(objective)

    def loss(self, points: Floats) -> Floats:
        offsets = points - self._optimum
        smooth = ((self._slope + offsets @ self._hessian / 2) * offsets).sum(axis=-1)
        penalty = (np.abs(points) - np.abs(self._optimum)) @ self._lasso
        return np.asarray(self._least + smooth + penalty)

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        slope: Floats = self._slope + self.hessian(point) @ (point - self._optimum)
        return slope

    def hessian(self, point: Floats, batch: Indices | None = None) -> Floats:
        return self._hessian

    def proximal(self, point: Floats, rate: float | Floats) -> Floats:
        return self._objective.proximal(point, rate)

    def optimum_near(self, point: Floats) -> Floats | None:
        return self._objective.optimum_near(point)

    def gap(self, point: Floats, start: Floats) -> float:
        return self._objective.gap(point, start)
