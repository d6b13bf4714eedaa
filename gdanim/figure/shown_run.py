"""A run as a figure shows it: its label, its colour, and the part of it that must be in view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Indices, between_rows, log_spread_over, spread_over
from gdanim.descent.ending import Ending
from gdanim.descent.run import Run
from gdanim.figure.styling.style import MARKERS, Style
from gdanim.figure.timeline import FEW_STEPS, Moment
from gdanim.text.markup import joined
from gdanim.text.numerals import Numerals
from gdanim.text.quantities import Quantities
from gdanim.text.run_labels import failure
from gdanim.text.words import Words

_SWINGS_FRAMED = 4
_FRAMED_GROWTH = 20  # of the loss
_RUNAWAY_GROWTH = 1000
_FRAMED_DISTANCE = 2.5  # of a run that has no minimum ahead, in its start's distances from zero
_SAMPLED_ITERATIONS = 400
_ARRIVED = 0.04  # of the way
_TINY_LOSS = 1e-12  # of an ordinary one
_ROUNDING = 1e-15  # of a parameter
_ROUNDED_PARAMETERS = 10  # enough to tell by


@dataclass(frozen=True, eq=False)
class ShownRun:
    run: Run
    quantities: Quantities
    label: str
    colour: str
    dashes: tuple[float, ...]
    marker: str
    pace: float  # its iterations for each of the figure's: below 1 where epochs keep time
    loss_numerals: Numerals

    @property
    def end(self) -> float:
        """The figure's iteration at which it ends."""
        return self.run.iterations / self.pace

    def losses(self, iterations: Indices) -> Floats:
        """In the units that are shown."""
        return self.quantities.shown_loss(self.run.series("loss", iterations))

    def is_nearly_zero(self, iteration: int, loss: float) -> bool:
        """Whether a loss there is no more than the last step's rounding would make of zero."""
        objective, rows = self.run.objective, self.run.path[max(iteration - 1, 0) : iteration + 1]
        if not 0 < abs(loss) < _TINY_LOSS * objective.loss_scale:
            return False
        rounding = np.diag(_ROUNDING * np.abs(rows).max(axis=0))[:_ROUNDED_PARAMETERS]
        with np.errstate(all="ignore"):
            changes = objective.loss(rows[-1] + rounding) - objective.loss(rows[-1])
        return bool(np.abs(changes).sum() >= abs(loss))

    def position(self, moment: Moment) -> float:
        if self.pace == 1:  # asked many times in every frame
            return min(moment.position, self.run.iterations)
        # Beside runs with more steps in an epoch, it waits for each of its own.
        return float(np.floor(self.positions(np.array(moment.position))))

    def positions(self, of_figure: Floats) -> Floats:
        own = of_figure if self.pace == 1 else np.round(of_figure * self.pace, 9)
        return np.minimum(own, self.run.iterations)

    def iteration(self, moment: Moment) -> int:
        """The last one that it has reached."""
        return int(self.position(moment))

    def step(self, moment: Moment) -> int:
        """The step that leaves that iteration or, at the end, that led to it."""
        return max(min(self.iteration(moment), self.run.iterations - 1), 0)

    def point(self, moment: Moment) -> Floats:
        """Its parameters, at an iteration or on the straight step between two."""
        return between_rows(self.run.path, self.position(moment))

    @property
    def failure(self) -> str:
        """A run that is still in view hasn't been seen to fall without end."""
        if self.run.ending is Ending.UNBOUNDED and not self.leaves:
            return ""
        return failure(self.quantities.words, self.run)

    @property
    def last_label(self) -> str:
        """Its label once it is known how the run ends."""
        return joined(self.label, f": {self.unsaid_failure}") if self.unsaid_failure else self.label

    @property
    def unsaid_failure(self) -> str:
        """Unless its label says as much."""
        return "" if self.run.settings.get("lr") == "diverging" else self.failure

    @property
    def leaves(self) -> bool:
        return self.framed < len(self.run.path)

    @cached_property
    def rank_in_race(self) -> tuple[float, float]:
        """Higher for a run that ends lower or, as low, arrives sooner. Its head is on top."""
        run = self.run
        away = run.iterations if run.target is None else self.last_away(run.target, _ARRIVED)
        return -round(run.loss / run.objective.loss_scale, 12), -away / self.pace

    def last_away(self, goal: Floats, share: float) -> int:
        """About the last iteration at which it has more than this share of its way still to go."""
        path = self.run.path
        rows = log_spread_over(len(path), _SAMPLED_ITERATIONS)
        gaps = np.abs(path[rows] - goal).max(axis=1)
        return int(rows[gaps > share * gaps[0]].max(initial=0))

    @property
    def is_short(self) -> bool:
        """Whether its steps are few enough to be followed one by one."""
        return self.run.iterations <= FEW_STEPS

    @property
    def has_diverged(self) -> bool:
        return self.leaves and self.run.status == "diverged"

    @cached_property
    def framed(self) -> int:
        """How many rows may set a panel's limits: of a run that leaves, only its first swings."""
        run = self.run
        if run.ending is Ending.DIVERGED or _ends_far_above(run):
            return _first_swings(run)
        if run.objective.model or run.status == "converged" or run.target is not None:
            return len(run.path)
        reach = _FRAMED_DISTANCE * max(float(np.abs(run.path[0]).max()), 1)
        is_near = np.abs(run.path - run.path[0]).max(axis=1) <= reach
        return int(np.logical_and.accumulate(is_near).sum())

    @cached_property
    def usual_points(self) -> Floats:
        """A sample of the framed path."""
        return self.run.path[spread_over(self.framed, _SAMPLED_ITERATIONS)]


