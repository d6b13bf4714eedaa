"""The cube in its panel: its scale, its floor and its axes, still or turning."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.transforms import Affine2D

from gdanim.arrays import Floats
from gdanim.figure.panel import Panel
from gdanim.figure.space.camera import FLOOR, Camera
from gdanim.figure.space.limits import Limits
from gdanim.figure.space.rulers import TICK, Edge, Label, Ruler, floor_edges, upright_edge
from gdanim.figure.space.slanted_text import SlantedText
from gdanim.figure.space.transform import OntoGround
from gdanim.figure.stroke import ABOVE_FIXED, Marker, Pen, Stroke, segments
from gdanim.figure.timeline import Moment

_SAMPLED_TURN = 6  # degrees between the views that must fit the panel
_MARGIN = 0.3  # in ems
_FLAT = 75  # from this elevation on, the heights have no length to tick


def clear_axes(panel: Panel) -> None:
    """The Axes fill their cell, since the cube's labels lie inside them."""
    panel.place(left=0.8 * panel.style.em, bottom=0)
    panel.ax.set(xticks=[], yticks=[])
    panel.ax.set_axis_off()


def viewpoints(camera: Camera, orbit: float, step: float = _SAMPLED_TURN) -> list[Camera]:
    turn = float(np.clip(orbit, -360, 360))
    return [camera.turned(own) for own in np.linspace(0, turn, math.ceil(abs(turn) / step) + 1)]


