"""From a formula's text to its variables and its expression."""

import re
from dataclasses import dataclass

from gdanim import limits
from gdanim.errors import GdanimError
from gdanim.phrases import listed
from gdanim.problems.formula.expression import Expression
from gdanim.problems.formula.grammar import build
from gdanim.problems.formula.names import resolve, symbol_of
from gdanim.problems.formula.tokens import NAME, normalized, tokenize

_LEFT_SIDE = re.compile(rf"({NAME})\s*(?:\(\s*((?:{NAME})(?:\s*,\s*(?:{NAME}))*)\s*\))?\s*")


@dataclass(frozen=True)
class Formula:
    expression: Expression
    symbol: str  # the J of J(w) = …
    names: tuple[str, ...]  # of the variables, as they were typed
    symbols: tuple[str, ...]  # the same, as they are typeset and as the expression knows them


def parse(text: str) -> Formula:
    if len(text) > limits.FORMULA_LENGTH:
        raise GdanimError(f"the formula is past the limit of {limits.FORMULA_LENGTH} characters")
    left, equals, right = normalized(text).rpartition("=")
    match = _LEFT_SIDE.fullmatch(left if equals else "f")
    if not match:
        raise GdanimError("the left side of a formula names it and its variables: f(x, y) = …")
    symbol, declared = symbol_of(match[1]), re.findall(NAME, match[2] or "")
    tokens, variables = resolve(tokenize(right), declared)
    expression = build(tokens)
    if expression.constant is not None:
        raise GdanimError("the formula has no variable, so there is nothing to minimize")
    if len(variables) > limits.VARIABLES:
        raise GdanimError(
            f"the formula is past the limit of {limits.VARIABLES} variables: "
            f"{listed(variables.values())}"
        )
    if equals and symbol in variables:
        raise GdanimError(f"{match[1]} is on both sides. Give a function, as in f(x, y) = …")
    if not equals and list(variables) == ["y"]:  # y is the second axis, even without an x
        variables = {"x": "x", "y": "y"}
    return Formula(expression, symbol, tuple(variables.values()), tuple(variables))
