"""A formula as a tree, and the operations at its branches, each with its derivative."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Expression:
    """A number, a variable, or an operation on smaller expressions."""

    name: str  # a key of OPERATIONS if there are operands, or else the leaf as it is typeset
    operands: tuple["Expression", ...] = ()
    constant: np.float64 | None = None  # its value, if no variable is in it
    depth: int = 1

    def __neg__(self) -> "Expression":
        return apply("negative", self)

    def __add__(self, other: "Expression") -> "Expression":
        return apply("+", self, other)

    def __sub__(self, other: "Expression") -> "Expression":
        return apply("-", self, other)

    def __mul__(self, other: "Expression") -> "Expression":
        return apply("*", self, other)

    def __truediv__(self, other: "Expression") -> "Expression":
        return apply("/", self, other)

    def __pow__(self, other: "Expression") -> "Expression":
        return self if other.constant == 1 else apply("^", self, other)


def number(value: float, text: str = "") -> Expression:
    return Expression(text, constant=np.float64(value))


def apply(name: str, *operands: Expression) -> Expression:
    values = [operand.constant for operand in operands]
    constant = None
    if all(value is not None for value in values):
        with np.errstate(all="ignore"):
            constant = np.float64(OPERATIONS[name].evaluate(*values))
    return Expression(name, operands, constant, 1 + max(operand.depth for operand in operands))


def chain(outer: Expression, inner: Expression) -> Expression:
    """The product of two slopes, in which zero beats infinity: √(x² + y²) is level at its tip."""
    for factor, other in (outer, inner), (inner, outer):
        if factor.constant == 0:
            return ZERO
        if factor.constant == 1:
            return other
    return apply("chain", outer, inner)


def parts(roots: Iterable[Expression]) -> list[Expression]:
    """Every expression in these, each after its operands. A constant is not looked into."""
    found: dict[Expression, None] = {}
    waiting = list(roots)
    while waiting:
        part = waiting.pop()
        if part not in found:
            found[part] = None
            waiting.extend(part.operands if part.constant is None else ())
    return sorted(found, key=lambda part: part.depth)


@dataclass(frozen=True)
class Operation:
    evaluate: Callable[..., Any]
    partials: Callable[..., tuple[Expression, ...]]  # with respect to each operand


def _function(evaluate: Callable[..., Any], slope: Callable[[Expression], Expression]) -> Operation:
    return Operation(evaluate, lambda a: (slope(a),))


def _power_partials(base: Expression, exponent: Expression) -> tuple[Expression, ...]:
    return chain(exponent, base ** (exponent - ONE)), chain(base**exponent, apply("log", base))


def _max_partials(a: Expression, b: Expression) -> tuple[Expression, ...]:
    return apply("step", a - b), apply("step", b - a)


ZERO, HALF, ONE, TWO = map(number, (0, 0.5, 1, 2))

FUNCTIONS = {
    "sin": _function(np.sin, lambda a: apply("cos", a)),
    "cos": _function(np.cos, lambda a: -apply("sin", a)),
    "tan": _function(np.tan, lambda a: apply("cos", a) ** -TWO),
    "atan": _function(np.arctan, lambda a: ONE / (ONE + a * a)),
    "sinh": _function(np.sinh, lambda a: apply("cosh", a)),
    "cosh": _function(np.cosh, lambda a: apply("sinh", a)),
    "tanh": _function(np.tanh, lambda a: apply("cosh", a) ** -TWO),
    "exp": _function(np.exp, lambda a: apply("exp", a)),
    "log": _function(np.log, lambda a: ONE / a),
    "ln": _function(np.log, lambda a: ONE / a),
    "log2": _function(np.log2, lambda a: number(1 / np.log(2)) / a),
    "log10": _function(np.log10, lambda a: number(1 / np.log(10)) / a),
    "sqrt": _function(np.sqrt, lambda a: HALF / apply("sqrt", a)),
    "abs": _function(abs, lambda a: apply("sign", a)),
    "max": Operation(np.maximum, _max_partials),
    "min": Operation(np.minimum, lambda a, b: _max_partials(b, a)),
}
# On one number, Python's operators are ten times as fast as numpy's functions.
OPERATIONS = FUNCTIONS | {
    "negative": _function(operator.neg, lambda a: -ONE),
    "+": Operation(operator.add, lambda a, b: (ONE, ONE)),
    "-": Operation(operator.sub, lambda a, b: (ONE, -ONE)),
    "*": Operation(operator.mul, lambda a, b: (b, a)),
    "/": Operation(operator.truediv, lambda a, b: (ONE / b, -(a / b / b))),
    "^": Operation(operator.pow, _power_partials),
    # These occur only in derivatives, which are evaluated at one point at a time.
    "chain": Operation(lambda a, b: a * b if a and b else ZERO.constant, lambda a, b: (b, a)),
    "sign": _function(np.sign, lambda a: ZERO),
    "step": _function(lambda a: np.heaviside(a, 0.5), lambda a: ZERO),
}