class Cube:
    """One scale holds `content`, points of the cube, and all labels from every viewpoint.

    The Axes' data coordinates become x and y, drawn on the `ground`.
    """

    def __init__(
        self,
        panel: Panel,
        limits: Limits,
        camera: Camera,
        content: Floats,
        ground: Floats,
        orbit: float = 0,
    ) -> None:
        self._panel, self._style, self._first, self._orbit = panel, panel.style, camera, orbit
        self.camera, self._views = camera, viewpoints(camera, orbit)
        self._rulers = [
            Ruler(panel, axis, lambda values, at=at: limits.shares(values, at))  # type: ignore[misc]
            for at, axis in enumerate(limits.axes[: 2 + (camera.elevation < _FLAT)])
        ]
        self._foot: Floats | None = None
        self._outline = np.vstack(
            [_extremes(own.project(np.vstack([FLOOR, content]))) for own in self._views]
        )
        self._fit()
        self._space_labels()
        self._fit()

        ax, size = panel.ax, panel.size
        self.picture = (
            Affine2D().scale(self.scale).translate(*self._origin).scale(*1 / size) + ax.transAxes
        )
        """From the camera's picture."""
        ax.set(xlim=(limits.x.low, limits.x.high), ylim=(limits.y.low, limits.y.high))
        ax.set_autoscale_on(False)
        ax.transData = self._onto_ground = OntoGround(ax, limits, ground, camera, self.picture)
        self._texts: dict[tuple[object, ...], SlantedText] = {}
        self._grid = self.stroke(
            Pen(self._style.tint(self._style.border, 0.3), 0.8 * self._style.unit), zorder=0.5
        )
        self._edges = [self.stroke(zorder=0.9) for _ in range(5)]
        for *_, labels in self._labels(camera):
            for label in labels:
                panel.space.add_box(self._middle(label) + self._origin, 2 * label.half)

    def _labels(self, camera: Camera) -> Iterator[tuple[Ruler, Edge, list[Label]]]:
        for axis, ruler in enumerate(self._rulers):
            edges = (
                [self.upright(camera)]
                if axis == 2
                else floor_edges(camera, axis, fades=bool(self._orbit))
            )
            yield from ((ruler, edge, list(ruler.labels(edge))) for edge in edges)

    def upright(self, camera: Camera) -> Edge:
        return upright_edge(camera, self._foot)

    def _middle(self, label: Label) -> Floats:
        return self.scale * label.anchor + label.offset

    def _fit(self) -> None:
        """The largest scale at which everything is inside the Axes, by bisection."""
        labels = [label for own in self._views for *_, edge in self._labels(own) for label in edge]
        anchors = np.vstack([self._outline, [label.anchor for label in labels]])
        margins = np.zeros((2, len(anchors), 2))
        margins[:, len(self._outline) :] = [
            [label.offset + sign * label.half for label in labels] for sign in (-1, 1)
        ]
        room = self._panel.size - 2 * _MARGIN * self._style.em
        low, high = 0.1 * room.min(), 2 * room.max()
        for _ in range(14):
            scale = (low + high) / 2
            fits = (np.ptp(scale * anchors + margins, axis=(0, 1)) <= room).all()
            low, high = (scale, high) if fits else (low, scale)
        self.scale: float = low
        self._origin = self._panel.size / 2 - _extremes(
            (low * anchors + margins).reshape(-1, 2)
        ).mean(axis=0)
        if self._orbit:  # the heights stand still, clear of all that turns
            turning = [
                own
                for view in self._views
                for ruler, _, edge in self._labels(view)
                if ruler in self._rulers[:2]
                for own in edge
            ]
            left = min(
                self._outline[:, 0].min(),
                *((self._middle(own) - own.half)[0] / low for own in turning),
            )
            is_first, self._foot = (
                self._foot is None,
                np.array([left - 0.5 * self._style.em / low, 0]),
            )
            if is_first:
                self._fit()

    def _space_labels(self) -> None:
        """As many ticks as stand apart from every viewpoint, and names that fit their edges."""
        em = self._style.em
        for ruler in self._rulers:
            edges = [
                edge for view in self._views for own, edge, _ in self._labels(view) if own is ruler
            ]
            for most in range(6, 1, -1):
                ruler.divide(most)
                ticks = (
                    [own for own in ruler.labels(edge) if own.share is not None] for edge in edges
                )
                if not any(self._meet(*pair, 0.6 * em) for own in ticks for pair in pairwise(own)):
                    break
            shortest = min(self.scale * math.dist(edge.start, edge.end) for edge in edges)
            ruler.fit_name(max(shortest + 3 * em, min(11 * em, 0.6 * self._panel.size.min())))
        for view in self._views:
            ticks_of = [
                (ruler, own)
                for ruler, _, labels in self._labels(view)
                for own in labels
                if own.share is not None
            ]
            for pair in combinations(ticks_of, 2):
                if all(own.share in ruler.ticks for ruler, own in pair) and self._meet(
                    pair[0][1], pair[1][1], 0.2 * em
                ):
                    ruler, label = max(pair[::-1], key=lambda own: len(own[0].ticks))
                    ruler.ticks = {
                        share: text for share, text in ruler.ticks.items() if share != label.share
                    }

    def _meet(self, one: Label, other: Label, gap: float) -> bool:
        across, up = (
            np.abs(self._middle(one) - self._middle(other)) - one.half - other.half
        ).tolist()
        return bool(across < gap and up < gap)

    def turn(self, moment: Moment) -> Camera:
        camera = self._first.turned(self._orbit * moment.progress)
        if camera != self.camera:
            self.camera = camera
            self._onto_ground.set_camera(camera)
        return self.camera

    def stroke(
        self, pen: Pen | None = None, marker: Marker | None = None, zorder: float = ABOVE_FIXED
    ) -> Stroke:
        """One whose points are in the camera's picture."""
        stroke = self._panel.stroke(pen, marker)
        stroke.set(transform=self.picture, zorder=zorder, clip_on=False)
        return stroke

    def add(self, pose: Callable[[Camera], Iterable[Artist]]) -> None:
        """Artists that move only if the camera does."""
        if self._orbit:
            self._panel.updates.append(lambda moment: pose(self.turn(moment)))
            return
        for artist in pose(self.camera):
            self._panel.ax.add_artist(artist.as_artist() if isinstance(artist, Stroke) else artist)

    def axes(self, camera: Camera, *, walls: bool = False) -> Iterator[Artist]:
        """The floor's grid and the rulers. `walls` carry the heights' ticks round the back."""
        style = self._style
        yield self._grid.set_points(camera.project(self._grid_lines(camera, walls)))
        for number, (stroke, (ruler, edge, labels)) in enumerate(
            zip(self._edges, self._labels(camera), strict=False)
        ):
            feet = edge.at(np.array(list(ruler.ticks)))
            tips = feet + edge.outward * TICK * style.em / self.scale
            stroke.pen = Pen(style.tint(style.border, edge.strength), 0.9 * style.unit)
            yield stroke.set_points(
                segments(np.vstack([edge.start, feet]), np.vstack([edge.end, tips]))
            )
            for index, label in enumerate(labels):
                colour = style.ink if label.share is None else style.muted
                colour = colour if edge.strength == 1 else style.tint(colour, edge.strength)
                yield self._text((number, index), label, colour)

    def _grid_lines(self, camera: Camera, walls: bool) -> Floats:
        x, y, *z = ([0, *ruler.ticks, 1] for ruler in self._rulers)
        lines = [((at, 0, 0), (at, 1, 0)) for at in x] + [((0, at, 0), (1, at, 0)) for at in y]
        if walls:
            far_x, far_y = (camera.bearings[1] > 0).tolist()
            lines += [((far_x, 0, at), (far_x, 1, at)) for at in z[0]]
            lines += [((0, far_y, at), (1, far_y, at)) for at in z[0]]
            lines += [((far_x, at, 0), (far_x, at, 1)) for at in (0, 1)]
            lines += [((at, far_y, 0), (at, far_y, 1)) for at in (0, 1)]
        ends = np.array(lines, dtype=float)
        return np.concatenate([ends, np.full((len(ends), 1, 3), np.nan)], axis=1).reshape(-1, 3)

    def _text(self, slot: Sequence[int], label: Label, colour: str) -> SlantedText:
        if (key := (*slot, label.text)) not in self._texts:
            text = SlantedText(label.text, self._style.regular, size=label.size, zorder=0.9)
            text.set(transform=self.picture, clip_on=False)
            self._texts[key] = self._panel.adopt(text)
        text, angle = self._texts[key], math.radians(label.angle)
        to_baseline = 0.35 * label.size * np.array([math.sin(angle), -math.cos(angle)])
        text.set_position(tuple(label.anchor + (label.offset + to_baseline) / self.scale))
        text.set_rotation(label.angle)
        text.set_color(colour)
        return text


def _extremes(places: Floats) -> Floats:
    return np.array([np.nanmin(places, axis=0), np.nanmax(places, axis=0)])
