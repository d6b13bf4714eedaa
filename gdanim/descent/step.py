"""The record of one step."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from gdanim.arrays import Floats


# Not frozen, which would double the time of a plain iteration.
@dataclass(slots=True, eq=False)
class Step:
    """The step from `point` to `point - rate * direction`."""

    gradient: Floats  # on the step's batch
    direction: Floats
    rate: float  # the one taken, after any decay or line search
    parts: Mapping[str, Any] = field(default_factory=dict)  # what the rule's formula names
    carried: Floats | None = None  # the part of `direction` that is momentum from earlier steps
    trials: tuple[float, ...] = ()  # the rates that a line search refused, in order
    hessian: Floats | None = None  # of the quadratic model whose stationary point it heads for

    @classmethod
    def before_start(cls, parameters: int) -> Self:
        return cls(np.zeros(parameters), np.zeros(parameters), 0.0)
