"""What explains the steps on a plane of the parameters: arrows, trials, angles or an ellipse."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats
from gdanim.descent.ending import Ending
from gdanim.descent.line_search import Exact
from gdanim.descent.optimizers.second_order import Curvatures
from gdanim.descent.run import Run
from gdanim.figure.artists.stroke import Arrow, Marker, Pen, segments
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.free_space import LABEL
from gdanim.figure.landscapes.saddles import saddle_passed
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps.step_arrows import StepArrows
from gdanim.figure.steps.trials import Place, Trials, backtracks
from gdanim.figure.timeline import Moment

_TURN = np.linspace(0, 2 * np.pi, 121)
_BRANCH = np.linspace(-6, 6, 121)
_STEPS_IN_STILL = 3
_MOST_ANGLES = 40
_ANGLE_SIDE = 0.8  # in ems
_SQUARE = 0.01  # the cosine up to which an angle looks right
_FALSE_ENDS = {Ending.MAXIMUM: "maximum", Ending.SADDLE: "saddle"}


def explained_steps(panel: Panel, shown: ShownRun, moment: Moment) -> list[int]:
    """A still stands for the whole run, and its first steps are the ones that can be seen."""
    if moment.traces and "step" not in panel.context.view_names:
        return list(range(min(shown.run.iterations, _STEPS_IN_STILL)))
    return [shown.step(moment)]


def takes_newton_steps(run: Run) -> bool:
    has_steps = run.iterations or run.undefined_end is not None
    return bool(run.optimizer and run.optimizer.uses_hessian and has_steps)


def mark_false_ends(panel: Panel, place: Place) -> None:
    """Name each maximum or saddle where a run stops or lingers, which would pass for a minimum."""
    style, marked = panel.style, list[Floats]()
    runs = (shown.run for shown in panel.runs if shown.run.ending in _FALSE_ENDS)
    found = [(_FALSE_ENDS[run.ending], run.path[-1]) for run in runs]
    if (saddle := saddle_passed(panel)) is not None:
        found.append(("saddle" * panel.is_first, saddle))
    for name, point in found:
        end = place(point[np.newaxis])
        spot = panel.to_points(end)
        if all(np.abs(spot - other).max() > style.em for other in marked):
            marked.append(spot)
            diamond = Marker("D", 0.95 * style.em, style.panel, style.ink, style.unit)
            panel.fix(end, marker=diamond, zorder=5)
            panel.space.add_points(spot, LABEL, 0.25 * style.em)
            if name:
                panel.label(panel.words(name), end, style.ink)


class StepMarks:
    """Make it once the paths and minima are in the panel's `space`, and before any labels."""

    def __init__(self, panel: Panel, shown: ShownRun, place: Place) -> None:
        self._panel, self._shown, self._place = panel, shown, place
        style, run = panel.style, shown.run
        assert run.stepper
        is_alone, has_table = len(panel.runs) == 1, "step" in panel.context.view_names
        self._trials = Trials(panel, shown, place) if backtracks(panel) else None
        self._arrows = StepArrows(panel, shown, place) if has_table and is_alone else None
        self._arrow = None
        if has_table and not is_alone:
            self._arrow = panel.adopt(Arrow(shown.colour, style.panel, style.line_width))
        self._rays = panel.stroke(Pen(style.ink, 1.2 * style.unit, (1.5, 2)))
        self._angles = panel.stroke(Pen(style.ink, 1.2 * style.unit))
        is_exact = isinstance(run.stepper.line_search, Exact) and run.path.shape[1] == 2
        self._corners = self._right_angles() if is_exact else {}

        self._has_ellipse = _has_ellipse(panel)
        centre = Marker("P", 0.7 * style.em, style.ink, style.panel, 0.7 * style.unit)
        dashed = Pen(style.ink, 0.5 * style.line_width, (4, 2.5))
        self._hyperbola = panel.stroke(dashed)
        self._ellipse = panel.stroke(replace(dashed, fill=("white", 0.1 if style.is_dark else 0.3)))
        self._centre = panel.stroke(marker=centre)
        if self._has_ellipse:
            panel.keys += [
                Key(panel.words("quadratic"), pen=dashed),
                Key(panel.words("its_centre"), centre),
            ]

    def _right_angles(self) -> dict[int, Floats]:
        """The sign for each iteration whose steps meet at one, as they are drawn."""
        panel, side = self._panel, _ANGLE_SIDE * self._panel.style.em
        places = self._place(self._shown.run.path[: _MOST_ANGLES + 2])
        spots, corners = panel.to_points(places), {}
        for at in range(1, len(places) - 1):
            legs = spots[[at - 1, at + 1]] - spots[at]
            lengths = np.hypot(*legs.T)
            if lengths.min() > 1.2 * side and abs(legs[0] @ legs[1]) < _SQUARE * lengths.prod():
                shares = min(side, 0.3 * lengths.min()) / lengths[:, np.newaxis]
                back, on = shares * (places[[at - 1, at + 1]] - places[at])
                corners[at] = places[at] + np.array([back, back + on, on, np.full(2, np.nan)])
        return corners

    def at(self, moment: Moment) -> Iterator[Artist]:
        shown, run = self._shown, self._shown.run
        steps = explained_steps(self._panel, shown, moment)
        if passed := [
            own for at, own in self._corners.items() if at + 0.3 < shown.position(moment)
        ]:
            yield self._angles.set_points(np.vstack(passed))
        if self._has_ellipse:
            yield from self._quadratic_model(steps[0])
        if self._trials:
            farthest = np.array([self._trials.places(number)[0] for number in steps])
            yield self._rays.set_points(segments(self._place(run.path[steps]), farthest))
            yield from self._trials.at(steps)
        if self._arrows:
            yield from self._arrows.at(steps[0])
        if self._arrow:
            yield self._arrow.set_points(self._place(run.path[steps[0] : steps[0] + 2]))

    def _quadratic_model(self, iteration: int) -> Iterator[Artist]:
        run = self._shown.run
        if len(points := _model_contour(run, iteration)):
            is_closed = np.isfinite(points).all()
            yield (self._ellipse if is_closed else self._hyperbola).set_points(self._place(points))
            centre = run.path[iteration] - run.step(iteration).direction
            yield self._centre.set_points(self._place(centre[np.newaxis]))


def _has_ellipse(panel: Panel) -> bool:
    run, *others = (shown.run for shown in panel.runs)
    return takes_newton_steps(run) and run.path.shape[1] == 2 and not others


def _model_contour(run: Run, iteration: int) -> Floats:
    """Of the quadratic model, through the point: an ellipse or, at a saddle, a hyperbola."""
    step = run.step(iteration)
    if step.hessian is None or (model := Curvatures.of(step.hessian)).is_singular:
        return np.empty((0, 2))
    level = float(step.direction @ step.hessian @ step.direction)
    if model.values.prod() > 0:
        shape = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
    else:
        branch = np.column_stack([np.cosh(_BRANCH), np.sinh(_BRANCH)])[:, :: 1 if level < 0 else -1]
        shape = np.vstack([branch, [np.nan, np.nan], -branch])
    offsets = shape * np.sqrt(np.abs(level / model.values)) @ model.axes.T / model.units
    points: Floats = run.path[iteration] - step.direction + offsets
    return points
