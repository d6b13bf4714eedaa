"""What explains one step on a plane of the parameters: its parts, its trials or its ellipse."""

from collections.abc import Callable, Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats
from gdanim.figure.panel import Panel
from gdanim.figure.panel_axes import Key
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.stroke import Arrow, Marker, Pen
from gdanim.figure.style import Style
from gdanim.figure.timeline import Moment

_TURN = np.linspace(0, 2 * np.pi, 121)
_BRANCH = np.linspace(-6, 6, 121)


def refused_marker(style: Style) -> Marker:
    return Marker("X", 0.72 * style.em, style.ink, style.panel, 0.7 * style.unit)


class StepMarks:
    """`place` takes parameters to the plane."""

    def __init__(self, panel: Panel, shown: ShownRun, place: Callable[[Floats], Floats]) -> None:
        self._shown, self._place = shown, place
        style, words, run = panel.style, panel.words, shown.run
        assert run.optimizer
        search = run.stepper and run.stepper.line_search
        is_alone, width = len(panel.runs) == 1, 0.85 * style.line_width
        self._has_arrows = "step" in panel.context.view_names
        self._has_trials = bool(search and search.name == "backtracking") and is_alone
        is_flat = run.path.shape[1] == 2
        self._has_ellipse = run.optimizer.uses_hessian and is_flat and is_alone
        self._has_parts = self._has_arrows and is_alone and run.step(0).carried is not None

        colours = {"step": style.ink if is_alone else shown.colour}
        if self._has_parts:
            colours |= {"gradient": style.colour(2), "momentum": style.colour(1)}
        self._arrows = {
            name: panel.adopt(Arrow(own, style.panel, width)) for name, own in colours.items()
        }
        self._ray = panel.stroke(Pen(style.ink, style.unit, (1, 2)))
        self._refused = panel.stroke(marker=refused_marker(style))
        self._ellipse = panel.stroke(Pen(style.ink, 0.5 * style.line_width, (4, 2.5)))
        if self._has_arrows and is_alone:
            panel.keys += [
                Key(words(f"arrow_{name}"), pen=Pen(own, width)) for name, own in colours.items()
            ]
        panel.keys += [Key(words("refused"), self._refused.marker)] * self._has_trials
        panel.keys += [Key(words("quadratic"), pen=self._ellipse.pen)] * self._has_ellipse

    def trials(self, iteration: int) -> Floats:
        """The places that this step refused."""
        run = self._shown.run
        if not self._has_trials or iteration >= run.iterations:
            return np.empty((0, 2))
        step = run.step(iteration)
        return self._place(run.path[iteration] - np.outer(step.trials, step.direction))

    def at(self, moment: Moment) -> Iterator[Artist]:
        if not (self._has_arrows or self._has_trials or self._has_ellipse):
            return
        # A still stands for the whole run, and its first steps are the ones that can be seen.
        iteration = 0 if moment.traces and not self._has_arrows else self._shown.step(moment)
        run = self._shown.run
        step, (old, new) = run.step(iteration), run.path[iteration : iteration + 2]
        start, end = self._place(old), self._place(new)
        if self._has_ellipse and step.hessian is not None:
            yield self._ellipse.set_points(
                self._place(_level_set(old, step.gradient, step.hessian))
            )
        if len(trials := self.trials(iteration)):
            yield self._ray.set_points(np.array([start, trials[0]]))
            yield self._refused.set_points(trials)
        if self._has_parts and step.carried is not None:
            joint = self._place(old - step.rate * step.carried)
            yield self._arrows["momentum"].set_points(np.array([start, joint]))
            yield self._arrows["gradient"].set_points(np.array([joint, end]))
        if self._has_arrows:
            yield self._arrows["step"].set_points(np.array([start, end]))


def _level_set(point: Floats, gradient: Floats, hessian: Floats) -> Floats:
    """The quadratic model's contour through the point: an ellipse or, at a saddle, a hyperbola."""
    curvatures, axes = np.linalg.eigh(hessian)
    if np.abs(curvatures).min() <= 1e-12 * np.abs(curvatures).max():
        return np.empty((0, 2))
    offset = axes.T @ gradient / curvatures
    level = float(curvatures @ offset**2)
    radii = np.sqrt(np.abs(level / curvatures))
    if curvatures[0] * curvatures[1] > 0:
        shape = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
    else:
        branch = np.column_stack([np.cosh(_BRANCH), np.sinh(_BRANCH)])[:, :: 1 if level < 0 else -1]
        shape = np.vstack([branch, [np.nan, np.nan], -branch])
    points: Floats = point + (shape * radii - offset) @ axes.T
    return points
