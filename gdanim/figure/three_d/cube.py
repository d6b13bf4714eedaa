"""The cube in its panel, with its floor and its rulers, still or turning."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np
from matplotlib.artist import Artist
from matplotlib.transforms import Affine2D

from gdanim.arrays import Floats
from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import ABOVE_FIXED, Marker, Pen, Stroke, segments
from gdanim.figure.labels.free_space import LABEL, POINT
from gdanim.figure.panel import Panel
from gdanim.figure.three_d.camera import FLOOR, Camera
from gdanim.figure.three_d.framing import Framing
from gdanim.figure.three_d.limits import Limits
from gdanim.figure.three_d.rulers import TICK, Edge, Ruler
from gdanim.figure.three_d.transform import OntoSurface
from gdanim.figure.timeline import Moment

LEAST_CELL = (17, 14)  # in ems: its labels would leave a smaller one no room
_SAMPLED_TURN = 7.5  # degrees between the views that must fit the panel
# What stands still beside a turning cube must have the lowest zorders, to stay in the background.
_FLOOR, _STILL, _TURNING_FLOOR, _RULERS = 0.1, 0.3, 0.5, 0.9


def clear_axes(panel: Panel) -> None:
    """The Axes fill their cell, since the cube's labels lie inside them."""
    panel.place(left=0.8 * panel.style.em, bottom=0)
    panel.ax.set(xticks=[], yticks=[])
    panel.ax.set_axis_off()


