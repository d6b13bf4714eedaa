"""Values over a plane that change from frame to frame, drawn as flat areas and their outlines.

Flat colour costs a GIF little, and stays sharp in a PDF.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, Self

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform

from gdanim.arrays import Floats
from gdanim.figure.artists.stroke import Edges, Pen, Stroke
from gdanim.figure.artists.thinning import thinned

type Shape = tuple[Pen, Floats]  # NaN parts its pieces

_HUGE = 1e30
_PIXELS = IdentityTransform()
_TRACING: dict[str, Any] = {
    "mask": None,
    "line_type": LineType.ChunkCombinedNan,
    "fill_type": FillType.OuterOffset,
    "z_interp": ZInterp.Linear,
    "corner_mask": False,
    "quad_as_tri": False,
}
_rgba = cache(to_rgba)


class Grid:
    """Nodes over one rectangle or many, which are all traced at once.

    `corners` holds the lower left and upper right corner of each rectangle.
    """

    def __init__(self, corners: Floats, columns: int, rows: int) -> None:
        self.shares = np.stack(np.meshgrid(*(np.linspace(0, 1, n) for n in (columns, rows))), -1)
        """Where each node lies in its rectangle, from 0 to 1: (rows, columns, 2)."""
        low, high = corners.reshape(-1, 2, 1, 1, 2).swapaxes(0, 1)
        self.nodes = low + self.shares * (high - low)
        # A rim of very low values, lying on the edge itself, closes every outline.
        rimmed = np.pad(self.nodes, ((0, 0), (1, 1), (1, 1), (0, 0)), "edge")
        self._x, self._y = (rimmed[..., axis].reshape(-1, columns + 2).copy() for axis in (0, 1))
        self._values = np.full(rimmed.shape[:3], -2 * _HUGE)

    def areas(self, values: Floats, levels: Iterable[float]) -> list[Floats]:
        """For each level, the closed outlines of where the nodes' values are above it."""
        inner = self._values[:, 1:-1, 1:-1]
        np.fmin(np.fmax(values.reshape(inner.shape), -_HUGE), _HUGE, out=inner)
        # `contour_generator` would spend longer on masks and checks than the tracing takes.
        tracer = SerialContourGenerator(
            self._x, self._y, self._values.reshape(self._x.shape), **_TRACING
        )
        found = (tracer.lines(level)[0][0] for level in levels)
        return [np.empty((0, 2)) if outline is None else outline for outline in found]


def outlines(boxes: Floats) -> Floats:
    """Of rectangles given by their lower left and upper right corners."""
    points = np.full((len(boxes), 6, 2), np.nan)
    points[:, :5, 0], points[:, :5, 1] = boxes[:, [0, 1, 1, 0, 0], 0], boxes[:, [0, 0, 1, 1, 0], 1]
    return points.reshape(-1, 2)


def shade(colour: str) -> Pen:
    """For an area without an outline."""
    return Pen(colour, 0, fill=colour)


class Shapes(Stroke):
    """Many lines and areas, each over those before, for little more than the cost of one."""

    shapes: tuple[Shape, ...] = ()

    def set_shapes(self, shapes: Iterable[Shape]) -> Self:
        self.shapes = tuple((pen, points) for pen, points in shapes if len(points))
        return self

    def edges(self, renderer: RendererBase | None) -> Edges:
        (left, bottom), (right, top) = (self.clipbox or Bbox.null()).get_points().tolist()
        return left, bottom, right, top

    def draw(self, renderer: RendererBase) -> None:
        transform = self.get_transform()
        to_pixels = transform.get_affine()
        context = self._context(renderer, "black", 0)
        context.set_snap(None)  # upright frames lie on whole pixels, as the Axes' own do
        for pen, points in self.shapes:
            context.set_foreground(_rgba(pen.colour), isRGBA=True)
            context.set_linewidth(pen.width)
            context.set_dashes(0, [pen.width * length for length in pen.dashes] or None)
            # Neighbouring shades hardly differ, and soft edges would make a GIF far larger.
            # But hard edges overlap, which would show where the fill is translucent.
            path = Path(points if transform.is_affine else transform.transform_non_affine(points))
            fill = _rgba(pen.fill) if pen.fill else None
            context.set_antialiased(bool(pen.width or (fill and fill[3] < 1)))
            if isinstance(renderer, RendererAgg):
                renderer.draw_path(context, path, to_pixels, fill)
            else:
                renderer.draw_path(context, thinned(path, to_pixels), _PIXELS, fill)
        context.restore()
