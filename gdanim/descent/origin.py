"""What a run is made from: its checked settings, and the data that they led to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gdanim.data.dataset import Dataset
from gdanim.data.source import Source
from gdanim.descent.method import Method
from gdanim.errors import GdanimError
from gdanim.problems.callable_function import CallableFunction
from gdanim.problems.objective import Objective
from gdanim.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class Origin:
    source: Source
    problem: Problem
    method: Method
    split_seed: int  # compared runs share it, so that all hold out the same rows
    label: str = ""  # the user's own
    data: Dataset | None = None  # every row, held out or not
    gradient: Callable[..., Any] | None = None  # of a callable function

    @property
    def settings(self) -> dict[str, Any]:
        """Those that differ from their defaults, without folders or data."""
        shared = self.source.shareable() | self.problem.shareable() | self.method.shareable()
        return shared | ({"label": self.label} if self.label else {})

    def objective(self, *, for_default_rate: bool = False) -> Objective:
        if self.data is not None:
            return self.problem.objective(
                self.data, self.split_seed, for_default_rate=for_default_rate
            )
        if not callable(self.problem.function):
            return self.problem.formula()
        if self.gradient is None or not isinstance(self.method.init, tuple):
            raise GdanimError("a callable goes to gdanim.minimize, with its gradient and an init")
        return CallableFunction(self.problem.function, self.gradient, self.method.init)
