"""A line of text at any slant that can move smoothly."""

from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from gdanim.figure.stroke import in_pixels
from gdanim.figure.typeface import Typeface
from gdanim.text.markup import Markup


class SlantedText(Text):
    """Its position is the middle of its baseline.

    matplotlib would shape it anew for each frame, and snap it to whole pixels, so that it shook.
    On pixels this fills its outline instead; elsewhere it is ordinary text.
    """

    def __init__(self, text: str, face: Typeface, **properties: Any) -> None:
        super().__init__(0, 0, text, family=face.families, ha="center", va="baseline", **properties)
        self.set(rotation_mode="anchor", usetex=False, parse_math=isinstance(text, Markup))
        self._width = face.width(text, 1)
        self._outline = Affine2D().translate(-self._width / 2, 0).transform_path(face.outline(text))

    def _placement(self, renderer: RendererBase) -> Affine2D:
        x, y = self.get_transform().transform(self.get_unitless_position()).tolist()
        size = in_pixels(renderer, float(self.get_fontsize()))
        return (
            Affine2D.from_values(size, 0, 0, size, 0, 0)
            .rotate_deg(self.get_rotation())
            .translate(x, y)
        )

    def get_window_extent(
        self, renderer: RendererBase | None = None, dpi: float | None = None
    ) -> Bbox:
        if not isinstance(renderer, RendererAgg):
            return super().get_window_extent(renderer, dpi)
        box = np.array([(x * self._width, y) for x in (-0.5, 0.5) for y in (-0.2, 0.8)])
        corners = self._placement(renderer).transform(box)
        return Bbox([corners.min(axis=0), corners.max(axis=0)])

    def draw(self, renderer: RendererBase) -> None:
        if not isinstance(renderer, RendererAgg):
            super().draw(renderer)
        elif self.get_visible():
            pen = renderer.new_gc()
            pen.set_linewidth(0)
            pen.set_snap(False)
            renderer.draw_path(
                pen, self._outline, self._placement(renderer), to_rgba(self.get_color())
            )
