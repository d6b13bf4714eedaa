"""What sets compared runs apart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gdanim.descent.run import Run


def differences(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """For each run, those of its traits that another run has with a different value."""
    traits = [run.traits for run in runs]
    names = {name for own in traits for name in own}
    differing = {name for name in names if len({own[name] for own in traits if name in own}) > 1}
    if "optimizer" in differing:  # its own defaults go without saying
        differing -= {"eps"}
    if differing & {"degree", "predictors", "function"}:  # as does another model's own start
        differing -= {"init"}
    return [{name: value for name, value in own.items() if name in differing} for own in traits]


def numbered(labels: Sequence[str]) -> list[str]:
    """The labels, made distinct by number where they are equal or empty."""
    return [
        label if label and labels.count(label) == 1 else f"{label} #{number}".strip()
        for number, label in enumerate(labels, 1)
    ]


def labelled(runs: Sequence[Run]) -> list[Run]:
    """Name each run as its settings are spelt: what differs, and always the rate."""
    labels = []
    for run, differing in zip(runs, differences(runs), strict=True):
        always = {name: run.traits[name] for name in ("optimizer", "lr")}
        shown = differing | {"lr": always["lr"]} if differing else always
        labels.append(", ".join(_spelt(name, value) for name, value in shown.items()))
    return [replace(run, label=label) for run, label in zip(runs, numbered(labels), strict=True)]


def _spelt(name: str, value: Any) -> str:
    if name == "optimizer":
        return str(value)
    if name == "lr":
        return f"lr={value[0]:.6g}" + (f" ({value[1]})" if value[1] else "")
    if name == "init":
        return f"init=({', '.join(f'{number:.6g}' for number in value)})"
    return f"{name}={value}"
