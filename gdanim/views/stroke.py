"""A line, or markers, that move from frame to frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from gdanim.arrays import Floats


def in_pixels(renderer: RendererBase, points: float) -> float:
    return cast(float, renderer.points_to_pixels(points))


@dataclass(frozen=True)
class Marker:
    shape: str
    size: float
    face: str | None  # None for a hollow marker
    edge: str
    edge_width: float

    @cached_property
    def outline(self) -> Path:
        style = MarkerStyle(self.shape)
        return style.get_path().transformed(style.get_transform())


class Stroke(Artist):
    """Line2D converts units, rebuilds its path and looks up its style after each change of data.
    With a dozen lines in a frame that is most of the time, so this goes straight to the renderer.
    """

    def __init__(
        self,
        colour: str,
        width: float,
        dashes: tuple[float, ...] = (),
        marker: Marker | None = None,
        alpha: float = 1,
    ) -> None:
        super().__init__()
        self.colour, self.width, self.marker = to_rgba(colour, alpha), width, marker
        self.dashes, self.dash_offset = [width * length for length in dashes], 0.0
        self.set_data([], [])

    def set_data(self, x: Any, y: Any, marked: Any = slice(None)) -> "Stroke":
        self.points: Floats = np.array([x, y], dtype=float).T
        self._marked = marked
        return self

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        pixels = self.get_transform().transform_affine(self.points)
        reach = in_pixels(renderer, self.marker.size) if self.marker and renderer else 0
        low, high = np.fmin.reduce(pixels, initial=np.inf), np.fmax.reduce(pixels, initial=-np.inf)
        return Bbox([low - reach, high + reach])

    def draw(self, renderer: RendererBase) -> None:
        place = self.get_transform().get_affine()
        if self.width and len(self.points) > 1:
            pen = self._pen(renderer, self.colour, self.width)
            if self.dashes:
                pen.set_dashes(self.dash_offset % sum(self.dashes), self.dashes)
            else:
                pen.set_capstyle("round")
            renderer.draw_path(pen, Path(self.points), place)
            pen.restore()
        if (marker := self.marker) and len(marked := self.points[self._marked]):
            pen = self._pen(renderer, to_rgba(marker.edge), marker.edge_width)
            pen.set_joinstyle("miter")
            size = Affine2D().scale(in_pixels(renderer, marker.size))
            face = to_rgba(marker.face) if marker.face else None
            renderer.draw_markers(pen, marker.outline, size, Path(marked), place, face)
            pen.restore()

    def _pen(self, renderer: RendererBase, colour: Any, width: float) -> GraphicsContextBase:
        pen = renderer.new_gc()
        pen.set_foreground(colour, isRGBA=True)
        pen.set_linewidth(width)
        pen.set_clip_rectangle(self.get_clip_box())
        pen.set_snap(False)
        return pen
