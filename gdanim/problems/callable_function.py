"""A function given as Python callables, for its value and its gradient."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, Indices
from gdanim.errors import GdanimError
from gdanim.phrases import counted, quoted
from gdanim.problems.formula.names import symbol_of
from gdanim.problems.function import Function


class CallableFunction(Function):
    """Both callables take one array of the variables, as those of scipy.optimize do.

    Without a gradient, which a replay doesn't need, it is estimated by central differences.
    """

    cost = 1000  # a Python call for each point

    def __init__(
        self, value: Callable[..., Any], gradient: Callable[..., Any] | None, start: Sequence[float]
    ) -> None:
        count = len(start)
        if count > limits.VARIABLES:
            raise GdanimError(
                f"a function takes at most {limits.VARIABLES} variables, but the start has {count}"
            )
        names = ("x", "y")[:count] if count <= 2 else tuple(f"x{n + 1}" for n in range(count))
        super().__init__(names, tuple(map(symbol_of, names)), key=(value, count))
        self._value, self._gradient = value, gradient
        self.resolution = 1e-6 if gradient is None else 0
        # At the start, a ValueError is more likely a mistake than the edge of a domain.
        _call("function", value, np.array(start, dtype=float), 1, is_start=True)
        if gradient is not None:
            _call("gradient", gradient, np.array(start, dtype=float), count, is_start=True)

    def loss(self, points: Floats) -> Floats:
        rows = points.reshape(-1, len(self.names))
        values = [_call("function", self._value, point, 1) for point in rows]
        return np.reshape(values, points.shape[:-1])

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        if self._gradient is not None:
            return _call("gradient", self._gradient, point, len(point))
        steps = 6e-6 * np.abs(point).clip(min=1)
        return (self.loss(point + np.diag(steps)) - self.loss(point - np.diag(steps))) / (2 * steps)


def _call(
    role: str, function: Callable[..., Any], point: Floats, size: int, *, is_start: bool = False
) -> Floats:
    try:
        with np.errstate(all="ignore"):
            result = function(point.copy())
    except Exception as error:
        # These are how the math module says "too large" and "outside my domain".
        if isinstance(error, OverflowError | ValueError | ZeroDivisionError) and not is_start:
            return np.full(size, np.inf if isinstance(error, OverflowError) else np.nan)
        raise GdanimError(
            f"{_called(role, function)} raised {type(error).__name__} "
            f"when given {_described(point)}: {error}"
        ) from error
    values = _real_numbers(result)
    if values is None or len(values) != size:
        returned = quoted(result) if values is None else counted(len(values), "number")
        raise GdanimError(
            f"{_called(role, function)} must return {counted(size, 'real number')}, "
            f"but returned {returned} when given {_described(point)}"
        )
    return values


def _real_numbers(result: Any) -> Floats | None:
    try:
        values = np.ravel(result)
        if values.dtype == object:  # such as fractions, or None
            return np.array([float(value) for value in values])
        return values.astype(float, casting="same_kind")
    except (TypeError, ValueError, OverflowError):
        return None


def _called(role: str, function: Callable[..., Any]) -> str:
    name = str(getattr(function, "__name__", ""))
    return f"the {role} {quoted(name)}" if name.isidentifier() else f"the {role}"


def _described(point: Floats) -> str:
    return f"the array [{', '.join(f'{value:.6g}' for value in point)}]"
