"""Each parameter over the iterations, on its way to the exact solution."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.axes.time_axis import TimeAxis
from gdanim.figure.labels.end_labels import End, margin_for, name_ends
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.shown_run import ShownRun
from gdanim.views.view import Room, View

_MOST_LINES = 40  # of all the runs together: the largest parameters stand for the rest
_ZERO = " = 0"
_FEW_LINES = 6
_MOST_HEADS = 12  # more would hide each other, and the lines


@dataclass(frozen=True, kw_only=True)
class Coefficients(View):
    """Each parameter over the iterations."""

    area, shape = 1.45, 1.55

    def room(self, shown: ShownRun) -> Room:
        """Each name needs a line."""
        names = min(len(shown.run.objective.names), _MOST_HEADS)
        return Room(
            self.area,
            self.shape if names <= _FEW_LINES else 1.1,
            least_height=max(10, 5 + 1.4 * names),
        )

    def limits_key(self, shown: ShownRun, context: Context) -> Hashable:
        return shown.run.objective.names, shown.quantities.parameter_scaling

    def draw(self, ax: Axes, panel: Panel) -> Update | None:
        style, quantities, time = panel.style, panel.quantities, TimeAxis(panel)
        lead = min(panel.runs, key=lambda shown: shown.leaves)
        target = lead.run.target
        last = lead.run.path[lead.framed - 1] if target is None else target
        largest = np.argsort(-np.abs(last), kind="stable")
        drawn = np.sort(largest[: max(_MOST_LINES // len(panel.runs), 1)]).tolist()
        curves = {
            (shown, index): Curve(shown, partial(_locate, time, shown, index))
            for shown in panel.peers
            for index in drawn
        }
        framed = [own.points[own.rows < panel.framed_rows(own.shown), 1] for own in curves.values()]
        targets = [own.run.target[drawn] for own in panel.peers if own.run.target is not None]
        values = np.concatenate([*framed, *targets])
        if len(drawn) > _FEW_LINES and targets:  # their ends need the room more than their starts
            low, high = min(np.min(targets), 0), max(np.max(targets), 0)
            values = (
                values.clip(low - 0.3 * (high - low), high + 0.3 * (high - low))
                if high > low
                else values
            )
        y = Axis.around(
            values,
            quantities.parameter_noun,
            quantities.parameter_scaling,
        )
        # A lasso's point is its zeros, and a line near zero would look the same.
        is_zero = (lead.run.path[-1] == 0) & bool(panel.objective.penalties.get("lasso"))
        names = quantities.names
        margin = margin_for(panel, (names[index] + _ZERO * bool(is_zero[index]) for index in drawn))
        x, y = panel.set_axes(time.cropped(), y, right=margin)

        # With one run, colour tells the parameters apart. With several, it tells the runs apart.
        is_alone = len(panel.runs) == 1
        is_intercept = [name == "intercept" for name in panel.objective.names]
        hues = map(style.class_colour, count())
        colours = {
            index: next(hues) if is_alone and not is_intercept[index] else style.ink
            for index in drawn
        }
        if y.low < 0 < y.high:
            panel.fix(
                np.array([(x.low, 0), (x.high, 0)]), Pen(style.border, style.unit), zorder=1.6
            )
        if target is not None and len(drawn) <= _MOST_HEADS:
            panel.keys.append(Key(panel.words("exact"), pen=panel.guide()))
            for index, colour in colours.items():
                level = np.array([(x.low, target[index]), (x.high, target[index])])
                panel.fix(level, panel.faded(panel.guide(colour), 0.55, 0.8))
        if len(drawn) < len(last):
            panel.keys.insert(0, Key(panel.words("largest", len(drawn), len(last))))
        if "loss" not in panel.context.view_names:
            time.note_rest(x)
        own = [curves[shown, index] for shown in panel.runs for index in drawn]
        is_sparse = len(own) <= _MOST_HEADS
        for curve, index in zip(own, drawn * len(panel.runs), strict=True):
            pen = panel.pen(curve.shown, 0.75 if is_sparse else 0.45)
            pen = replace(pen, colour=colours[index], dashes=()) if is_alone else pen
            panel.trail(curve, pen, dots=False, head=is_sparse)
        panel.follow(
            lambda times: np.stack([curve.roughly(times) for curve in own], axis=1), slice(1, 2)
        )
        ends = [
            End(
                names[index],
                colours[index],
                lead.usual_points[-1, index],
                _ZERO * bool(is_zero[index]),
            )
            for index in drawn
        ]
        written = name_ends(panel, ends, margin)
        zeros = {
            index: written[end] for index, end in zip(drawn, ends, strict=True) if end in written
        }
        return lambda moment: (
            text
            for index, text in zeros.items()
            if not lead.run.path[lead.iteration(moment), index]
        )


def _locate(time: TimeAxis, shown: ShownRun, index: int, iterations: Indices) -> Floats:
    return np.column_stack([time.of(shown, iterations), shown.run.path[iterations, index]])
