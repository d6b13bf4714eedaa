"""The loss against one parameter: the curve, the ball on it and the ball's tangent."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.landscapes import domain, window
from gdanim.figure.landscapes.landmarks import (
    mark_minima,
    mark_starts,
    may_have_deeper,
    minima,
    name_minima,
    with_deepest,
)
from gdanim.figure.landscapes.options import chosen_parameters
from gdanim.figure.panel import Panel, Update
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps import trials
from gdanim.figure.steps.curve_marks import CurveMarks, has_parabola, parabola
from gdanim.figure.steps.step_marks import mark_false_ends
from gdanim.figure.timeline import Moment
from gdanim.problems.objective import Objective
from gdanim.views.view import View

_SAMPLES = 601
_MOVING_WORK = 3e5  # rows of data for each frame of a curve that moves
_MOST_TANGENTS = 3


@dataclass(frozen=True, kw_only=True)
class Cost(View):
    """The loss against one parameter. Any others are held where they are at that moment."""

    area, shape, names_runs = 2.2, 1.2, True

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        chosen_parameters(objective, settings)

    def uses(self, objective: Objective) -> tuple[str, ...]:
        return ("parameters",)

    def draw(self, ax: Axes, panel: Panel) -> Update:
        return CostCurve(panel).update


class CostCurve:
    def __init__(self, panel: Panel) -> None:
        self._panel, objective, style = panel, panel.objective, panel.style
        chosen = chosen_parameters(objective, panel.context.settings)
        self._index = (
            chosen[0] if chosen else int(len(objective.names) > 1 and bool(objective.model))
        )
        panel.parameters = [self._index]
        self._is_slice = len(objective.names) > 1
        x = panel.overridden_x(self._x_axis())
        y = self._y_axis(self._set_grid(x)[:, 1])
        vertices = [parabola(shown, 0)[0] for shown in panel.peers if has_parabola(shown)]
        marked = np.vstack([self._places(trials.nearer_trials(panel)), *vertices])
        x, y = trials.holding([x, y], marked, growth=0.6)
        (x,) = trials.holding([x], domain.exits(panel)[:, [self._index]], growth=1.5)
        x, y = panel.set_axes(x, y)
        loss_curve = self._set_grid(x)

        pen = Pen(style.landscape_line, style.line_width)
        self._slices = {shown: panel.stroke(pen) for shown in panel.runs if self._is_slice}
        for line in self._slices.values():
            line.set_zorder(1)
        panel.space.add_line(panel.to_points(loss_curve))
        if self._is_slice:
            panel.keys.append(Key(panel.words("held")))
        else:
            panel.fix(loss_curve, pen)
        curves = {own: Curve(own, partial(self._locate, own), objective.cost) for own in panel.runs}
        for shown, curve in curves.items():
            panel.trail(curve, panel.pen(shown, 0.6))
            panel.follow(curve.roughly)
        lowest = minima(panel)
        if not self._is_slice and may_have_deeper(objective):
            lowest = with_deepest(objective, lowest, loss_curve[:, :1], loss_curve[:, 1])
        mark_minima(panel, lowest, self._places(lowest))
        explained = panel.runs if len(panel.runs) <= _MOST_TANGENTS else ()
        self._marks = [CurveMarks(panel, shown, self._index, self._places) for shown in explained]
        mark_false_ends(panel, self._places)
        for shown, curve in curves.items():
            if (end := shown.run.undefined_end) is not None:
                last = curve.points[-1]
                domain.mark_exit(panel, shown, np.array([last, (end[self._index], last[1])]))
        if not self._is_slice and np.isnan(loss_curve).any():
            domain.shade_undefined(panel, lambda places: objective.loss(places[..., :1]), rows=2)
        mark_starts(panel, np.array([curve.points[0] for curve in curves.values()]))
        name_minima(panel, lowest, self._places(lowest))
        panel.name_paths(list(curves.values()), at_starts=True)

    def _set_grid(self, x: Axis) -> Floats:
        """Spread the grid along this axis, and return the curve through the first run's end."""
        cost, lead = self._panel.objective.cost, self._panel.runs[0]
        count = int(np.clip(_MOVING_WORK / cost, 41, 161)) if self._is_slice else _SAMPLES
        self._grid = np.linspace(x.low, x.high, count)
        return self._loss_curve(lead.run.path[lead.framed - 1])

    def _places(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            losses = self._panel.quantities.shown_loss(self._panel.objective.loss(points))
        return np.column_stack([points[:, self._index], losses])

    def _locate(self, shown: ShownRun, iterations: Indices) -> Floats:
        losses = shown.losses(iterations)
        return np.column_stack([shown.run.path[iterations, self._index], losses])

    def _along(self, point: Floats, values: Floats) -> Floats:
        points = np.tile(point, (len(values), 1))
        points[:, self._index] = values
        return self._places(points)

    def _loss_curve(self, point: Floats) -> Floats:
        """The curve through this point, broken at poles and outside the domain."""
        places = self._along(point, self._grid)
        heights = places[:, 1]
        heights[~(np.abs(heights) < 1e250)] = np.nan
        heights[window.poles(heights)] = np.nan
        return places

    def _x_axis(self) -> Axis:
        panel, objective, column = self._panel, self._panel.objective, [self._index]
        points = np.vstack([own.run.path[: panel.framed_rows(own), column] for own in panel.peers])
        if objective.window:
            limits = window.holding(points, np.array(objective.window, dtype=float)[column].T)
        else:
            targets = [own.run.target for own in panel.peers if own.run.target is not None]
            centres = np.array(targets or [panel.runs[0].usual_points[-1]])
            least = float(objective.parameter_sizes()[self._index])
            beyond = 1.3 if any(own.leaves for own in panel.peers) else 0.9
            limits = window.around(points, centres[:, column], np.ones(1), beyond, least)

            def height(values: Floats) -> Floats:
                return self._along(centres[0], values[:, 0])[:, 1]

            if not objective.model and not objective.is_convex:
                limits = window.with_neighbours(limits, centres[0, column], height, valleys=True)
            if len(objective.names) == 1 and not objective.model:
                limits = window.within_domain(limits, np.r_[points, centres], height)
        quantities = panel.quantities
        qualifier = quantities.parameter_scaling * quantities.is_original
        return Axis(limits[0, 0], limits[1, 0], quantities.parameter_label(self._index), qualifier)

    def _y_axis(self, loss_curve: Floats) -> Axis:
        panel = self._panel
        visited = [own.usual_points[: panel.framed_rows(own)] for own in panel.peers]
        across, heights = self._places(np.vstack([*visited, minima(panel)])).T
        in_view = (across >= self._grid[0]) & (across <= self._grid[-1])
        heights = heights[in_view] if in_view.any() else heights
        # A pole or a steep wall must not flatten the part that the ball rolls on.
        finite = loss_curve[np.isfinite(loss_curve)]
        usual = np.r_[heights, np.percentile(finite, [5, 75]) if len(finite) else []]
        room = (1.2 if panel.objective.is_convex else 0.4) * np.ptp(usual) or np.inf
        near = finite.clip(usual.min() - room, usual.max() + room)
        quantities = panel.quantities
        label = quantities.loss_label
        if panel.objective.model and (symbol := panel.words.notation.loss):
            label = f"{symbol} = {label}"
        return Axis.around(np.r_[near, heights], label, quantities.y_scaling, 0.1)

    def update(self, moment: Moment) -> Iterator[Artist]:
        for shown, line in self._slices.items():
            yield line.set_points(self._loss_curve(shown.point(moment)))
        for marks in self._marks:
            yield from marks.at(moment)
