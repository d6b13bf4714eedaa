"""What sets compared runs apart, and the labels that say so."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gdanim.descent.method import NAMED_RATES
from gdanim.descent.run import Run
from gdanim.settings import Settings

_FIRST = ("dataset", "function", "y", "x", "optimizer")  # in a label
_LAST = ("lr", "init", "seed")
_OFF_AT_ZERO = ("ridge", "lasso", "decay")


class _Trait(NamedTuple):
    asked: Any  # None where the choice was left to gdanim
    value: Any  # what the run used


def differences(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """For each run, the settings that set it apart, with the values that it used.

    A value that only followed from another, as a default rate does from the optimizer, is left out.
    """
    traits = [_traits(run) for run in runs]
    names = dict.fromkeys(name for own in traits for name in own)
    found = {name for name in names if _differs([own[name] for own in traits if name in own])}
    if len({run.objective.names for run in runs}) > 1 or "function" in found:
        found -= {"init"}  # each problem needs its own
    if "dataset" in found and len({own.get("dataset") for own in traits}) == len(runs):
        found -= {"x", "y"}  # as each data set has its own columns
    differing = sorted((name for name in names if name in found), key=_place)
    return [
        _without_absent({name: own[name].value for name in differing if name in own})
        for own in traits
    ]


def labelled(runs: Sequence[Run]) -> list[Run]:
    """Each run with its user's label, or else one that says what differs, or how it descends."""
    labels = []
    for run, differing in zip(runs, differences(runs), strict=True):
        shown = differing or {name: _traits(run)[name].value for name in ("optimizer", "lr")}
        labels.append(run.origin.label or ", ".join(_spelt(run, *item) for item in shown.items()))
    return [replace(run, label=label) for run, label in zip(runs, numbered(labels), strict=True)]


def numbered(labels: Sequence[str]) -> list[str]:
    """The labels, made distinct by number where they are equal or empty."""
    return [
        label if label and labels.count(label) == 1 else f"{label} #{number}".strip()
        for number, label in enumerate(labels, 1)
    ]


def _traits(run: Run) -> dict[str, _Trait]:
    """Every setting that had a say in the run."""
    traits = _function_traits(run) if run.objective.data is None else _data_traits(run)
    return traits if run.optimizer is None else traits | _descent_traits(run)


def _function_traits(run: Run) -> dict[str, _Trait]:
    function = run.origin.problem.function
    name = function if isinstance(function, str) else getattr(function, "__name__", "function")
    return {"function": _Trait(function, name)}


def _data_traits(run: Run) -> dict[str, _Trait]:
    problem, data = run.origin.problem, run.origin.data
    assert data is not None
    predictors = tuple(variable.name for variable in data.predictors)
    chosen = {"dataset": run.settings.get("dataset"), "x": predictors, "y": data.y_name}
    traits = {name: _Trait(value, value) for name, value in chosen.items() if value}
    used = {
        "model": "logistic" if data.classes else "linear",
        "scale": run.objective.scaling,
        "loss": run.objective.loss_name,
    }
    traits |= _declared_traits(problem, used)
    del traits["function"]
    return traits


def _descent_traits(run: Run) -> dict[str, _Trait]:
    method, stepper = run.origin.method, run.stepper
    assert stepper is not None
    search = stepper.line_search
    used = {
        **stepper.optimizer.hyperparameters,
        **(vars(search) if search else {}),
        "optimizer": stepper.optimizer.name,
        "lr": search.name if search else stepper.lr,
        "iterations": None if method.epochs else run.iterations,
        "batch_size": stepper.batches.size if stepper.batches else "full",
    }
    traits = _declared_traits(method, used)
    del traits["at"]
    usual = run.objective.suggested.get("optimizer", "gd")
    if method.optimizer is None and used["optimizer"] != usual:  # so the label names it
        traits["optimizer"] = _Trait(used["optimizer"], used["optimizer"])
    traits["init"] = _Trait(method.init, tuple(run.path[0].tolist()))
    return traits


def _declared_traits(settings: Settings, used: Mapping[str, Any]) -> dict[str, _Trait]:
    """`used` has the values that gdanim chose for settings that were left to it."""
    unused = settings.unused()
    asked = {name: getattr(settings, name) for name in settings.declared() if name not in unused}
    return {
        name: _Trait(value, used.get(name) if value is None else value)
        for name, value in asked.items()
    }


def _differs(traits: Sequence[_Trait]) -> bool:
    first, *others = traits
    was_asked = any(other.asked != first.asked for other in others)
    return was_asked and any(other.value != first.value for other in others)


def _place(name: str) -> int:
    order = (*_FIRST, "", *_LAST)  # "" is the place of all the others
    return order.index(name if name in order else "")


def _without_absent(values: dict[str, Any]) -> dict[str, Any]:
    """Beside a run with ridge, one with lasso needn't say that it has no ridge."""
    present = {
        name: value
        for name, value in values.items()
        if value is not None and (value or name not in _OFF_AT_ZERO)
    }
    return present or {name: "none" if value is None else value for name, value in values.items()}


def _spelt(run: Run, name: str, value: Any) -> str:
    if name in ("optimizer", "function"):
        return str(value)
    if name == "lr" and value in NAMED_RATES:
        return f"lr={run.lr:.6g} ({value})"
    return f"{name}={_written(value)}"


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        items = ", ".join(map(_written, value))
        return f"({items})" if len(value) > 1 else items or "none"
    return f"{value:.6g}" if isinstance(value, float) else str(value)
