"""The path on the loss in three dimensions."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.checks import between, finite, several, text
from gdanim.errors import GdanimError
from gdanim.figure.panel import Panel, Update
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.three_d.camera import Camera
from gdanim.figure.three_d.cube import LEAST_CELL, clear_axes
from gdanim.figure.timeline import Moment
from gdanim.phrases import quoted
from gdanim.settings import setting
from gdanim.views.landscape_view import LandscapeView
from gdanim.views.surface.mplot3d import draw_with_mplot3d
from gdanim.views.surface.picture import SurfacePicture
from gdanim.views.surface.relief import Relief
from gdanim.views.surface.viewpoint import best_camera
from gdanim.views.view import Room

_GRID = 150  # nodes along a side
_TURNING_GRID = 72  # where the surface is drawn again for every frame


def _angles(value: Any) -> tuple[float, float]:
    angles = several(finite)(value)
    if len(angles) != 2 or not 0 <= angles[0] <= 90 or abs(angles[1]) > 360:
        raise GdanimError(
            "must be an elevation from 0 to 90 and an azimuth from -360 to 360, "
            f"such as 30,-60, not {quoted(value)}"
        )
    return angles[0], angles[1]


@dataclass(frozen=True, kw_only=True)
class Surface(LandscapeView):
    """The path on the loss in three dimensions.

    Its Axes take the two parameters as x and y, and draw each point on the surface.
    """

    area, shape, names_runs = 1.65, 1.25, True

    camera: tuple[float, float] | None = setting(
        None, _angles, "ELEVATION,AZIMUTH", "In degrees. By default, where the path is seen best."
    )
    orbit: float = setting(
        0.0, between(-3600, 3600), "DEGREES", "How far it turns over the animation."
    )
    zlabel: str = setting("", text, "TEXT", "The label of the heights.")

    def room(self, shown: ShownRun) -> Room:
        return Room(self.area, self.shape, *LEAST_CELL)

    def at_rest(self) -> Self:
        return replace(self, orbit=0)

    def draw(self, ax: Axes, panel: Panel) -> Update:
        clear_axes(panel)
        orbit = self.orbit if panel.cell else 0  # someone else's Axes show only one moment
        count = _TURNING_GRID if orbit else _GRID
        relief = Relief(panel, self.projection, self.zlabel, count, may_stretch=True)
        camera = panel.kept.once("camera", lambda: self._camera(relief)).turned(self.orbit - orbit)
        return SurfacePicture(panel, relief, self._colours(panel, relief), camera, orbit).update

    def draw_3d(self, panel: Panel, moment: Moment) -> None:
        relief = Relief(panel, self.projection, self.zlabel, _TURNING_GRID, may_stretch=False)
        camera = self._camera(relief).turned(self.orbit)
        draw_with_mplot3d(panel, relief, self._colours(panel, relief), camera, moment)

    def _camera(self, relief: Relief) -> Camera:
        if self.camera:
            return Camera(*self.camera, relief.sides())
        paths = (route.points for route in relief.routes.values())
        goals = relief.on_surface(relief.place(relief.minima))
        return best_camera(relief.heights, paths, goals, relief.sides(), self.orbit)

    def _colours(self, panel: Panel, relief: Relief) -> Floats:
        """One for each band."""
        colormap = self.height_colours(panel.style)
        colours: Floats = colormap(np.linspace(0, 1, len(relief.levels) + 1))
        return colours
