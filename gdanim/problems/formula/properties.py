"""What can be proved of an expression from its form: its degree, its bounds and its convexity."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdanim.problems.formula.expression import OPERATIONS, ZERO, Expression

_INCREASING = {"exp", "log", "ln", "log2", "log10", "sqrt", "atan", "sinh", "tanh"}
_CONCAVE = {"log", "ln", "log2", "log10", "sqrt"}


@dataclass(frozen=True)
class Properties:
    """The defaults claim nothing. Convexity follows the rules of disciplined convex programming."""

    low: float = -math.inf
    high: float = math.inf
    is_convex: bool = False
    is_concave: bool = False
    degree: float = math.inf  # as a polynomial
    has_convex_log: bool = False  # as sums of exponentials have


def properties(expression: Expression) -> Properties:
    if expression.constant is not None:
        return _constant(float(expression.constant))
    if not expression.operands:
        return Properties(is_convex=True, is_concave=True, degree=1)
    operands = [properties(operand) for operand in expression.operands]
    with np.errstate(all="ignore"):
        if expression.name in _INCREASING:
            return _increasing(expression.name, operands[0])
        rule = _RULES.get(expression.name)
        return rule(*operands) if rule else Properties()


def quadratic_and_rest(expression: Expression) -> tuple[Expression, Expression]:
    """The terms of a sum up to degree 2, and the others. x·y is convex only beside squares."""
    sums, waiting = [ZERO, ZERO], [(expression, False)]
    while waiting:
        term, is_negated = waiting.pop()
        if term.operands and term.name in ("+", "-"):
            left, right = term.operands
            waiting += [(left, is_negated), (right, is_negated != (term.name == "-"))]
        else:
            at = properties(term).degree > 2
            sums[at] = sums[at] - term if is_negated else sums[at] + term
    return sums[0], sums[1]


def _constant(value: float) -> Properties:
    return Properties(
        value, value, is_convex=True, is_concave=True, degree=0, has_convex_log=value > 0
    )


def _negative(a: Properties) -> Properties:
    return Properties(-a.high, -a.low, a.is_concave, a.is_convex, a.degree)


def _sum(a: Properties, b: Properties) -> Properties:
    is_convex, is_concave = a.is_convex and b.is_convex, a.is_concave and b.is_concave
    degree, has_convex_log = max(a.degree, b.degree), a.has_convex_log and b.has_convex_log
    return Properties(a.low + b.low, a.high + b.high, is_convex, is_concave, degree, has_convex_log)


def _product(a: Properties, b: Properties) -> Properties:
    ends = [p * q if p and q else 0 for p in (a.low, a.high) for q in (b.low, b.high)]
    factor, other = (a, b) if a.degree == 0 else (b, a)
    scaled = Properties() if factor.degree else other if factor.low >= 0 else _negative(other)
    return Properties(
        min(ends), max(ends), scaled.is_convex, scaled.is_concave, a.degree + b.degree
    )


def _reciprocal(a: Properties) -> Properties:
    if a.low <= 0 <= a.high:
        return Properties()
    if a.degree == 0:
        return _constant(1 / a.low)
    return Properties(1 / a.high, 1 / a.low)


def _maximum(a: Properties, b: Properties) -> Properties:
    return Properties(max(a.low, b.low), max(a.high, b.high), a.is_convex and b.is_convex)


def _magnitude(a: Properties) -> Properties:
    is_convex = a.degree <= 1 or (a.is_convex and a.low >= 0) or (a.is_concave and a.high <= 0)
    return Properties(max(0, a.low, -a.high), max(a.high, -a.low), is_convex)


def _increasing(name: str, a: Properties) -> Properties:
    ends = np.array([a.low, a.high], dtype=float)
    low, high = OPERATIONS[name].evaluate(ends.clip(0) if name in _CONCAVE else ends)
    is_exponential = name == "exp" and a.is_convex
    is_convex = is_exponential or (name in _CONCAVE and a.has_convex_log)
    is_concave = name in _CONCAVE and a.is_concave
    return Properties(low, high, is_convex, is_concave, has_convex_log=is_exponential)


def _power(base: Properties, exponent: Properties) -> Properties:
    if base.degree == 0 and base.low > 0:
        return _increasing("exp", _product(_constant(math.log(base.low)), exponent))
    power = float(exponent.low)
    if exponent.degree or power <= 0:
        return Properties()
    degree = base.degree * power if power.is_integer() else math.inf
    if power % 2 == 0:
        base = _magnitude(base)
    if base.low < 0:
        return Properties(degree=degree)
    low, high = np.power([base.low, base.high], power)
    return Properties(low, high, power >= 1 and base.is_convex, degree=degree)


_RULES: dict[str, Callable[..., Properties]] = {
    "negative": _negative,
    "+": _sum,
    "-": lambda a, b: _sum(a, _negative(b)),
    "*": _product,
    "/": lambda a, b: _product(a, _reciprocal(b)),
    "^": _power,
    "max": _maximum,
    "min": lambda a, b: _negative(_maximum(_negative(a), _negative(b))),
    "abs": _magnitude,
    "cosh": lambda a: Properties(low=1, is_convex=_magnitude(a).is_convex),
    "sin": lambda a: Properties(-1, 1),
    "cos": lambda a: Properties(-1, 1),
}
