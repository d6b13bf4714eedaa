"""A lit surface in bands of colour, with contours between them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from matplotlib.colors import to_hex, to_rgba

from gdanim.arrays import Floats, Mask
from gdanim.figure.artists.field import Shape, shade
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.landscapes.domain import extended
from gdanim.figure.styling.style import Style, contrasting, mix
from gdanim.figure.three_d.camera import Camera
from gdanim.figure.three_d.grid import Outlines, on_grid
from gdanim.figure.three_d.horizon import Horizon, Side

_SHADES, _TURNING_SHADES = 12, 5  # each moving edge costs time, and room in a GIF
_DARKEST = 0.25  # the opacity of the deepest shade
_LIGHT = (-75, 42)  # its azimuth from the camera's, and its elevation
_LEAST_CONTRAST = 0.6  # so that a surface which is nearly flat looks it
_BELOW_ALL, _ABOVE_ALL = -1e9, 1e9


class Mesh:
    """Each band, shade and contour is one path, so vector files stay small and have no seams.

    `colours` has a row for each band.
    """

    def __init__(
        self,
        style: Style,
        heights: Floats,
        levels: Floats,
        colours: Floats,
        camera: Camera,
        *,
        turns: bool,
    ) -> None:
        outlines = Outlines(heights)
        bands = [outlines.between(*own) for own in pairwise([_BELOW_ALL, *levels, _ABOVE_ALL])]
        lines = [*map(outlines.level, levels), outlines.between(_BELOW_ALL, _ABOVE_ALL)]
        self._heights = np.nan_to_num(extended(heights))
        self._areas = _Draped(self._heights, bands)
        self._lines = _Draped(self._heights, lines)
        beneath = slice(-1 if turns else 0, None)  # while it turns, only the rim
        self._lines_beneath = _Draped(self._heights, lines[beneath])
        self._light = Light(heights, camera)

        shadow = "black" if style.is_grey or style.is_dark else "#07385C"
        darkest = _DARKEST * (1.4 if style.is_dark else 1)
        contrast = contrasting(colours)
        self._edge = Pen(mix(contrast, colours[len(colours) // 3], 0.5), 1.25 * style.unit)

        def pens(dimmed_by: float) -> tuple[list[Pen], list[Pen]]:
            faces = [mix(shadow, colour, dimmed_by) for colour in colours]
            inks = [
                Pen(mix(contrast, face, 0.25 if turns else 0.36), 0.8 * style.unit)
                for face in faces[:-1]
            ]
            return [shade(face) for face in faces], [*inks, self._edge]

        self._top, (faces, inks) = pens(0), pens(1.3 * darkest)
        self._underside = faces, inks[beneath]
        count = _TURNING_SHADES if turns else _SHADES
        self._steps = [*(np.arange(count) + 0.8) / (count + 0.3), _ABOVE_ALL]
        depths = darkest * np.linspace(0, 1, count + 1)[1:] ** 1.3
        self._shadows = [shade(to_hex(to_rgba(shadow, depth), keep_alpha=True)) for depth in depths]

    def shapes(self, horizon: Horizon) -> Iterator[Shape]:
        """In the camera's picture, from the bottom up."""
        if horizon.shows_underside():
            yield from self._areas.filled(horizon.underside, self._underside[0])
            yield from self._lines_beneath.stroked(horizon.underside, self._underside[1])
        yield from self._areas.filled(horizon.top, self._top[0])
        shading = Outlines(self._light.darkness(horizon.camera))
        shades = [shading.between(*own) for own in pairwise(self._steps)]
        yield from _Draped(self._heights, shades).filled(horizon.top, self._shadows)
        yield from self._lines.stroked(horizon.top, self._top[1])
        yield self._edge, horizon.folds()


class _Draped:
    """Outlines on the surface, kept in one array so that they are projected at once."""

    def __init__(self, heights: Floats, outlines: list[Floats]) -> None:
        self._points = on_grid(heights, np.vstack(outlines))
        self._ends = np.cumsum([0, *map(len, outlines)]).tolist()

    def filled(self, side: Side, pens: list[Pen]) -> Iterator[Shape]:
        return self._seen(*side(self._points), pens)

    def stroked(self, side: Side, pens: list[Pen]) -> Iterator[Shape]:
        """Each line runs on to the first of its points that is hidden."""
        places, is_seen = side(self._points)
        is_drawn = is_seen.copy()
        is_drawn[1:] |= is_seen[:-1]
        is_drawn[:-1] |= is_seen[1:]
        places[~is_drawn] = np.nan
        return self._seen(places, is_seen, pens)

    def _seen(self, places: Floats, is_seen: Mask, pens: list[Pen]) -> Iterator[Shape]:
        for pen, (start, end) in zip(pens, pairwise(self._ends), strict=True):
            if is_seen[start:end].any():
                yield pen, places[start:end]


class Light:
    """It goes round with the camera. Its contrast suits the first view, and then stays."""

    def __init__(self, heights: Floats, camera: Camera) -> None:
        (width, depth, height), steps = camera.sides, len(heights) - 1
        rise_y, rise_x = np.gradient(
            height * np.nan_to_num(extended(heights)), depth / steps, width / steps
        )
        normals = np.stack([-rise_x, -rise_y, np.where(np.isnan(heights), np.nan, 1)], axis=-1)
        self._normals = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
        dimmest, self._brightest = np.percentile(np.nan_to_num(self._brightness(camera)), [1, 85])
        self._range = max(self._brightest - dimmest, _LEAST_CONTRAST)

    def _brightness(self, camera: Camera) -> Floats:
        lamp = Camera(_LIGHT[1], camera.azimuth + _LIGHT[0], camera.sides)
        light: Floats = self._normals @ lamp.eye
        return light

    def darkness(self, camera: Camera) -> Floats:
        """From about 0, where the surface faces the light, to 1."""
        darkness: Floats = (self._brightest - self._brightness(camera)) / self._range
        return darkness
