"""The names at the ends of many runs' curves, which say who is ahead."""

from collections.abc import Sequence

import numpy as np

from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.labels.end_labels import End, live_names
from gdanim.figure.panel import Panel

_FEW_COLOURS, _FEW_DASHES = 3, 2  # are easily carried over from another panel
_LEAST_CELL = 20  # ems each way
_LEAST_SPREAD = 0.15  # of the height


def show_on_arrival(panel: Panel, curve: Curve, ends: Sequence[End], margin: float) -> None:
    """Any sooner, they would point at nothing, and give the result away."""
    artists = [artist for own in live_names(panel, ends, margin).values() for artist in own]
    edge = panel.view_limits.x1
    panel.updates.append(lambda moment: artists if curve.at(moment)[0] >= edge else ())


def ranked_ends(panel: Panel, curves: Sequence[Curve], x: Axis, y: Axis) -> list[End]:
    """None, unless another panel names the runs and they all reach the right edge apart."""
    cell, style = panel.cell, panel.style
    if panel.names_runs or panel.context.settings.slider or not cell:
        return []
    if len(curves) <= (_FEW_DASHES if style.is_grey else _FEW_COLOURS):
        return []
    if min(cell.width, cell.height) < _LEAST_CELL * style.em:
        return []
    if max(style.regular.width(own.shown.label, style.small) for own in curves) > cell.width / 3.3:
        return []
    if any(curve.points[-1, 0] < x.high for curve in curves):
        return []
    heights = np.array([np.interp(x.high, *curve.points[1:].T) for curve in curves])
    shares = y.shares(heights)
    if not (0 <= shares.min() < shares.max() - _LEAST_SPREAD and shares.max() <= 1):
        return []
    return [
        End(curve.shown.label, curve.shown.colour, height)
        for curve, height in zip(curves, heights.tolist(), strict=True)
    ]
