"""A category alone: each group's rows in a column, and its prediction as a bar across that."""

from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.artists.scatter import MOST_MOVING_POINTS, jitter, sample_rows, scatter
from gdanim.figure.artists.stroke import segments
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Context
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.views.fit.picture import Picture

_MOST_GROUPS = 8
_HALF_BAR, _HALF_SPREAD = 0.4, 0.25  # of a column


class GroupsPicture(Picture):
    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return len(data.predictors) == 1 and 0 < len(data.predictors[0].levels) <= _MOST_GROUPS

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        return shown  # the bars of several runs would end on each other

    def draw(self) -> None:
        panel, style, (shown,) = self.panel, self.style, self.panel.runs
        (self._group,) = self.data.predictors
        self._predict = self.predictor(shown, self._group.coded_levels)
        observed = np.concatenate([self.shown(data)[1] for data in self.sets])
        panel.set_axes(self._group_axis(), self.y_axis(observed))

        self._places = self._spread(self.data)
        for data, marker in zip(self.sets, self.row_markers(len(self.y), style.ink), strict=True):
            scatter(panel, self._spread(data), marker, len(self.y))
        if (target := self.exact_solution()) is not None:
            panel.fix(bars(self._predict(target))[0], panel.guide(), zorder=3)
            panel.keys.append(Key(self.exact_name(), pen=panel.guide()))
        self._stems = panel.stroke(self.faint_pen(shown, 0.6, 0.45))
        self._lines = panel.stroke(panel.pen(shown, 1.1))
        panel.follow(partial(self._probes, shown))

    def _group_axis(self) -> Axis:
        names = self.column_names(self._group.levels)
        return Axis(-0.5, len(names) - 0.5, self._group.name, names=dict(enumerate(names)))

    def _spread(self, data: Dataset) -> Floats:
        offsets = _HALF_SPREAD * (2 * jitter(len(data.y)) - 1)
        return np.column_stack([self._group.codes(data.x) + offsets, self.shown(data)[1]])

    def _probes(self, shown: ShownRun, iterations: Floats) -> Floats:
        heights = self._predict(self.panel.points_of(shown, iterations))
        return np.stack([np.zeros_like(heights), heights], axis=-1)

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self._places[rows]

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        heights = self._predict(shown.point(moment))
        if self.shows_residuals:
            rows = sample_rows(len(self.y), MOST_MOVING_POINTS)
            yield self._residuals(self._places[rows], heights)
        yield self._lines.set_points(bars(heights)[0])

    def _residuals(self, places: Floats, heights: Floats) -> Artist:
        ends = np.column_stack([places[:, 0], heights[places[:, 0].round().astype(int)]])
        return self._stems.set_points(segments(places, ends))


def bars(heights: Floats, stretch: float = 1) -> list[Floats]:
    """For each column of the groups' heights, a line: each bar's start, middle, end and a gap."""
    columns = heights.reshape(len(heights), -1).T
    half = _HALF_BAR / len(columns)
    reach = stretch * half * (1 if len(columns) == 1 else 0.8) * np.array([-1, 0, 1, np.nan])
    middles = np.arange(len(heights))[:, np.newaxis] - _HALF_BAR + half
    return [
        np.column_stack([np.ravel(middles + 2 * half * number + reach), own.repeat(len(reach))])
        for number, own in enumerate(columns)
    ]
