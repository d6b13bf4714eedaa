"""Pens for paths on one landscape. Where one lies along another, the lower is the wider."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, share_near, spread_over
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.artists.trail import Curve
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun

_NEAR = 0.3  # in ems
_HIDDEN_SHARE = 0.55
_SAMPLES = 250
_SHARP_TURN = 0.7  # a cosine
_FEW_TURNS, _TURNING_SHARE = 3, 0.3  # of the steps
_WEIGHTS = (0.65, 1.3, 1.9)  # from the top down
_GREY_WEIGHT = 0.75


class PathPen(NamedTuple):
    pen: Pen
    covers_another: bool = False


def path_pens(panel: Panel, curves: Sequence[Curve]) -> Mapping[ShownRun, PathPen]:
    """The curves are given from the bottom up."""
    runs = [curve.shown for curve in curves]
    if len(runs) == 1:
        return {runs[0]: PathPen(panel.pen(runs[0], halo=True))}
    if panel.style.is_grey:  # one shows through another's dashes, unless a halo wipes it out
        return {curve.shown: PathPen(_grey_pen(panel, curve)) for curve in curves}
    lines = {curve.shown: _in_view(panel, curve) for curve in curves}
    near = _NEAR * panel.style.em
    depths: dict[ShownRun, int] = {}
    covering: set[ShownRun] = set()
    for shown in runs[::-1]:
        above = [
            own for own in depths if share_near(lines[shown], lines[own], near) > _HIDDEN_SHARE
        ]
        depths[shown] = min(max((depths[own] + 1 for own in above), default=0), len(_WEIGHTS) - 1)
        covering.update(above)
    return {
        shown: PathPen(
            panel.pen(
                shown,
                _WEIGHTS[depth] if depth or shown in covering else 1,
                halo=shown not in covering,
            ),
            shown in covering,
        )
        for shown, depth in depths.items()
    }


def _grey_pen(panel: Panel, curve: Curve) -> Pen:
    """Many sharp turns would break its dashes up, so a zigzag is thin and solid."""
    pen = panel.pen(curve.shown, _GREY_WEIGHT)
    steps = np.diff(panel.to_points(curve.points[: curve.shown.framed]), axis=0)
    steps = steps[np.hypot(*steps.T) > _NEAR * panel.style.em]
    ways = steps / np.hypot(*steps.T)[:, np.newaxis]
    sharp_turns = (np.vecdot(ways[1:], ways[:-1]) < _SHARP_TURN).sum()
    is_zigzag = sharp_turns > max(_FEW_TURNS, _TURNING_SHARE * len(steps))
    return replace(pen, dashes=(), width=0.6 * pen.width) if pen.dashes and is_zigzag else pen


def _in_view(panel: Panel, curve: Curve) -> Floats:
    line = panel.space.along(panel.to_points(curve.points), _NEAR * panel.style.em)
    return line[spread_over(len(line), _SAMPLES)]
