"""A function of one variable: the curve, the ball on it and the ball's tangent."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.timeline import Moment
from gdanim.views import terrain
from gdanim.views.axis import Axis
from gdanim.views.panel import Panel

_SAMPLES = 601
_HALF_TANGENT = 68.0  # points


class TangentPanel(Panel):
    def build(self) -> None:
        (x,) = terrain.window(self, [0], beyond=1)
        grid = np.linspace(x.low, x.high, _SAMPLES)
        curve = self.objective.loss(grid[:, np.newaxis])
        visited = np.concatenate([run.losses[self.framed_rows(run)] for run in self.peers])
        # A pole or a steep wall must not flatten the part that the ball rolls on.
        room = 1.5 * np.ptp(visited) or np.inf
        near = np.clip(curve[np.abs(curve) < 1e290], visited.min() - room, visited.max() + room)
        height = Axis.around(np.r_[near, visited], self.subject.loss_label, 0.08)
        self.plot(x, height, terrain.key(self))

        ink, optima = self.style.ink, terrain.minima(self)
        self.mark(grid, self.y.place(curve), color=self.style.shade(3.5), lw=self.style.stroke)
        self.mark(optima[:, 0], self.objective.loss(optima), **terrain.MINIMUM, color=ink)
        for actor in self.actors:
            path, losses = self.x.place(actor.run.path[:, 0]), self.y.place(actor.run.losses)
            self.mark(path[:1], losses[:1], **terrain.START, color=ink, mfc=self.style.panel)
            self.add_trail(actor, path, losses)
        self._parts = [
            (self.faint_line(actor, 0.7, alpha=1), self.dots(actor, 16)) for actor in self.actors
        ]

    def moving(self, moment: Moment) -> Iterator[Artist]:
        yield from (trail.tail(moment.position) for trail in self.trails)
        units_per_point = np.array([self.x.span / self.box.width, self.y.span / self.box.height])
        for actor, (tangent, ball) in zip(self.actors, self._parts, strict=True):
            point = actor.run.point(moment.position)
            with np.errstate(all="ignore"):
                centre = np.r_[self.x.place(point), self.y.place(self.objective.loss(point))]
                along = np.r_[1, self.objective.gradient(point)]
                half = _HALF_TANGENT * along / np.hypot(*(along / units_per_point))
            tangent.set_data(*np.column_stack([centre - half, centre + half]))
            ball.set_data(centre[:1], centre[1:])
            yield from (tangent, ball)
