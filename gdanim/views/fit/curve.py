"""One numeric predictor: a line, a curve or a sigmoid on the scatter, for each of any groups."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.axis import Axis
from gdanim.figure.panel import Context
from gdanim.figure.panel_axes import Key
from gdanim.figure.scatter import MOST_MOVING_POINTS, point_marker, sample_rows, scatter
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.stroke import Marker, Pen, Stroke, segments
from gdanim.figure.style import MARKERS
from gdanim.figure.timeline import Moment
from gdanim.problems.linear import Linear
from gdanim.problems.network import Network
from gdanim.views.fit.picture import Picture

_SAMPLES = 241
_PROBES = 9  # places along the curve at which its motion is measured
_MOST_GROUPS = 10


class CurvePicture(Picture):
    @classmethod
    def suits(cls, data: Dataset) -> bool:
        groups = [own.levels for own in data.predictors if own.kind == "category"]
        has_room = not groups or (len(groups[0]) <= _MOST_GROUPS and len(data.classes or ()) <= 2)
        return len(data.predictors) - len(groups) == 1 and len(groups) <= 1 and has_room

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        """Colour can tell runs or groups apart, not both. Nor can a stiff fit be judged under a
        wild one.
        """
        model = shown.run.objective.model
        assert model
        if len(model.data.predictors) > 1 or len(model.data.classes or ()) > 2:
            return shown
        return model.names if len(context.runs) > 2 else None

    def draw(self) -> None:
        panel, data = self.panel, self.data
        (number,) = (own for own in data.predictors if own.kind != "category")
        self._group = next((own for own in data.predictors if own.kind == "category"), None)
        self._column = number.columns[0]
        self._is_softmax = len(data.classes or ()) > 2
        self._names = data.classes if self._is_softmax else self._group and self._group.levels
        x = self.x_axis(number)
        if panel.objective.names[0] != "intercept" and not panel.quantities.x_scaling:
            x = Axis.around([x.low, x.high, 0], "", margin=0)  # it is pinned there
            x = replace(self.x_axis(number), low=x.low, high=x.high)
        x = panel.overridden(x, x)[0]
        is_straight = not data.classes and all(
            isinstance(model := own.run.objective.model, Linear) and model.degree == 1
            for own in panel.peers
        )
        self._grid = np.linspace(x.low, x.high, _PROBES if is_straight else _SAMPLES)
        self._predictors = {
            shown: self.predictor(shown, self._original_grid()) for shown in panel.peers
        }
        self._rows = sample_rows(len(self.y), MOST_MOVING_POINTS)
        self._sampled = np.column_stack([self.x[self._rows, self._column], self.y[self._rows]])
        self._fitted = {own: self.predictor(own, data.x[self._rows]) for own in panel.peers}
        panel.set_axes(x, self._height())

        self._lines = {
            shown: [panel.stroke(pen) for pen in self._pens(shown)] for shown in panel.runs
        }
        self._stems = {
            shown: panel.stroke(panel.faded(panel.pen(shown), 0.6, 0.45)) for shown in panel.runs
        }
        for shown in panel.runs:
            self._stems[shown].pen = replace(panel.faded(panel.pen(shown), 0.6, 0.45), dashes=())
            for curve in self._curves(shown, shown.usual_points[-1]):
                panel.space.add_line(panel.to_points(curve))
            if self.shows_residuals:
                for stem in self._residuals(shown, shown.usual_points[-1]).reshape(-1, 3, 2)[:60]:
                    panel.space.add_line(panel.to_points(stem[:2]))
            panel.follow(partial(self._probes, shown))
        self._draw_points()
        self._draw_exact()
        self._kinks = {
            shown: panel.head(shown, size=0.5) for shown in panel.runs if _has_kinks(shown)
        }
        size = point_marker(self.style, len(self.y), self.style.ink).size + 0.45 * self.style.em
        self._wrong = panel.stroke(marker=Marker("o", size, None, self.style.ink, self.style.unit))
        if self._marks_mistakes:
            panel.keys.append(Key(self.words("wrong"), self._wrong.marker))
        shares = np.linspace(0.9, 0.3, len(panel.runs))
        panel.name_runs(
            {
                own: partial(self._anchor, own, share)
                for own, share in zip(panel.runs, shares, strict=True)
            }
        )

    @property
    def _marks_mistakes(self) -> bool:
        return (
            len(self.data.classes or ()) == 2
            and len(self.panel.runs) == 1
            and len(self.y) <= MOST_MOVING_POINTS
        )

    def _original_grid(self) -> Floats:
        """The grid once for each group."""
        shown = np.zeros((len(self._grid), self.x.shape[1]))
        shown[:, self._column] = self._grid
        rows = self.x_scaler.undo(shown)
        if not self._group:
            return rows
        codes = np.eye(len(self._group.levels))[:, 1:]
        rows = np.tile(rows, (len(codes), 1))
        rows[:, list(self._group.columns)] = codes.repeat(len(self._grid), axis=0)
        return rows

    def _curves(self, shown: ShownRun, point: Floats) -> Floats:
        """The points of the line of each group or class."""
        heights = self._predictors[shown](point).T.reshape(-1, len(self._grid))
        curves = np.empty((*heights.shape, 2))
        curves[..., 0], curves[..., 1] = self._grid, heights
        return curves

    def _probes(self, shown: ShownRun, iterations: Floats) -> Floats:
        stride = len(self._grid) // _PROBES
        return np.array(
            [
                self._curves(shown, point)[:, ::stride]
                for point in self.panel.points_of(shown, iterations)
            ]
        )

    def _anchor(self, shown: ShownRun, share: float, moment: Moment) -> Floats:
        """The point of the curve that is nearest to this share of the way across, and in view."""
        curve, limits = self._curves(shown, shown.point(moment))[0], self.panel.ax.viewLim
        x = np.linspace(limits.x0, limits.x1, _SAMPLES)
        y = np.interp(x, *curve.T)
        outside = np.abs((y - limits.y0) / limits.height - 0.5) - 0.42
        best = (np.abs(np.linspace(0, 1, _SAMPLES) - share) + 100 * outside.clip(0)).argmin()
        return np.array([x[best], y[best]])

    def _height(self) -> Axis:
        """It holds the data and the last fit, and a part of the first fit if that is near."""
        if self.data.classes:
            axis = self.y_axis(np.array([0, 1 + 0.03 * len(self.data.classes) * self._is_softmax]))
            ticks = {share: self.words.numerals.short(share) for share in (0, 0.25, 0.5, 0.75, 1)}
            return replace(
                axis,
                names=ticks,
                label=f"P({self.data.y_name})" if self._is_softmax else axis.label,
            )
        ends = [
            self.y.min(),
            self.y.max(),
            *(self.shown(self.held_out)[1] if self.held_out else ()),
        ]
        low, high = min(ends), max(ends)
        middle = slice(len(self._grid) // 4, -(len(self._grid) // 4))
        for shown in self.panel.peers:
            rows = self.panel.framed_rows(shown)
            first, last = (
                self._curves(shown, shown.run.path[row])[:, middle, 1].ravel()
                for row in (0, rows - 1)
            )
            nearest = first[np.abs(first - (low + high) / 2).argmin()]
            ends += [nearest] * bool(abs(nearest - (low + high) / 2) < 1.5 * (high - low))
            if not shown.leaves and (last.min() > high or last.max() < low):
                ends += [last.min(), last.max()]
            if self.shows_residuals and not shown.leaves:  # they must end in the frame
                ends += self._fitted[shown](shown.run.path[-1]).tolist()
        if self._grid[0] <= 0 and self.panel.objective.names[0] != "intercept":
            lead = self.panel.runs[0]
            ends.append(np.interp(0, *self._curves(lead, lead.run.path[0])[0].T))
        return self.y_axis(np.array(ends))

    def _pens(self, shown: ShownRun) -> list[Pen]:
        pen, style = self.panel.pen(shown, 1.1), self.style
        return [
            replace(
                pen, colour=style.class_colour(index), dashes=style.dashes(index) * style.is_grey
            )
            for index in range(len(self._names or ()))
        ] or [pen]

    def _places(self, data: Dataset) -> Floats:
        x, y = self.shown(data)
        # Many classes lie in rows above their curves, which leaves the chances room.
        return np.column_stack([x[:, self._column], 1.03 + 0.035 * y if self._is_softmax else y])

    def _colour_codes(self, data: Dataset) -> Floats | None:
        if self._group:
            return data.x[:, list(self._group.columns)] @ np.arange(1.0, len(self._group.levels))
        return data.y if data.classes else None

    def _draw_points(self) -> None:
        panel, style, count = self.panel, self.style, len(self.y)
        codes = self._colour_codes(self.data)
        if self.held_out:
            training = point_marker(style, count, style.ink, filled=codes is not None)
            held = point_marker(style, count, style.held_out, "^", filled=True)
            held = point_marker(style, count, style.ink) if codes is not None else held
            panel.keys += [
                Key(self.words("training"), training),
                Key(self.words("validation"), held),
            ]
        for data in filter(None, [self.data, self.held_out]):
            places, codes = self._places(data), self._colour_codes(data)
            if codes is None:
                scatter(
                    panel,
                    places,
                    point_marker(style, count, style.ink) if data is self.data else held,
                    count,
                )
                continue
            for code in np.unique(codes).astype(int).tolist():
                shape = MARKERS[code] if self._names else "o"
                marker = point_marker(
                    style, count, style.class_colour(code), shape, filled=data is self.data
                )
                scatter(panel, places[codes == code], marker, count)

    def _draw_exact(self) -> None:
        panel, lead, target = self.panel, self.panel.runs[0], self.exact_solution()
        exact = list(self._curves(lead, target)) if target is not None else []
        for curve, pen in zip(exact, self._pens(lead), strict=False):
            panel.fix(curve, panel.guide(pen.colour if self._names else None), zorder=3)
            panel.space.add_line(panel.to_points(curve))
        if len(exact) and (self._names or panel.has_title or len(panel.runs) > 1):
            panel.keys.append(Key(self.exact_name(), pen=panel.guide()))
        elif len(exact):
            panel.label(self.exact_name(), exact[0], self.style.muted)
        last = self._curves(lead, lead.usual_points[-1])
        for name, curve, pen in zip(self._names or (), last, self._pens(lead), strict=False):
            is_peak = curve[:, 1] > 0.7 * curve[:, 1].max()
            is_later = self._grid > np.percentile(self._grid, 70)
            # A yes or a no says nothing without its question.
            is_vague = self._group and len(name) <= 5 and len(self._group.levels) == 2
            label = f"{self._group.name}: {name}" if self._group and is_vague else name
            panel.label(label, curve[is_peak if self._is_softmax else is_later], pen.colour)

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self._places(self.data.take(rows))

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        point = shown.point(moment)
        yield from self._traces(shown, moment)
        if self.shows_residuals:
            yield self._stems[shown].set_points(self._residuals(shown, point))
        curves = self._curves(shown, point)
        for line, curve in zip(self._lines[shown], curves, strict=True):
            yield line.set_points(curve)
        if self._marks_mistakes:  # at the iteration whose accuracy is printed
            chances = self._fitted[shown](shown.run.path[shown.iteration(moment)])
            yield self._wrong.set_points(self._sampled[(chances > 0.5) != self._sampled[:, 1]])
        if kinks := self._kinks.get(shown):
            x = self._kink_places(shown, point)
            yield kinks.set_data(x, np.interp(x, *curves[0].T))

    def _residuals(self, shown: ShownRun, point: Floats) -> Floats:
        ends = np.column_stack([self._sampled[:, 0], self._fitted[shown](point)])
        return segments(self._sampled, ends)

    def _kink_places(self, shown: ShownRun, point: Floats) -> Floats:
        """Where each unit of the first layer switches on."""
        model = shown.run.objective.model
        assert isinstance(model, Network)
        biases, weights = model.layers(shown.run.objective.all_parameters(point))[0]
        with np.errstate(all="ignore"):
            x = self.x_scaler.apply(model.x_scaler.undo(-biases / weights[:, 0]))
        inside: Floats = x[(x > self._grid[0]) & (x < self._grid[-1])]
        return inside

    def _traces(self, shown: ShownRun, moment: Moment) -> Iterator[Stroke]:
        """In a still, a lone line's earlier states, the later the stronger."""
        if len(self.panel.runs) > 1 or self._names:
            return
        earlier = self.panel.points_of(shown, np.array(moment.traces, dtype=float))
        for point, strength in zip(earlier, np.linspace(0.2, 0.5, len(earlier)), strict=True):
            trace = self.panel.stroke(
                replace(self.panel.faded(self.panel.pen(shown), strength, 0.5), dashes=())
            )
            trace.set_zorder(2.5)
            yield trace.set_points(self._curves(shown, point)[0])


def _has_kinks(shown: ShownRun) -> bool:
    model = shown.run.objective.model
    is_relu = isinstance(model, Network) and model.activation == "relu"
    return is_relu and model is not None and len(model.data.x_names) == 1 and not model.data.classes
