"""Two predictors: a plane moving through the points."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.patches import Polygon

from gdanim.arrays import Floats, Indices
from gdanim.descent.run import Run
from gdanim.views.axis import Axis
from gdanim.views.fit.data import MOST_MOVING_POINTS, DataPanel, segments
from gdanim.views.space import SpacePanel
from gdanim.views.style import Actor

_WIRES = np.linspace(0, 1, 5)[1:-1, np.newaxis]


class PlanePanel(DataPanel, SpacePanel):
    shows_residuals = True

    def with_units(self, name: str, is_scaled: bool) -> str:
        return name  # three slanted axes have no room for it, so the note says it once

    def build(self) -> None:
        x, y = self.x_axis(0), self.x_axis(1)
        self._rows = self.sample(MOST_MOVING_POINTS)
        self._corners = np.array(
            [(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)]
        )
        lead = self.peers[0]
        best = self.predicted(
            lead,
            lead.path[0] if lead.target is None else lead.target,
            self.original_x(self._corners),
        )
        near = self.y_axis(self.model.data.x[self._rows], self.y_label())
        ends = np.clip(best, near.low - near.span / 2, near.high + near.span / 2)
        height = Axis.around([near.low, near.high, *ends], near.label, 0)
        uphill = best[[1, 3]] - best[0]
        note = self.count(len(self._rows))
        if self.model.scales_x and self.look.units == "scaled":
            note += f"\N{EM SPACE}({self.say(self.model.scaling)})"
        self.plot_space((x, y, height), note, 22, uphill)

        self._points = self.locate(lead, lead.path[0], self._rows)
        count, ink = len(self._rows), self.style.ink
        self.fix(*self._points, self.point_marker(count, ink))
        self._above = self.markers(self.point_marker(count, ink, filled=True))
        self._parts = {
            actor: (
                self.loose(Polygon([(0, 0)], fc=actor.colour, lw=0, alpha=0.14)),
                self.faint_line(actor, 0.35, alpha=0.55),
                self.line(actor, 0.7),
                self.stems(actor),
            )
            for actor in self.actors
        }

    def locate(self, run: Run, point: Floats, rows: Indices) -> tuple[Floats, Floats]:
        return self.project(*self.data_x[rows].T, self.data_y[rows])

    def outline(self, run: Run, point: Floats) -> tuple[Floats, Floats]:
        ring = self._corners[[0, 1, 2, 3, 0]]
        return self.project(*ring.T, self.predicted(run, point, self.original_x(ring)))

    def fit(self, actor: Actor, point: Floats) -> Iterator[Artist]:
        face, wires, edge, stems = self._parts[actor]
        ring = np.column_stack(self.outline(actor.run, point))
        a, b, c, d = ring[:4]
        starts = np.vstack([a + _WIRES * (b - a), a + _WIRES * (d - a)])
        ends = np.vstack([d + _WIRES * (c - d), b + _WIRES * (c - b)])
        face.set_xy(ring)
        wires.set_data(*segments((starts[:, 0], starts[:, 1]), (ends[:, 0], ends[:, 1])))
        edge.set_data(*ring.T)
        yield from (face, wires, edge)

        fitted = self.predicted(actor.run, point, self.model.data.x[self._rows])
        if self.look.residuals:
            stems.set_data(
                *segments(self._points, self.project(*self.data_x[self._rows].T, fitted))
            )
            yield stems
        if len(self.actors) == 1:  # filling the points above the plane gives the picture depth
            is_above = self.data_y[self._rows] > fitted
            self._above.set_data(self._points[0][is_above], self._points[1][is_above])
            yield self._above
