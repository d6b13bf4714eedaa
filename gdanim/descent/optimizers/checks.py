"""Tells the author of an optimizer about a mistake at once, and not from deep in the loop."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.base import Differentiable, Optimizer
from gdanim.descent.optimizers.rule import names_in, sides
from gdanim.descent.step import Step
from gdanim.errors import GdanimError
from gdanim.phrases import counted, listed, quoted


def check_own(optimizer: Optimizer, objective: Differentiable, start: Floats, rate: float) -> None:
    name, point = optimizer.name, start.copy()
    with np.errstate(all="ignore"):
        step = optimizer.step(objective, point, rate, Step.before_start(len(start)))
    if not isinstance(step, Step):
        raise GdanimError(f"the step of {name} must return a gdanim.Step")
    for vector in (step.gradient, step.direction):
        if not isinstance(vector, np.ndarray) or vector.shape != start.shape:
            raise GdanimError(
                f"the gradient and direction of {name} must be arrays of "
                f"{counted(len(start), 'number')}"
            )
    if (point != start).any():
        raise GdanimError(f"the step of {name} must leave its point unchanged")
    _check_rule(optimizer, step)


def _check_rule(optimizer: Optimizer, step: Step) -> None:
    try:
        lines = [sides(line) for line in optimizer.rule]
        used = [name for result, side in lines for name in (result, *names_in(side))]
    except (ValueError, TypeError, AttributeError):
        raise GdanimError(
            f"the rule of {optimizer.name} must be a tuple of lines such as {Optimizer.rule[0]!r}"
        ) from None
    known = ["parameters", "rate", "gradient", "d", *optimizer.hyperparameters, *step.parts]
    for name in used:
        if name not in known:
            raise GdanimError(
                f"the rule of {optimizer.name} names {quoted(name)}, which is none of "
                f"{listed(known)}"
            )
