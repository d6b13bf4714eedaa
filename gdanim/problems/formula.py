"""Arithmetic on x and y, with exact derivatives.

A formula may come from a stranger's course file. Python's parser only supplies its syntax tree:
nothing is compiled or run, and anything outside the tables below is refused.
"""

import ast
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import quoted


@dataclass(frozen=True)
class Operation:
    apply: Callable[..., Any]
    partials: tuple[Callable[..., Any], ...]  # with respect to each operand
    degree: Callable[..., float] = lambda *operands: math.inf  # as a polynomial


def _function(apply: Callable[[Any], Any], derivative: Callable[[Any], Any]) -> Operation:
    return Operation(apply, (derivative,))


def _power_degree(base: "Formula", exponent: "Formula") -> float:
    power = exponent.constant
    return base.degree * power if power and power > 0 and power.is_integer() else math.inf


MATH_FUNCTIONS = {
    "sin": _function(np.sin, np.cos),
    "cos": _function(np.cos, lambda a: -np.sin(a)),
    "tan": _function(np.tan, lambda a: 1 / np.cos(a) ** 2),
    "atan": _function(np.arctan, lambda a: 1 / (1 + a * a)),
    "sinh": _function(np.sinh, np.cosh),
    "cosh": _function(np.cosh, np.sinh),
    "tanh": _function(np.tanh, lambda a: 1 / np.cosh(a) ** 2),
    "exp": _function(np.exp, np.exp),
    "log": _function(np.log, lambda a: 1 / a),
    "ln": _function(np.log, lambda a: 1 / a),
    "sqrt": _function(np.sqrt, lambda a: 0.5 / np.sqrt(a)),
    "abs": _function(np.abs, np.sign),
}
_OPERATORS: dict[type, Operation] = {
    ast.UAdd: Operation(np.positive, (lambda a: 1,), lambda a: a.degree),
    ast.USub: Operation(np.negative, (lambda a: -1,), lambda a: a.degree),
    ast.Add: Operation(
        np.add, (lambda a, b: 1, lambda a, b: 1), lambda a, b: max(a.degree, b.degree)
    ),
    ast.Sub: Operation(
        np.subtract, (lambda a, b: 1, lambda a, b: -1), lambda a, b: max(a.degree, b.degree)
    ),
    ast.Mult: Operation(
        np.multiply, (lambda a, b: b, lambda a, b: a), lambda a, b: a.degree + b.degree
    ),
    ast.Div: Operation(
        np.divide,
        (lambda a, b: 1 / b, lambda a, b: -a / b / b),
        lambda a, b: math.inf if b.degree else a.degree,
    ),
    ast.Pow: Operation(
        np.power,
        (lambda a, b: b and b * a ** (b - 1), lambda a, b: a**b and a**b * np.log(a)),
        _power_degree,
    ),
}
_CONSTANTS = {"pi": math.pi, "e": math.e}
_VARIABLES = ("x", "y")
_TYPOGRAPHY = str.maketrans({"^": "**", "²": "**2", "³": "**3", "−": "-", "·": "*", "×": "*"})


@dataclass(frozen=True)
class Formula:
    """A constant, a variable, or an operation on smaller formulas."""

    degree: float
    dimensions: int = 0
    constant: np.float64 | None = None
    operation: Operation | None = None
    operands: tuple["Formula", ...] = ()

    def value(self, points: Floats) -> Any:
        if self.operation:
            return self.operation.apply(*(operand.value(points) for operand in self.operands))
        return points[..., self.dimensions - 1] if self.constant is None else self.constant

    def gradient(self, point: Floats) -> Floats:
        return np.array(self._forward(point)[1:][: len(point)])

    def _forward(self, point: Floats) -> tuple[Any, float, float]:
        """The value, and its derivatives in x and y by the chain rule."""
        if self.constant is not None:
            return self.constant, 0.0, 0.0
        if self.operation is None:
            return (point[0], 1.0, 0.0) if self.dimensions == 1 else (point[1], 0.0, 1.0)
        inner = [operand._forward(point) for operand in self.operands]
        values = [value for value, _, _ in inner]
        in_x = in_y = 0.0
        for partial, (_, inner_x, inner_y) in zip(self.operation.partials, inner, strict=True):
            if inner_x or inner_y:
                slope = partial(*values)
                in_x, in_y = in_x + slope * inner_x, in_y + slope * inner_y
        return self.operation.apply(*values), in_x, in_y


def parse(text: str) -> Formula:
    if len(text) > limits.FORMULA_LENGTH:
        raise GdanimError(f"the formula is past the limit of {limits.FORMULA_LENGTH} characters")
    source = " ".join(text.lower().translate(_TYPOGRAPHY).split())
    if "=" in source:
        raise GdanimError("give only the right-hand side of the formula, without =")
    if stray := re.search(r"[^a-z0-9.+\-*/() ]", source):
        raise GdanimError(f"a formula can't contain {quoted(stray[0])}")
    if unjoined := re.search(r"(?<![a-z\d.])[\d.]+(e[-+]?\d+)?+ ?[a-z(]", source):
        raise GdanimError(f"write * for multiplication in {quoted(unjoined[0])}")
    try:
        formula = _build(ast.parse(source, mode="eval").body, depth=1)
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except SyntaxError as error:
        raise GdanimError(f"cannot read the formula {quoted(text)}: {error.msg}") from None
    if not formula.dimensions:
        raise GdanimError("the formula uses neither x nor y")
    return formula


def _too_deep() -> GdanimError:
    return GdanimError(f"the formula is deeper than the limit of {limits.FORMULA_DEPTH} operations")


def _build(node: ast.expr, depth: int) -> Formula:
    if depth > limits.FORMULA_DEPTH:
        raise _too_deep()
    match node:
        case ast.Constant(value=int() | float() as value):
            return _constant(float(str(value)), node)
        case ast.Name(id=name):
            return _named(name, node)
        case ast.UnaryOp(op=operator, operand=operand) if type(operator) in _OPERATORS:
            operation, children = _OPERATORS[type(operator)], [operand]
        case ast.BinOp(op=operator, left=left, right=right) if type(operator) in _OPERATORS:
            operation, children = _OPERATORS[type(operator)], [left, right]
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
            if name not in MATH_FUNCTIONS:
                raise unknown("function", name, MATH_FUNCTIONS)
            operation, children = MATH_FUNCTIONS[name], [argument]
        case _:
            raise GdanimError(f"{quoted(ast.unparse(node))} is not arithmetic on x and y")
    operands = tuple(_build(child, depth + 1) for child in children)
    if dimensions := max(operand.dimensions for operand in operands):
        return Formula(operation.degree(*operands), dimensions, None, operation, operands)
    with np.errstate(all="ignore"):
        return _constant(operation.apply(*(operand.constant for operand in operands)), node)


def _named(name: str, node: ast.expr) -> Formula:
    if name in _VARIABLES:
        return Formula(degree=1, dimensions=_VARIABLES.index(name) + 1)
    if name not in _CONSTANTS:
        raise GdanimError(f"unknown name {quoted(name)}. A formula knows x, y, pi and e")
    return _constant(_CONSTANTS[name], node)


def _constant(value: float, node: ast.expr) -> Formula:
    if not math.isfinite(value):
        part = quoted(ast.unparse(node).replace(" ** ", "^"))
        raise GdanimError(f"{part} in the formula is too large or undefined")
    return Formula(degree=0, constant=np.float64(value))
