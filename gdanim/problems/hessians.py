"""Solving with a Hessian, whatever the units of the variables."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdanim.arrays import Floats
from gdanim.problems.objective import Objective

_LEAST_CURVATURE = 1e-300  # scaling by less would overflow


def equilibrated(hessian: Floats) -> tuple[Floats, Floats]:
    """The Hessian in units that give it a diagonal of ±1, and each variable's scale."""
    diagonal = np.abs(hessian.diagonal())
    scales = np.sqrt(np.where(diagonal < _LEAST_CURVATURE, 1, diagonal))
    return hessian / scales / scales[:, np.newaxis], scales


def pseudo_inverse(hessian: Floats) -> Floats:
    """The inverse along all but the flat directions."""
    balanced, scales = equilibrated(hessian)
    return np.asarray(np.linalg.pinv(balanced, 1e-14, hermitian=True) / np.outer(scales, scales))


def newton_step(hessian: Floats, gradient: Floats) -> Floats:
    """H⁻¹g where H has curvature."""
    balanced, scales = equilibrated(hessian)
    pull = gradient / scales
    if not (np.isfinite(balanced).all() and np.isfinite(pull).all()):
        return np.zeros_like(gradient)
    step: Floats = np.linalg.lstsq(balanced, pull)[0] / scales
    return step


def newton_steps(
    objective: Objective, point: Floats, count: int, free: Sequence[int] | None = None
) -> Iterator[tuple[Floats, Floats]]:
    """Each step of Newton's method, on the `free` variables or all, and the point after it."""
    moved = np.arange(len(point)) if free is None else np.array(free)
    for _ in range(count):
        step, hessian = np.zeros(len(point)), objective.hessian(point)[np.ix_(moved, moved)]
        step[moved] = newton_step(hessian, objective.gradient(point)[moved])
        point = point - step
        yield step, point
