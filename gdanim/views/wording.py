"""Puts runs into words, in the chosen language and notation."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from gdanim.descent.comparison import differences, numbered
from gdanim.descent.run import Ending, Run
from gdanim.objectives.base import Objective
from gdanim.views.languages import LANGUAGES
from gdanim.views.look import Look
from gdanim.views.notations import NOTATIONS
from gdanim.views.numerals import Numerals

_PROPER_NAMES = {"nesterov": "Nesterov", "adagrad": "AdaGrad", "rmsprop": "RMSProp", "adam": "Adam"}
_TRAIT_SYMBOLS = {"momentum": "μ", "rho": "ρ", "beta1": "β₁", "beta2": "β₂", "eps": "ε"}
_UNIT = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]")
_SHORT_NAME = 12
_GO_WITHOUT_SAYING = {"optimizer": "gd", "batch_size": "full", "decay": 0}


class Wording:
    def __init__(self, look: Look) -> None:
        self._words = LANGUAGES[look.lang].words
        self.numerals = Numerals(LANGUAGES[look.lang].decimal)
        self.notation = NOTATIONS[look.notation]

    def __call__(self, key: str, *values: object, **named: object) -> str:
        return self._words[key].format(*values, **named)

    def symbols(self, objective: Objective) -> Sequence[str]:
        return self.notation.symbols(len(objective.names)) if objective.data else objective.names

    def vector(self, objective: Objective) -> str:
        if objective.data:
            return self.notation.vector
        return "x" if len(objective.names) == 1 else "(x, y)"

    def parameter_name(self, objective: Objective, index: int) -> str:
        """A long name goes without its unit: "Study time (hours/week)" is "Study time"."""
        if objective.data and index == 0:
            return self("intercept")
        brief = [
            _UNIT.sub("", name) if len(name) > _SHORT_NAME else name for name in objective.names
        ]
        return brief[index] if brief.count(brief[index]) == 1 else objective.names[index]

    def parameter_label(self, objective: Objective, index: int) -> str:
        if not objective.data:
            return objective.names[index]
        is_slope = index == 1 and len(objective.names) == 2
        name = self("slope") if is_slope else self.parameter_name(objective, index)
        return f"{self.symbols(objective)[index]} ({name})"

    def loss_symbol(self, objective: Objective) -> str:
        return self.notation.loss if objective.data else "f"

    def loss_label(self, objective: Objective) -> str:
        return self(objective.loss_name) if objective.data else f"f({', '.join(objective.names)})"

    def failure(self, run: Run) -> str:
        """Why the run broke off, or nothing if it didn't."""
        if run.status != "diverged":
            return ""
        return self("undefined" if run.ending is Ending.LEFT_DOMAIN else "diverged")

    def run_labels(self, runs: Sequence[Run]) -> list[str]:
        """What tells compared runs apart; for a lone run, how it descends."""
        if len(runs) == 1:
            traits = runs[0].traits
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
            rate, word = value
            return f"α = {self.numerals.short(rate)}" + (f" ({self(word)})" if word else "")
        if name == "init":
            return f"{self('start')} {self.numerals.point(value)}"
        if name in _TRAIT_SYMBOLS:
            return f"{_TRAIT_SYMBOLS[name]} = {self.numerals.short(value)}"
        if name in ("predictors", "function"):
            return str(value)
        if isinstance(value, str):
            return self(value) if value in self._words else _PROPER_NAMES.get(value, value)
        return self(name, self.numerals.short(value))

    def alt_text(self, runs: Sequence[Run]) -> str:
        objective = runs[0].objective
        if data := objective.data:
            subject = self("alt_data", y=data.response, x=", ".join(data.x_names), rows=len(data.y))
        else:
            function = objective.traits.get("function", self.loss_label(objective))
            subject = self("alt_function", function=function)
        return " ".join([subject, *map(self._alt_run, runs, self.run_labels(runs))])

    def _alt_run(self, run: Run, label: str) -> str:
        sizes = run.objective.parameter_sizes()
        values = zip(self.symbols(run.objective), run.path[-1], sizes, strict=True)
        end = [f"{name} = {self.numerals.steady(value, size)}" for name, value, size in values]
        return self(
            "alt_run",
            label=self.numerals.joined([part for part in (label, self.failure(run)) if part])
            or self("gd"),
            first=self.numerals.short(run.losses[0]),
            last=self.numerals.short(run.loss),
            iterations=run.iterations,
            end=self.numerals.joined(end[:6] + ["…"] * (len(end) > 6)),
        )
