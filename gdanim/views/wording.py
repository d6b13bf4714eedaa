"""Puts runs into words, in the chosen language and notation."""

from collections.abc import Mapping, Sequence
from typing import Any

from gdanim.descent.comparison import differences, numbered
from gdanim.descent.ending import Ending
from gdanim.descent.run import Run
from gdanim.views.languages import LANGUAGES
from gdanim.views.look import Look
from gdanim.views.notations import NOTATIONS
from gdanim.views.numerals import Numerals

_PROPER_NAMES = {"nesterov": "Nesterov", "adagrad": "AdaGrad", "rmsprop": "RMSProp", "adam": "Adam"}
_TRAIT_SYMBOLS = {"momentum": "μ", "rho": "ρ", "beta1": "β₁", "beta2": "β₂", "eps": "ε"}
_GO_WITHOUT_SAYING = {"optimizer": "gd", "batch_size": "full", "decay": 0}


class Wording:
    def __init__(self, look: Look) -> None:
        self._words = LANGUAGES[look.lang].words
        self.numerals = Numerals(LANGUAGES[look.lang].decimal)
        self.notation = NOTATIONS[look.notation]

    def __call__(self, key: str, *values: object, **named: object) -> str:
        return self._words[key].format(*values, **named)

    def failure(self, run: Run) -> str:
        """Why the run broke off, or nothing if it didn't."""
        if run.status != "diverged":
            return ""
        return self("undefined" if run.ending is Ending.LEFT_DOMAIN else "diverged")

    def run_labels(self, runs: Sequence[Run]) -> list[str]:
        """What tells compared runs apart; for a lone run, how it descends."""
        if len(runs) == 1:
            run = runs[0]
            traits = {
                name: run.settings[name] for name in _GO_WITHOUT_SAYING if name in run.settings
            }
            if run.lr:
                traits["lr"] = run.lr
            shown: dict[str, Any] = {
                name: traits[name]
                for name in ("optimizer", "batch_size", "lr", "decay")
                if name in traits and traits[name] != _GO_WITHOUT_SAYING.get(name)
            }
            return [runs[0].settings.get("label") or self.traits(shown)]
        stepped = [run for run in runs if run.stepper]
        differing = dict(zip(stepped, differences(stepped), strict=True))
        return numbered(
            [
                run.settings.get("label")
                or self.traits(differing.get(run, {}))
                or (self.run_labels([run])[0] if len(stepped) < len(runs) else "")
                for run in runs
            ]
        )

    def traits(self, traits: Mapping[str, Any]) -> str:
        return self.numerals.joined([self._trait(name, value) for name, value in traits.items()])

    def _trait(self, name: str, value: Any) -> str:
        if name == "lr":
            if isinstance(value, str):
                return self(value)
            rate, word = value if isinstance(value, tuple) else (value, None)
            return f"α = {self.numerals.short(rate)}" + (f" ({self(word)})" if word else "")
        if name == "init":
            return f"{self('start')} {self.numerals.point(value)}"
        if name in _TRAIT_SYMBOLS:
            return f"{_TRAIT_SYMBOLS[name]} = {self.numerals.short(value)}"
        if name in ("predictors", "function"):
            return str(value)
        if isinstance(value, str):
            return self(value) if value in self._words else _PROPER_NAMES.get(value, value)
        if name not in self._words or isinstance(value, tuple):
            return f"{name} {value}"
        return self(name, self.numerals.short(value))
