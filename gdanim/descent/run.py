"""The record of one descent."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gdanim.arrays import Floats, between_rows
from gdanim.descent import report
from gdanim.descent.optimizers import Optimizer
from gdanim.descent.origin import Origin
from gdanim.descent.stepper import Stepper
from gdanim.descent.verdict import FAR_GAP, Ending, explain
from gdanim.problems.objective import Objective

if TYPE_CHECKING:
    import pandas as pd

_SWINGS_FRAMED = 4
_FRAMED_GROWTH = 20  # of the loss


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    objective: Objective
    stepper: Stepper | None  # None for the iterates of someone else's loop
    path: Floats  # every iteration, with the start as row 0
    losses: Floats  # at each row of the path, always on the full data
    recorded: tuple[int, ...]
    ending: Ending
    settings: Mapping[str, Any]  # those that made it, without folders or data
    label: str = ""
    origin: Origin = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        self.path.flags.writeable = self.losses.flags.writeable = False

    @property
    def status(self) -> str:
        """converged, stopped or diverged."""
        return self.ending.status

    @property
    def iterations(self) -> int:
        return len(self.path) - 1

    @property
    def optimizer(self) -> Optimizer | None:
        return self.stepper.optimizer if self.stepper else None

    @property
    def steps_per_epoch(self) -> int:
        batches = self.stepper.batches if self.stepper else None
        return math.ceil(batches.rows / batches.size) if batches else 1

    @property
    def lr(self) -> float | None:
        return self.stepper.lr if self.stepper else None

    @property
    def loss(self) -> float:
        return float(self.losses[-1])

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
        return explain(self)

    @property
    def needs_attention(self) -> bool:
        if self.status == "stopped":
            return self.objective.gap(self.path[-1], self.path[0]) > FAR_GAP
        return self.status == "diverged"

    @property
    def history(self) -> "pd.DataFrame":
        import pandas as pd

        header, *rows = self.history_rows()
        return pd.DataFrame(rows, columns=header)

    def history_rows(self) -> list[list[Any]]:
        return [["run", "iteration", "loss", *self.objective.names]] + [
            [self.label, t, float(self.losses[t]), *self.path[t].tolist()] for t in self.recorded
        ]

    def summary(self) -> dict[str, Any]:
        """The result as `gdanim fit --json` gives it."""
        ending = ("label", "status", "message", "iterations", "lr")
        result = ("loss", "parameters", "original_units", "optimum")
        classes = self.objective.data and self.objective.data.classes
        return {name: getattr(self, name) for name in ending + result} | {"classes": classes}

    def __repr__(self) -> str:
        return report.as_text(self.summary())

    def _repr_html_(self) -> str:
        return report.as_html(self.summary())

    @cached_property
    def target(self) -> Floats | None:
        """The optimum that this run was heading for."""
        return self.objective.optimum_near(self.path[self.framed - 1])

    @cached_property
    def framed(self) -> int:
        """How many rows may set a figure's limits: of a diverging run, only its first swings."""
        if self.ending not in (Ending.DIVERGED, Ending.UNBOUNDED):
            return len(self.path)
        optimum = self.objective.optimum_near(self.path[0])
        lowest = 0.0 if optimum is None else float(self.objective.loss(optimum))
        height = abs(self.losses[0] - lowest) or self.objective.loss_scale
        heights = np.abs(self.losses - lowest)
        if self.ending is Ending.UNBOUNDED:
            return max(
                1, int(np.argmax(heights > _FRAMED_GROWTH * max(height, self.objective.loss_scale)))
            )
        near = np.logical_and.accumulate(heights <= _FRAMED_GROWTH * height)
        rising = np.cumsum(self.losses > self.losses[0])
        return int((near & (rising < _SWINGS_FRAMED)).sum())

    @property
    def traits(self) -> dict[str, Any]:
        """Everything that may set this run apart from another."""
        own: dict[str, Any] = {}
        if stepper := self.stepper:
            asked = self.settings.get("lr")
            own = {
                "optimizer": self.settings.get("optimizer", "gd"),
                "batch_size": stepper.batches.size if stepper.batches else "full",
                "lr": (stepper.lr, asked if isinstance(asked, str) else None),
                "decay": stepper.decay,
                **asdict(stepper.optimizer),
            }
        return self.objective.traits | own | {"init": tuple(self.path[0].tolist())}

    def point(self, position: float) -> Floats:
        """The parameters at an iteration, or on the straight step between two."""
        return between_rows(self.path, position)

    def step_at(self, position: float) -> int:
        """The step that is under way at a position, or that has just led to it."""
        return max(min(math.ceil(position), self.iterations) - 1, 0)
