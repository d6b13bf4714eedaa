"""Each parameter over the iterations, on its way to the exact solution."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.axes.time_axis import TimeAxis
from gdanim.figure.labels.end_labels import End, margin_for, name_ends
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.settings import SCALES
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.settings import choice
from gdanim.views.view import Room, View

_MOST_LINES = 40  # of all the runs together: the largest parameters stand for the rest
_FEW_LINES = 6
_MOST_HEADS = 12  # more would hide each other, and the lines


@dataclass(frozen=True, kw_only=True)
class Coefficients(View):
    """Each parameter over the iterations."""

    area, shape = 1.45, 1.55

    xscale: str = choice("linear", "scale", SCALES, "The horizontal scale")

    def room(self, shown: ShownRun) -> Room:
        """Each name needs a line."""
        names = min(len(shown.run.objective.names), _MOST_HEADS)
        shape = self.shape if names <= _FEW_LINES else 1.1
        return Room(self.area, shape, least_height=max(10, 5 + 1.4 * names))

    def limits_key(self, shown: ShownRun, context: Context) -> Hashable:
        return shown.run.objective.names, shown.quantities.parameter_scaling

    def draw(self, ax: Axes, panel: Panel) -> Update | None:
        time = TimeAxis(panel, scale=self.xscale)
        lead = min(panel.runs, key=lambda shown: shown.leaves)
        ends = _ends(panel, lead, time)
        curves = {
            (shown, index): Curve(shown, partial(_locate, time, shown, index))
            for shown in panel.peers
            for index in ends
        }
        for curve in curves.values() if self.xscale == "log" else ():
            curve.set_logarithmic(True, None)
        margin = margin_for(panel, (end.name + end.suffix for end in ends.values()))
        x, _ = panel.set_axes(
            time.cropped(), _height(panel, curves.values(), list(ends)), right=margin
        )
        _draw_levels(panel, lead, x, ends)
        if "loss" not in panel.context.view_names:
            time.note_rest(x)

        drawn = [(curves[shown, index], end) for shown in panel.runs for index, end in ends.items()]
        is_sparse = len(drawn) <= _MOST_HEADS
        for curve, end in drawn:
            pen = panel.pen(curve.shown, 0.75 if is_sparse else 0.45)
            pen = replace(pen, colour=end.colour, dashes=()) if len(panel.runs) == 1 else pen
            panel.trail(curve, pen, dots=False, head=is_sparse)
        panel.follow(
            lambda times: np.stack([curve.roughly(times) for curve, _ in drawn], axis=1),
            slice(1, 2),
        )
        suffixes = name_ends(panel, list(ends.values()), margin)

        def zeros(moment: Moment) -> Iterator[Artist]:
            point = lead.run.path[lead.iteration(moment)]
            return (suffixes[end] for at, end in ends.items() if end in suffixes and not point[at])

        return zeros


def _ends(panel: Panel, lead: ShownRun, time: TimeAxis) -> dict[int, End]:
    """Of the parameters to draw. Colour tells those of one run apart, or else the runs."""
    style, names, run = panel.style, panel.objective.names, lead.run
    last = lead.usual_points[-1]
    if limits := panel.settings.xlim:  # names stand where the curves leave the panel
        passed = np.sum(time.of(lead, np.arange(1, lead.framed)) <= limits[1])
        last = run.path[passed]
    largest = np.argsort(-np.abs(last if run.target is None else run.target), kind="stable")
    drawn = np.sort(largest[: max(_MOST_LINES // len(panel.runs), 1)]).tolist()
    if len(drawn) < len(names):
        panel.keys.append(Key(panel.words("largest", len(drawn), len(names))))
    # A lasso's point is its zeros, and a line near zero would look the same.
    is_zero = (run.path[-1] == 0) & bool(panel.objective.penalties.get("lasso"))
    hues, ends = map(style.class_colour, count()), {}
    for index in drawn:
        colour = next(hues) if len(panel.runs) == 1 and names[index] != "intercept" else style.ink
        suffix = " = 0" if is_zero[index] else ""
        ends[index] = End(panel.quantities.names[index], colour, last[index], suffix)
    return ends


def _height(panel: Panel, curves: Iterable[Curve], drawn: list[int]) -> Axis:
    framed = [own.points[own.rows < panel.framed_rows(own.shown), 1] for own in curves]
    targets = [own.run.target[drawn] for own in panel.peers if own.run.target is not None]
    quantities, values = panel.quantities, np.concatenate([*framed, *targets])
    return Axis.around(values, quantities.parameter_noun, quantities.parameter_scaling)


def _draw_levels(panel: Panel, lead: ShownRun, x: Axis, ends: dict[int, End]) -> None:
    """Zero, and the exact solution."""
    style, target, (low, high) = panel.style, lead.run.target, panel.ax.get_ylim()
    if low < 0 < high:
        panel.fix(np.array([(x.low, 0), (x.high, 0)]), Pen(style.border, style.unit), zorder=1.6)
    if target is not None and len(ends) <= _MOST_HEADS:
        panel.keys.append(Key(panel.words("exact"), pen=panel.guide()))
        for index, end in ends.items():
            level = np.array([(x.low, target[index]), (x.high, target[index])])
            panel.fix(level, panel.faded(panel.guide(end.colour), 0.55, 0.8))


def _locate(time: TimeAxis, shown: ShownRun, index: int, iterations: Indices) -> Floats:
    return np.column_stack([time.of(shown, iterations), shown.run.path[iterations, index]])
