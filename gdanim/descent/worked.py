"""One step worked out: each line of its optimizer's formula, with the numbers that went into it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.descent.optimizers.rule import names_in, sides
from gdanim.descent.run import Run

INVERSE_TIMES = re.compile(r"\{(\w+)\}⁻¹·(\{\w+\}|\([^()]*\))")  # a matrix, and then a vector

_DECAY = "{rate} ← {lr} / (1 + {decay}·{step})"
_SHRINKING = "{parameters} ← sign({parameters})·max(abs({parameters}) − {threshold}, 0)"


@dataclass(frozen=True)
class Line:
    """`result ← expression`. Fill the expression's braces with `symbols`, or with its `values`."""

    result: str  # a key of `symbols`
    expression: str  # such as "{momentum}·{v} + {gradient}"
    values: Mapping[str, Any]  # each a number, a number for each parameter, or a matrix
    value: Any  # of the result


def rule(run: Run) -> list[tuple[str, str]]:
    """The result and the expression of every line that a step of this run may have."""
    if run.stepper is None:
        return []
    optimizer = run.stepper.optimizer
    lines = (_DECAY, *optimizer.rule) if run.stepper.decay else optimizer.rule
    if run.stepper.is_proximal and not optimizer.is_second_order:
        lines += (_SHRINKING,)
    if run.path.shape[1] == 1:
        lines = tuple(INVERSE_TIMES.sub(r"\2 / {\1}", line) for line in lines)
    return [sides(line) for line in lines]


def symbols(run: Run, parameters: str = "β", rate: str = "α", loss: str = "L") -> dict[str, str]:
    """How to write each name in the rule, given a course's own symbols."""
    own = {name: name for result, side in rule(run) for name in (result, *names_in(side))}
    common = {"parameters": parameters, "rate": rate, "gradient": f"∇{loss}", "threshold": "τ"}
    common |= {"lr": f"{rate}₀", "decay": "D", "step": "k"}
    return own | common | (run.optimizer.symbols() if run.optimizer else {})


def worked(run: Run, number: int) -> list[Line]:
    """The step from this iteration to the next. A line that needs a part that it lacks is left out.

    The values are the step's record, and not the formula's outcome, so each checks the other.
    """
    step, stepper = run.step(number), run.stepper
    assert stepper
    before = run.step(number - 1).parts if number else {}
    parts = {"d": step.direction, **step.parts, "rate": step.rate}
    lines = rule(run)
    # Until its own line, a part has the value that the step before left it with.
    state = {result: before.get(result, np.zeros_like(step.gradient)) for result, _ in lines}
    known = parts | state | stepper.optimizer.hyperparameters
    known |= {"parameters": run.path[number], "rate": step.rate, "gradient": step.gradient}
    if stepper.decay:
        known |= {"lr": stepper.lr, "decay": stepper.decay, "step": number}
    points = iter([run.path[number] - step.rate * step.direction, run.path[number + 1]])
    if stepper.is_proximal:
        known["threshold"] = stepper.proximal_rate(step) * stepper.lasso

    found = []
    for result, expression in lines:
        value = next(points, None) if result == "parameters" else parts.get(result)
        if value is not None and all(name in known for name in names_in(expression)):
            values = {name: known[name] for name in names_in(expression)}
            if np.shape(value) == (1,):  # the matrices of one parameter are numbers
                values = {
                    name: own[0] if np.shape(own) == (1, 1) else own for name, own in values.items()
                }
            found.append(Line(result, expression, values, value))
        known[result] = value
    return found
