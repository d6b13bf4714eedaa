"""One numeric predictor: a line or a curve on the scatter, for each of any groups."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset, Variable
from gdanim.figure.artists.scatter import (
    MOST_MOVING_POINTS,
    point_marker,
    sample_rows,
    scatter,
    shrinking,
)
from gdanim.figure.artists.stroke import Marker, Pen, Stroke, segments
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.end_labels import End, margin_for, name_ends
from gdanim.figure.labels.free_space import LINE
from gdanim.figure.panel import Context
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import MARKERS
from gdanim.figure.timeline import Moment
from gdanim.views.fit.best_curve import keep_best_curve
from gdanim.views.fit.kinks import has_kinks, kinks
from gdanim.views.fit.picture import Picture, is_straight
from gdanim.views.fit.squares import Squares

_SAMPLES = 241
_PROBES = 9  # places along the curve at which its motion is measured
_MOST_GROUPS = 10
_REACH, _REACH_OF_FEW_STEPS = 1.5, 5  # in heights of the data: a first fit this near is shown
_FORECAST = 1.5  # how far past the data, in their spans, a fit is followed under the user's limits
_RESIDUAL_STRENGTH = 0.9
_FAINT = 0.48  # the width of residuals and traces, as a share of the line's


class CurvePicture(Picture):
    @classmethod
    def suits(cls, data: Dataset) -> bool:
        if data.group:
            return len(data.group.levels) <= _MOST_GROUPS
        return len(data.predictors) == 1 and not data.predictors[0].levels

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        """Colour can tell runs or groups apart, not both. Nor can a simple fit be judged under an
        overfitted one.
        """
        model = shown.run.objective.model
        assert model
        if len(model.data.predictors) > 1 or len(model.data.classes or ()) > 2:
            return shown
        # Each landscape of a penalty has its own fit above it.
        penalties = tuple(shown.run.objective.penalties.items()) * ("contour" in context.view_names)
        return model.names * (len(context.runs) > 2), penalties

    @classmethod
    def margin(cls, data: Dataset) -> float:
        names = list(map(len, data.group.levels)) if data.group else []
        return 2 * bool(data.outcome.unit) + (min(2 + max(names) / 2, 9) if names else 0)

    @classmethod
    def may_be_log(cls, data: Dataset) -> str:
        return "x" if data.classes else "xy"

    @property
    def group(self) -> Variable | None:
        return self.data.group

    @property
    def line_names(self) -> tuple[str, ...]:
        """Of a run's lines, where it has several."""
        return self.group.levels if self.group else ()

    def draw(self) -> None:
        panel, data = self.panel, self.data
        grouping = self.group.columns if self.group else ()
        (number,) = (own for own in data.predictors if own.columns != grouping)
        self.column = number.columns[0]
        x = self.x_axis(number)
        if self._has_fixed_intercept and not panel.quantities.x_scaling and x.scale == "linear":
            x = Axis.around([x.low, x.high, 0], "", margin=0)  # it is pinned there
            x = replace(self.x_axis(number), low=x.low, high=x.high)
        x = panel.overridden_x(x)
        is_line = not (data.classes or self.log_sides) and all(map(is_straight, panel.peers))
        self.grid, self._across = x.spread(_PROBES if is_line else _SAMPLES), x.spread(_SAMPLES)
        grid = self._original_grid()
        self._predictors = {shown: self.predictor(shown, grid) for shown in panel.peers}
        self._rows = sample_rows(len(self.y), MOST_MOVING_POINTS)
        self._sampled = np.column_stack([self.x[self._rows, self.column], self.y[self._rows]])
        self._fitted = {own: self.predictor(own, data.x[self._rows]) for own in panel.peers}
        self._margin = margin_for(panel, names) if (names := self._end_names()) else 0
        panel.set_axes(x, self.height(), right=self._margin)

        self._lines = {
            shown: [panel.stroke(pen) for pen in self.pens(shown)] for shown in panel.runs
        }
        self._gone = {
            shown: [panel.stroke(panel.faded(pen, 0.45, _FAINT)) for pen in self.pens(shown)]
            for shown in panel.runs
        }
        self._stems = {
            shown: panel.stroke(self.faint_pen(shown, _RESIDUAL_STRENGTH, _FAINT))
            for shown in panel.runs
        }
        for shown in panel.runs:
            # A label is best where no line passes, and must at least be clear of the last.
            for point in panel.points_of(shown, np.geomspace(1, shown.end + 1, 12) - 1):
                panel.space.add_line(panel.to_points(self._curves(shown, point)[0]), LINE / 5)
            for curve in self._curves(shown, shown.usual_points[-1]):
                panel.space.add_line(panel.to_points(curve))
            if self.shows_residuals:
                for stem in self._residuals(shown, shown.usual_points[-1]).reshape(-1, 3, 2)[:60]:
                    panel.space.add_line(panel.to_points(stem[:2]))
            panel.follow(partial(self._probes, shown))
        self._squares = self._explain_residuals()
        self.draw_rows()
        self.name_lines(self._draw_exact())
        self._prepare_kinks()
        self._best = keep_best_curve(panel, self._curves)
        shares = list(map(self._clearest_share, panel.runs, np.linspace(0.9, 0.3, len(panel.runs))))
        panel.name_runs(
            {
                own: partial(self._anchor, own, share)
                for own, share in zip(panel.runs, shares, strict=True)
            }
        )

    def _explain_residuals(self) -> Squares | None:
        panel, (shown, *others) = self.panel, self.panel.runs
        if not self.shows_residuals or others:
            return None
        stem = self.faint_pen(shown, _RESIDUAL_STRENGTH, _FAINT)
        panel.keys.append(
            Key(
                self.words("residual"),
                Marker("|", 0.8 * self.style.em, None, stem.colour, stem.width),
            )
        )
        if self.data.classes or "y" in self.log_sides:
            return None
        return Squares(panel, self._sampled, *map(self._fitted[shown], shown.usual_points[[0, -1]]))

    @property
    def _has_fixed_intercept(self) -> bool:
        objective = self.panel.objective
        assert objective.model
        return "intercept" in set(objective.model.names) - set(objective.names)

    def _prepare_kinks(self) -> None:
        panel, style = self.panel, self.style
        self._kinks = {}
        for shown in panel.runs if not self.line_names else ():
            if (model := shown.run.objective.model) and has_kinks(shown.run.objective):
                marker = Marker("D", 0.44 * style.em, style.panel, shown.colour, 1.8 * style.unit)
                self._kinks[shown] = (
                    panel.stroke(marker=marker),
                    model.inputs(self._original_grid()),
                )
        panel.keys += [Key(self.words("kink"), own.marker) for own, _ in self._kinks.values()][:1]

    def _original_grid(self) -> Floats:
        """The grid once for each group."""
        shown = np.zeros((len(self.grid), self.x.shape[1]))
        shown[:, self.column] = self.grid
        rows = self.x_scaler.undo(shown)
        if not self.group:
            return rows
        codes = self.group.coded_levels
        rows = np.tile(rows, (len(codes), 1))
        rows[:, list(self.group.columns)] = codes.repeat(len(self.grid), axis=0)
        return rows

    def _curves(self, shown: ShownRun, point: Floats) -> Floats:
        """The points of the line of each group or class."""
        heights = self._predictors[shown](point).T.reshape(-1, len(self.grid))
        curves = np.empty((*heights.shape, 2))
        curves[..., 0], curves[..., 1] = self.grid, heights
        return curves

    def _probes(self, shown: ShownRun, iterations: Floats) -> Floats:
        stride = len(self.grid) // _PROBES
        return np.array(
            [
                self._curves(shown, point)[:, ::stride]
                for point in self.panel.points_of(shown, iterations)
            ]
        )

    def _clearest_share(self, shown: ShownRun, usual: float) -> float:
        """Of the way across: near the usual place, but where its last curve parts from the rest."""
        panel, shares = self.panel, np.linspace(0.08, 0.92, 43)
        lasts = {
            own: panel.to_points(self._curves(own, own.usual_points[-1])[0]) for own in panel.runs
        }
        heights = {own: np.interp(shares * panel.size[0], *last.T) for own, last in lasts.items()}
        gaps = [
            np.abs(own - heights[shown]) for other, own in heights.items() if other is not shown
        ]
        clear = np.nan_to_num(np.min([*gaps, 0 * shares + self.style.em], axis=0)) / self.style.em
        is_in_view = (heights[shown] > 0) & (heights[shown] < panel.size[1])
        return float(shares[(clear * is_in_view - 0.5 * np.abs(shares - usual)).argmax()])

    def _anchor(self, shown: ShownRun, share: float, moment: Moment) -> Floats:
        """The point of the curve that is nearest to this share of the way across, and in view."""
        curve, limits = self._curves(shown, shown.point(moment))[0], self.panel.view_limits
        x, y = self._across, np.interp(self._across, *curve.T)
        outside = np.abs((y - limits.y0) / limits.height - 0.5) - 0.42
        best = (np.abs(np.linspace(0, 1, _SAMPLES) - share) + 100 * outside.clip(0)).argmin()
        return np.array([x[best], y[best]])

    def height(self) -> Axis:
        """It holds the data and the last fit, and a part of the first fit if that is near."""
        ends = [
            self.y.min(),
            self.y.max(),
            *(self.shown(self.held_out)[1] if self.held_out else ()),
        ]
        low, high = min(ends), max(ends)
        middle = slice(len(self.grid) // 4, -(len(self.grid) // 4))
        for shown in self.panel.peers:
            rows = self.panel.framed_rows(shown)
            first, last = (
                self._curves(shown, shown.run.path[row])[:, middle, 1].ravel()
                for row in (0, rows - 1)
            )
            nearest = first[np.abs(first - (low + high) / 2).argmin()]
            reach = _REACH_OF_FEW_STEPS if shown.is_short else _REACH
            if abs(nearest - (low + high) / 2) < reach * (high - low):
                ends.append(nearest)
            if not shown.leaves and (last.min() > high or last.max() < low):
                ends += [last.min(), last.max()]
            if self.panel.settings.xlim and not shown.leaves:  # as for a forecast
                whole = self._curves(shown, shown.run.path[-1])[..., 1]
                room = _FORECAST * (high - low)
                ends += np.clip([whole.min(), whole.max()], low - room, high + room).tolist()
            if self.shows_residuals and not shown.leaves:  # they must end in the frame
                ends += self._fitted[shown](shown.run.path[-1]).tolist()
        if self.grid[0] <= 0 and self._has_fixed_intercept:
            lead = self.panel.runs[0]
            ends.append(np.interp(0, *self._curves(lead, lead.run.path[0])[0].T))
        return self.y_axis(np.array(ends))

    def pens(self, shown: ShownRun) -> list[Pen]:
        pen, style = self.panel.pen(shown, 1.1), self.style
        return [
            replace(
                pen, colour=style.class_colour(index), dashes=style.dashes(index) * style.is_grey
            )
            for index in range(len(self.line_names))
        ] or [pen]

    def _places(self, data: Dataset) -> Floats:
        x, y = self.shown(data)
        return np.column_stack([x[:, self.column], y])

    def draw_rows(self) -> None:
        panel, style, count = self.panel, self.style, len(self.y)
        if not self.group:
            for data, marker in zip(self.sets, self.row_markers(count, style.ink), strict=True):
                scatter(panel, self._places(data), marker, count)
            return
        for name, is_filled in (("training", True), ("validation", False)) if self.held_out else ():
            marker = point_marker(style, count, style.ink, filled=is_filled)
            panel.keys.append(Key(self.words(name), marker))
        for data in self.sets:
            places = self._places(data)
            codes = self.group.codes(data.x)
            for code in np.unique(codes).tolist():
                # In greys, filled points would bury the lines. But only fill tells the sets apart.
                is_filled = data is self.data and not (style.is_grey and not self.held_out)
                colour = style.class_colour(code)
                marker = point_marker(style, count, colour, MARKERS[code], filled=is_filled)
                scatter(panel, places[codes == code], marker.scaled(shrinking(panel)), count)

    def _draw_exact(self) -> list[Floats]:
        panel, lead, target = self.panel, self.panel.runs[0], self.exact_solution()
        exact = list(self._curves(lead, target)) if target is not None else []
        for curve, pen in zip(exact, self.pens(lead), strict=False):
            panel.fix(curve, panel.guide(pen.colour if self.line_names else None), zorder=3)
            panel.space.add_line(panel.to_points(curve))
        return exact

    def key_exact(self, exact: list[Floats]) -> None:
        self.panel.keys += [Key(self.exact_name(), pen=self.panel.guide())] * bool(exact)

    def name_lines(self, exact: list[Floats]) -> None:
        panel, lead = self.panel, self.panel.runs[0]
        # Beside other dashed lines, a label might seem to be theirs.
        if self.line_names or panel.has_title or len(panel.runs) > 1 or self.held_out:
            self.key_exact(exact)
        elif len(exact):
            first = self._curves(lead, lead.run.path[0])[0]
            panel.label(self.exact_name(), exact[0], self.style.muted, rival=first)
        if self.group:
            heights = self._curves(lead, lead.usual_points[-1])[:, -1, 1]
            colours = [pen.colour for pen in self.pens(lead)]
            name_ends(panel, list(map(End, self._end_names(), colours, heights)), self._margin)

    def _end_names(self) -> list[str]:
        if not self.group:
            return []
        levels = self.group.levels
        # A short level such as "yes" or "4" means nothing without its column's name.
        is_vague = min(map(len, levels)) <= 5 if len(levels) == 2 else max(map(len, levels)) <= 2
        return [f"{self.group.name}: {level}" if is_vague else level for level in levels]

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self._places(self.data.take(rows))

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        point = shown.point(moment)
        yield from self._traces(shown, moment)
        if self._squares:
            yield from self._squares.at(self._fitted[shown](point))
        if self.shows_residuals:
            yield self._stems[shown].set_points(self._residuals(shown, point))
        curves = self._curves(shown, point)
        # Beside others, a run that has swung far off would only cross them out.
        is_gone = (
            len(self.panel.runs) > 1
            and shown.has_diverged
            and shown.iteration(moment) > 2 * shown.framed
        )
        for line, curve in zip(
            (self._gone if is_gone else self._lines)[shown], curves, strict=True
        ):
            yield line.set_points(curve)
        yield from self._best(moment)
        if shown in self._kinks:
            marks, inputs = self._kinks[shown]
            rows, samples = kinks(shown.run.objective, point, inputs), range(len(inputs))
            yield marks.set_data(*(np.interp(rows, samples, own) for own in curves[0].T))

    def _residuals(self, shown: ShownRun, point: Floats) -> Floats:
        ends = np.column_stack([self._sampled[:, 0], self._fitted[shown](point)])
        return segments(self._sampled, ends)

    def _traces(self, shown: ShownRun, moment: Moment) -> Iterator[Stroke]:
        """A lone line's earlier states, the later the stronger: in a still its traces, and during
        a slow step the one whose equation is printed.
        """
        has_left = shown.position(moment) % 1 and self.panel.context.is_mid_step(moment)
        iterations = moment.traces or (moment.iteration,) * bool(has_left)
        if not iterations or len(self.panel.runs) > 1 or self.line_names:
            return
        earlier = self.panel.points_of(shown, np.array(iterations, dtype=float))
        for point, strength in zip(earlier, np.linspace(0.5, 0.2, len(earlier))[::-1], strict=True):
            trace = self.panel.stroke(self.faint_pen(shown, strength, _FAINT))
            trace.set_zorder(2.5)
            yield trace.set_points(self._curves(shown, point)[0])
