"""Classes on one numeric predictor: a sigmoid, one for each of any groups, or softmax's curves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.artists.class_shading import ClassShading, chance_scale
from gdanim.figure.axes.axis import Axis
from gdanim.figure.labels.legend import Legend
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.views.fit.class_marks import ClassMarks
from gdanim.views.fit.curve import CurvePicture
from gdanim.views.fit.lanes import Lanes

_MOST_POINTS = 600
_FEW_POINTS = 60  # can lie on one line without hiding each other
_DEPTH = 0.6  # of the shading, which the curves must stand out from


class ChancesPicture(CurvePicture):
    @classmethod
    def suits(cls, data: Dataset) -> bool:
        classes = len(data.classes or ())
        return super().suits(data) and (classes == 2 or (classes > 2 and len(data.predictors) == 1))

    @classmethod
    def margin(cls, data: Dataset) -> float:
        return 0

    def _end_names(self) -> list[str]:
        return []  # the legend has them

    def draw(self) -> None:
        panel, self._count = self.panel, len(self.data.classes or ())
        self._lanes = Lanes(self, is_thin=self.shows_residuals or len(self.y) <= _FEW_POINTS)
        self._marks = ClassMarks(self, _MOST_POINTS, self.group)
        keys = self._marks.class_keys()
        if self.line_names:
            keys[1:] = [
                replace(key, pen=replace(pen, width=0.6 * pen.width))
                for key, pen in zip(keys[1:], self.pens(panel.runs[0]), strict=True)
            ]
        is_shaded = len(panel.runs) == 1 and not (self.group or self.log_sides)
        scale = chance_scale(self.style, self.words, self._count, self.data.response, _DEPTH)
        legend = Legend(panel, [*keys, *self._marks.keys()], [scale] * is_shaded)
        super().draw()
        legend.draw()
        self._shading = None
        if is_shaded:
            self._shading = ClassShading(panel, self._count, len(self.grid) // 2, 2, _DEPTH)
            across = self.x_scaler.undo(self._shading.grid.nodes[..., :1].reshape(-1, 1))
            self._scores = self.scorer(panel.runs[0], across)

    @property
    def line_names(self) -> tuple[str, ...]:
        classes = self.data.classes or ()
        return classes if len(classes) > 2 else super().line_names

    def height(self) -> Axis:
        return self._lanes.axis()

    def _spread(self, data: Dataset, offsets: Floats) -> Floats:
        heights = self._lanes.heights(data.y, offsets)
        return np.column_stack([self.shown(data)[0][:, self.column], heights])

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self._spread(self.data.take(rows), self._marks.offsets[rows])

    def draw_rows(self) -> None:
        self._row_places = self._spread(self._marks.rows, self._marks.shown_offsets)
        self._marks.draw(self._row_places)

    def name_lines(self, exact: list[Floats]) -> None:
        """The legend has named the curves."""
        self.key_exact(exact)

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        if self._shading:
            yield self._shading.of(self._scores(shown.point(moment)))
        yield from super().model_at(shown, moment)
        if shown is self.panel.runs[-1]:
            yield from self._marks.at(moment, self._row_places)
