"""Lines, markers, filled shapes and arrows that move from frame to frame."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Literal, Self, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import (
    Affine2D,
    Affine2DBase,
    Bbox,
    IdentityTransform,
    Transform,
)

from gdanim.arrays import Floats

type Layer = Literal["halo", "line", "markers"]
type Edges = tuple[float, float, float, float]  # left, bottom, right and top, in pixels

ABOVE_FIXED = 50  # the zorder of what moves, unless it is meant to lie under the fixed artists
_FAR = 1e6  # pixels: far enough out to keep a direction, near enough for a renderer's arithmetic
_PIXELS = IdentityTransform()


def in_pixels(renderer: RendererBase, points: float) -> float:
    return cast(float, renderer.points_to_pixels(points))


class _KeptAffine(Affine2DBase):
    """A transform's affine part. The Axes' own multiplies its matrices anew for each call."""

    _invalid: int  # matplotlib sets it when the source changes

    def __init__(self, source: Transform) -> None:
        super().__init__()
        self.source = source
        self.set_children(source)

    def get_matrix(self) -> Any:
        if self._invalid:
            self._matrix, self._invalid = self.source.get_affine().get_matrix(), 0
        return self._matrix


@cache
def _outline(shape: str) -> Path:
    style = MarkerStyle(shape)
    return style.get_path().transformed(style.get_transform())


@lru_cache(64)
def _scaling(factor: float) -> Affine2D:
    return Affine2D().scale(factor)


@dataclass(frozen=True)
class Marker:
    shape: str
    size: float
    face: str | None  # None for a hollow marker
    edge: str
    edge_width: float

    @property
    def outline(self) -> Path:
        return _outline(self.shape)

    def scaled(self, factor: float) -> Self:
        return replace(self, size=factor * self.size, edge_width=factor * self.edge_width)

    def line_properties(self) -> dict[str, Any]:
        """The same marker, for `Axes.plot`."""
        return {
            "marker": self.shape,
            "markersize": self.size,
            "markerfacecolor": self.face or "none",
            "markeredgecolor": self.edge,
            "markeredgewidth": self.edge_width,
        }


@dataclass(frozen=True)
class Pen:
    """How a line is drawn. Widths are in points, and dashes in widths."""

    colour: Any
    width: float
    dashes: tuple[float, ...] = ()
    halo: str | None = None  # the colour of a wider line beneath it
    fill: Any = None

    @property
    def halo_width(self) -> float:
        return 1.75 * self.width

    @property
    def linestyle(self) -> Any:
        """The dashes, for `Axes.plot`."""
        return (0, self.dashes) if self.dashes else "-"


class Stroke(Artist):
    """Line2D converts units, rebuilds its path and looks up its style after each change of data.
    With a dozen lines in a frame that is most of the time, so this goes straight to the renderer.
    """

    zorder = ABOVE_FIXED

    def __init__(self, pen: Pen | None = None, marker: Marker | None = None) -> None:
        super().__init__()
        self.pen, self.marker, self.dash_offset = pen, marker, 0.0
        self._affine: _KeptAffine | None = None
        self.set_points(np.empty((0, 2)))

    def set_data(self, x: Any, y: Any) -> Self:
        return self.set_points(np.array([x, y], dtype=float).T)

    def set_points(self, points: Floats, marked: Any = slice(None), halo_from: int = 0) -> Self:
        """NaN breaks the line. Only `marked` rows get the marker, and later rows the halo."""
        self.points, self._marked, self._halo_from = points, marked, halo_from
        self._drawn: Floats | None = None
        return self

    def pixels(self, renderer: RendererBase | None) -> Floats:
        transform = self.get_transform()
        if not self._affine or self._affine.source is not transform:
            self._affine = _KeptAffine(transform)
        with np.errstate(all="ignore"):
            pixels: Floats = self._affine.transform(transform.transform_non_affine(self.points))
            if len(pixels) and np.fmax.reduce(np.abs(pixels), axis=None) > _FAR:
                pixels = pixels / np.maximum(np.abs(pixels).max(axis=1, keepdims=True) / _FAR, 1)
        return pixels

    def edges(self, renderer: RendererBase | None) -> Edges:
        pixels = self.pixels(renderer) if self._drawn is None else self._drawn
        widths = [self.pen.halo_width] if self.pen else []
        widths += [1.5 * self.marker.size + 3 * self.marker.edge_width] if self.marker else []
        reach = in_pixels(renderer, max(widths) / 2) if renderer else 0
        left, bottom = np.fmin.reduce(pixels, initial=np.inf).tolist()
        right, top = np.fmax.reduce(pixels, initial=-np.inf).tolist()
        return left - reach, bottom - reach, right + reach, top + reach

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return Bbox.from_extents(*self.edges(renderer))

    def layers(self, renderer: RendererBase) -> Iterator[tuple[Layer, Floats]]:
        """What it draws, from the bottom up, with the pixels of each."""
        if not self.get_visible():
            return
        pixels = self._drawn = self.pixels(renderer)
        if self.pen and len(pixels) > 1:
            if self.pen.halo:
                yield "halo", pixels[self._halo_from :]
            yield "line", pixels
        if self.marker and len(marked := pixels[self._marked]):
            yield "markers", marked

    def draw(self, renderer: RendererBase) -> None:
        for layer, pixels in self.layers(renderer):
            self.draw_layer(renderer, layer, Path(pixels))

    def draw_layer(self, renderer: RendererBase, layer: Layer, path: Path) -> None:
        pen, marker = self.pen, self.marker
        if marker and layer == "markers":
            context = self._context(renderer, marker.edge, marker.edge_width)
            size = _scaling(in_pixels(renderer, marker.size))
            face = to_rgba(marker.face) if marker.face else None
            renderer.draw_markers(context, marker.outline, size, path, _PIXELS, face)
        elif pen and layer == "halo":
            context = self._context(renderer, pen.halo, pen.halo_width)
            renderer.draw_path(context, path, _PIXELS)
        else:
            assert pen
            context = self._context(renderer, pen.colour, pen.width)
            if pen.dashes:
                dashes = [pen.width * length for length in pen.dashes]
                context.set_dashes(self.dash_offset % sum(dashes), dashes)
            else:
                context.set_capstyle("round")
            renderer.draw_path(context, path, _PIXELS, to_rgba(pen.fill) if pen.fill else None)
        context.restore()

    def _context(self, renderer: RendererBase, colour: Any, width: float) -> GraphicsContextBase:
        context = renderer.new_gc()
        context.set_foreground(to_rgba(colour), isRGBA=True)
        context.set_linewidth(width)
        context.set_joinstyle("round")
        context.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        context.set_snap(False)
        return context

    def as_artist(self) -> Artist:
        """A copy that stays as it is now: a Line2D, where one can stand for it."""
        pen = self.pen
        if (pen and pen.fill) or type(self) is not Stroke:
            return copy(self)
        line = Line2D(*self.points.T, linestyle="", zorder=self.zorder)
        line.set(transform=self.get_transform(), clip_on=self.get_clip_on())
        if self.marker:
            marked = np.arange(len(self.points))[self._marked].tolist()
            line.set(**self.marker.line_properties(), markevery=marked)
        if pen:
            line.set(color=pen.colour, linewidth=pen.width, solid_capstyle="round")
            line.set_linestyle(pen.linestyle)
            if pen.halo and not self.marker:
                line.set_path_effects([withStroke(linewidth=pen.halo_width, foreground=pen.halo)])
        return line


class Arrow(Stroke):
    """From its first point to its second. A short one shrinks, so that its tip stays true."""

    def __init__(self, colour: str, edge: str, width: float) -> None:
        super().__init__(Pen(edge, 0.3 * width, fill=colour))
        self._width = width

    def pixels(self, renderer: RendererBase | None) -> Floats:
        tail, tip = super().pixels(renderer)
        length = float(np.hypot(*(tip - tail)))
        if not renderer or not length > 0.5:
            return np.empty((0, 2))
        along = (tip - tail) / length
        across = np.array([-along[1], along[0]])
        width = min(in_pixels(renderer, self._width), length / 5)
        neck = tip - 3.8 * width * along
        half = [(tail, width / 2), (neck, width / 2), (neck, 1.7 * width)]
        left, right = ([at + side * reach * across for at, reach in half] for side in (1, -1))
        return np.array([*left, tip, *right[::-1], left[0]])


def segments(starts: Floats, ends: Floats) -> Floats:
    """Many segments as one line with gaps, which is far cheaper to draw than a collection."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
