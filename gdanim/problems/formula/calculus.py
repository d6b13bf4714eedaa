"""Differentiating expressions, and evaluating them quickly."""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from gdanim.problems.formula.expression import ONE, OPERATIONS, ZERO, Expression, chain, parts


def derivatives(expressions: Sequence[Expression], variable: str) -> list[Expression]:
    """The derivative of each expression in the variable of this name, by the chain rule."""
    slopes: dict[Expression, Expression] = {}
    for part in parts(expressions):
        if part.constant is not None:
            slopes[part] = ZERO
        elif not part.operands:
            slopes[part] = ONE if part.name == variable else ZERO
        elif all(slopes[operand] is ZERO for operand in part.operands):
            slopes[part] = ZERO
        else:
            partials = OPERATIONS[part.name].partials(*part.operands)
            terms = map(chain, partials, [slopes[operand] for operand in part.operands])
            slopes[part] = reduce(operator.add, [t for t in terms if t is not ZERO] or [ZERO])
    return [slopes[expression] for expression in expressions]


class Evaluator:
    """Expressions as a flat list of steps, in which what they share is worked out once."""

    def __init__(self, expressions: Sequence[Expression], variables: Sequence[str]) -> None:
        ordered = parts(expressions)
        self._constants = list({p.constant: None for p in ordered if p.constant is not None})
        self._steps: list[tuple[Callable[..., Any], int, int | None]] = []
        # The values lie in one list: the variables, the constants, and then each step's result.
        places: dict[Hashable, int] = {
            key: place for place, key in enumerate([*variables, *self._constants])
        }
        for_part: dict[Expression, int] = {}
        for part in ordered:
            key: Hashable = part.name if part.constant is None else part.constant
            if part.operands and part.constant is None:
                first, *rest = (for_part[operand] for operand in part.operands)
                key = step = OPERATIONS[part.name].evaluate, first, rest[0] if rest else None
                if step not in places:
                    places[step] = len(places)
                    self._steps.append(step)
            for_part[part] = places[key]
        self._results = [for_part[expression] for expression in expressions]

    @np.errstate(all="ignore")  # outside its domain, a function is NaN
    def __call__(self, variables: Iterable[Any]) -> list[Any]:
        """Each expression's value, from a numpy number or array for each variable."""
        values = [*variables, *self._constants]
        for evaluate, a, b in self._steps:
            values.append(evaluate(values[a]) if b is None else evaluate(values[a], values[b]))
        return [values[place] for place in self._results]
