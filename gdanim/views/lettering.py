"""Measures text, fits it to a width, and draws changing numbers quickly."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from gdanim.arrays import Bytes, Floats
from gdanim.views.stroke import in_pixels

_PIECES = re.compile(r"[\d⁰¹²³⁴⁵⁶⁷⁸⁹]|[^\d⁰¹²³⁴⁵⁶⁷⁸⁹]+")  # digits recombine, and words recur
_SMALLEST_SHARE = 0.72  # text is cut short rather than shrunk below this share of its size
_HINTING_ALLOWANCE = 1.04


class Font:
    """The figure's font in one weight. Make it while the style is applied."""

    def __init__(self, *, bold: bool = False) -> None:
        self.weight = "bold" if bold else "normal"
        self._properties = FontProperties(weight=self.weight, size=text_to_path.FONT_SCALE)

    def width(self, text: str, size: float) -> float:
        return size * sum(_advance(self._properties, piece) for piece in _PIECES.findall(text))

    def fit(
        self, text: str, size: float, room: float, least: float = _SMALLEST_SHARE
    ) -> tuple[str, float]:
        """The text, and the size at which it fits; cut short only as a last resort."""
        room /= _HINTING_ALLOWANCE
        share = min(1, room / (self.width(text, size) or 1))
        if share >= least:
            return text, size * share
        size *= least
        # From the middle, because the end of a label gives its unit or scaling.
        head, tail = text[: len(text) // 2], text[len(text) // 2 :]
        while head and (excess := self.width(f"{head}…{tail}", size) - room) > 0:
            cut = max(1, int(excess / size / 2))
            head, tail = head[:-cut], tail[cut:]
        return f"{head}…{tail}", size

    def outline(self, text: str) -> tuple[Path, float]:
        """The text's shape and width at size 1."""
        vertices, codes, pen = [np.empty((0, 2))], [np.empty(0, np.uint8)], 0.0
        for piece in _PIECES.findall(text):
            piece_vertices, piece_codes = _shape(self._properties, piece)
            vertices.append(np.add(piece_vertices, (pen, 0)))
            codes.append(piece_codes)
            pen += _advance(self._properties, piece)
        return Path(np.concatenate(vertices), np.concatenate(codes)), pen


@lru_cache(maxsize=2048)
def _advance(font: FontProperties, piece: str) -> float:
    # matplotlib measures ink, so bars on both sides make it count the spaces and bearings.
    def ink(text: str) -> float:
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]

    return (ink(f"|{piece}|") - ink("||")) / text_to_path.FONT_SCALE


@lru_cache(maxsize=2048)
def _shape(font: FontProperties, piece: str) -> tuple[Floats, Bytes]:
    vertices, codes = text_to_path.get_text_path(font, piece)
    return np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, np.array(codes, np.uint8)


class LiveText(Text):
    """One line of text that changes from frame to frame.

    matplotlib shapes and rasterizes text anew on each draw, which costs more than all the rest of a
    frame. On pixels this fills cached outlines instead; in PDF and SVG it is ordinary text.
    """

    def __init__(self, x: float, y: float, font: Font, **properties: Any) -> None:
        super().__init__(x, y, weight=font.weight, **properties)
        self._font = font
        self._outlined = ("", Path(np.empty((0, 2))), 0.0)

    def _placed(self, renderer: RendererBase) -> tuple[Path, float, float, float, float]:
        """The outline, with its size, left edge, baseline and width in pixels."""
        if self.get_text() != self._outlined[0]:
            self._outlined = (self.get_text(), *self._font.outline(self.get_text()))
        _, outline, width = self._outlined
        size = in_pixels(renderer, float(self.get_fontsize()))
        x, y = self.get_transform().transform(self.get_position())
        x -= size * width * (self.get_horizontalalignment() == "right")
        return outline, size, x, round(y), size * width

    def get_window_extent(
        self, renderer: RendererBase | None = None, dpi: float | None = None
    ) -> Bbox:
        if not isinstance(renderer, RendererAgg):
            return super().get_window_extent(renderer, dpi)
        _, size, x, y, width = self._placed(renderer)
        return Bbox([(x, y - 0.1 * size), (x + width, y + 0.85 * size)])

    def draw(self, renderer: RendererBase) -> None:
        if not isinstance(renderer, RendererAgg):
            super().draw(renderer)
        elif self.get_text():
            outline, size, x, y, _ = self._placed(renderer)
            pen = renderer.new_gc()
            pen.set_linewidth(0)
            pen.set_snap(False)
            place = Affine2D.from_values(size, 0, 0, size, x, y)
            renderer.draw_path(pen, outline, place, to_rgba(self.get_color()))