class Cube:
    """The camera turns by `orbit` degrees over the animation, and always sees all the `content`.

    The Axes' data coordinates become x and y, drawn at the heights of the `surface`.
    """

    def __init__(
        self,
        panel: Panel,
        limits: Limits,
        camera: Camera,
        content: Floats,
        surface: Floats,
        orbit: float = 0,
    ) -> None:
        self._panel, self._style, self._first, self.orbit = panel, panel.style, camera, orbit
        self.camera, ax = camera, panel.ax
        self._framing = framing = Framing(
            panel, limits, camera.views(orbit, _SAMPLED_TURN), content
        )
        self.scale = framing.scale
        in_points = Affine2D().scale(self.scale).translate(*framing.origin)
        self.picture = in_points.scale(*1 / panel.size) + ax.transAxes
        """From the camera's picture."""
        ax.set(xlim=(limits.x.low, limits.x.high), ylim=(limits.y.low, limits.y.high))
        ax.set_autoscale_on(False)
        ax.transData = self._onto_surface = OntoSurface(ax, limits, surface, camera, self.picture)

        self._grid_pen = Pen(self._style.tint(self._style.muted, 0.2), 0.8 * self._style.unit)
        self._floor = self.stroke(self._grid_pen, zorder=_TURNING_FLOOR if orbit else _FLOOR)
        self._marks: dict[tuple[int, int], tuple[Stroke, list[LiveText]]] = {}
        self.add(self._turning_parts)
        self.add_upright(lambda edge: self._ruled(framing.rulers[2], edge, 0))
        self._reserve_labels()

    def _reserve_labels(self) -> None:
        """Other labels keep clear of the rulers' and, where they can, of the way that those go."""
        framing = self._framing
        for view, ruler in product(self.camera.views(self.orbit, _SAMPLED_TURN), framing.rulers):
            cost = POINT if self.orbit and (ruler.axis < 2 or framing.corner is not None) else LABEL
            for edge in framing.edges(ruler, view):
                labels, ends = ruler.labels(edge), np.array([edge.start, edge.end])
                if ruler.axis == 2:
                    self._panel.space.add_line(self.scale * ends + framing.origin, cost)
                for middle, half in zip(labels.middles(self.scale), labels.halves, strict=True):
                    self._panel.space.add_box(middle + framing.origin, 2 * half, cost)

    def turn(self, moment: Moment) -> Camera:
        """Bring the camera, and so the Axes' data coordinates, to this moment."""
        camera = self._first.turned(self.orbit * moment.progress)
        if camera != self.camera:
            self.camera = camera
            self._onto_surface.set_camera(camera)
        return self.camera

    def to_points(self, points: Floats) -> Floats:
        """From the cube to the panel's points."""
        return self.scale * self.camera.project(points) + self._framing.origin

    def stroke(
        self, pen: Pen | None = None, marker: Marker | None = None, zorder: float = ABOVE_FIXED
    ) -> Stroke:
        """One whose points are in the camera's picture."""
        stroke = self._panel.stroke(pen, marker)
        stroke.set(transform=self.picture, zorder=zorder, clip_on=False)
        return stroke

    def fix(self, artists: Iterable[Artist]) -> None:
        for artist in artists:
            self._panel.ax.add_artist(artist.as_artist() if isinstance(artist, Stroke) else artist)

    def add(self, pose: Callable[[Camera], Iterable[Artist]]) -> None:
        """Artists that move if the camera does, and otherwise belong to the background."""
        if self.orbit:
            self._panel.updates.append(lambda moment: pose(self.turn(moment)))
        else:
            self.fix(pose(self.camera))

    def add_upright(self, pose: Callable[[Edge], Iterable[Artist]]) -> None:
        """Likewise along the edge where the heights are ticked, if any is."""
        framing = self._framing
        if len(framing.rulers) < 3:
            return

        def posed(camera: Camera) -> Iterable[Artist]:
            return pose(*framing.edges(framing.rulers[2], camera))

        if framing.corner is None:
            self.fix(posed(self.camera))
        else:
            self.add(posed)

    def add_walls(self) -> None:
        """They carry the heights' ticks round the back of a cube that stands still."""
        x, y = (self.camera.bearings[1] > 0).tolist()
        corners = np.array([(x, not y), (x, y), (not x, y)], dtype=float)
        lines = [[(*own, z) for own in corners] for z in (*self._framing.rulers[2].ticks, 1)]
        lines += [[(*own, 0), (*own, 1)] for own in corners]
        walls = self.stroke(self._grid_pen, zorder=_FLOOR)
        self.fix([walls.set_points(self.camera.project(_with_gaps(lines)))])

    def _turning_parts(self, camera: Camera) -> Iterator[Artist]:
        x, y, *_ = self._framing.rulers
        lines = [FLOOR.tolist()]
        if not self.orbit:  # a turning grid would add much to a GIF, and little to the picture
            lines += [[(at, 0, 0), (at, 1, 0)] for at in x.ticks]
            lines += [[(0, at, 0), (1, at, 0)] for at in y.ticks]
        yield self._floor.set_points(camera.project(_with_gaps(lines)))
        for ruler in (x, y):
            for number, edge in enumerate(self._framing.edges(ruler, camera)):
                yield from self._ruled(ruler, edge, number)

    def _ruled(self, ruler: Ruler, edge: Edge, number: int) -> Iterator[Artist]:
        """The edge with its ticks and labels. `number` tells apart two edges that show at once."""
        style, labels, count = self._style, ruler.labels(edge), len(ruler.ticks)
        if (key := (ruler.axis, number)) not in self._marks:
            self._marks[key] = self._new_marks(ruler)
        line, texts = self._marks[key]
        colours = [style.border, style.muted, style.ink]
        if edge.strength < 1:
            colours = [style.tint(colour, edge.strength) for colour in colours]
        line.pen, feet = Pen(colours[0], 0.9 * style.unit), labels.anchors[:count]
        tips = feet + edge.outward * TICK * style.em / self.scale
        yield line.set_points(segments(np.vstack([edge.start, feet]), np.vstack([edge.end, tips])))

        slant, baselines = math.radians(labels.slant), labels.middles(self.scale)
        baselines[:count, 1] -= 0.35 * style.small
        baselines[count:] += 0.33 * ruler.name_size * np.array([math.sin(slant), -math.cos(slant)])
        for index, (text, place) in enumerate(
            zip(texts, (baselines / self.scale).tolist(), strict=True)
        ):
            text.set_position(place)
            text.set_color(colours[1 + (index >= count)])
            text.set_rotation(labels.slant * (index >= count))
            yield text

    def _new_marks(self, ruler: Ruler) -> tuple[Stroke, list[LiveText]]:
        zorder, texts = _STILL if ruler.axis == 2 and self._framing.corner is None else _RULERS, []
        for words, size in ((ruler.tick_labels, self._style.small), (ruler.name, ruler.name_size)):
            texts += [
                self._panel.live_text(size, self._style.ink, ha="center").show(own) for own in words
            ]
        for text in texts:
            text.set(
                transform=self.picture, zorder=zorder, rotation_mode="anchor", snap=not self.orbit
            )
        return self.stroke(zorder=zorder), texts


def _with_gaps(lines: Iterable[Iterable[Iterable[float]]]) -> Floats:
    return np.array([point for line in lines for point in (*line, [np.nan] * 3)], dtype=float)
