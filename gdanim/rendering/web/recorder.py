"""A matplotlib renderer that writes down its draw calls, for a browser to replay.

Each call becomes a mark: the number of a style, and one of these.
- SVG path data.
- Stamps, which are markers or pieces of text: a shape's number, then x and y from the last stamp.
- The matrix that places the style's image on a unit square.

Lengths are whole numbers of a small unit, and y runs upwards.
"""

import base64
import io
import math
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Affine2DBase, Transform
from PIL import Image

from gdanim.arrays import Floats
from gdanim.figure.artists.live_text import HALO, LiveText
from gdanim.figure.artists.stroke import Arrow, Pen, Stroke
from gdanim.rendering.chart import Chart
from gdanim.rendering.web.mark_styles import Styles, Table, css_colour
from gdanim.rendering.web.path_data import line_data, path_data

type Mark = tuple[int, str | tuple[float, ...]]

UNITS_PER_EM = 80
GLYPH_UNITS = 6400  # to a size of 1: outlines lie on this grid, so letters repeat exactly
_MARKER_UNITS = 8  # for each of the picture's
_SHADING_UNIT = 3
_TALLEST_PANEL = 40  # in ems


class Recorder(RendererBase):
    """For a chart's panels, in its own layout or in any other with the same dpi and text."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        dpi, em = chart.figure.dpi, chart.style.em
        # In pixels: far enough for all the panels in a stack.
        reach = max(*chart.size, _TALLEST_PANEL * len(chart.sections[0].panels) * em * dpi / 72)
        self.dpi, self.width, self.height = dpi, reach, reach
        self.units_per_point = UNITS_PER_EM / em
        self.units_per_pixel = self.units_per_point * 72 / dpi
        self.styles = Styles(self.units_per_point, self.units_per_pixel)
        self.shapes, self.images = Table(), Table()
        self._bounds = (-reach, -reach, 2 * reach, 2 * reach)
        self._marks: list[Mark] = []
        self._known: dict[Hashable, tuple[Mark, Pen | None]] = {}  # the pen, to keep its id taken

    def record(self, artists: Iterable[Artist]) -> list[Mark]:
        self._marks = []
        for artist in artists:
            if isinstance(artist, LiveText):
                self._draw_live_text(artist)
            elif isinstance(artist, Stroke) and type(artist) in (Stroke, Arrow):
                self._draw_stroke(artist)
            else:
                artist.draw(self)
        return self._marks

    def _draw_stroke(self, stroke: Stroke) -> None:
        """Once a layer has been drawn the usual way, its style is known, and only its points
        are new. That is most of a slider's work.
        """
        pen, clip = stroke.pen, stroke.get_clip_on() and stroke.get_clip_box()
        for layer, pixels in stroke.layers(self):
            key: Hashable = stroke.marker, clip
            if pen and layer != "markers":
                key = layer, id(pen), clip, stroke.dash_offset * bool(pen.dashes)
            if key not in self._known:
                count = len(self._marks)
                stroke.draw_layer(self, layer, Path(pixels))
                if len(self._marks) > count:
                    self._known[key] = self._marks[-1], pen
                continue
            (style, first), _ = self._known[key]
            if not isinstance(first, str):
                self._stamp_all(style, int(first[0]), pixels)
            elif data := line_data(
                pixels, self.units_per_pixel, None if pen and pen.fill else self._bounds
            ):
                self._marks.append((style, data))

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def option_scale_image(self) -> bool:
        return True

    def option_image_nocomposite(self) -> bool:
        return True

    def draw_path(
        self,
        gc: GraphicsContextBase,
        path: Path,
        transform: Transform,
        rgbFace: Any = None,  # noqa: N803
    ) -> None:
        is_area = rgbFace is not None or gc.get_hatch()
        bounds = None if is_area else self._bounds
        if is_area and not gc.get_antialiased() and not gc.get_linewidth():
            # A band of shading has no edge to speak of, and is most of a moving field's bytes.
            if data := path_data(path, transform, self.units_per_pixel / _SHADING_UNIT):
                style = self.styles[self.styles.painting(gc, rgbFace)] | {"unit": _SHADING_UNIT}
                self._marks.append((self.styles.of(style), data))
        elif data := path_data(path, transform, self.units_per_pixel, bounds):
            self._marks.append((self.styles.painting(gc, rgbFace), data))
            if gc.get_hatch():
                self._hatch(gc, data, transform.transform_path(path))

    def _hatch(self, gc: GraphicsContextBase, outline: str, area: Path) -> None:
        """A pattern of one inch, stamped all over the area."""
        pattern, tile = gc.get_hatch_path(), self.dpi
        assert pattern
        shape = self._shape(gc.get_hatch(), lambda: pattern, tile * self.units_per_pixel)
        colour, width = css_colour(tuple(gc.get_hatch_color())), gc.get_hatch_linewidth()
        style = {"fill": colour, "stroke": colour, "width": width * self.units_per_point}
        style |= self.styles.clips(gc) | {"clip": outline, "matrix": (1, 0)}
        low, high = area.get_extents().get_points().clip(0, self.width) // tile * tile
        across, up = (np.arange(low[axis], high[axis] + 1, tile) for axis in (0, 1))
        self._stamp(self.styles.of(style), [(shape, x, y) for x in across for y in up])

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,  # noqa: N803
    ) -> None:
        key = np.asarray(marker_path.vertices).tobytes(), marker_trans.get_matrix().tobytes()
        outline = partial(marker_trans.transform_path, marker_path)
        shape = self._shape(key, outline, _MARKER_UNITS * self.units_per_pixel)
        style = self.styles.painting(gc, rgbFace, (1 / _MARKER_UNITS, 0))
        self._stamp_all(style, shape, trans.transform(path.vertices))

    def _stamp_all(self, style: int, shape: int, pixels: Floats) -> None:
        low, _, high, _ = self._bounds
        points = pixels.tolist()
        self._stamp(style, [(shape, x, y) for x, y in points if low < x < high and low < y < high])

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: bool | Literal["TeX"] = False,
        mtext: Any = None,
    ) -> None:
        def outline() -> Path:
            vertices, codes = text_to_path.get_text_path(prop, s, ismath)
            return Path(np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, codes)

        font = prop.copy()
        font.set_size(1)
        size, turn = (
            prop.get_size_in_points() * self.units_per_point / GLYPH_UNITS,
            math.radians(angle),
        )
        style = {
            "fill": css_colour(gc.get_rgb()),
            "matrix": (size * math.cos(turn), size * math.sin(turn)),
            **self.styles.clips(gc),
        }
        self._stamp(
            self.styles.of(style), [(self._shape((s, font, ismath), outline, GLYPH_UNITS), x, y)]
        )

    def _draw_live_text(self, text: LiveText) -> None:
        """Piece by piece, so that a number which changes costs only the places of its digits."""
        if not text.content or not text.get_visible():
            return
        face, (cos, sin) = text.face, text.slant()
        size, x, y = text.origin(self, face.width(text.content, 1))
        stamps = [
            (
                self._shape(
                    (piece, type(piece), face.weight, *face.families),
                    partial(face.outline, piece),
                    GLYPH_UNITS,
                ),
                x + size * left * cos,
                y + size * left * sin,
            )
            for piece, left in face.pieces(text.content)
        ]
        size *= self.units_per_pixel
        matrix = (size * cos / GLYPH_UNITS, size * sin / GLYPH_UNITS)
        if text.halo:
            halo = {"stroke": css_colour(text.halo), "width": HALO * size, "join": "round"}
            self._stamp(self.styles.of(halo | {"matrix": matrix}), stamps)
        self._stamp(
            self.styles.of({"fill": css_colour(text.get_color()), "matrix": matrix}), stamps
        )

    def draw_image(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        im: Any,
        transform: Affine2DBase | None = None,
    ) -> None:
        if not im.size:
            return
        image = self.images.number((im.shape, im.tobytes()), partial(_png, im))
        place = (transform or Affine2D().scale(im.shape[1], im.shape[0])) + Affine2D().translate(
            x, y
        )
        matrix = self.units_per_pixel * place.get_matrix()[:2].T.ravel()
        style = {"image": image, "alpha": gc.get_alpha(), "isSmooth": transform is None}
        self._marks.append(
            (self.styles.of(style | self.styles.clips(gc)), tuple(matrix.round().tolist()))
        )

    def draw_gouraud_triangles(
        self, gc: GraphicsContextBase, triangles_array: Any, colors_array: Any, transform: Transform
    ) -> None:
        """A canvas can't blend three colours, so each triangle gets their mean."""
        for corners, colours in zip(triangles_array, colors_array, strict=True):
            self.draw_path(gc, Path(corners), transform, tuple(colours.mean(axis=0)))

    def _shape(self, key: Hashable, outline: Callable[[], Path], scale: float) -> int:
        return self.shapes.number(key, lambda: path_data(outline(), None, scale))

    def _stamp(self, style: int, stamps: Iterable[tuple[int, float, float]]) -> None:
        numbers: list[int] = []
        scale, last_x, last_y = self.units_per_pixel, 0, 0
        for shape, across, up in stamps:
            x, y = round(scale * across), round(scale * up)
            numbers += shape, x - last_x, y - last_y
            last_x, last_y = x, y
        if numbers:
            self._marks.append((style, tuple(numbers)))


def _png(pixels: Any) -> str:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()
