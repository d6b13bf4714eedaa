"""The loss, or another measure of progress, over the iterations."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.errors import GdanimError
from gdanim.figure.axis import Axis
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.panel_axes import Key
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.stroke import Marker, Pen
from gdanim.figure.time_axis import TimeAxis
from gdanim.figure.timeline import Moment
from gdanim.figure.trail import Curve
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective
from gdanim.settings import choice
from gdanim.views.view import View

_SCALES = ("linear", "log")
_LOG_SCALE_RATIO = 300  # of the highest loss to the lowest
_LOG_SCALE_RATIO_HELD_OUT = 15  # lower, since what matters is how two low curves part
_DECADES = 20  # at most; rounding has taken over by then
_BELOW_ALL = 1e-300
_MOST_DOTTED = 40  # iterations
_HELD_OUT_DASHES = (1.6, 1.1)


@dataclass(frozen=True, kw_only=True)
class Loss(View):
    """The loss over the iterations. `y="gap"` makes it a convergence plot."""

    names_runs = True

    y: str = choice(
        "loss",
        "quantity",
        ("loss", "gap", "gradient", "distance"),
        "The loss, its gap to the minimum, the gradient's norm or the distance to the minimum",
    )
    x: str | None = choice(None, "time", ("iteration", "epoch"), "What counts the time")
    xscale: str = choice("linear", "scale", _SCALES, "The horizontal scale")
    yscale: str | None = choice(None, "scale", _SCALES, "The vertical scale")

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        if self.x == "epoch" and not objective.data:
            raise GdanimError("loss.x=epoch counts passes over data, and a function has none")
        if self.y in ("gap", "distance") and isinstance(objective.model, Network):
            raise GdanimError(f"loss.y={self.y} needs a minimum, and none is known for a network")

    def panel_key(self, shown: ShownRun, context: Context) -> Hashable:
        objective = shown.run.objective
        if self.y in ("gradient", "distance") or not objective.data:
            return None
        return objective.loss_name, objective.data.y_name, shown.quantities.y_scaling

    def draw(self, ax: Axes, panel: Panel) -> Update:
        time = TimeAxis(panel, self.x, self.xscale)
        curves = {shown: self._curve(time, shown, self.y) for shown in panel.peers}
        held_out = {
            shown: self._curve(time, shown, "validation_loss")
            for shown in panel.peers
            if self.y == "loss" and shown.run.objective.validation
        }
        every = [*curves.values(), *held_out.values()]
        minimum = self._minimum(panel)
        y = panel.overridden(time.whole, self._height(panel, every, minimum, bool(held_out)))[1]
        for curve in every:
            curve.set_logarithmic(self.xscale == "log", _BELOW_ALL if y.scale == "log" else None)
        bests = [time.of(own, np.array([own.run.best_iteration or 0]))[0] for own in held_out]
        x, y = panel.set_axes(time.cropped(every, y, 1.15 * max(bests, default=0)), y)

        for shown in panel.runs:
            curve, pen = curves[shown], panel.pen(shown, 0.85)
            if len(panel.runs) == 1 and not shown.leaves and shown.run.batch(0) is None:
                panel.fix(curve.points, panel.faded(pen, 0.22, 0.7))  # what is to come
            if shown in held_out:
                panel.trail(held_out[shown], self._held_out_pen(panel, pen), dots=False, head=False)
            panel.trail(curve, pen, dots=shown.run.iterations <= _MOST_DOTTED)
            panel.follow(curve.roughly, slice(2) if panel.is_lead else slice(1, 2))
        if minimum is not None and y.low <= minimum <= y.high and not held_out:
            self._mark_minimum(panel, x, minimum)
        if held_out:
            self._name_held_out(panel, time, curves, held_out)
        panel.name_paths([curves[shown] for shown in panel.runs])
        return time.overrun_marks([curves[shown] for shown in panel.runs])

    def _curve(self, time: TimeAxis, shown: ShownRun, name: str) -> Curve:
        run = shown.run
        if name in ("gap", "distance") and run.target is None:
            raise GdanimError(
                f"loss.y={name} needs a minimum, and the run {run.label!r} has none ahead of it. "
                "loss.y=gradient needs none"
            )
        factor = 1 if name in ("gradient", "distance") else shown.quantities.loss_factor

        def locate(iterations: Indices) -> Floats:
            return np.column_stack(
                [time.of(shown, iterations), factor * run.series(name, iterations)]
            )

        return Curve(shown, locate, run.objective.cost * (3000 if name == "gradient" else 1))

    def _minimum(self, panel: Panel) -> float | None:
        """The least loss that the panel's runs are heading for, if they have one problem."""
        heading = [shown for shown in panel.peers if shown.run.target is not None]
        if self.y != "loss" or not heading:
            return None
        objective = panel.objective
        minima = [
            own.quantities.loss_factor * own.run.optimum["loss"]
            for own in heading
            if own.run.optimum
        ]
        if objective.data and not np.allclose(
            minima, minima[0], 1e-6, 1e-12 * objective.loss_scale
        ):
            return None
        if not objective.data and len({shown.run.objective.key for shown in panel.peers}) > 1:
            return None
        # What is left of a perfect fit is rounding.
        return float(min(minima) * (abs(min(minima)) > 1e-26 * objective.loss_scale))

    def _height(
        self, panel: Panel, curves: list[Curve], minimum: float | None, holds_out: bool
    ) -> Axis:
        values = np.concatenate(
            [curve.points[curve.rows < panel.framed_rows(curve.shown), 1] for curve in curves]
        )
        low, top = float(np.nanmin(values)), float(np.nanmax(values))
        ratio = _LOG_SCALE_RATIO_HELD_OUT if holds_out else _LOG_SCALE_RATIO
        falls_far = low >= 0 and top > ratio * low and panel.objective.loss_name != "log-loss"
        is_positive = minimum is None or minimum >= 0
        scale = self.yscale or (
            "log" if self.y != "loss" or (falls_far and is_positive) else "linear"
        )
        label, qualifier = self._label(panel)
        has_leaver = any(shown.leaves and shown.run.status == "diverged" for shown in panel.peers)
        if scale == "log" and (self.yscale or top > 0):
            if self.y == "loss" and (low < 0 or top <= 0):
                raise GdanimError(
                    "the loss isn't above zero, so it has no log scale. Use loss.y=gap"
                )
            top = top or 1
            low = max(min(low, minimum or low), top / 10**_DECADES)
            margin = max(top / low, 10) ** 0.05
            ceiling = top * margin ** (5 if has_leaver else 1)
            return Axis(low / margin, ceiling, label, qualifier, "log")
        low = min(low, low if minimum is None else minimum)
        top += 0.5 * (top - low) * has_leaver  # room to see a diverging run turn upwards
        axis = Axis.around([low, top], label, qualifier)
        return replace(axis, low=min(0, low - 0.04 * top)) if 0 <= low < top / 2 else axis

    def _label(self, panel: Panel) -> tuple[str, str]:
        words, runs = panel.words, [shown.run for shown in panel.peers]
        quantities = max(panel.peers, key=lambda own: bool(own.run.objective.penalties)).quantities
        local = "local_" * any(
            run.target is not None and not run.objective.is_global(run.target) for run in runs
        )
        if self.y in ("gradient", "distance"):
            name = words("gradient_norm" if self.y == "gradient" else f"{local}distance")
            return name, quantities.parameter_scaling * quantities.is_original
        name = quantities.error_name if panel.objective.validation else quantities.loss_label
        return words(f"{local}gap", name) if self.y == "gap" else name, quantities.y_scaling

    def _mark_minimum(self, panel: Panel, x: Axis, minimum: float) -> None:
        line = np.array([(x.low, minimum), (x.high, minimum)])
        panel.fix(line, panel.guide(), zorder=3)
        panel.space.add_line(panel.to_points(line))
        is_global = any(
            own.run.target is not None and own.run.objective.is_global(own.run.target)
            for own in panel.peers
        )
        name = panel.words("minimum" if is_global else "local_minimum")
        line[0, 0] = x.high - 0.05 * x.span
        value = panel.words.numerals.short(minimum)
        panel.label(f"{name} {value}", line, panel.style.muted, needed=False)

    def _held_out_pen(self, panel: Panel, pen: Pen) -> Pen:
        if len(panel.context.runs) == 1 and not panel.style.is_grey:
            return replace(pen, colour=panel.style.held_out)
        return replace(pen, width=0.8 * pen.width, dashes=_HELD_OUT_DASHES)

    def _name_held_out(
        self,
        panel: Panel,
        time: TimeAxis,
        curves: dict[ShownRun, Curve],
        held_out: dict[ShownRun, Curve],
    ) -> None:
        style, words = panel.style, panel.words
        training = words("training")
        if any(shown.run.objective.penalties for shown in panel.runs):
            training = words("penalized", training)
        for shown in panel.runs:
            if (best := shown.run.best_iteration) is None:
                continue
            pen = self._held_out_pen(panel, panel.pen(shown, 0.85))
            point = held_out[shown].at(Moment(best / shown.pace))[np.newaxis]
            ring = Marker("D", 0.5 * style.em, style.panel, pen.colour, 1.6 * style.unit)
            panel.updates.append(
                partial(_once_reached, shown, best, panel.stroke(marker=ring).set_points(point))
            )
            if len(panel.runs) > 1:
                continue
            if len(panel.context.runs) == 1:
                panel.fix(held_out[shown].points, panel.faded(pen, 0.22, 0.7))
            panel.ax.axvline(
                point[0, 0], color=pen.colour, lw=style.unit, ls=(0, (1, 2)), zorder=1.8
            )
            panel.space.add_line(panel.to_points(point) * (1, 0) + panel.size * [(0, 0), (0, 1)])
            when = words.numerals.short(float(time.of(shown, np.array([best]))[0]))
            panel.label(words("best", when), point, pen.colour)
            for name, curve, colour in (
                (words("validation"), held_out[shown], pen.colour),
                (training, curves[shown], shown.colour),
            ):
                is_later = panel.to_points(curve.points)[:, 0] > 0.4 * panel.size[0]
                panel.label(name, curve.points[is_later], colour)
        if len(panel.runs) > 1:
            solid = Pen(style.muted, 0.7 * style.line_width)
            panel.keys += [
                Key(training, pen=solid),
                Key(words("validation"), pen=replace(solid, dashes=_HELD_OUT_DASHES)),
                Key(
                    words("best_iteration"),
                    Marker("D", 0.45 * style.em, style.panel, style.muted, 1.4 * style.unit),
                ),
            ]


def _once_reached(
    shown: ShownRun, iteration: int, artist: Artist, moment: Moment
) -> Iterator[Artist]:
    if shown.position(moment) >= iteration:
        yield artist
