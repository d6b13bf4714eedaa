"""A function to minimize in place of data: a formula, or one of the named functions."""

import re
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from gdanim.arrays import Floats, Indices, blocks
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import plain, quoted
from gdanim.problems.formula.calculus import Evaluator, derivatives
from gdanim.problems.formula.expression import FUNCTIONS, Expression
from gdanim.problems.formula.parser import parse
from gdanim.problems.formula.properties import properties, quadratic_and_rest
from gdanim.problems.formula.typesetting import typeset
from gdanim.problems.hessians import equilibrated, newton_step
from gdanim.problems.landscapes import LANDSCAPES, Landscape
from gdanim.problems.local_minimum import local_minimum, refined
from gdanim.problems.objective import Objective, Pair

_FLAT = 1e-14  # a smaller share of the curvature than this is rounding
_PROBED_DISTANCES = np.geomspace(0.03, 100, 4000)[:, np.newaxis]


def name_or_formula(value: Any) -> Any:
    """The check of the `function` setting, which also lets a callable through."""
    if callable(value):
        return value
    if not isinstance(value, str):
        raise GdanimError(f"must be a name or a formula, not {quoted(value)}")
    formula = plain(value)
    name = formula.lower()
    if name in LANDSCAPES:
        return name
    is_call = re.match(rf"({'|'.join(FUNCTIONS)}) ?[a-z]\b", name)  # sin x
    if re.fullmatch(r"[a-z]{3}[a-z_' -]*", name) and not is_call:
        raise unknown("function", value, LANDSCAPES)
    parse(formula)
    return formula


class Function(Objective):
    loss_name = "function"
    loss_scale = 1.0
    lower_bound = -np.inf  # no value is less

    def __init__(self, names: tuple[str, ...], symbols: tuple[str, ...], key: Hashable) -> None:
        self.names, self.symbols = names, symbols
        self.key = self.loss_key = key
        self.minima = np.empty((0, len(names)))
        self._optima: dict[bytes, Floats | None] = {}

    def gap(self, point: Floats, start: Floats) -> float:
        """The slope that remains, measured against the first slope where that was gentle."""
        with np.errstate(all="ignore"):
            first, last = (float(np.abs(self.gradient(at)).max()) for at in (start, point))
        return last / min(first, 1) if first > 1e-12 else last

    def optimum_near(self, point: Floats) -> Floats | None:
        """The minimum that lies downhill from the point, if one does."""
        key = point.tobytes()
        if key not in self._optima:
            self._optima[key] = self._find_optimum(point)
        return self._optima[key]

    def _find_optimum(self, point: Floats) -> Floats | None:
        return local_minimum(self, point)

    def is_global(self, optimum: Floats) -> bool:
        return self.is_convex or bool(
            np.isclose(self.loss(optimum), self.lower_bound, rtol=1e-14, atol=1e-24)
        )


