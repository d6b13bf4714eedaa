"""What a user's edits of an Axes call for in turn: typeset ticks, moved labels and more room."""

from collections.abc import Collection, Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.transforms import Bbox

from gdanim.arrays import Floats
from gdanim.errors import GdanimError
from gdanim.figure.axes.axis import TickLabels
from gdanim.figure.axes.dates import count_in_years
from gdanim.figure.panel import Panel

_OF_TICKS = ("major_formatter", "major_locator", "tick_params", "label_position", "ticklabel")
_MOST_ROOM = 0.35  # of a panel's cell, on any one side
_GAP, _LEAST_SIDE = 0.3, 1.5  # in ems


def tidy(ax: Axes, changed: Collection[str]) -> None:
    """`changed` names the properties that the user has set."""
    for title in (name.removesuffix(".text") for name in changed if name.endswith("title.text")):
        getattr(ax, title).set_parse_math(True)
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log" and min(axis.get_view_interval()) <= 0:
            raise GdanimError(f"a log axis can't reach down to 0. Call set_{axis.axis_name}lim too")
        if any(name.endswith(".position") for name in changed):
            axis.set_zorder(2.5)  # or a landscape would hide the ticks on a spine that crosses it
        count_in_years(axis)
    for other in (*ax.child_axes, *_twins(ax)):
        other.apply_aspect()  # from which a secondary axis learns its limits
        _typeset(other.xaxis, other.yaxis)
    for axis in _with_own_ticks(ax, changed):
        _typeset(axis)
        _move_label_past_ticks(ax, axis)


def _typeset(*axes: XAxis | YAxis) -> None:
    """matplotlib's own scales and formatters write maths."""
    for label in (label for axis in axes for label in axis.get_ticklabels(which="both")):
        label.set_parse_math(True)


def _twins(ax: Axes) -> list[Axes]:
    return [own for own in ax.figure.axes if own is not ax and own.bbox.bounds == ax.bbox.bounds]


def _with_own_ticks(ax: Axes, changed: Collection[str]) -> Iterator[XAxis | YAxis]:
    for axis in (ax.xaxis, ax.yaxis):
        starts = tuple(f"{axis.axis_name}axis.{name}" for name in _OF_TICKS)
        if not isinstance(axis.get_major_formatter(), TickLabels):
            starts += (f"{axis.axis_name}scale",)
        if ax.axison and any(name.startswith(starts) for name in changed):
            yield axis


def _move_label_past_ticks(ax: Axes, axis: XAxis | YAxis) -> None:
    (low, high), along = sorted(axis.get_view_interval()), axis is ax.yaxis
    every = axis.get_ticklabels(which="both")
    labels = [own for own in every if low <= own.get_position()[along] <= high]
    box = Bbox.union([ax.bbox, *(own.get_window_extent() for own in labels if own.get_text())])
    shares = box.padded(axis.labelpad * ax.figure.dpi / 72).transformed(ax.transAxes.inverted())
    edges = dict(zip(("left", "bottom", "right", "top"), shares.extents, strict=True))
    edge = edges[axis.get_label_position()]
    axis.set_label_coords(*((edge, 0.5) if along else (0.5, edge)))


def edges(ax: Axes) -> Floats:
    """Left, bottom, right and top in points: as it was placed, and as its aspect has shrunk it."""
    shares = [ax.get_position(original).extents for original in (True, False)]
    in_points: Floats = np.tile(ax.figure.bbox.size, 2) * np.array(shares) * 72 / ax.figure.dpi
    return in_points


def insets(panel: Panel, laid_out: Floats, changed: Collection[str]) -> Floats:
    """By how much their aspect, a colour bar or a position has moved each edge inwards since."""
    moves: Floats = (edges(panel.ax) - laid_out)[int("aspect" in changed)] * (1, 1, -1, -1)
    if moves.any() and panel.size.min() < _LEAST_SIDE * panel.style.em:
        raise GdanimError("that aspect or position leaves the Axes too small to draw in")
    return np.where(np.abs(moves) > 1, moves, 0)


def overflow(panel: Panel, changed: Collection[str], added: Collection[Artist]) -> list[float]:
    """The room that the user's ticks, legend and second axes lack in the panel's cell, in points:
    on its left, bottom, right and top.
    """
    ax, cell = panel.ax, panel.cell
    assert cell
    beside = [own for own in added if own is ax.get_legend() or own in ax.child_axes]
    outer = [*_twins(ax), *beside, *_with_own_ticks(ax, changed)]
    reach = Bbox.union([ax.bbox, *filter(None, (own.get_tightbbox() for own in outer))])
    left, bottom, right, top = np.multiply(reach.extents, 72 / ax.figure.dpi)
    box = cell.box
    past = np.array([box.left - left, box.bottom - bottom, right - box.right, top - box.top])
    most = _MOST_ROOM * np.tile([box.width, box.height], 2)
    lacking: list[float] = np.minimum((past > 1) * (past + _GAP * panel.style.em), most).tolist()
    return lacking
