"""Settings from the command line, Python or a course file, checked and paired up into runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from gdanim import limits
from gdanim.data.source import Source
from gdanim.descent.method import Method, hyperparameters
from gdanim.descent.optimizers import OPTIMIZERS
from gdanim.errors import GdanimError
from gdanim.export.outputs import Outputs, check_formats
from gdanim.problems.landscapes import LANDSCAPES
from gdanim.problems.problem import Problem
from gdanim.settings import Settings, refuse_unknown
from gdanim.spelling import option
from gdanim.views.look import Look

FIT_SETTINGS: tuple[type[Settings], ...] = (Source, Problem, Method)
RENDER_SETTINGS: tuple[type[Settings], ...] = (*FIT_SETTINGS, Look, Outputs)


@dataclass(frozen=True)
class FitRequest:
    source: Source
    runs: tuple[tuple[Problem, Method], ...]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        refuse_unknown(given, *FIT_SETTINGS)
        source = Source.pick(given)
        runs = tuple((Problem.pick(own), Method.pick(own)) for own in _pair_up(given))
        for problem, method in runs:
            _check_subject(source, problem, method)
        _check_hyperparameters([method for _, method in runs])
        return cls(source, runs)

    def shareable(self, problem: Problem, method: Method) -> dict[str, Any]:
        return self.source.shareable() | problem.shareable() | method.shareable()

    @property
    def name(self) -> str:
        function, dataset = self.runs[0][0].function, self.source.dataset
        if function is not None:
            return function if function in LANDSCAPES else "function"
        return Path(dataset).stem if isinstance(dataset, str | Path) else "data"

    @property
    def inputs(self) -> list[Path]:
        return [self.source.dataset] if isinstance(self.source.dataset, Path) else []


@dataclass(frozen=True)
class RenderRequest:
    fit: FitRequest
    look: Look
    outputs: tuple[Path, ...]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        refuse_unknown(given, *RENDER_SETTINGS)
        for_drawing = Look.declared() | Outputs.declared()
        fit = FitRequest.of({name: given[name] for name in given if name not in for_drawing})
        look = Look.pick(given)
        outputs = Outputs.pick(given).output or (Path("outputs", f"{fit.name}.gif"),)
        check_formats(outputs, look)
        return cls(fit, look, outputs)

    @property
    def inputs(self) -> list[Path]:
        return self.fit.inputs + ([self.look.theme] if isinstance(self.look.theme, Path) else [])


def repeats(name: str, value: Any) -> list[Any]:
    """The values of a setting that may be repeated. For init, a list of numbers is one value."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple) or not value:
        return [value]
    is_one_start = name == "init" and all(
        isinstance(item, int | float | np.number) for item in value
    )
    return [value] if is_one_start else list(value)


def _pair_up(given: Mapping[str, Any]) -> list[dict[str, Any]]:
    declared = Problem.declared() | Method.declared()
    lists = {
        name: repeats(name, given[name])
        for name in given
        if name in declared and declared[name].compares
    }
    count = max(map(len, lists.values()), default=1)
    if count > limits.RUNS:
        raise GdanimError(f"{count} runs are past the limit of {limits.RUNS}")
    if any(len(values) not in (1, count) for values in lists.values()):
        counts = [f"{option(name)} {len(own)} times" for name, own in lists.items() if len(own) > 1]
        raise GdanimError(f"repeated options pair up in order, but there is {' and '.join(counts)}")
    return [
        {**given, **{name: values[run % len(values)] for name, values in lists.items()}}
        for run in range(count)
    ]


def _check_subject(source: Source, problem: Problem, method: Method) -> None:
    if problem.function is None:
        has_arrays = source.x is not None and source.y is not None and not isinstance(source.y, str)
        if source.dataset is None and not has_arrays:
            raise GdanimError("give --dataset or --function. `gdanim list` shows the built-in ones")
        return
    for_data = [*source.changed(), *problem.changed(), *({"batch_size"} & set(method.changed()))]
    for name in for_data:
        if name != "function":
            raise GdanimError(f"{option(name)} is for data, so it can't go with --function")


def _check_hyperparameters(methods: list[Method]) -> None:
    used = {name for method in methods for name in hyperparameters(method.optimizer)}
    for name in methods[0].changed():
        owners = [optimizer for optimizer in OPTIMIZERS if name in hyperparameters(optimizer)]
        if owners and name not in used:
            raise GdanimError(f"{option(name)} needs --optimizer {' or '.join(owners)}")