class FormulaFunction(Function):
    def __init__(self, text: str) -> None:
        formula = parse(text)
        self.formula, self.symbol = typeset(formula.expression), formula.symbol
        super().__init__(formula.names, formula.symbols, key=(formula.symbols, self.formula))
        self._slopes = [derivatives([formula.expression], name)[0] for name in self.symbols]
        self._value = Evaluator([formula.expression], self.symbols)
        self._gradient = Evaluator(self._slopes, self.symbols)
        known = properties(formula.expression)
        self.is_convex, self.lower_bound = known.is_convex, known.low
        self._constant_hessian: Floats | None = None  # of a convex quadratic
        if known.degree == 2:
            with np.errstate(all="ignore"):
                self._solve_quadratic()
        elif not self.is_convex:
            self.is_convex = self._has_convex_parts(formula.expression)

    def _has_convex_parts(self, expression: Expression) -> bool:
        quadratic, rest = quadratic_and_rest(expression)
        if not properties(rest).is_convex:
            return False
        slopes = [derivatives([quadratic], name)[0] for name in self.symbols]
        origin = np.zeros(len(self.symbols))
        with np.errstate(all="ignore"):
            hessian = np.reshape(self._hessian_of(slopes)(origin.flat), (len(origin), -1))
            balanced, _ = equilibrated(hessian)
        return bool(np.isfinite(balanced).all() and np.linalg.eigvalsh(balanced)[0] > -_FLAT)

    def loss(self, points: Floats) -> Floats:
        if points.ndim == 1:
            return np.asarray(self._value(points.flat)[0])
        rows = points.reshape(-1, len(self.names))
        values = np.empty(len(rows))
        for block in blocks(len(rows), numbers_each=16):  # partial results stay in the cache
            values[block] = self._value(rows[block].T)[0]
        return values.reshape(points.shape[:-1])

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        return np.array(self._gradient(point.flat))

    def hessian(self, point: Floats, batch: Indices | None = None) -> Floats:
        return np.reshape(self._hessian(point.flat), (len(point), len(point)))

    @cached_property
    def _hessian(self) -> Evaluator:
        return self._hessian_of(self._slopes)

    def _hessian_of(self, slopes: Sequence[Expression]) -> Evaluator:
        upper = [derivatives(slopes[row:], name) for row, name in enumerate(self.symbols)]
        cells = product(range(len(upper)), repeat=2)
        return Evaluator([upper[min(i, j)][abs(i - j)] for i, j in cells], self.symbols)

    def _solve_quadratic(self) -> None:
        origin = np.zeros(len(self.names))
        hessian = self.hessian(origin)
        balanced, scales = equilibrated(hessian)  # or a variable's units could make it look flat
        if not np.isfinite(balanced).all():
            return
        curvatures, axes = np.linalg.eigh(balanced)
        self.is_convex = bool(curvatures[0] > -_FLAT)
        pull = self.gradient(origin)
        flat = axes[:, curvatures < _FLAT] / scales[:, np.newaxis]
        if not self.is_convex or not (abs(pull @ flat) <= 1e-12 * abs(pull) @ abs(flat)).all():
            return
        bottom = refined(self, -newton_step(hessian, pull))
        if not np.isfinite(self.loss(bottom)):
            return
        self._constant_hessian, self._bottom, self._flat_axes = (
            hessian,
            bottom,
            np.linalg.qr(flat)[0],
        )
        if not flat.size:
            self.minima = bottom[np.newaxis]
            inverse = np.linalg.inv(balanced) / scales / scales[:, np.newaxis]
            flattest = 1 / np.linalg.eigvalsh(inverse)[-1]
            steepest = np.linalg.eigvalsh(hessian)[-1]
            self.curvature = float(min(flattest, steepest)), float(steepest)

    def _find_optimum(self, point: Floats) -> Floats | None:
        if self._constant_hessian is None:
            return local_minimum(self, point)
        if self.curvature:
            return self._bottom
        with np.errstate(all="ignore"):
            along = self._flat_axes @ (self._flat_axes.T @ (point - self._bottom))
            return refined(self, self._bottom + along)

    def excess(self, points: Floats, optimum: Floats) -> Floats:
        if self._constant_hessian is None:
            return super().excess(points, optimum)
        away = points - optimum
        return np.asarray(np.einsum("...i,ij,...j", away, self._constant_hessian, away) / 2)

    def losses_around(self, optimum: Floats) -> Floats:
        ways = np.random.default_rng(0).normal(size=(len(_PROBED_DISTANCES), len(optimum)))
        probes = optimum + ways * _PROBED_DISTANCES * np.abs(optimum).clip(min=1)
        with np.errstate(all="ignore"):
            return self.loss(np.vstack([self.minima, probes]))

    def least_excess(self, optimum: Floats) -> float:
        return super().least_excess(optimum) if self._constant_hessian is None else 0

    @property
    def has_profile(self) -> bool:
        return len(self.names) == 2 or self._constant_hessian is not None

    def profile(self, pair: Pair, points: Floats) -> Floats:
        if self._constant_hessian is None or len(self.names) == 2:
            return super().profile(pair, points)
        shown = list(pair)
        rest = [index for index in range(len(self.names)) if index not in pair]
        # How the other variables follow each of the pair, to stay at their best.
        following = np.zeros((2, len(self.names)))
        following[:, shown] = np.eye(2)
        for row, index in zip(following, pair, strict=True):
            row[rest] = -newton_step(
                self._constant_hessian[np.ix_(rest, rest)], self._constant_hessian[rest, index]
            )
        return self.loss(self._bottom + (points - self._bottom[shown]) @ following)


class NamedFunction(FormulaFunction):
    def __init__(self, landscape: Landscape) -> None:
        super().__init__(landscape.formula)
        self._landscape = landscape
        self.title, self.window = landscape.title, landscape.window
        self.minima = np.array(landscape.minima, dtype=float)
        self.lower_bound = float(self.loss(self.minima).min())

    def _find_optimum(self, point: Floats) -> Floats | None:
        found = super()._find_optimum(point)
        distances = np.abs(self.minima - (point if found is None else found)).sum(axis=1)
        known: Floats = self.minima[distances.argmin()]
        return known if found is None or distances.min() < 1e-6 else found

    def start(self, seed: int) -> Floats:
        return np.array(self._landscape.start, dtype=float)

    def usual_rate(self, optimizer: str) -> float:
        return self._landscape.rates.get(optimizer) or super().usual_rate(optimizer)
