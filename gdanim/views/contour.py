"""The path across the contours of the loss."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.patches import Polygon

from gdanim.descent.run import Run
from gdanim.timeline import Moment
from gdanim.views import terrain
from gdanim.views.look import Look
from gdanim.views.panel import Panel
from gdanim.views.trail import Trail

_GRID = 220
_RINGS = 11
_ARROW_HEAD = 15.0


class ContourPanel(Panel):
    @classmethod
    def for_run(cls, run: Run, look: Look) -> type[Panel]:
        terrain.chosen_pair(run.objective, look)
        return cls

    def build(self) -> None:
        first, second = pair = terrain.chosen_pair(self.objective, self.look)
        x, y = terrain.window(self, pair, beyond=0.45)
        sizes = terrain.proportions(self, pair)
        self.plot(x, y, terrain.key(self), aspect=sizes[1] / sizes[0])
        self.ax.grid(False)
        self._draw_rings(*terrain.heights(self.objective, pair, self.x, self.y, _GRID))

        ink = self.style.ink
        starts = np.array([actor.run.path[0] for actor in self.actors])
        self.mark(*starts[:, pair].T, **terrain.START, color=ink, mfc=self.style.panel, zorder=3)
        self.mark(*terrain.minima(self)[:, pair].T, **terrain.MINIMUM, color=ink, zorder=3)
        for actor in self.actors:
            path = actor.run.path
            self.add_trail(actor, self.x.place(path[:, first]), self.y.place(path[:, second]))
        self._arrow = self.loose(Polygon([(0, 0)], fc=ink, ec=self.style.panel, lw=0.7))
        self._arrow.set_transform(self.sheet.points)

    def _draw_rings(self, *grid: np.ndarray) -> None:
        z = grid[-1]
        levels = terrain.levels(z, _RINGS)
        if not len(levels):
            return
        shades = [self.style.shade(depth) for depth in np.linspace(1, 0, len(levels) + 1)]
        self.ax.contourf(*grid, [np.nanmin(z), *levels], colors=shades, extend="max")
        self.ax.contour(*grid, levels, colors=self.style.shade(2.4), linewidths=0.9, linestyles="-")

    def moving(self, moment: Moment) -> Iterator[Artist]:
        yield from super().moving(moment)
        if "step" in (self.look.view or ()):
            for actor, trail in zip(self.actors, self.trails, strict=True):
                yield from self._step_arrow(trail, actor.run.step_at(moment.named_step))

    def _step_arrow(self, trail: Trail, step: int) -> Iterator[Artist]:
        start, tip = self.to_sheet.transform([trail.at(step), trail.at(step + 1)])
        if not (length := float(np.hypot(*(tip - start)))):
            return
        along = (tip - start) / length
        across = np.array([-along[1], along[0]])
        # A step shorter than the head still shows its direction.
        head = float(np.clip(length, 0.6 * _ARROW_HEAD, _ARROW_HEAD))
        neck, tail = tip - head * along, tip - max(length, head) * along
        half = [(tail, 2), (neck, 2), (neck, 0.42 * head)]
        left, right = ([at + side * width * across for at, width in half] for side in (1, -1))
        self._arrow.set_xy([*left, tip, *right[::-1]])
        yield self._arrow
