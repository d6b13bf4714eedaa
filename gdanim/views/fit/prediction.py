"""Many predictors: predicted against observed, with the points closing in on the diagonal."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.descent.run import Run
from gdanim.views.axis import Axis
from gdanim.views.fit.data import MOST_MOVING_POINTS, DataPanel, segments
from gdanim.views.style import Actor


class PredictionPanel(DataPanel):
    shows_residuals = True

    def build(self) -> None:
        data = self.model.data
        self._rows = rows = self.sample(MOST_MOVING_POINTS)
        self._observed = self.data_y
        if data.classes:  # each class is spread out sideways, or its points would hide each other
            self._observed = self.data_y + np.random.default_rng(0).uniform(-0.1, 0.1, len(data.y))
        x = Axis.around(self._observed[rows], self.say("observed", self.y_label()), 0.1)
        if data.classes:
            label = f"{data.y_name} (0 = {data.classes[0]}, 1 = {data.classes[1]})"
            x = replace(x, label=label, whole=True)
        reach = [self.data_y[rows]] + [
            self.predicted(run, point, data.x[rows])
            for run in self.peers
            for point in run.path[self.framed_rows(run)][[0, -1]]
        ]
        near = np.clip(np.concatenate(reach), x.low - 0.6 * x.span, x.high + 0.6 * x.span)
        self.plot(
            x, Axis.around(near, self.say("predicted", self.y_label())), self.count(len(rows))
        )
        self.mark([x.low, x.high], [x.low, x.high], color=self.style.muted, lw=1.2, ls="--")
        self._lines = {
            actor: (
                self.markers(self.point_marker(len(rows), actor.colour, actor.marker)),
                self.stems(actor),
            )
            for actor in self.actors
        }

    def locate(self, run: Run, point: Floats, rows: Indices) -> tuple[Floats, Floats]:
        return self._observed[rows], self.y.place(
            self.predicted(run, point, self.model.data.x[rows])
        )

    def fit(self, actor: Actor, point: Floats) -> Iterator[Artist]:
        points, stems = self._lines[actor]
        x, y = self.locate(actor.run, point, self._rows)
        if self.look.residuals:
            stems.set_data(*segments((x, y), (x, self.data_y[self._rows])))
            yield stems
        points.set_data(x, y)
        yield points
