"""A lit surface in bands of colour, with contours between them."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from matplotlib.colors import to_hex, to_rgba

from gdanim.arrays import Floats, Mask
from gdanim.figure.field import Shape, shade
from gdanim.figure.space.camera import Camera
from gdanim.figure.space.grid import Outlines, on_grid
from gdanim.figure.space.horizon import Horizon
from gdanim.figure.stroke import Pen
from gdanim.figure.style import Style, mix

_SHADES, _TURNING_SHADES = 12, 5  # each moving edge costs time, and room in a GIF
_DARKEST = 0.27  # the opacity of the deepest shade
_LIGHT = (-75, 42)  # its azimuth from the camera's, and its elevation
_LEAST_CONTRAST = 0.6  # so that ground which is nearly flat looks it
_BELOW_ALL, _ABOVE_ALL = -1.0, 2.0


class Mesh:
    """Each band, shade and contour is one path, so vector files stay small and have no seams.

    The light stays where it is over the surface, as seen by the `camera` given here.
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
        shades = _TURNING_SHADES if turns else _SHADES
        outlines, shading = Outlines(heights), Outlines(_darkness(heights, camera))
        bands = [outlines.between(*own) for own in pairwise([_BELOW_ALL, *levels, _ABOVE_ALL])]
        lines = [*map(outlines.level, levels), outlines.between(_BELOW_ALL, _ABOVE_ALL)]
        steps = [*(np.arange(shades) + 0.8) / (shades + 0.3), _ABOVE_ALL]

        shadow = "black" if style.is_grey or style.is_dark else "#07385C"
        darkest = _DARKEST * (1.5 if style.is_dark else 1)
        contrast = "black" if colours[:, :3].mean() > 0.5 else "white"
        self._edge = Pen(mix(contrast, colours[len(colours) // 3], 0.5), 0.9 * style.unit)

        def side(faces: list[str], veils: list[Shape]) -> _Side:
            inks = [Pen(mix(contrast, face, 0.36), 0.8 * style.unit) for face in faces[:-1]]
            areas = [*zip(map(shade, faces), bands, strict=True), *veils]
            return _Side(heights, areas, list(zip([*inks, self._edge], lines, strict=True)))

        veils = [
            (shade(to_hex(to_rgba(shadow, darkest * depth / shades), True)), shading.between(*own))
            for depth, own in enumerate(pairwise(steps), 1)
        ]
        self._top = side([to_hex(tuple(colour)) for colour in colours], veils)
        self._underside = side([mix(shadow, colour, 1.15 * darkest) for colour in colours], [])

    def shapes(self, horizon: Horizon) -> Iterator[Shape]:
        """In the camera's picture, from the bottom up."""
        if horizon.shows_underside():
            yield from self._underside.shapes(*horizon.underside(self._underside.points))
        yield from self._top.shapes(*horizon.top(self._top.points))
        yield self._edge, horizon.folds()


class _Side:
    """Areas and lines on the surface, kept in one array so that they are projected at once."""

    def __init__(self, heights: Floats, areas: list[Shape], lines: list[Shape]) -> None:
        self._pens, outlines = zip(*areas, *lines, strict=True)
        self.points = on_grid(np.nan_to_num(heights), np.vstack(outlines))
        self._ends = np.cumsum([len(outline) for outline in outlines])
        self._is_point = np.isfinite(self.points[:, 0])
        self._is_area = np.arange(len(self.points)) < self._ends[len(areas) - 1]

    def shapes(self, places: Floats, is_seen: Mask) -> Iterator[Shape]:
        """Those of which any part is seen. Lines stop where they are hidden."""
        is_seen = is_seen & self._is_point
        is_drawn = is_seen | self._is_area
        is_drawn[1:] |= is_seen[:-1]
        is_drawn[:-1] |= is_seen[1:]
        places[~is_drawn] = np.nan
        for pen, (start, end) in zip(self._pens, pairwise([0, *self._ends]), strict=True):
            if is_seen[start:end].any():
                yield pen, places[start:end]


def _darkness(heights: Floats, camera: Camera) -> Floats:
    """From 0, on ground that faces the light, to 1."""
    azimuth, elevation = math.radians(camera.azimuth + _LIGHT[0]), math.radians(_LIGHT[1])
    width, depth, height = camera.sides
    steps = len(heights) - 1
    rise_y, rise_x = np.gradient(height * np.nan_to_num(heights), depth / steps, width / steps)
    towards = rise_x * math.cos(azimuth) + rise_y * math.sin(azimuth)
    light = (math.sin(elevation) - math.cos(elevation) * towards) / np.hypot(
        1, np.hypot(rise_x, rise_y)
    )
    dimmest, brightest = np.percentile(light, [1, 85])
    shares = (brightest - light) / max(brightest - dimmest, _LEAST_CONTRAST)
    darkness: Floats = np.where(np.isnan(heights), np.nan, shares.clip(0, 1) ** 1.3)
    return darkness
