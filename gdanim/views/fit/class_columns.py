"""Classes on many predictors: a column of rows for each class, each as high as its chance."""

from collections.abc import Hashable, Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices, spread_over
from gdanim.data.dataset import Dataset
from gdanim.figure.artists.scatter import MOST_MOVING_POINTS
from gdanim.figure.artists.stroke import segments
from gdanim.figure.axes.axis import Axis
from gdanim.figure.labels.legend import Legend
from gdanim.figure.panel import Context
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.views.fit.class_marks import ClassMarks
from gdanim.views.fit.picture import Picture

_SPREAD = 0.76  # of a column's width, over which its rows are scattered
_PROBES = 12
_LEAST_NAME = 4  # ems: in less room than this, a longer name is left to the legend


class ClassColumnsPicture(Picture):
    """The chance is that of class 1 or, among several classes, of the row's own."""

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return True

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        return shown  # several clouds of points would hide each other

    def draw(self) -> None:
        panel, classes, (shown,) = self.panel, self.data.classes or (), self.panel.runs
        self._is_softmax = len(classes) > 2
        self._marks = marks = ClassMarks(self, MOST_MOVING_POINTS)
        self._predict = self.predictor(shown, marks.rows.x)
        self._across = _across(marks.rows, marks.shown_offsets)
        names = self._column_names()
        legend = Legend(panel, [*marks.class_keys() * (names != classes), *marks.keys()])
        label = self.words("observed", self.data.y_name)
        x = Axis(-0.5, len(classes) - 0.5, label, names=dict(enumerate(names)))
        label = self.words("own_class") if self._is_softmax else self.data.response
        panel.set_axes(x, Axis(-0.05, 1.05, label))
        legend.draw()
        marks.draw(self._places(shown.usual_points[-1]))
        self._stems = panel.stroke(self.faint_pen(shown, 0.6, 0.45))
        self._stems.set_zorder(3)
        if not self._is_softmax:
            panel.fix(np.array([(x.low, 0.5), (x.high, 0.5)]), panel.guide())
        probes = spread_over(len(self._across), _PROBES)
        panel.follow(
            lambda times: np.array(
                [self._places(point)[probes] for point in panel.points_of(shown, times)]
            )
        )

    def _column_names(self) -> tuple[str, ...]:
        names = self.column_names(classes := self.data.classes or ())
        is_roomy = self.column_room(len(names)) > _LEAST_NAME * self.style.em
        return names if names == classes or is_roomy else ("",) * len(names)

    def _heights(self, data: Dataset, chances: Floats) -> Floats:
        return chances[np.arange(len(data.y)), data.y.astype(int)] if self._is_softmax else chances

    def _places(self, point: Floats) -> Floats:
        return np.column_stack(
            [self._across, self._heights(self._marks.rows, self._predict(point))]
        )

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        data = self.data.take(rows)
        chances = self.predictor(shown, data.x)(shown.point(moment))
        return np.column_stack(
            [_across(data, self._marks.offsets[rows]), self._heights(data, chances)]
        )

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        places = self._places(shown.point(moment))
        if self.shows_residuals:
            ends = np.column_stack([self._across, self._marks.rows.y])
            training = ~self._marks.is_held_out
            yield self._stems.set_points(segments(places[training], ends[training]))
        yield from self._marks.at(moment, places)


def _across(data: Dataset, offsets: Floats) -> Floats:
    return data.y + _SPREAD * (offsets - 0.5)
