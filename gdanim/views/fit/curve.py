"""One predictor: a line, a polynomial or a sigmoid on the scatter."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.descent.run import Run
from gdanim.views.fit.data import MOST_MOVING_POINTS, DataPanel, segments
from gdanim.views.style import Actor

_SAMPLES = 161


class CurvePanel(DataPanel):
    shows_residuals = True

    def build(self) -> None:
        x = self.x_axis(0)
        self._grid = np.linspace(x.low, x.high, _SAMPLES)
        self._original_grid = self.original_x(self._grid[:, np.newaxis])
        middle = self._original_grid[_SAMPLES // 4 : -_SAMPLES // 4]
        self.plot(x, self.y_axis(middle, self.y_label()), self.count())
        self.scatter(self.data_x[:, 0], self.data_y, self.style.ink)
        self._lines = {actor: (self.line(actor), self.stems(actor)) for actor in self.actors}
        self._stem_rows = self.sample(MOST_MOVING_POINTS)

    def locate(self, run: Run, point: Floats, rows: Indices) -> tuple[Floats, Floats]:
        return self.data_x[rows, 0], self.data_y[rows]

    def outline(self, run: Run, point: Floats) -> tuple[Floats, Floats]:
        return self._grid, self.y.place(self.predicted(run, point, self._original_grid))

    def fit(self, actor: Actor, point: Floats) -> Iterator[Artist]:
        curve, stems = self._lines[actor]
        if self.look.residuals:
            x, y = self.locate(actor.run, point, self._stem_rows)
            fitted = self.predicted(actor.run, point, self.model.data.x[self._stem_rows])
            stems.set_data(*segments((x, y), (x, self.y.place(fitted))))
            yield stems
        curve.set_data(*self.outline(actor.run, point))
        yield curve
