"""Classes on two numeric predictors: their regions, the boundary, and the rows that are wrong."""

from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.artists.class_borders import borders
from gdanim.figure.artists.class_shading import ClassShading, chance_scale
from gdanim.figure.artists.field import Shape, Shapes
from gdanim.figure.artists.scatter import sample_rows
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.legend import Legend
from gdanim.figure.panel import Context
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.problems.objective import Objective
from gdanim.views.fit.class_marks import ClassMarks
from gdanim.views.fit.picture import Picture, is_straight

_MOST_POINTS = 1000
_PROBES = 48  # rows at which the motion of the shading is measured
_ALIKE = 0.2  # axes whose ends agree to this share of a span get one scale, so circles are round
_CELL = 0.45  # of the grid, in ems
_NODES = (64, 130)  # the fewest and the most along a side
_NODES_IF_STRAIGHT = (52, 52)


class RegionsPicture(Picture):
    """A lone run is shaded. Runs that share a panel are only their boundaries."""

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        kinds = [own.kind for own in data.predictors]
        return len(kinds) == 2 and "category" not in kinds

    @classmethod
    def has_residuals(cls, objective: Objective) -> bool:
        return False

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        objective = shown.run.objective
        assert objective.model
        if objective.model.outputs > 1:
            return shown  # the many borders of several runs would be a tangle
        return objective.model.names, objective.model.shape, tuple(objective.penalties.items())

    def draw(self) -> None:
        panel, style, classes = self.panel, self.style, len(self.data.classes or ())
        self._is_lone = len(panel.runs) == 1
        self._marks = marks = ClassMarks(self, _MOST_POINTS)
        scale = chance_scale(style, self.words, classes, self.data.response)
        legend = Legend(panel, [*marks.class_keys(), *marks.keys()], [scale] * self._is_lone)
        self._frame()
        legend.draw()

        nodes = _NODES_IF_STRAIGHT if all(map(is_straight, panel.runs)) else _NODES
        columns, rows = (panel.size / (_CELL * style.em)).clip(*nodes).astype(int).tolist()
        self._shading = ClassShading(panel, classes, columns, rows)
        self._grid = self._shading.grid
        original = self.x_scaler.undo(self._grid.nodes.reshape(-1, 2))
        self._scores = {shown: self.scorer(shown, original, is_rough=True) for shown in panel.runs}
        self._lines = panel.adopt(Shapes())
        self._lines.set_zorder(3)
        # Some runs' colours would be lost on the shading. The panel's title has the run's own.
        colour = panel.runs[0].colour if len(panel.context.runs) == 1 else style.ink
        self._lone_pen = Pen(colour, 0.75 * style.line_width)
        self._exact: list[Shape] = []
        if (target := self.exact_solution()) is not None:
            pen = panel.guide()
            self._exact = [(pen, self._boundary(panel.runs[0], target))]
            panel.keys.append(Key(self.exact_name(), pen=pen))
        self._places = self.shown(marks.rows)[0]
        marks.draw(self._places)
        probes = self.data.x[sample_rows(len(self.y), _PROBES)]
        for shown in panel.runs:
            panel.follow_shares(partial(self._chances, shown, probes))
        self._name_runs()

    def _frame(self) -> None:
        panel = self.panel
        x, y = (self.x_axis(variable) for variable in self.data.predictors)
        # Standardized columns always look alike, so it is the file's own numbers that count.
        ends = np.array([self.data.x.min(axis=0), self.data.x.max(axis=0)])
        is_near = np.abs(np.diff(ends)).max() < _ALIKE * np.ptp(ends, axis=0).max()
        is_alike = is_near and (x.unit, x.kind) == (y.unit, y.kind)
        is_free = not (panel.settings.xlim or panel.settings.ylim)
        panel.set_axes(x, y, aspect=1 if is_alike and is_free else None)
        if self._is_lone:
            panel.ax.grid(visible=False)

    def _boundary(self, shown: ShownRun, point: Floats) -> Floats:
        return borders(self._grid, self._scores[shown](point))

    def _chances(self, shown: ShownRun, original_x: Floats, iterations: Floats) -> Floats:
        chances = self.predictor(shown, original_x)(self.panel.points_of(shown, iterations))
        return chances.reshape(len(iterations), -1)

    def _name_runs(self) -> None:
        panel, anchors = self.panel, {}
        for shown, share in zip(panel.runs, np.linspace(0.85, 0.15, len(panel.runs)), strict=True):
            line = self._in_view(self._boundary(shown, shown.usual_points[-1]))
            panel.space.add_points(panel.to_points(line), cost=1)
            line = line[np.argsort(line[:, np.ptp(panel.to_points(line), axis=0).argmax()])]
            anchors[shown] = partial(self._anchor, shown, line[round(share * (len(line) - 1))])
        panel.name_runs(anchors)

    def _in_view(self, line: Floats) -> Floats:
        """The points of a line that are in view or, without any, the middle of the panel."""
        limits = self.panel.view_limits
        inside: Floats = line[((line > limits.min) & (line < limits.max)).all(axis=1)]
        return inside if len(inside) else limits.get_points().mean(axis=0, keepdims=True)

    def _anchor(self, shown: ShownRun, last: Floats, moment: Moment) -> Floats:
        """The point of the boundary that is nearest to where its label ends up."""
        line = self._in_view(self._boundary(shown, shown.point(moment)))
        nearest: Floats = line[
            np.square((line - last) / self.panel.view_limits.size).sum(1).argmin()
        ]
        return nearest

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self.x[rows]

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        """All the panel's runs are drawn together, with the last of them."""
        panel = self.panel
        if shown is not panel.runs[-1]:
            return
        lines = list(self._exact)
        if self._is_lone:
            scores = self._scores[shown](shown.point(moment))
            yield self._shading.of(scores)
            lines += self._traces(shown, moment)
            lines.append((self._lone_pen, borders(self._grid, scores)))
        else:
            lines += [
                (panel.pen(own), self._boundary(own, own.point(moment))) for own in panel.runs
            ]
        yield self._lines.set_shapes(lines)
        yield from self._marks.at(moment, self._places)

    def _traces(self, shown: ShownRun, moment: Moment) -> Iterator[Shape]:
        """In a still, a straight boundary's earlier states. Curved ones would be a tangle."""
        if moment.traces and is_straight(shown) and len(self.data.classes or ()) == 2:
            earlier = self.panel.points_of(shown, np.array(moment.traces, dtype=float))
            for point, strength in zip(earlier, np.linspace(0.3, 0.6, len(earlier)), strict=True):
                yield self.panel.faded(self._lone_pen, strength, 0.5), self._boundary(shown, point)
