"""One line of text that changes or moves from frame to frame."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from gdanim.arrays import Bytes
from gdanim.figure.artists.stroke import Edges, in_pixels
from gdanim.figure.artists.thinning import thinned
from gdanim.figure.styling.typeface import Typeface
from gdanim.text.markup import Markup

_ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
_ASCENT, _DESCENT = 1.0, 0.3  # of the size, with room for accents and subscripts
HALO = 0.24  # of the size
_ROUGH_SIZE = 5  # pixels: text that small has no finer points


class LiveText(Text):
    """It stands on its baseline. A `halo` colour keeps upright text legible on a picture.

    matplotlib shapes and rasterizes text anew on each draw, which costs more than all the rest of
    a frame. On pixels this fills cached outlines instead; elsewhere it is ordinary text.
    """

    def __init__(
        self, x: float, y: float, face: Typeface, halo: str | None = None, **properties: Any
    ) -> None:
        super().__init__(x, y, family=face.families, weight=face.weight, **properties)
        self.set_usetex(False)
        self.face, self.halo = face, halo
        self.content = ""
        self._outlines: dict[str, tuple[Path, float]] = {}
        self._sprite: tuple[object, Bytes] | None = None

    def show(self, text: str, position: tuple[float, float] | None = None) -> "LiveText":
        if text is not self.content:
            self.content = text
            self.set_text(text)
            self.set_parse_math(isinstance(text, Markup))
        if position is not None:
            self.set_position(position)
        return self

    def _placed(self, renderer: RendererBase) -> tuple[Path, float, float, float, float]:
        """The outline, with its size, left edge, baseline and width in pixels."""
        text = self.content
        if text not in self._outlines:
            self._outlines = {text: (self.face.outline(text), self.face.width(text, 1))}
        outline, width = self._outlines[text]
        size, x, y = self.origin(renderer, width)
        return outline, size, x, y, size * width

    def origin(self, renderer: RendererBase, width: float) -> tuple[float, float, float]:
        """Its size and the start of its baseline in pixels, from its width at size 1."""
        size = in_pixels(renderer, float(self.get_fontsize()))
        x, y = self.get_transform().transform(self.get_unitless_position()).tolist()
        back, (cos, sin) = size * width * _ALIGNMENTS[self.get_horizontalalignment()], self.slant()
        return size, x - back * cos, y - back * sin

    def slant(self) -> tuple[float, float]:
        angle = math.radians(self.get_rotation())
        return math.cos(angle), math.sin(angle)

    def get_window_extent(
        self, renderer: RendererBase | None = None, dpi: float | None = None
    ) -> Bbox:
        if not isinstance(renderer, RendererAgg):
            return super().get_window_extent(renderer, dpi)
        return Bbox.from_extents(*self.edges(renderer))

    def edges(self, renderer: RendererBase) -> Edges:
        _, size, x, y, width = self._placed(renderer)
        side = HALO * size * bool(self.halo)
        (cos, sin), ups = self.slant(), (-_DESCENT * size, _ASCENT * size)
        xs = [x + along * cos - up * sin for along in (-side, width + side) for up in ups]
        ys = [y + along * sin + up * cos for along in (-side, width + side) for up in ups]
        return min(xs), min(ys), max(xs), max(ys)

    def draw(self, renderer: RendererBase) -> None:
        if not self.content or not self.get_visible():
            return
        if not isinstance(renderer, RendererAgg):
            if self.halo:
                outline, size, x, y, _ = self._placed(renderer)
                self._trace(renderer, _rough(outline), size, x, y, fills=False)
            super().draw(renderer)
            return
        outline, size, x, y, width = self._placed(renderer)
        if not self.halo:
            y = y if self.get_snap() is False else round(y)  # text that glides would shake
            self._trace(renderer, outline, size, x, y, fills=True)
            return
        # A halo is slow to stroke, and its text seldom changes: it is stamped as an image.
        left, below = math.ceil(HALO * size), math.ceil(_DESCENT * size)
        key = (self.content, size, self.get_color())
        if not self._sprite or self._sprite[0] != key:
            height = math.floor(_ASCENT * size) + below
            own = RendererAgg(math.ceil(width) + 2 * left, height, renderer.dpi)
            self._trace(own, outline, size, left, below, fills=True)
            self._sprite = key, np.array(own.buffer_rgba())[::-1].copy()
        renderer.draw_image(renderer.new_gc(), round(x) - left, round(y) - below, self._sprite[1])

    def _trace(
        self, renderer: RendererBase, outline: Path, size: float, x: float, y: float, *, fills: bool
    ) -> None:
        cos, sin = self.slant()
        place = Affine2D(
            np.array([(size * cos, -size * sin, x), (size * sin, size * cos, y), (0, 0, 1)])
        )
        pen = renderer.new_gc()
        pen.set_snap(False)
        if self.halo:
            pen.set_foreground(self.halo)
            pen.set_linewidth(HALO * float(self.get_fontsize()))
            pen.set_joinstyle("round")
            renderer.draw_path(pen, outline, place)
        if fills:
            pen.set_linewidth(0)
            renderer.draw_path(pen, outline, place, to_rgba(self.get_color()))
        pen.restore()


@lru_cache(64)
def _rough(outline: Path) -> Path:
    """A halo hides the finer points, which would be most of each page of a PDF."""
    to_pixels = Affine2D().scale(_ROUGH_SIZE)
    return thinned(outline, to_pixels).transformed(to_pixels.inverted())
