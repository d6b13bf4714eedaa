"""Settings from the command line, Python or a course file, checked and paired up into runs."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gdanim import limits
from gdanim.checks import described, items_of, text
from gdanim.data.source import Source
from gdanim.descent.method import Method
from gdanim.descent.origin import Origin, data_settings, refuse_data_settings
from gdanim.descent.sliders import check_sliders
from gdanim.errors import GdanimError
from gdanim.export.outputs import Outputs, check_formats
from gdanim.figure.settings import FigureSettings
from gdanim.phrases import counted
from gdanim.problems.landscapes import LANDSCAPES
from gdanim.problems.problem import Problem
from gdanim.settings import DEFAULT, Settings, declared_in, refuse_unknown, refuse_unused, setting
from gdanim.spelling import option
from gdanim.views.settings import ViewSettings

_LONGEST_STEM = 32


@dataclass(frozen=True)
class Labels(Settings):
    label: tuple[str, ...] | None = setting(
        None,
        lambda value: tuple(map(text, items_of(value))),
        "TEXT",
        "A name for each run. By default, what sets it apart.",
        repeats=True,
    )


FIT_SETTINGS: tuple[type[Settings], ...] = (Source, Problem, Method, Labels)
RENDER_SETTINGS: tuple[type[Settings], ...] = (*FIT_SETTINGS, ViewSettings, FigureSettings, Outputs)
DATA_SETTINGS = data_settings(*RENDER_SETTINGS)


@dataclass(frozen=True)
class FitRequest:
    source: Source
    runs: tuple[tuple[Problem, Method], ...]
    labels: tuple[str, ...]
    compared: tuple[str, ...]  # the settings that were given several values
    gradient: Callable[..., Any] | None  # of a callable function

    @classmethod
    def of(cls, given: Mapping[str, Any], gradient: Callable[..., Any] | None = None) -> Self:
        refuse_unknown(given, *FIT_SETTINGS)
        source, labels = Source.pick(given), Labels.pick(given).label or ()
        compared, paired = _pair_up(given)
        _check_gradient(gradient, [own.get("function") for own in paired])
        for own in paired:
            _check_subject(source, own)
            if source.has_classes and own.get("model") is None:
                own["model"] = "logistic"
        runs = tuple((Problem.pick(own), Method.pick(own)) for own in paired)
        refuse_unused(
            [_asked(own, *run) for own, run in zip(paired, runs, strict=True)],
            [problem.unused() | method.unused() for problem, method in runs],
        )
        if labels and len(labels) != len(runs):
            raise GdanimError(
                f"{option('label')} needs one name for each run, "
                f"but there {'is' if len(runs) == 1 else 'are'} {counted(len(runs), 'run')} "
                f"and {counted(len(labels), 'name')}"
            )
        return cls(source, runs, labels, compared, gradient)

    def origins(self) -> list[Origin]:
        split_seed = self.runs[0][1].seed
        compares_scales = len({problem.scale for problem, _ in self.runs}) > 1
        labels = self.labels or [""] * len(self.runs)
        return [
            Origin(
                self.source,
                problem,
                method,
                split_seed,
                label,
                gradient=self.gradient,
                compares_scales=compares_scales,
            )
            for (problem, method), label in zip(self.runs, labels, strict=True)
        ]

    @property
    def name(self) -> str:
        """The stem of the file that is written by default."""
        functions, dataset = [problem.function for problem, _ in self.runs], self.source.dataset
        if functions[0] is None:
            return Path(dataset).stem if isinstance(dataset, str | Path) else "data"
        formulas = ",".join(dict.fromkeys(own for own in functions if isinstance(own, str)))
        if not formulas:
            return "function"
        return formulas if formulas in LANDSCAPES else _formula_stem(formulas)

    @property
    def inputs(self) -> list[Path]:
        return [self.source.dataset] if isinstance(self.source.dataset, Path) else []


@dataclass(frozen=True)
class RenderRequest:
    fit: FitRequest
    views: ViewSettings
    figure: FigureSettings
    outputs: tuple[Path, ...]

    @classmethod
    def of(cls, given: Mapping[str, Any], gradient: Callable[..., Any] | None = None) -> Self:
        refuse_unknown(given, *RENDER_SETTINGS)
        for_fit = declared_in(*FIT_SETTINGS)
        fit = FitRequest.of({name: given[name] for name in given if name in for_fit}, gradient)
        figure = FigureSettings.pick(given)
        check_sliders(figure.slider, fit.runs)
        ending = "html" if figure.slider else "gif"
        outputs = Outputs.pick(given).output or (Path("outputs", f"{fit.name}.{ending}"),)
        check_formats(outputs, figure)
        return cls(fit, ViewSettings.pick(given), figure, outputs)

    @property
    def inputs(self) -> list[Path]:
        return self.fit.inputs + (
            [self.figure.theme] if isinstance(self.figure.theme, Path) else []
        )


def _pair_up(given: Mapping[str, Any]) -> tuple[tuple[str, ...], list[dict[str, Any]]]:
    """The names of the settings that have several values, and the settings of each run."""
    lists = {
        name: [None if _is_default(value) else value for value in declared.values(given[name])]
        for name, declared in declared_in(Problem, Method).items()
        if declared.compares and name in given
    }
    count = max(map(len, lists.values()), default=1)
    if count > limits.RUNS:
        raise GdanimError(f"{count:,} runs are past the limit of {limits.RUNS}")
    compared = tuple(name for name, values in lists.items() if len(values) > 1)
    if any(len(lists[name]) != count for name in compared):
        counts = [f"{option(name)} {len(lists[name])} times" for name in compared]
        raise GdanimError(f"repeated values pair up in order, but there is {' and '.join(counts)}")
    return compared, [
        {**given, **{name: values[run % len(values)] for name, values in lists.items()}}
        for run in range(count)
    ]


def _is_default(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() == DEFAULT


def _asked(given: Mapping[str, Any], *groups: Settings) -> dict[str, Any]:
    """The settings that were given, as their checks left them."""
    return {
        name: getattr(group, name)
        for group in groups
        for name in group.declared()
        if given.get(name) is not None
    }


def _check_subject(source: Source, given: Mapping[str, Any]) -> None:
    if given.get("function") is not None:
        refuse_data_settings(given, *FIT_SETTINGS)
        return
    arrays = [own for own in (source.x, source.y) if not isinstance(own, str | tuple | None)]
    if source.dataset is None and not arrays:
        raise GdanimError(
            f"give {option('dataset')} or {option('function')}. "
            "`gdanim list` shows the built-in ones"
        )
    if source.dataset is None and (source.x is None or isinstance(source.y, str | None)):
        raise GdanimError(f"without a dataset, give both {option('x')} and {option('y')} as arrays")


def _check_gradient(gradient: object, functions: list[object]) -> None:
    if gradient is None:
        return
    if not callable(gradient):
        raise GdanimError(f"{option('gradient')} must be a callable, not {described(gradient)}")
    if any(function is not functions[0] for function in functions):
        raise GdanimError(f"one {option('gradient')} can't be that of several functions")
    if not callable(functions[0]):
        raise GdanimError(
            f"{option('gradient')} goes with a callable; that of a formula or a model is worked out"
        )


def _formula_stem(formula: str) -> str:
    """Its letters and digits, and a checksum: x+y and x*y have the same letters."""
    letters = unicodedata.normalize("NFKD", formula).lower().replace("**", "").replace("^", "")
    words = "-".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_STEM].rstrip("-")
    checksum = zlib.crc32(formula.replace(" ", "").encode()) % 16**6
    return f"{words or 'function'}-{checksum:06x}"
