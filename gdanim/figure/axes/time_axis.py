"""An axis of iterations or epochs, long enough for the action and no longer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel, Update
from gdanim.figure.shown_run import ShownRun, counts_epochs
from gdanim.figure.timeline import Moment

_SETTLED = 0.02  # of the panel's height: a curve this near its last value has stopped moving
_AFTER_SETTLING = 2.3  # times as long as that took, so that it is seen to stay
_STILL_TO_GO = 0.15  # of the way to the minimum
_AFTER_LEAVING = 1.15
_AFTER_PLUNGING = 3.5
_ROUND_ENDS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


class TimeAxis:
    def __init__(self, panel: Panel, unit: str | None = None, scale: str = "linear") -> None:
        self._panel, self._is_log = panel, scale == "log"
        by_epoch = counts_epochs([shown.run for shown in panel.context.runs])
        unit = unit or ("epoch" if by_epoch else "iteration")
        self._in_epochs = unit == "epoch"
        times = [self._count(own, np.array([1, max(own.run.iterations, 1)])) for own in panel.peers]
        first, last = float(np.min(times)), float(np.max(times))
        is_whole = last >= 2 or not self._in_epochs
        self.whole = Axis(0, last, panel.words(unit), kind="whole" if is_whole else "number")
        if self._is_log:
            self.whole = replace(self.whole, low=first, high=max(last, 10 * first), scale="log")

    def _count(self, shown: ShownRun, iterations: Indices) -> Floats:
        return iterations / (shown.run.steps_per_epoch if self._in_epochs else 1)

    def of(self, shown: ShownRun, iterations: Indices) -> Floats:
        """A log axis has no place for the start."""
        times = self._count(shown, iterations)
        return np.where(iterations > 0, times, np.nan) if self._is_log else times

    def cropped(
        self, curves: Sequence[Curve] = (), y: Axis | None = None, least: float = 0
    ) -> Axis:
        """It ends some time after the parameters, and any curves on `y`, have settled or left."""
        peers = self._panel.peers
        if self._is_log or all(own.is_short for own in peers):
            return self.whole
        # Beside the coefficients it waits as they do, so that the two axes agree.
        is_patient = "coefficients" in self._panel.context.view_names
        ends = [self._settling(own) if is_patient else self._most_of_the_way(own) for own in peers]
        if y:
            own_ends = [_end_of_action(curve, y) for curve in curves]
            plunges = [
                end for end, own in zip(own_ends, curves, strict=True) if own.points[-1, 1] < y.low
            ]
            # Beside those, a slow run's line only goes on as it began.
            if plunges and y.scale == "log":
                is_one_problem = len({own.run.objective.key for own in peers}) == 1
                longest = _AFTER_PLUNGING * max(plunges)
                ends = [min(end, longest) for end in ends]
                longest *= 1 if is_one_problem else _AFTER_PLUNGING
                own_ends = [min(end, longest) for end in own_ends]
            ends += own_ends
        end = max(*ends, least, 1 if self._in_epochs else 10)
        power = 10 ** math.floor(math.log10(end))
        end = next(lead * power for lead in _ROUND_ENDS if lead * power >= end)
        return replace(self.whole, high=end) if end < 0.7 * self.whole.high else self.whole

    def _most_of_the_way(self, shown: ShownRun) -> float:
        """When the parameters have made it. Along a valley, they move on after the loss has."""
        if shown.leaves or shown.run.target is None:
            return 0
        return float(self._count(shown, np.array(shown.last_away(shown.run.target, _STILL_TO_GO))))

    def _settling(self, shown: ShownRun) -> float:
        row = shown.framed if shown.leaves else shown.last_away(shown.run.path[-1], _SETTLED)
        return _AFTER_SETTLING * float(self._count(shown, np.array(row)))

    def note_rest(self, x: Axis) -> None:
        """Say so if the axis ends before the header's count does."""
        panel, words = self._panel, self._panel.words
        if x.low <= 0 and x.high < self.whole.high:
            counts = [words.numerals.short(own.high, 7) for own in (x, self.whole)]
            note = words("first_epochs" if self._in_epochs else "first_iterations", *counts)
            if panel.style.regular.width(note, 0.85 * panel.style.small) > panel.size[0]:
                note = words("some_of", *counts)  # cut in its middle, it would give other numbers
            panel.keys.append(Key(note))

    def overrun_marks(self, curves: Sequence[Curve]) -> Update:
        """A run that goes on past the end of the axis leaves an arrowhead there."""
        panel, style = self._panel, self._panel.style
        marks = [
            panel.stroke(
                marker=Marker(">", 0.72 * style.em, own.shown.colour, style.panel, style.unit)
            )
            for own in curves
        ]
        for mark in marks:
            mark.set_clip_on(False)

        @cache
        def exit_point(curve: Curve, end: float) -> Floats:
            times, values = curve.points[np.isfinite(curve.points[:, 0])].T
            return np.array([end, np.interp(end, times, values)])

        def update(moment: Moment) -> Iterator[Artist]:
            end = panel.view_limits.x1
            for curve, mark in zip(curves, marks, strict=True):
                if curve.at(moment)[0] > end and panel.holds(point := exit_point(curve, end)):
                    yield mark.set_points(point[np.newaxis])

        return update


def _end_of_action(curve: Curve, y: Axis) -> float:
    times, values = curve.points.T
    low, high = y.low, y.high
    if y.scale == "log":
        values, low, high = np.log(values), math.log(low), math.log(high)
    heights = ((values - low) / (high - low)).clip(-0.02, 1.02)
    moving = np.flatnonzero(np.abs(heights - heights[-1]) > _SETTLED)
    settled = float(times[min(moving[-1] + 1, len(times) - 1)]) if len(moving) else 0.0
    return settled * (_AFTER_SETTLING if 0 <= heights[-1] <= 1 else _AFTER_LEAVING)
