"""Each parameter over the iterations, on its way to the exact solution."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.figure.axis import Axis
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.panel_axes import Key
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.stroke import Pen
from gdanim.figure.time_axis import TimeAxis
from gdanim.figure.trail import Curve
from gdanim.views.view import View

_MOST_LINES = 40  # of all the runs together: the largest parameters stand for the rest
_MOST_HEADS = 12  # more would hide each other, and the lines
_LINE_HEIGHT = 1.1  # these two in sizes of the text
_LEADER = 1.1


@dataclass(frozen=True, kw_only=True)
class Coefficients(View):
    """Each parameter over the iterations."""

    area, shape = 1.45, 1.55

    def limits_key(self, shown: ShownRun, context: Context) -> Hashable:
        return shown.run.objective.names, shown.quantities.parameter_scaling

    def draw(self, ax: Axes, panel: Panel) -> Update | None:
        style, quantities, time = panel.style, panel.quantities, TimeAxis(panel)
        lead = min(panel.runs, key=lambda shown: shown.leaves)
        target = lead.run.target
        ends = lead.run.path[lead.framed - 1] if target is None else target
        largest = np.argsort(-np.abs(ends), kind="stable")
        drawn = np.sort(largest[: max(_MOST_LINES // len(panel.runs), 1)]).tolist()
        curves = {
            (shown, index): Curve(shown, partial(_locate, time, shown, index))
            for shown in panel.peers
            for index in drawn
        }
        framed = [own.points[own.rows < panel.framed_rows(own.shown), 1] for own in curves.values()]
        targets = [own.run.target[drawn] for own in panel.peers if own.run.target is not None]
        y = Axis.around(
            np.concatenate([*framed, *targets]),
            quantities.parameter_noun,
            quantities.parameter_scaling,
        )
        # A lasso's point is its zeros, and a line near zero would look the same.
        is_zero = (lead.run.path[-1] == 0) & bool(panel.objective.penalties.get("lasso"))
        names = [
            name + " = 0" * bool(zero) for name, zero in zip(quantities.names, is_zero, strict=True)
        ]
        widest = max(style.regular.width(names[index], style.small) for index in drawn)
        room = min(1.02 * widest, (panel.cell.width if panel.cell else panel.size[0]) / 3.6)
        y = panel.overridden(time.whole, y)[1]
        x, y = panel.set_axes(
            time.cropped(list(curves.values()), y), y, right=room + (_LEADER + 0.4) * style.small
        )

        # With one run, colour tells the parameters apart. With several, it tells the runs apart.
        is_alone = len(panel.runs) == 1
        colours = {
            index: style.class_colour(at) if is_alone else style.ink
            for at, index in enumerate(drawn)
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
        if len(drawn) < len(ends):
            panel.keys.insert(0, Key(panel.words("largest", len(drawn), len(ends))))
        own = [curves[shown, index] for shown in panel.runs for index in drawn]
        is_sparse = len(own) <= _MOST_HEADS
        for curve, index in zip(own, drawn * len(panel.runs), strict=True):
            pen = panel.pen(curve.shown, 0.75 if is_sparse else 0.45)
            pen = replace(pen, colour=colours[index], dashes=()) if is_alone else pen
            panel.trail(curve, pen, dots=False, head=is_sparse)
        panel.follow(
            lambda times: np.stack([curve.roughly(times) for curve in own], axis=1), slice(1, 2)
        )
        _name_ends(
            panel, {index: (names[index], colours[index], ends[index]) for index in drawn}, room
        )
        return None


def _locate(time: TimeAxis, shown: ShownRun, index: int, iterations: Indices) -> Floats:
    return np.column_stack([time.of(shown, iterations), shown.run.path[iterations, index]])


def _name_ends(panel: Panel, ends: dict[int, tuple[str, str, float]], room: float) -> None:
    """Beside the Axes; where there are too many, those of the largest parameters."""
    style, (width, height) = panel.style, panel.size
    size = min(style.regular.fit(name, style.small, room, 0.85)[1] for name, _, _ in ends.values())
    size = max(min(size, height / (_LINE_HEIGHT * len(ends))), 0.85 * style.small)
    pitch = _LINE_HEIGHT * size
    named = sorted(ends.values(), key=lambda end: -abs(end[2]))[: max(int(height / pitch), 1)]
    named.sort(key=lambda end: end[2])
    wanted = panel.to_points(np.array([(0, value) for _, _, value in named]))[:, 1].clip(0, height)
    heights = _spread_apart(wanted, pitch, pitch / 2, height - pitch / 2)
    for (name, colour, _), end, level in zip(named, wanted, heights, strict=True):
        leader = np.array([(width, end), (width + (_LEADER - 0.2) * size, level)])
        panel.fix(leader, Pen(colour, style.unit), transform=panel.points, clip_on=False)
        text, _ = style.regular.fit(name, size, room, least=0.99)
        panel.write(text, (width + _LEADER * size, level - size / 3), size, color=colour)


def _spread_apart(heights: Floats, pitch: float, low: float, high: float) -> Floats:
    """Ascending heights, moved as little as keeps them a line apart and within bounds."""
    stack = pitch * np.arange(len(heights))
    pushed_up = np.maximum.accumulate(heights - stack)
    pushed_down = np.minimum.accumulate((heights - stack)[::-1])[::-1]
    spread: Floats = np.clip((pushed_up + pushed_down) / 2, low, high - stack[-1]) + stack
    return spread
