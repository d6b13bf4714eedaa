"""The point of each run's path that its name keeps to."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gdanim.arrays import Floats, distances_along, first_and_spread, spread_over
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.labels.run_names import Anchor
from gdanim.figure.shown_run import ShownRun

_CLEAR = 1.5  # in ems: a point this far from other paths is plainly its own path's
_CROWD = 3  # names that still find room around one point


def path_anchors(
    panel: PanelAxes, curves: Sequence[Curve], at_starts: bool
) -> dict[ShownRun, Anchor]:
    """A name follows its run's head, until that leaves the panel for good.

    Where the heads end in a crowd, or no colour says whose each is, it stays behind where its path
    is clear of the others. With `at_starts`, runs that start apart are named there.
    """
    paths = [panel.to_points(curve.points) for curve in curves]
    if at_starts and len(np.unique([path[0] for path in paths], axis=0)) == len(paths):
        return {curve.shown: partial(curve.up_to, 0) for curve in curves}
    ends = np.array([path[-1] for path in paths])
    anchors: dict[ShownRun, Anchor] = {}
    for curve, path in zip(curves, paths, strict=True):
        with np.errstate(all="ignore"):
            neighbours = (np.hypot(*(ends - path[-1]).T) < 2 * _CLEAR * panel.style.em).sum()
        row = _last_in_view(panel, path)
        if panel.style.is_grey or neighbours > _CROWD:
            others = [other for other in paths if other is not path]
            row = min(row, _clearest_row(panel, path, others))
        position = float(np.interp(row, range(len(path)), curve.rows))
        anchors[curve.shown] = partial(curve.up_to, position)
    return anchors


def _last_in_view(panel: PanelAxes, path: Floats) -> float:
    """The row, with a fraction, at which a path in points ends or crosses the edge."""
    row = int(np.flatnonzero(panel.holds_points(path)).max(initial=-1))
    if not 0 <= row < len(path) - 1:
        return len(path) - 1
    step = path[row + 1] - path[row]
    with np.errstate(all="ignore"):
        shares = (np.where(step > 0, panel.size, 0) - path[row]) / step
    return row + float(np.nan_to_num(shares[step != 0]).clip(0, 1).min(initial=1))


def _clearest_row(panel: PanelAxes, path: Floats, others: Sequence[Floats]) -> int:
    """The latest row of a path, in points, that is clear enough of the other paths.

    It is never near the start, where a name would be left behind, nor in the crowd at the end.
    """
    far_off = np.full((1, 2), 1e9)  # in case none of them is in view
    taken = np.vstack([*(panel.space.along(own, panel.style.em / 2) for own in others), far_off])
    rows = first_and_spread(len(path), 60, 300)
    lengths = distances_along(np.nan_to_num(path).clip(0, panel.size))
    with np.errstate(all="ignore"):
        is_apart = np.hypot(*(path - path[-1]).T) > _CLEAR * panel.style.em
    for is_good in (panel.holds_points(path), lengths > lengths[-1] / 4, is_apart):
        rows = rows[is_good[rows]] if is_good[rows].any() else rows
    offsets = path[rows, np.newaxis] - taken[spread_over(len(taken), 600)]
    gaps = np.linalg.norm(offsets, axis=2).min(axis=1)
    is_clear = np.nan_to_num(gaps) >= min(np.nanmax(gaps, initial=0), _CLEAR * panel.style.em)
    return int(rows[is_clear][-1])
