"""The record of one descent."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gdanim.arrays import Floats, Indices
from gdanim.descent import report, series
from gdanim.descent.ending import Ending
from gdanim.descent.optimizers import Optimizer
from gdanim.descent.origin import Origin
from gdanim.descent.step import Step
from gdanim.descent.stepper import Stepper
from gdanim.descent.trace import Trace
from gdanim.descent.verdict import Verdict
from gdanim.problems.objective import Objective

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    trace: Trace
    verdict: Verdict
    origin: Origin
    recorded: tuple[int, ...] = ()
    label: str = ""

    @property
    def objective(self) -> Objective:
        return self.trace.objective

    @property
    def settings(self) -> Mapping[str, Any]:
        """Those that its user gave, without folders or data."""
        settings = self.origin.settings
        if self.stepper is None:  # a replay's start is a row of its iterates
            settings.pop("init", None)
        return MappingProxyType(settings)

    @property
    def stepper(self) -> Stepper | None:
        """The rule, rate and batches that it used. None for a replay."""
        return self.trace.stepper

    @property
    def optimizer(self) -> Optimizer | None:
        return self.stepper.optimizer if self.stepper else None

    @property
    def lr(self) -> float | None:
        """The rate before any decay. None for a replay, and where a line search chose each one."""
        return None if self.stepper is None or self.stepper.line_search else self.stepper.lr

    @property
    def steps_per_epoch(self) -> int:
        return self.stepper.batches.per_epoch if self.stepper and self.stepper.batches else 1

    @property
    def iterations(self) -> int:
        return self.trace.iterations

    @property
    def path(self) -> Floats:
        """The parameters at every iteration, with the start as row 0."""
        return self.trace.path

    @property
    def losses(self) -> Floats:
        """At every iteration, on all the training rows. `series` works out only those asked for."""
        return self.trace.losses

    @property
    def loss(self) -> float:
        return float(self.series("loss", [self.iterations])[0])

    def series(self, name: str, iterations: ArrayLike | None = None) -> Floats:
        """`loss`, `gap`, `gradient`, `distance` or a metric, at these iterations or at all."""
        chosen = np.arange(len(self.path)) if iterations is None else iterations
        return series.at(self.verdict.diagnostics, name, np.asarray(chosen, dtype=np.intp))

    def step(self, iteration: int) -> Step:
        """The step from this iteration to the next."""
        return self.trace.step(iteration)

    @cached_property
    def undefined_end(self) -> Floats | None:
        """Where its last step led, if the function has no value there."""
        if self.trace.attempts == self.iterations:
            return None
        step = self.step(self.iterations)
        with np.errstate(all="ignore"):  # at the domain's edge, the slope may be infinite
            end: Floats = self.path[-1] - step.rate * step.direction
        return end if np.isfinite(end).all() else None

    def batch(self, iteration: int) -> Indices | None:
        """The rows that the step from this iteration saw, unless it saw them all."""
        return self.stepper.batches.of(iteration) if self.stepper and self.stepper.batches else None

    @property
    def ending(self) -> Ending:
        return self.verdict.ending

    @property
    def status(self) -> str:
        """converged, stopped or diverged."""
        return self.ending.status

    @property
    def converged_at(self) -> int | None:
        """The iteration from which it stays converged."""
        return self.verdict.converged_at

    @cached_property
    def best_iteration(self) -> int | None:
        """The iteration with the least validation loss."""
        return series.best_iteration(self.trace)

    @property
    def target(self) -> Floats | None:
        """The optimum that this run was heading for."""
        return self.verdict.diagnostics.target

    @property
    def parameters(self) -> dict[str, float]:
        return report.named(self.objective, self.objective.all_parameters(self.path[-1])) or {}

    @property
    def original_units(self) -> dict[str, float] | None:
        return report.named(self.objective, self.objective.original_units(self.path[-1]))

    @property
    def optimum(self) -> dict[str, Any] | None:
        """The exact solution: its loss, parameters and original_units."""
        return None if self.target is None else report.at_point(self.objective, self.target)

    @property
    def message(self) -> str:
        """One line on how the run ended, with what would help."""
        return self.verdict.message()

    @property
    def needs_attention(self) -> bool:
        is_the_lesson = self.origin.compares_scales and self.status == "stopped"
        return self.verdict.needs_attention and not is_the_lesson

    @property
    def history(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.history_columns())

    def history_columns(self) -> dict[str, list[Any]]:
        recorded = list(self.recorded)
        first: dict[str, list[Any]] = {
            "run": [self.label] * len(recorded),
            "iteration": recorded,
            "loss": self.series("loss", recorded).tolist(),
        }
        return report.history_columns(first, self.objective, self.path[recorded])

    def summary(self) -> dict[str, Any]:
        """The result as `gdanim fit --json` gives it."""
        objective, target = self.objective, self.target
        ending = ("label", "status", "message", "iterations", "converged_at")
        return {
            **{name: getattr(self, name) for name in ending},
            **({"best_iteration": self.best_iteration} if objective.validation else {}),
            "optimizer": self.optimizer and self.optimizer.name,
            "lr": self.lr,
            "scale": objective.data and objective.scaling,
            **report.at_point(objective, self.path[-1]),
            "loss": self.loss,
            "optimum": self.optimum,
            "optimum_is_global": None if target is None else bool(objective.is_global(target)),
            "classes": objective.data and objective.data.classes,
        }

    def __repr__(self) -> str:
        return report.Table(self.summary(), self.objective).as_text()

    def _repr_html_(self) -> str:
        return report.Table(self.summary(), self.objective).as_html()
