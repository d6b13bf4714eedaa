"""What a run is made from: its checked settings, and the data that they led to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gdanim.data.dataset import Dataset
from gdanim.data.source import Source
from gdanim.descent.method import Method
from gdanim.errors import GdanimError, InapplicableError
from gdanim.problems.objective import Objective
from gdanim.problems.problem import Problem
from gdanim.settings import Settings
from gdanim.spelling import option


@dataclass(frozen=True, eq=False)
class Origin:
    source: Source
    problem: Problem
    method: Method
    split_seed: int  # compared runs share it, so that all hold out the same rows
    label: str = ""  # the user's own
    data: Dataset | None = None  # every row, held out or not
    gradient: Callable[..., Any] | None = None  # of a callable function
    compares_scales: bool = False  # then each scale gets its own best rate by default

    @property
    def settings(self) -> dict[str, Any]:
        """Those that differ from their defaults, without folders or data."""
        shared = self.source.shareable() | self.problem.shareable() | self.method.shareable()
        return shared | ({"label": self.label} if self.label else {})

    def objective(
        self, *, for_default_rate: bool = False, beside_penalty: bool = False
    ) -> Objective:
        if self.data is not None:
            return self.problem.objective(
                self.data,
                self.split_seed,
                for_default_rate=for_default_rate,
                beside_penalty=beside_penalty,
            )
        if not callable(self.problem.function):
            return self.problem.formula()
        if not isinstance(self.method.init, tuple):
            raise GdanimError(f"a callable needs {option('init')}: a number for each variable")
        from gdanim.problems.callable_function import CallableFunction

        return CallableFunction(self.problem.function, self.gradient, self.method.init)


def data_settings(*groups: type[Settings]) -> tuple[str, ...]:
    """The settings that mean nothing for a function."""
    return tuple(
        name
        for group in groups
        for name, declared in group.declared().items()
        if declared.for_data or (group in (Source, Problem) and name != "function")
    )


def refuse_data_settings(given: Mapping[str, Any], *groups: type[Settings]) -> None:
    for name in data_settings(*groups):
        if given.get(name) is not None:
            raise InapplicableError(
                f"{option(name)} is for data, so it can't go with {option('function')}", name
            )
