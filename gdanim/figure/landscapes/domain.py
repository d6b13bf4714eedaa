"""Shades where a function has no value, and shows the step that led there."""

from collections.abc import Callable, Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats
from gdanim.figure.artists.field import Grid, Shapes
from gdanim.figure.artists.stroke import Marker, Pen, segments
from gdanim.figure.labels.free_space import LABEL
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment

_NODES = 500  # along a side, so that the edge looks smooth
_HATCH_SPACING = 0.8  # in ems
_LEAST_SHARE = 0.01  # of the panel: less is a pole or a hole, which needs no shade


def shade_undefined(panel: Panel, loss: Callable[[Floats], Floats], *, rows: int = _NODES) -> None:
    """`loss` takes points of the panel."""
    style, grid = panel.style, Grid(panel.view_limits.get_points(), _NODES, rows)
    with np.errstate(all="ignore"):
        is_undefined = np.isnan(loss(grid.nodes[0]))
    if is_undefined.mean() < _LEAST_SHARE:
        return
    (outline,) = grid.areas(is_undefined.astype(float), [0.5])
    fill = style.panel if style.is_grey else style.tint(style.muted, 0.13)
    shapes = [(Pen(style.border, style.unit, fill=fill), outline)]
    if style.is_grey:  # any shade would pass for a height
        shapes.append((Pen(style.tint(style.ink, 0.3), 0.6 * style.unit), _hatching(panel, loss)))
    shade = panel.adopt(Shapes()).set_shapes(shapes)
    shade.set_zorder(2.1)
    panel.ax.add_artist(shade)

    word, space = panel.words("no_value"), panel.space
    size = np.array([style.regular.width(word, style.small) + style.em, 2 * style.em])
    spots = panel.size * np.stack(np.meshgrid(*[np.linspace(0.9, 0.1, 17)] * 2), -1).reshape(-1, 2)
    corners = spots[:, np.newaxis] + size / 2 * [(-1, -1), (-1, 1), (1, -1), (1, 1)]
    nodes = (corners / panel.size).clip(0, 1) * (_NODES - 1, rows - 1)
    fits = is_undefined[nodes[..., 1].astype(int), nodes[..., 0].astype(int)].all(axis=1)
    if free := [spot for spot in spots[fits] if space.is_free(spot, size)]:
        spot = min(free, key=lambda spot: float(np.abs(spot - np.mean(free, axis=0)).sum()))
        how = {"color": style.muted, "ha": "center", "bbox": {"fc": fill, "ec": "none", "pad": 1}}
        panel.write(word, spot - (0, style.small / 3), style.small, **how)
        space.add_box(spot, size)


def _hatching(panel: Panel, loss: Callable[[Floats], Floats]) -> Floats:
    """Diagonal lines over where there is no value."""
    width, height = panel.size
    rise = np.r_[np.linspace(0, height, _NODES), np.nan]
    starts = np.arange(-height, width, _HATCH_SPACING * panel.style.em)[:, np.newaxis]
    points = panel.to_data(np.stack(np.broadcast_arrays(starts + rise, rise), -1).reshape(-1, 2))
    with np.errstate(all="ignore"):
        points[~np.isnan(loss(np.nan_to_num(points)))] = np.nan
    is_drawn = ~np.isnan(points[:, 0])
    ends = np.flatnonzero(np.diff(is_drawn, prepend=False)).reshape(-1, 2)
    return segments(points[ends[:, 0]], points[ends[:, 1] - 1])


def mark_exit(panel: Panel, shown: ShownRun, ends: Floats) -> None:
    """From a run's last place to the one outside the domain, once it has come so far."""
    style = panel.style
    cross = Marker("X", 0.85 * style.em, shown.colour, style.panel, 0.7 * style.unit)
    line = panel.stroke(Pen(shown.colour, 0.6 * style.line_width, (1.2, 1.6)), cross)
    line.set_points(ends, slice(1, 2))
    panel.space.add_line(panel.to_points(ends))
    panel.space.add_points(panel.to_points(ends[1:]), LABEL, 0.3 * style.em)

    def once_there(moment: Moment) -> Iterator[Artist]:
        if shown.iteration(moment) == shown.run.iterations:
            yield line

    panel.updates.append(once_there)


def exits(panel: Panel) -> Floats:
    """The parameters outside the domain that the panel should make room for."""
    points = [own.run.undefined_end for own in panel.peers if own.run.undefined_end is not None]
    return np.reshape(points, (-1, len(panel.objective.names)))


def extended(heights: Floats) -> Floats:
    """Carried a little past the domain's edge, since the cells along that are drawn in part."""
    for _ in range(2):
        padded = np.pad(heights, 1, constant_values=np.nan)
        beside = [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]
        heights = np.where(np.isnan(heights), np.fmax.reduce(beside), heights)
    return heights
