"""The ticks and names along the cube's edges, and where they go from any viewpoint."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.axis import Axis, Ticks
from gdanim.figure.panel_axes import PanelAxes
from gdanim.figure.space.camera import FLOOR, Camera
from gdanim.text.markup import joined

TICK = 0.3  # in ems
_GAP = 0.25
_LINE_HEIGHT = 1.2
_CORNER = 0.02  # of an edge: no tick stands nearer to its end
_FADE = 0.12  # the sine of the angle through which an edge's labels fade, once it has turned away


@dataclass(frozen=True)
class Edge:
    """Where a ruler lies in the camera's picture."""

    start: Floats
    end: Floats
    outward: Floats  # of unit length
    strength: float = 1.0  # below 1 as it fades

    def at(self, shares: Floats) -> Floats:
        places: Floats = self.start + shares[:, np.newaxis] * (self.end - self.start)
        return places


@dataclass(frozen=True)
class Label:
    text: str
    size: float
    anchor: Floats  # in the camera's picture
    offset: Floats  # from there to its middle, in points
    half: Floats  # of the upright box around it
    angle: float = 0.0
    share: float | None = None  # of a tick, along its edge


class Ruler:
    """`shares` takes an axis's values to their places along it, from 0 to 1."""

    def __init__(self, panel: PanelAxes, axis: Axis, shares: Callable[[Floats], Floats]) -> None:
        self._panel, self._style, self._axis, self._shares = panel, panel.style, axis, shares
        self.divide(5)
        self.fit_name(math.inf)

    def divide(self, most: int) -> None:
        """Give it about this many ticks."""
        axis = self._axis
        ticks = Ticks(axis, most, self._panel.words)
        values = np.array(ticks.tick_values(axis.low, axis.high))
        shares = self._shares(values)
        is_kept = (shares <= 1 - _CORNER) & (shares >= _CORNER)
        is_kept |= is_kept.sum() < 3
        texts, self._offset = ticks.labels(values[is_kept].tolist())
        self.ticks = dict(zip(shares[is_kept].tolist(), texts, strict=True))

    def fit_name(self, room: float) -> None:
        """In one line or two."""
        panel, face, em = self._panel, self._style.regular, self._style.em
        axis = replace(self._axis, label=joined(self._axis.label, f" {self._offset}".rstrip()))
        lines = [panel.full_label(axis)]
        if face.width(lines[0], 0.9 * em) > room:
            qualifiers = panel.full_label(replace(axis, label="")).strip()
            lines = [axis.label, qualifiers] if qualifiers else face.wrap(lines[0], em, room, 2)
        self._size = min(face.fit(line, em, room)[1] for line in lines)
        self._name = [face.fit(line, self._size, room, least=0.99)[0] for line in lines]

    def labels(self, edge: Edge) -> Iterator[Label]:
        """The ticks' labels, upright, and beyond them the name, along the edge."""
        style, out = self._style, edge.outward
        along = (edge.end - edge.start) / (math.dist(edge.start, edge.end) or 1)
        along = along * (-1 if along[0] < -1e-6 else 1)
        normal = np.array([along[1], -along[0]])
        normal *= math.copysign(1, normal @ out)
        reach = 0.0
        places = edge.at(np.array([*self.ticks, 0.5]))
        for (share, text), place in zip(self.ticks.items(), places, strict=False):
            half = np.array([style.regular.width(text, style.small), 0.8 * style.small]) / 2
            clear = (TICK + _GAP) * style.em * out
            offset = clear + normal * (half @ np.abs(normal))
            reach = max(reach, offset @ normal + half @ np.abs(normal))
            yield Label(text, style.small, place, offset, half, share=share)
        is_below = normal @ (along[1], -along[0]) > 0
        angle = math.degrees(math.atan2(along[1], along[0]))
        for number, line in enumerate(self._name if is_below else self._name[::-1]):
            width = style.regular.width(line, self._size)
            offset = normal * (reach + (0.8 + _LINE_HEIGHT * number) * self._size)
            is_symbol = width < 1.6 * self._size  # it reads best upright
            half = (np.abs(along) * width + np.abs(normal) * self._size) / 2
            if is_symbol:
                half = np.array([width, self._size]) / 2
            yield Label(line, self._size, places[-1], offset, half, 0 if is_symbol else angle)


def floor_edges(camera: Camera, axis: int, *, fades: bool) -> list[Edge]:
    """The nearer of the floor's two edges along x or y. Where the camera turns, the other takes
    over as they are seen end on, and for a moment both show.
    """
    edges = []
    for side, sign in enumerate((-1, 1)):
        ends = np.zeros((2, 3))
        ends[1, axis], ends[:, 1 - axis] = 1, side
        facing = -sign * camera.bearings[1, 1 - axis]
        strength = min(1 + facing / _FADE, 1) if fades else float(facing > 0)
        if strength > 0:
            start, end = camera.project(ends)
            outward = sign * camera.matrix[1 - axis] - (0, 1e-3)
            edges.append(Edge(start, end, outward / math.hypot(*outward), strength))
    return edges


def upright_edge(camera: Camera, foot: Floats | None = None) -> Edge:
    """That of the heights, by default on the floor's leftmost corner."""
    if foot is None:
        corners = camera.project(FLOOR)
        foot = corners[(corners @ (1, -1e-5)).argmin()]
    return Edge(foot, foot + camera.matrix[2], np.array([-1.0, 0]))
