"""The record of one descent."""

import enum
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gdanim.arrays import Floats, between_rows
from gdanim.descent import report
from gdanim.descent.stepper import Stepper
from gdanim.objectives.base import Objective

if TYPE_CHECKING:
    import pandas as pd

CONVERGED_GAP = 1e-4
NEAR_GAP = 1e-2  # near enough for a run that --tol ended
_FAR_GAP = 5e-2
_SWINGS_FRAMED = 4


class Ending(enum.Enum):
    CONVERGED = enum.auto()
    OUT_OF_ITERATIONS = enum.auto()
    STALLED = enum.auto()
    DIVERGED = enum.auto()
    UNBOUNDED = enum.auto()
    LEFT_DOMAIN = enum.auto()


_STATUS = {
    Ending.CONVERGED: "converged",
    Ending.OUT_OF_ITERATIONS: "stopped",
    Ending.STALLED: "stopped",
}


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

    def __post_init__(self) -> None:
        self.path.flags.writeable = self.losses.flags.writeable = False

    @property
    def status(self) -> str:
        """converged, stopped or diverged."""
        return _STATUS.get(self.ending, "diverged")

    @property
    def iterations(self) -> int:
        return len(self.path) - 1

    @property
    def lr(self) -> float | None:
        return self.stepper.lr if self.stepper else None

    @property
    def loss(self) -> float:
        return float(self.losses[-1])

    @property
    def parameters(self) -> dict[str, float]:
        return dict(zip(self.objective.names, self.path[-1].tolist(), strict=True))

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
        return self._verdict[0]

    @property
    def needs_attention(self) -> bool:
        return self._verdict[1]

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
        head = ("label", "status", "message", "iterations", "lr")
        tail = ("loss", "parameters", "original_units", "optimum")
        data = self.objective.data
        return {name: getattr(self, name) for name in head + tail} | {
            "classes": data and data.classes
        }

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
            return max(1, int(np.argmax(heights > 20 * max(height, self.objective.loss_scale))))
        near = np.logical_and.accumulate(heights <= 20 * height)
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

    @cached_property
    def _verdict(self) -> tuple[str, bool]:
        count = f"{self.iterations:,} iteration{'' if self.iterations == 1 else 's'}"
        if self.ending is Ending.CONVERGED:
            return f"converged in {count}", False
        if self.ending is Ending.LEFT_DOMAIN:
            mend = "Try a smaller --lr or another --init"
            return (
                f"stopped after {count}: the next step leaves the function's domain. {mend}",
                True,
            )
        if self.ending is Ending.UNBOUNDED:
            return f"diverged after {count}: the function falls without bound this way", True
        if self.ending is Ending.DIVERGED:
            return f"diverged after {count}. {self._stable_rates()}", True
        is_far = self.objective.gap(self.path[-1], self.path[0]) > _FAR_GAP
        cause = "steps fell below --tol" if self.ending is Ending.STALLED else "stopped"
        where = "far from the optimum" if is_far else "close to the optimum but not converged"
        if self.target is None:
            where = "not converged"
        return f"{cause} after {count}, {where}: {self._advice()}", is_far

    def _stable_rates(self) -> str:
        limit = self.stepper and self.stepper.stable_below()
        if not self.stepper or not limit or self.stepper.lr < limit:
            return "Try a smaller rate"
        if self.stepper.batches or not self.objective.curvature:
            return f"Rates below {limit:.6g} are safe here"
        return f"The largest stable rate here is {limit:.6g}"

    def _advice(self) -> str:
        if advice := self.objective.advice():
            return advice
        if self.ending is Ending.STALLED:
            return "a smaller --tol or a larger --lr would help"
        recent = self.losses[-math.ceil(len(self.losses) / 10) - 1 :]
        is_noisy = self.stepper and (self.stepper.batches or not self.stepper.optimizer.stability())
        if is_noisy and (np.diff(recent) > 0).mean() > 0.25:
            return "the loss still jumps about, so more --decay or a smaller --lr would help"
        limit = self.stepper and self.stepper.stable_below()
        if self.stepper and limit and self.stepper.lr < limit / 3:
            return f"more --iterations, or a larger --lr such as {limit / 2:.2g}, would help"
        return "more --iterations would help"
