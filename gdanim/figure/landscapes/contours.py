"""Bands of colour with contour lines between them, and each line's height written on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from contourpy import FillType, contour_generator
from matplotlib.collections import PathCollection
from matplotlib.colors import Colormap
from matplotlib.contour import ContourSet
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from gdanim.arrays import Floats, Mask
from gdanim.figure.artists.thinning import thinned
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.landscapes.domain import extended
from gdanim.figure.styling.style import contrasting, mix
from gdanim.text.numerals import Numerals

_PREFERRED = np.array([0.22, 0.6])  # of the panel: labels line up towards here, where they can
_HUGE = 1e300


@dataclass(frozen=True)
class Contours:
    lines: ContourSet
    colour: str  # for their labels
    has_gaps: bool  # where the loss has no value


def draw_contours(
    panel: PanelAxes, grid: Sequence[Floats], levels: Floats, coloured: Floats, colormap: Colormap
) -> Contours | None:
    """The colour changes at those of the `levels` that are `coloured`."""
    across, up, heights = grid
    finite = heights[np.isfinite(heights)]
    if not finite.size:
        return None
    style, ax, has_gaps = panel.style, panel.ax, finite.size < heights.size
    heights = extended(heights) if has_gaps else heights
    levels = levels[(levels > finite.min()) & (levels < finite.max())]
    changes = np.cumsum(np.r_[0, np.isin(levels, coloured)])
    shades = colormap(changes / max(changes[-1], 1))
    _draw_bands(panel, (across, up, heights), levels, shades)
    if not len(levels):
        return None
    contrast = contrasting(shades)
    colours = [mix(contrast, shade, 0.3) for shade in shades[:-1]]
    lines = ax.contour(
        across, up, heights, levels, colors=colours, linewidths=0.75 * style.unit, linestyles="-"
    )
    return Contours(lines, mix(contrast, shades[len(shades) // 3], 0.82), has_gaps)


def _draw_bands(panel: PanelAxes, grid: Sequence[Floats], levels: Floats, shades: Floats) -> None:
    """Each lies on those below it. Side by side, as contourf has them, a PDF shows their seams."""
    tracer = contour_generator(*grid, fill_type=FillType.ChunkCombinedCode)
    areas = [cast(Any, tracer.filled(level, _HUGE)) for level in (-_HUGE, *levels)]
    paths = [
        _thinned(panel, Path(points, codes)) for (points,), (codes,) in areas if points is not None
    ]
    bands = PathCollection(paths, facecolors=shades, linewidths=0, antialiaseds=False, zorder=0.6)
    panel.ax.add_collection(bands, autolim=False)


def _thinned(panel: PanelAxes, path: Path) -> Path:
    as_on_a_slide = panel.ax.transData - panel.points + Affine2D().scale(1 / panel.style.unit)
    return thinned(path, as_on_a_slide).transformed(as_on_a_slide.inverted())


def label_contours(
    panel: PanelAxes, contours: Contours | None, boxes: Sequence[tuple[Floats, Floats]]
) -> None:
    """Each level is named once, where its line is straight and nothing else is near.

    Lines break for their names, and for the `boxes` of other labels: centres and sizes.
    """
    if contours is None:
        return
    style, lines = panel.style, contours.lines
    size, paths = 0.92 * style.small, list(lines.get_paths())
    on_panel = [panel.to_points(np.asarray(path.vertices)) for path in paths]
    # Beside a path, a number might name a step.
    is_crowded = panel.space.crowding(np.full(2, 4 * style.em))
    for index, text in enumerate(_level_names(panel.words.numerals, list(lines.levels))):
        places, is_hidden = on_panel[index], np.zeros(len(on_panel[index]), bool)
        for centre, box in boxes:
            is_hidden |= (np.abs(places - centre) < box / 2).all(axis=1)
        half = (style.regular.width(text, size) + 0.5 * size) / 2
        others = [own for at, own in enumerate(on_panel) if abs(at - index) == 1]
        if text and (
            spot := _best_spot(panel, paths[index], places, others, half, size, is_crowded)
        ):
            is_hidden |= np.hypot(*(places - spot[0]).T) < half
            _write(panel, text, *spot, size=size, color=contours.colour)
        if is_hidden.any():
            paths[index] = _cut(paths[index], is_hidden)
    lines.set_paths([_thinned(panel, path) for path in paths])


def _level_names(numerals: Numerals, levels: list[float]) -> list[str]:
    """Powers of ten are long, so only every other level has one."""
    if "×" not in numerals.exact(max(map(abs, levels))):
        return [numerals.exact(level) for level in levels]
    names = [(numerals.scientific if abs(own) >= 1e5 else numerals.exact)(own) for own in levels]
    return ["" if index % 2 and len(levels) > 4 else name for index, name in enumerate(names)]


def _write(panel: PanelAxes, text: str, centre: Floats, angle: float, **how: Any) -> None:
    x, y = panel.to_data(centre)
    how |= {"family": panel.style.regular.families, "ha": "center", "va": "center_baseline"}
    panel.ax.text(x, y, text, rotation=angle, rotation_mode="anchor", clip_on=True, **how)


def _best_spot(
    panel: PanelAxes,
    path: Path,
    places: Floats,
    others: list[Floats],
    half: float,
    size: float,
    is_crowded: Callable[[Floats], Mask],
) -> tuple[Floats, float] | None:
    if len(places) < 8:
        return None
    is_first = np.asarray(path.codes) == Path.MOVETO
    steps = np.r_[0, np.hypot(*np.diff(places, axis=0).T)]
    lengths = np.cumsum(np.where(is_first, 1e4, steps))  # so that no label spans two lines
    rows = np.arange(0, len(places), max(len(places) // 90, 1))
    before, after = (
        lengths.searchsorted(lengths[rows] + reach).clip(0, len(places) - 1)
        for reach in (-half, half)
    )
    chords, centres = places[after] - places[before], places[rows]
    bend = np.hypot(*((places[after] + places[before]) / 2 - centres).T)
    is_whole = np.abs(np.hypot(*chords.T) - 2 * half) < 0.45 * half
    angles = (np.degrees(np.arctan2(chords[:, 1], chords[:, 0])) + 90) % 180 - 90
    near = np.vstack([[np.inf, np.inf], *(own[:: max(len(own) // 300, 1)] for own in others)])
    across, up = (np.subtract.outer(centres[:, axis], near[:, axis]) for axis in (0, 1))
    clearance = np.sqrt((across**2 + up**2).min(axis=1))
    costs = (
        np.hypot(*(centres / panel.size - _PREFERRED).T)
        + np.abs(angles) / 150
        + 0.5 * is_crowded(centres)
        + 2 * np.maximum(0.9 - clearance / size, 0)
        + 1e3 * (~is_whole | (bend > 0.3 * size) | (clearance < 0.33 * size))
    )
    for best in np.argsort(costs)[: (costs < 1e3).sum()]:
        cos, sin = np.abs([np.cos(np.radians(angles[best])), np.sin(np.radians(angles[best]))])
        box = np.array([2 * half * cos + size * sin, 2 * half * sin + size * cos])
        if panel.space.is_free(centres[best], box + 0.5 * size):
            panel.space.add_box(centres[best], box, cost=10)
            return centres[best], float(angles[best])
    return None


def _cut(path: Path, is_hidden: Mask) -> Path:
    codes = np.where(np.asarray(path.codes) == Path.MOVETO, Path.MOVETO, Path.LINETO)
    codes[1:][is_hidden[:-1]] = Path.MOVETO
    return Path(np.asarray(path.vertices)[~is_hidden], codes[~is_hidden])
