"""Classes on a category alone: in each group, a bar at a class's chance, and its observed share."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.legend import Legend
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.views.fit.class_marks import ClassMarks
from gdanim.views.fit.groups import GroupsPicture, bars
from gdanim.views.fit.lanes import Lanes

_MOST_POINTS = 600
_SPREAD = 0.8  # of a column
_SCRAMBLING = 997  # makes of a row's offset up its lane another, across its column


class GroupChancesPicture(GroupsPicture):
    """Of two classes, the second has a bar. Those of more stand side by side."""

    def draw(self) -> None:
        panel, style, (shown,) = self.panel, self.style, self.panel.runs
        (self._group,), count = self.data.predictors, len(self.data.classes or ())
        self._predict = self.predictor(shown, self._group.coded_levels)
        self._lanes = Lanes(self, is_thin=self.shows_residuals)
        self._marks = ClassMarks(self, _MOST_POINTS)
        legend = Legend(panel, [*self._marks.class_keys(), *self._marks.keys()])
        panel.set_axes(self._group_axis(), self._lanes.axis())
        legend.draw()
        self._places = self._in_lanes(self._marks.rows, self._marks.shown_offsets)
        self._marks.draw(self._places)

        pen = panel.pen(shown, 1.1)
        self._bars = [panel.stroke(pen)]
        if count > 2:  # in greys, only its marker tells a bar's class
            self._bars = [
                panel.stroke(replace(pen, colour=style.class_colour(code), dashes=()), key.marker)
                for code, key in enumerate(self._marks.class_keys()[1:])
            ]
        self._stems = panel.stroke(self.faint_pen(shown, 0.6, 0.45))
        if self.shows_exact:
            panel.fix(np.vstack(bars(self._observed_shares(), 1.15)), panel.guide(), zorder=3)
            panel.keys.append(Key(self.words("observed_share"), pen=panel.guide()))
        panel.follow(partial(self._probes, shown))

    def _observed_shares(self) -> Floats:
        """Of the training rows, as the model's chances are arranged."""
        counts = np.zeros((len(self._group.levels), len(self.data.classes or ())))
        np.add.at(counts, (self._group.codes(self.data.x), self.data.y.astype(int)), 1)
        shares: Floats = counts / counts.sum(axis=1, keepdims=True)
        return shares[:, 1] if counts.shape[1] == 2 else shares

    def _in_lanes(self, data: Dataset, offsets: Floats) -> Floats:
        across = self._group.codes(data.x) + _SPREAD * (_SCRAMBLING * offsets % 1 - 0.5)
        return np.column_stack([across, self._lanes.heights(data.y, offsets)])

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self._in_lanes(self.data.take(rows), self._marks.offsets[rows])

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        chances = self._predict(shown.point(moment))
        if self.shows_residuals:
            yield self._residuals(self._places[~self._marks.is_held_out], chances)
        for stroke, own in zip(self._bars, bars(chances), strict=True):
            yield stroke.set_points(own, marked=slice(1, None, 4))
        yield from self._marks.at(moment, self._places)
