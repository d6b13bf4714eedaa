"""Puts into words what tells runs apart, and how a run broke off."""

from collections.abc import Mapping, Sequence
from typing import Any

from gdanim.descent.comparison import differences, numbered
from gdanim.descent.ending import Ending
from gdanim.descent.optimizers.second_order import Curvatures, DownhillNewton
from gdanim.descent.run import Run
from gdanim.phrases import lowered
from gdanim.text.markup import typed
from gdanim.text.words import Words

_FAILURES = {
    Ending.DIVERGED: "diverged",
    Ending.UNBOUNDED: "unbounded",
    Ending.LEFT_DOMAIN: "undefined",
}
_CHECKED_STEPS = 50
_PENALTIES = ("ridge", "lasso")


def failure(words: Words, run: Run) -> str:
    """Why the run broke off, or nothing if it didn't."""
    return words(_FAILURES[run.ending]) if run.ending in _FAILURES else ""


def run_labels(words: Words, runs: Sequence[Run]) -> list[str]:
    """What tells compared runs apart. A lone run needs no label."""
    if len(runs) == 1:
        return [typed(runs[0].settings.get("label", ""))]
    stepped = [run for run in runs if run.optimizer]
    differing = dict(zip(stepped, differences(stepped), strict=True))
    if len({run.lr for run in stepped}) > 1 and len({type(run.optimizer) for run in stepped}) == 1:
        # Rates that were left to gdanim differ too, and may be the cause of what is seen.
        differing = {run: own | {"lr": method(run)["lr"]} for run, own in differing.items()}
    if any(run.objective.penalties for run in stepped):  # so may the scale, which weighs a penalty
        whitened = [run for run in stepped if run.objective.scaling == "whiten"]
        for run in whitened if len(whitened) < len(stepped) else ():
            differing[run] = differing[run] | {"scale": "whiten"}
    labels = [
        run.settings.get("label")
        or describe(words, run, differing.get(run, {}))
        or (describe(words, run, method(run)) if len(stepped) < len(runs) else "")
        for run in runs
    ]
    return [
        typed(label) if "label" in run.settings else label
        for run, label in zip(runs, numbered(labels), strict=True)
    ]


def method(run: Run) -> dict[str, Any]:
    """The settings worth printing about how a run descends, without those that go unsaid."""
    if not run.stepper:
        return {}
    search = run.stepper.line_search
    own: dict[str, Any] = {"optimizer": run.stepper.optimizer.name, **run.objective.penalties}
    own["batch_size"] = run.stepper.batches and run.stepper.batches.size
    own["lr"] = search.name if search else run.settings.get("lr") or run.lr
    optimizer = run.stepper.optimizer
    said = {"momentum", *run.settings}
    own |= {name: getattr(optimizer, name) for name in optimizer.symbols() if name in said}
    own["decay"] = run.stepper.decay or None
    return {name: value for name, value in own.items() if value not in (None, "gd")}


def describe(words: Words, run: Run, settings: Mapping[str, Any]) -> str:
    penalties = [name for name in _PENALTIES if name in settings]
    parts = [
        _setting(words, run, name, value)
        for name, value in settings.items()
        if name not in penalties or value
    ]
    if penalties and not run.objective.penalties:
        parts.insert(0, words("unpenalized"))
    return words.numerals.joined(parts)


def _setting(words: Words, run: Run, name: str, value: Any) -> str:
    numerals = words.numerals
    if name == "optimizer":
        return _optimizer(words, run)
    if name == "lr":
        return _rate(words, run, value)
    if name == "hidden":
        return words(name, "–".join(map(str, value))) if value else words("hidden=none")
    if f"{name}={value}" in words:
        return words(f"{name}={value}")
    if name == "init":
        return words(name, numerals.point(run.path[0].tolist()))
    if name == "function":
        return run.objective.title or run.objective.formula or str(value)
    if isinstance(value, str):
        return words(value) if name == "loss" else value
    if not isinstance(value, int | float):
        return numerals.joined([_item(words, item) for item in value])
    return _amount(words, run, name, value)


def _amount(words: Words, run: Run, name: str, value: float) -> str:
    number = words.numerals.short(value)
    if run.optimizer and name in run.optimizer.symbols():
        return f"{words.notation.renamed(run.optimizer.symbols())[name]} = {number}"
    if name == "validation":
        return f"{words(name)} {words.numerals.percent(value)}"
    return words(name, number) if name in words else f"{name} = {number}"


def _item(words: Words, item: Any) -> str:
    """A column's name, or a parameter with the value that it is held at."""
    if isinstance(item, tuple):
        return f"{item[0]} = {words.numerals.short(item[1])}"
    return str(item)


def _optimizer(words: Words, run: Run) -> str:
    assert run.optimizer
    name = run.optimizer.name
    return words(name) if name in ("gd", "momentum") else run.optimizer.title


def _rate(words: Words, run: Run, asked: float | str) -> str:
    name = words(f"lr={asked}") if isinstance(asked, str) else ""
    if run.lr is None or asked in ("exact", "backtracking"):
        return words.qualified(name, words("modified_hessian") * _modifies_hessian(run))
    rate = words.numerals.short(run.lr, 3 if name else 6)
    symbol = words.notation.rate + lowered(0) * bool(run.stepper and run.stepper.decay)
    return words.qualified(f"{symbol} = {rate}", name)


def _modifies_hessian(run: Run) -> bool:
    """Or the search would get the credit for Newton's change of direction."""
    if not isinstance(run.optimizer, DownhillNewton) or run.objective.data:
        return False
    points = run.path[: min(run.iterations, _CHECKED_STEPS)]
    return any(Curvatures.of(run.objective.hessian(own)).values[0] < 0 for own in points)
