"""The ticks and names along the cube's edges, and where they go from any viewpoint."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.axes.axis import Ticks
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.three_d.camera import Camera
from gdanim.figure.three_d.limits import Limits
from gdanim.text.markup import joined

TICK = 0.3  # in ems
_GAP = 0.25
_LINE_HEIGHT = 1.2
_CORNER = 0.02  # of an edge: no tick stands nearer to its end
_FADE = 0.12  # the sine of the angle through which an edge's labels fade, once it has turned away
_SYMBOL = 1.6  # in ems: a name no wider than this stays upright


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
class Labels:
    """A row for each of a ruler's ticks, and then for each line of its name."""

    anchors: Floats  # in the camera's picture
    offsets: Floats  # from there to their middles, in points
    halves: Floats  # of the upright boxes around them
    slant: float  # of the name, in degrees

    def middles(self, scale: float) -> Floats:
        return scale * self.anchors + self.offsets


class Ruler:
    def __init__(self, panel: PanelAxes, limits: Limits, axis: int) -> None:
        self._panel, self._limits, self.axis = panel, limits, axis
        self.divide(5)
        self.fit_name(math.inf, math.inf)

    def divide(self, most: int) -> None:
        """Give it about this many ticks."""
        axis, style = self._limits.axes[self.axis], self._panel.style
        ticks = Ticks(axis, most, self._panel.words)
        values = np.array(ticks.tick_values(axis.low, axis.high))
        if axis.names:
            values = values[:: max(math.ceil(len(values) / most), 1)]
        shares = self._limits.shares(values, self.axis)
        is_kept = np.abs(shares - 0.5) <= 0.5 - _CORNER
        is_kept |= is_kept.sum() < 3
        self.ticks: Floats = shares[is_kept]
        self.tick_labels, self._left_out = ticks.labels(values[is_kept].tolist())
        self._widths = np.array([style.regular.width(own, style.small) for own in self.tick_labels])

    def drop_tick(self, index: int) -> None:
        self.ticks, self._widths = np.delete(self.ticks, index), np.delete(self._widths, index)
        del self.tick_labels[index]

    def fit_name(self, room: float, length: float) -> None:
        """In one line or two, with any offset that the ticks leave out, as in x − 10⁹.

        What is longer than the edge's `length` juts out at its upper end, away from other names.
        """
        panel, face, em = self._panel, self._panel.style.regular, self._panel.style.em
        axis = self._limits.axes[self.axis]
        if self._left_out:
            sign = " − " if self._left_out[0] == "+" else " + "
            axis = replace(axis, label=joined(axis.label, sign, self._left_out[2:]))
        lines = [panel.full_label(axis)]
        if face.width(lines[0], 0.9 * em) > room:
            qualifiers = panel.full_label(replace(axis, label="")).strip()
            lines = [axis.label, qualifiers] if qualifiers else face.wrap(lines[0], em, room, 2)
        self.name_size = min(face.fit(line, em, room)[1] for line in lines)
        self.name = [face.fit(line, self.name_size, room, least=0.99)[0] for line in lines]
        self._name_width = max(face.width(line, self.name_size) for line in self.name)
        self._shift = max(self._name_width - length, 0) / 2

    def labels(self, edge: Edge) -> Labels:
        """The ticks' labels stand upright, and beyond them the name lies along the edge."""
        style, size, lines = self._panel.style, self.name_size, len(self.name)
        across, up = (edge.end - edge.start).tolist()
        slant = math.atan2(-up, -across) if across < 0 else math.atan2(up, across)
        cos, sin = math.cos(slant), math.sin(slant)
        side = math.copysign(1, edge.outward @ (sin, -cos))  # 1 where the name is under the edge
        normal = side * np.array([sin, -cos])

        halves = np.full((len(self.ticks) + lines, 2), 0.4 * style.small)
        halves[:-lines, 0] = self._widths / 2
        clear, depths = (TICK + _GAP) * style.em * edge.outward, halves @ np.abs(normal)
        reach = clear @ normal + 2 * depths[:-lines].max(initial=0)
        depths[-lines:] = reach + size * (0.95 + _LINE_HEIGHT * np.arange(lines)[:: int(side)])
        offsets = np.outer(depths, normal)
        offsets[:-lines] += clear
        offsets[-lines:] += math.copysign(self._shift, sin) * np.array([cos, sin])
        if self._name_width < _SYMBOL * size and lines == 1:
            slant, cos, sin = 0, 1, 0
        halves[-lines:] = np.abs([(cos, sin), (sin, cos)]) @ (self._name_width / 2, size / 2)
        anchors = edge.at(np.concatenate([self.ticks, [0.5] * lines]))
        return Labels(anchors, offsets, halves, math.degrees(slant))


def floor_edges(camera: Camera, axis: int, *, fades: bool) -> list[Edge]:
    """The nearer of the floor's two edges along x or y. Where the camera turns, the other takes
    over as they are seen end on, and for a moment both show.
    """
    edges = []
    along, beside = camera.matrix[axis] / 2, camera.matrix[1 - axis] / 2
    for side in (-1, 1):
        facing = -side * camera.bearings[1, 1 - axis]
        strength = min(1 + facing / _FADE, 1) if fades else float(facing > 0)
        if strength > 0:
            middle = side * beside
            outward = middle - (0, 1e-3)  # downwards, even when seen from the floor
            edges.append(
                Edge(middle - along, middle + along, outward / math.hypot(*outward), strength)
            )
    return edges


def upright_edge(camera: Camera, foot: Floats) -> Edge:
    return Edge(foot, foot + camera.matrix[2], np.array([-1.0, 0]))
