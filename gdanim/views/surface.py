"""The path on the loss in three dimensions."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.errors import GdanimError
from gdanim.figure import landscape
from gdanim.figure.field import Shapes
from gdanim.figure.free_space import LABEL
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.panel_axes import Key
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.space.camera import Camera
from gdanim.figure.space.cube import Cube, clear_axes
from gdanim.figure.space.grid import on_grid
from gdanim.figure.space.horizon import Horizon
from gdanim.figure.space.mesh import Mesh
from gdanim.figure.space.relief import Relief
from gdanim.figure.space.track import Track, hidden
from gdanim.figure.stroke import Marker, Pen
from gdanim.figure.timeline import Moment
from gdanim.phrases import quoted
from gdanim.problems.objective import Objective
from gdanim.settings import between, finite, setting, several, text
from gdanim.views.view import View

_FINE, _COARSE = 260, 100  # the rows of a horizon that is found once, and for every frame


def _camera(value: Any) -> tuple[float, float]:
    angles = several(finite)(value)
    if len(angles) != 2 or not 0 <= angles[0] <= 90 or abs(angles[1]) > 360:
        raise GdanimError(
            "must be an elevation from 0 to 90 and an azimuth from -360 to 360, "
            f"such as 30,-60, not {quoted(value)}"
        )
    return angles[0], angles[1]


@dataclass(frozen=True, kw_only=True)
class Surface(View):
    """The path on the loss in three dimensions.

    Its Axes take the two parameters as x and y, and draw each point on the surface.
    """

    area, shape, names_runs = 1.65, 1.25, True

    camera: tuple[float, float] | None = setting(
        None, _camera, "ELEVATION,AZIMUTH", "In degrees. By default, where the path is seen best."
    )
    orbit: float = setting(0.0, between(-3600, 3600), "DEGREES", "How far it turns over the film.")
    zlabel: str = setting("", text, "TEXT", "The label of the heights.")
    colormap: str | None = landscape.colormap_setting()
    projection: str | None = landscape.projection_setting()

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        landscape.chosen_pair(objective, settings)
        landscape.is_principal(objective, settings, self.projection)

    def uses(self, objective: Objective) -> tuple[str, ...]:
        return ("parameters",)

    def limits_key(self, shown: ShownRun, context: Context) -> Hashable:
        return landscape.limits_key(shown, context, self.projection)

    def draw(self, ax: Axes, panel: Panel) -> Update:
        clear_axes(panel)
        relief = Relief(panel, self.projection, self.zlabel)
        camera = relief.camera(self.camera, self.orbit)
        colours = landscape.colormap(panel.style, self.colormap)(
            np.linspace(0, 1, len(relief.levels) + 1)
        )
        if not panel.cell:  # it shows one moment, in someone else's Axes
            return _Picture(panel, relief, camera.turned(self.orbit), 0, colours).update
        return _Picture(panel, relief, camera, self.orbit, colours).update


class _Picture:
    def __init__(
        self, panel: Panel, relief: Relief, camera: Camera, orbit: float, colours: Floats
    ) -> None:
        self._panel, self._relief, self._colours, style = panel, relief, colours, panel.style
        heights = relief.heights
        self._cube = cube = Cube(panel, relief.limits, camera, relief.extent(), heights, orbit)
        self._fineness = _COARSE if orbit else _FINE
        self._sight = camera, Horizon(camera, heights, self._fineness)
        self._mesh = Mesh(
            style, heights, relief.levels, colours, camera.turned(orbit / 2 * (abs(orbit) < 180))
        )
        shapes = panel.adopt(Shapes())
        shapes.set(transform=cube.picture, zorder=0.8)
        cube.add(cube.axes)
        cube.add(lambda camera: [shapes.set_shapes(self._mesh.shapes(self._horizon(camera)))])

        self._tracks = {
            shown: Track(panel, cube, relief.curves[shown], relief.routes[shown])
            for shown in panel.runs
        }
        self._mark_places()
        own_loss = Marker("D", 0.42 * style.em, style.panel, style.ink, 1.3 * style.unit)
        self._stems = {
            shown: cube.stroke(
                Pen(shown.colour, 1.3 * style.unit), replace(own_loss, edge=shown.colour), 51
            )
            for shown in panel.runs
            if relief.is_off_surface
        }
        if self._stems:
            panel.keys.insert(0, Key(panel.words("own_loss"), own_loss))
        for shown in panel.runs:
            panel.follow(relief.curves[shown].roughly)
            panel.space.add_line(
                panel.to_points(relief.limits.on_floor(relief.routes[shown].points[:, :2]))
            )
        starts = np.array([relief.curves[shown].points[0] for shown in panel.runs])
        # Runs from different starts are named there, since they may well end together.
        differ = len(np.unique(starts, axis=0)) == len(starts)
        panel.name_runs({shown: partial(self._anchor, shown, differ) for shown in panel.runs})

    def _horizon(self, camera: Camera) -> Horizon:
        if camera != self._sight[0]:
            self._sight = camera, Horizon(camera, self._relief.heights, self._fineness)
        return self._sight[1]

    def _mark_places(self) -> None:
        panel, relief = self._panel, self._relief
        lowest, star = landscape.minima(panel), landscape.minimum_marker(panel.style)
        is_global = np.array([panel.objective.is_global(point) for point in lowest], dtype=bool)
        self._mark(relief.place(lowest[is_global]), star, 5)
        self._mark(relief.place(lowest[~is_global]), replace(star, size=0.8 * star.size), 5)
        starts = np.array([relief.curves[shown].points[0] for shown in panel.runs])
        self._mark(np.unique(starts, axis=0), landscape.start_marker(panel.style), 51)
        free = relief.place(relief.ground.unpenalized_minima())
        landscape.mark_unpenalized(panel, free[[panel.holds(own) for own in free]])

    def _mark(self, places: Floats, marker: Marker, zorder: float) -> None:
        panel, cube = self._panel, self._cube
        places = places[[panel.holds(own) for own in places]]
        if not len(places):
            return
        points = on_grid(self._relief.heights, self._relief.limits.in_cube(places))
        panel.space.add_points(panel.to_points(places), LABEL, 0.3 * marker.size)
        seen, behind = (
            cube.stroke(None, own, zorder) for own in (marker, hidden(marker, panel.style.ink))
        )

        def pose(camera: Camera) -> Iterator[Artist]:
            drawn, (_, is_seen) = camera.project(points), self._horizon(camera).top(points)
            yield from (behind.set_points(drawn[~is_seen]), seen.set_points(drawn[is_seen]))

        if zorder < 50:
            cube.add(pose)
        else:
            panel.updates.append(lambda moment: pose(cube.turn(moment)))

    def _anchor(self, shown: ShownRun, at_start: bool, moment: Moment) -> Floats:
        self._cube.turn(moment)
        curve = self._relief.curves[shown]
        return curve.points[0] if at_start else curve.at(moment)

    def update(self, moment: Moment) -> Iterator[Artist]:
        camera, relief = self._cube.turn(moment), self._relief
        for shown, track in self._tracks.items():
            head = relief.head(shown, moment)
            yield from track.at(moment, head, self._horizon(camera))
            if stem := self._stems.get(shown):
                ends = np.array([head, (*head[:2], relief.own_height(shown, moment))])
                is_inside = 0 <= ends[1, 2] <= 1
                yield stem.set_points(camera.project(ends.clip(0, 1)), slice(1, 1 + is_inside))