def _ends_far_above(run: Run) -> bool:
    """As a run does that would be seen to diverge if it were longer."""
    if run.target is None:
        return False
    first, last = run.objective.excess(run.path[[0, -1]], run.target)
    return bool(0 < _RUNAWAY_GROWTH * first < last) and run.verdict.is_far


def _first_swings(run: Run) -> int:
    losses = run.series("loss", np.arange(min(len(run.path), 10_000)))
    lowest = 0.0 if run.target is None else float(run.objective.loss(run.target))
    height = abs(losses[0] - lowest) or run.objective.loss_scale
    is_near = np.logical_and.accumulate(np.abs(losses - lowest) <= _FRAMED_GROWTH * height)
    return int((is_near & (np.cumsum(losses > losses[0]) < _SWINGS_FRAMED)).sum())


def show_runs(
    runs: Sequence[Run], labels: Sequence[str], style: Style, words: Words, is_original: bool
) -> list[ShownRun]:
    longest_epoch = max(run.steps_per_epoch for run in runs)
    quantities = [Quantities(run.objective, words, is_original) for run in runs]
    first_loss = max(
        abs(own.shown_loss(own.objective.loss(run.path[0])))
        for own, run in zip(quantities, runs, strict=True)
    )
    return [
        ShownRun(
            run,
            quantities[index],
            label,
            style.colour(index),
            style.dashes(index) if run.batch(0) is None else (),  # noise would break them up
            MARKERS[index] if style.is_grey else "o",
            run.steps_per_epoch / longest_epoch if counts_epochs(runs) else 1,
            words.numerals.alike_up_to(float(first_loss)),
        )
        for index, (run, label) in enumerate(zip(runs, labels, strict=True))
    ]


def overfits(run: Run) -> bool:
    """Whether its validation loss ends plainly above its least."""
    if run.best_iteration is None or run.status == "diverged":
        return False
    best, last = run.series("validation_loss", np.array([run.best_iteration, run.iterations]))
    return bool(last > 1.1 * best)


def counts_epochs(runs: Sequence[Run]) -> bool:
    return all("epochs" in run.settings for run in runs)


def count_starts(runs: Iterable[ShownRun]) -> int:
    return len({own.run.path[0].tobytes() for own in runs})
