"""Many predictors: predicted against observed, with the points closing in on the diagonal."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.artists.stroke import segments
from gdanim.figure.axes.axis import Axis
from gdanim.figure.panel import Context
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.views.fit.picture import Picture

_PROBES = 12


class PredictionPicture(Picture):
    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return True

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        return shown  # several clouds of points would hide each other

    def draw(self) -> None:
        panel, style, (shown,) = self.panel, self.style, self.panel.runs
        self._sets = self.sampled_sets()
        self._predictors = [self.predictor(shown, data.x) for data in self._sets]
        self._observed = [self.shown(data)[1] for data in self._sets]
        x, _ = panel.set_axes(*self._axes())

        markers = self.row_markers(len(self._sets[0].y), shown.colour)
        self._points = [panel.stroke(marker=marker) for marker in markers]
        self._stems = panel.stroke(self.faint_pen(shown, 0.6, 0.45))
        last = self._places(0, shown.usual_points[-1])
        panel.space.add_points(panel.to_points(last), radius=markers[0].size / 2)
        line = np.array([(x.low,) * 2, (x.high,) * 2])
        panel.fix(line, panel.guide())
        panel.space.add_line(panel.to_points(line))
        panel.label(self.words("perfect"), np.linspace(line[0], line[1], 9)[5:], style.muted)
        panel.follow(partial(self._probes, shown))

    def _axes(self) -> tuple[Axis, Axis]:
        observed = np.concatenate(self._observed)
        x, data = self.y_axis(observed), self._sets[0]
        reach = [observed] + [
            self.predictor(own, data.x)(own.run.path[row])
            for own in self.panel.peers
            for row in (0, self.panel.framed_rows(own) - 1)
        ]
        y = self.y_axis(
            np.concatenate(reach).clip(x.low - 0.4 * x.span, x.high + 0.4 * x.span), 0.05
        )
        x = replace(x, label=self.words("observed", x.label))
        return x, replace(y, label=self.words("predicted", y.label))

    def _places(self, index: int, point: Floats) -> Floats:
        return np.column_stack([self._observed[index], self._predictors[index](point)])

    def _probes(self, shown: ShownRun, iterations: Floats) -> Floats:
        return np.array(
            [self._places(0, point)[:_PROBES] for point in self.panel.points_of(shown, iterations)]
        )

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        data = self.data.take(rows)
        predicted = self.predictor(shown, data.x)(shown.point(moment))
        return np.column_stack([self.shown(data)[1], predicted])

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        places = [self._places(index, shown.point(moment)) for index in range(len(self._sets))]
        if self.shows_residuals:
            ends = np.column_stack([self._observed[0]] * 2)  # on the diagonal
            yield self._stems.set_points(segments(places[0], ends))
        for points, own in zip(self._points, places, strict=True):
            yield points.set_points(own)
