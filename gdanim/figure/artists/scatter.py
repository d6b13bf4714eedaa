"""Rows of data as points or, where they would hide each other, as their density."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.axes.panel_axes import Key, PanelAxes
from gdanim.figure.labels.free_space import POINT
from gdanim.figure.styling.style import Style

MOST_POINTS = 2000
MOST_MOVING_POINTS = 600
_MANY_TIES = 0.15  # of the rows
_LARGEST_TIE = 1.5  # in ems
_DENSITY_CELL = 0.2  # in ems
_FULL_PANEL = 26  # ems along each side
_RARE_SEED = 0x6764616E
_DENSITY_STEPS = 12


def point_marker(
    style: Style, count: int, colour: str, shape: str = "o", *, filled: bool = False
) -> Marker:
    """The more points there are, the smaller and paler each is."""
    size = style.em * float(
        np.interp(math.log10(max(count, 1)), [0.5, 1.6, 3.3], [0.75, 0.58, 0.24])
    )
    colour = style.tint(colour, 1 if count < 300 else 0.75)
    if filled:
        return Marker(shape, 1.1 * size, colour, style.panel, size / 11)
    return Marker(shape, size, style.panel if count < 300 else None, colour, size / 6.5)


def shrinking(panel: PanelAxes) -> float:
    """Of points in several colours, which crowd a small panel."""
    room = np.sqrt(panel.size.prod()) / (_FULL_PANEL * panel.style.em)
    return float(np.clip(room**0.6, 0.6, 1))


def jitter(count: int) -> Floats:
    """Offsets from 0 to 1. With a common seed, they would line up with data simulated from it."""
    return np.random.default_rng(_RARE_SEED).random(count)


def sample_rows(count: int, most: int) -> Indices:
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def scatter(panel: PanelAxes, points: Floats, marker: Marker, count: int) -> None:
    """`count` is that of all the panel's points."""
    seen = points[sample_rows(len(points), MOST_POINTS)]
    panel.space.add_points(panel.to_points(seen), POINT, marker.size / 2)
    if count <= MOST_POINTS:
        _draw_with_ties(panel, points, marker)
    elif len(points):
        is_filled = marker.edge == panel.style.panel
        _density(panel, points, marker.face if is_filled and marker.face else marker.edge)


def _draw_with_ties(panel: PanelAxes, points: Floats, marker: Marker) -> None:
    """Where many rows are equal, as ratings are, a marker's area counts those that it holds."""
    places, counts = np.unique(points, axis=0, return_counts=True)
    if len(places) >= (1 - _MANY_TIES) * len(points):
        panel.fix(points, marker=marker, zorder=4)
        return
    size = min(marker.size, _LARGEST_TIE * panel.style.em / math.sqrt(counts.max()))
    for count in np.unique(counts)[::-1].tolist():
        sized = replace(marker, size=max(size * math.sqrt(count), 2 * marker.edge_width))
        panel.fix(places[counts == count], marker=sized, zorder=4)
    if (key := Key(panel.words("tied"))) not in panel.keys:
        panel.keys.append(key)


def _density(panel: PanelAxes, points: Floats, colour: str) -> None:
    ax, limits = panel.ax, panel.view_limits
    width, height = np.maximum(panel.size / (_DENSITY_CELL * panel.style.em), 1).astype(int)
    shares = (ax.transScale + ax.transLimits).transform(points)
    across, up = np.floor(shares * (width, height)).clip(-1, (width, height)).T
    cells = ((up + 1) * (width + 2) + across + 1).astype(np.intp)  # with a rim for those outside
    with_rim = np.bincount(cells, minlength=(width + 2) * (height + 2))
    counts = with_rim.reshape(height + 2, -1)[1:-1, 1:-1]
    # The root keeps both the crowd's shape and a lone outlier visible.
    density = np.ceil(np.sqrt(counts / counts.max(initial=1)) * _DENSITY_STEPS) / _DENSITY_STEPS
    image = np.empty((height, width, 4))
    image[..., :3], image[..., 3] = to_rgb(colour), (0.3 + 0.65 * density) * (counts > 0)
    place: dict[str, Any] = {"extent": (limits.x0, limits.x1, limits.y0, limits.y1)}
    if not ax.transData.is_affine:  # its cells are even on the screen, and not in the data
        place = {"extent": (0, 1, 0, 1), "transform": ax.transAxes}
    ax.imshow(image, origin="lower", aspect="auto", interpolation="none", zorder=2, **place)
