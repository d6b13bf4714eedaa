"""The path on the loss in three dimensions."""

from typing import Any

import numpy as np
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from gdanim.arrays import Floats
from gdanim.descent.run import Run
from gdanim.views import terrain
from gdanim.views.axis import Axis
from gdanim.views.look import Look
from gdanim.views.panel import Panel
from gdanim.views.space import SpacePanel

_GRID = 35
_BANDS = 9
_LOG_SCALE_RATIO = 12


class SurfacePanel(SpacePanel):
    @classmethod
    def for_run(cls, run: Run, look: Look) -> type[Panel]:
        terrain.chosen_pair(run.objective, look)
        return cls

    def build(self) -> None:
        pair = terrain.chosen_pair(self.objective, self.look)
        x, y = terrain.window(self, pair, beyond=0.6)
        grid = terrain.heights(self.objective, pair, x, y, _GRID)
        lead = self.peers[0]
        uphill = lead.path[0, pair] - lead.path[lead.framed - 1, pair]
        self.plot_space((x, y, self._height(grid[-1])), terrain.key(self), 38, uphill)
        self._draw_surface(self.in_cube(*grid))

        ink, optima = self.style.ink, terrain.minima(self)
        lowest = self.project(*optima[:, pair].T, self.objective.loss(optima))
        self.mark(*lowest, **terrain.MINIMUM, color=ink, zorder=5)
        for actor in self.actors:
            # With more than two parameters, the true loss lies above this surface of best cases.
            flat_x, flat_y = self.project(*actor.run.path[:, pair].T, actor.run.losses)
            self.mark(
                flat_x[:1], flat_y[:1], **terrain.START, color=ink, mfc=self.style.panel, zorder=5
            )
            self.add_trail(actor, flat_x, flat_y)

    def _height(self, z: Floats) -> Axis:
        losses = [run.losses[self.framed_rows(run)] for run in self.peers]
        ground = z[np.isfinite(z)]
        values = np.concatenate([ground, *losses, self.objective.loss(terrain.minima(self))])
        label = self.subject.loss_label
        typical = float(np.median(np.r_[ground, losses[0][0]]))
        if values.min() >= 0 and values.max() > _LOG_SCALE_RATIO * typical > 0:
            knee = 10 ** np.floor(np.log10(typical / 10))
            return Axis.around(values, self.say("logarithmic", label), 0.01, knee)
        return Axis.around(values, label, 0.01)

    def _draw_surface(self, cube: list[Floats]) -> None:
        points = np.stack(cube, axis=-1)
        corners = [points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]]
        tiles = np.stack(corners, axis=2).reshape(-1, 4, 3)
        tiles = tiles[np.isfinite(tiles).all(axis=(1, 2))]
        if not len(tiles):
            return
        heights = tiles[..., 2].mean(axis=1)
        shades = np.array([self.style.shade(depth) for depth in np.linspace(1.7, 0.1, _BANDS + 1)])
        colours = shades[np.searchsorted(terrain.levels(heights, _BANDS), heights)]
        ax: Any = self.ax
        mesh = Poly3DCollection(tiles, fc=list(colours), ec=self.style.shade(2.2), lw=0.4, zorder=3)
        ax.add_collection(mesh, autolim=False)
        mesh.set_clip_on(False)
