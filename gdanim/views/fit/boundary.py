"""Two predictors and two classes: the boundary at which both classes are equally likely."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.patches import Polygon

from gdanim.arrays import Floats, Indices
from gdanim.descent.run import Run
from gdanim.views.fit.data import MOST_POINTS, DataPanel, model_of
from gdanim.views.style import Actor


class BoundaryPanel(DataPanel):
    def build(self) -> None:
        data = self.model.data
        assert data.classes
        self.plot(self.x_axis(0), self.x_axis(1))
        is_dense = len(data.y) > MOST_POINTS
        x, colours = self.box.left, (self.style.ink, self.style.colour(1))
        for code, (label, colour) in enumerate(zip(data.classes, colours, strict=True)):
            own = self.data_x[data.y == code]
            self.scatter(own[:, 0], own[:, 1], colour, filled=bool(code))
            key = f"{'●' if code or is_dense else '○'} {data.y_name} = {label}"
            x += self.annotate(key, x, self.box.top, self.box.width / 2, colour) + 16
        self._lines = {actor: self.line(actor) for actor in self.actors}
        self._side = self.loose(Polygon([(0, 0)], fc=colours[1], lw=0, alpha=0.1))

    def locate(self, run: Run, point: Floats, rows: Indices) -> tuple[Floats, Floats]:
        return self.data_x[rows, 0], self.data_x[rows, 1]

    def _positive_side(self, run: Run, point: Floats) -> Floats:
        """A quadrilateral that covers the side of class 1; its first edge is the boundary."""
        low, span = np.array([self.x.low, self.y.low]), np.array([self.x.span, self.y.span])
        # The score is linear, so three places give it on the panel as a unit square.
        model, probes = model_of(run), low + span * np.array([(0.5, 0.5), (1.5, 0.5), (0.5, 1.5)])
        scores = model.inputs(self.original_x(probes)) @ point
        if not (steepness := np.hypot(*(scores[1:] - scores[0]))):
            return np.full((4, 2), low - span)
        normal = (scores[1:] - scores[0]) / steepness
        foot = 0.5 - np.clip(scores[0] / steepness, -1, 1) * normal
        along = np.array([-normal[1], normal[0]])
        corners: Floats = low + span * (
            foot + np.array([along, -along, 2 * normal - along, 2 * normal + along])
        )
        return corners

    def outline(self, run: Run, point: Floats) -> tuple[Floats, Floats]:
        x, y = self._positive_side(run, point)[:2].T
        return x, y

    def fit(self, actor: Actor, point: Floats) -> Iterator[Artist]:
        side = self._positive_side(actor.run, point)
        if len(self.actors) == 1:
            self._side.set_xy(side)
            yield self._side
        self._lines[actor].set_data(*side[:2].T)
        yield self._lines[actor]
