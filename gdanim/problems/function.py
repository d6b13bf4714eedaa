"""A function to minimize in place of data: a named landscape, a formula or a Python callable."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.errors import GdanimError
from gdanim.problems.formula import parse
from gdanim.problems.landscapes import Landscape
from gdanim.problems.objective import Objective


class Function(Objective):
    loss_name = "function"
    loss_scale = 1.0

    def __init__(self, dimensions: int, key: Hashable) -> None:
        self.names = ("x", "y")[:dimensions]
        self.key = self.loss_key = key
        self.minima = np.empty((0, dimensions))
        self.fit_picture = "tangent" if dimensions == 1 else None
        self.default_views = ("fit" if dimensions == 1 else "contour", "loss")
        self.traits = {}

    def gap(self, point: Floats, start: Floats) -> float:
        """The slope that remains, measured against the first slope where that was gentle."""
        with np.errstate(all="ignore"):
            first, last = (float(np.abs(self.gradient(at)).max()) for at in (start, point))
        return last / min(first, 1) if first > 1e-12 else last


class FormulaFunction(Function):
    def __init__(self, text: str) -> None:
        self._formula = parse(text)
        super().__init__(self._formula.dimensions, text)
        self.traits = {"function": text}
        if self._formula.degree == 2:
            self._solve_quadratic()

    def _solve_quadratic(self) -> None:
        with np.errstate(all="ignore"):
            pull = self.gradient(np.zeros(len(self.names)))
            hessian = np.array([self.gradient(unit) - pull for unit in np.eye(len(self.names))])
        if not np.isfinite(hessian).all():
            return
        eigenvalues = np.linalg.eigvalsh(hessian)
        if eigenvalues[0] > 1e-12 * eigenvalues[-1] > 0:
            self.curvature = float(eigenvalues[0]), float(eigenvalues[-1])
            self.minima = np.linalg.solve(hessian, -pull)[np.newaxis] + 0.0

    def loss(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self._formula.value(points))

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        return self._formula.gradient(point)


class NamedFunction(FormulaFunction):
    def __init__(self, landscape: Landscape) -> None:
        super().__init__(landscape.formula)
        self._landscape = landscape
        self.window = landscape.window
        self.minima = np.array(landscape.minima, dtype=float)

    def start(self, seed: int) -> Floats:
        return np.array(self._landscape.start, dtype=float)

    def usual_rate(self, optimizer: str) -> float:
        return self._landscape.rates.get(optimizer) or super().usual_rate(optimizer)


class CallableFunction(Function):
    """Both callables take one array of the variables, as those of scipy.optimize do."""

    cost = 1000  # a Python call for each point

    def __init__(self, value: Callable[..., Any], gradient: Callable[..., Any], size: int) -> None:
        if size > 2:
            raise GdanimError(f"a function takes one or two variables, but the start has {size}")
        super().__init__(size, value)
        self._value, self._gradient = value, gradient

    def loss(self, points: Floats) -> Floats:
        values = [_call(self._value, point, 1) for point in points.reshape(-1, len(self.names))]
        return np.reshape(values, points.shape[:-1])

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        return _call(self._gradient, point, len(point))


def _call(function: Callable[..., Any], point: Floats, size: int) -> Floats:
    try:
        with np.errstate(all="ignore"):
            result = function(point.copy())
    except OverflowError:
        return np.full(size, np.inf)
    except (ValueError, ZeroDivisionError):  # how the math module says "outside my domain"
        return np.full(size, np.nan)
    values = np.array(result, dtype=float).ravel()
    if len(values) != size:
        name = getattr(function, "__name__", "the callable")
        raise GdanimError(f"{name} returned {len(values)} numbers where {size} were expected")
    return values
