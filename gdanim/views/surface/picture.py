"""The surface with its paths, projected onto ordinary Axes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_hex

from gdanim.arrays import Floats
from gdanim.figure.artists.field import Shapes, shade
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.free_space import LABEL
from gdanim.figure.landscapes.landmarks import mark_other_minimum, start_marker
from gdanim.figure.landscapes.path_pens import path_pens
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps.step_marks import mark_false_ends
from gdanim.figure.three_d.camera import Camera
from gdanim.figure.three_d.cube import Cube
from gdanim.figure.three_d.horizon import Horizon
from gdanim.figure.three_d.mesh import Mesh
from gdanim.figure.three_d.rulers import Edge
from gdanim.figure.timeline import Moment
from gdanim.views.surface.relief import Relief
from gdanim.views.surface.track import START, Marks, Track, own_loss_marker

_FINE, _COARSE = 260, 64  # the rows of a horizon that is found once, and for every frame
_STRIP = 0.32  # in ems: the width of the colours beside the heights' ticks
_MESH, _MINIMA = 0.8, 4.4  # zorders


class SurfacePicture:
    def __init__(
        self, panel: Panel, relief: Relief, colours: Floats, camera: Camera, orbit: float
    ) -> None:
        self._panel, self._relief, style = panel, relief, panel.style
        self._cube = cube = Cube(
            panel, relief.limits, camera, relief.extent(), relief.heights, orbit
        )
        self._last_horizon: tuple[Camera, Horizon] | None = None
        mesh = Mesh(style, relief.heights, relief.levels, colours, camera, turns=bool(orbit))
        shapes = self._shapes(_MESH)
        cube.add(lambda camera: [shapes.set_shapes(mesh.shapes(self._horizon(camera)))])
        self._draw_strip(colours)
        self._mark_minima()

        curves = [relief.curves[shown] for shown in panel.runs]
        pens = path_pens(panel, curves)
        self._tracks = {own: Track(panel, cube, relief, own, pens[own].pen) for own in panel.runs}
        for curve in curves:
            panel.follow(curve.roughly)
            places = relief.limits.on_floor(relief.routes[curve.shown].points[:, :2])
            panel.space.add_line(panel.to_points(places))
        starts = np.unique([curve.points[0] for curve in curves], axis=0)
        self._starts = relief.on_surface(starts), start_marker(style)
        self._start_marks = Marks(cube, style.ink, START)
        panel.space.add_points(panel.to_points(starts), LABEL, 0.25 * style.em)
        if not orbit:
            mark_false_ends(panel, relief.place)
        if relief.is_off_surface:
            panel.keys.append(Key(panel.words("own_loss"), own_loss_marker(style, style.ink)))

        # Runs from different starts are named there, since they may well end together.
        differ = len(starts) == len(curves)
        if differ or orbit or any(shown.leaves for shown in panel.runs):
            panel.name_runs({shown: partial(self._anchor, shown, differ) for shown in panel.runs})
        else:
            panel.name_paths(curves)

    def _shapes(self, zorder: float) -> Shapes:
        shapes = self._panel.adopt(Shapes())
        shapes.set(transform=self._cube.picture, zorder=zorder)
        return shapes

    def _horizon(self, camera: Camera) -> Horizon:
        if not self._last_horizon or camera != self._last_horizon[0]:
            rows = _COARSE if self._cube.orbit else _FINE
            self._last_horizon = camera, Horizon(camera, self._relief.heights, rows)
        return self._last_horizon[1]

    def _draw_strip(self, colours: Floats) -> None:
        """The heights' ruler shows each band, so that a colour can be read off it."""
        width = np.array([_STRIP * self._panel.style.em / self._cube.scale, 0])
        pens, strip = [shade(to_hex(colour)) for colour in colours.tolist()], self._shapes(0.2)

        def pose(edge: Edge) -> list[Artist]:
            feet, top = edge.at(np.r_[0, self._relief.levels]), edge.end
            bands = (np.array([foot, foot + width, top + width, top]) for foot in feet)
            return [strip.set_shapes(zip(pens, bands, strict=True))]

        self._cube.add_upright(pose)

    def _mark_minima(self) -> None:
        panel, relief, cube = self._panel, self._relief, self._cube
        for places, star in relief.stars():
            marks = Marks(cube, panel.style.ink, _MINIMA)
            cube.add(partial(self._posed, marks, relief.on_surface(places), star))
            panel.goals += [(place, star) for place in places]
            panel.space.add_points(panel.to_points(places), LABEL, 0.3 * star.size)
        free = relief.place(relief.landscape.unpenalized_minima())
        mark_other_minimum(panel, free[[panel.holds(own) for own in free]], "unpenalized")

    def _posed(
        self, marks: Marks, points: Floats, marker: Marker, camera: Camera
    ) -> Iterator[Artist]:
        return marks.at(points, marker, self._horizon(camera))

    def _anchor(self, shown: ShownRun, at_start: bool, moment: Moment) -> Floats:
        """A run that has left is named where it left."""
        self._cube.turn(moment)  # for whoever converts the anchor
        curve, route = self._relief.curves[shown], self._relief.routes[shown]
        place: Floats = curve.points[0] if at_start else curve.at(moment)
        inside = route.up_to(shown.position(moment))[:, :2]
        inside = inside[np.isfinite(inside[:, 0])]
        is_in_view = at_start or self._panel.holds(place) or not len(inside)
        return place if is_in_view else self._relief.limits.on_floor(inside[-1])

    def update(self, moment: Moment) -> Iterator[Artist]:
        horizon = self._horizon(self._cube.turn(moment))
        for track in self._tracks.values():
            yield from track.line_at(moment, horizon)
        for shown in sorted(self._tracks, key=lambda own: own.rank_in_race):
            yield from self._tracks[shown].head_at(moment, horizon)
        yield from self._start_marks.at(*self._starts, horizon)
