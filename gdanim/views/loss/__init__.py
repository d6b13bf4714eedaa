"""The loss, or another measure of progress, over the iterations."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.time_axis import TimeAxis
from gdanim.figure.labels.end_labels import margin_for
from gdanim.figure.landscapes.landmarks import is_local, minima
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.settings import SCALES, FigureSettings
from gdanim.figure.shown_run import ShownRun, overfits
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective
from gdanim.settings import choice
from gdanim.views.loss.height import Heights
from gdanim.views.loss.held_out import explain, held_out_pen
from gdanim.views.loss.ranking import ranked_ends, show_on_arrival
from gdanim.views.view import View

_EARLY = 0.04  # of a run
_GRADIENT_COST = 3000  # in losses: gradients are worked out one at a time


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
    xscale: str | None = choice(None, "scale", SCALES, "The horizontal scale")
    yscale: str | None = choice(None, "scale", SCALES, "The vertical scale")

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
        xscale = self.xscale or self._time_scale(panel)
        time = TimeAxis(panel, self.x, xscale)
        curves = {shown: _curve(panel, time, shown, self.y) for shown in panel.peers}
        held_out = {
            shown: _curve(panel, time, shown, "validation_loss")
            for shown in panel.peers
            if self.y == "loss" and shown.run.objective.validation
        }
        every = [*curves.values(), *held_out.values()]
        minimum = self._minimum(panel)
        y = panel.overridden_y(self._height(panel, every, minimum, bool(held_out)))
        for curve in every:
            curve.set_logarithmic(xscale == "log", _far_below(y) if y.scale == "log" else None)
        turning = [own for own in held_out if own.run.best_iteration != own.run.iterations]
        bests = [time.of(own, np.array([own.run.best_iteration or 0]))[0] for own in turning]
        x = panel.overridden_x(time.cropped(every, y, 1.15 * max(bests, default=0)))
        ranking = [] if held_out else ranked_ends(panel, [curves[own] for own in panel.runs], x, y)
        margin = margin_for(panel, (end.name for end in ranking)) if ranking else 0
        x, y = panel.set_axes(x, y, right=margin)
        if ranking:
            show_on_arrival(panel, curves[panel.runs[0]], ranking, margin)

        for shown in panel.runs:
            curve, pen = curves[shown], panel.pen(shown, 0.85)
            if len(panel.runs) == 1 and not shown.leaves and shown.run.batch(0) is None:
                panel.fix(curve.points, panel.faded(pen, 0.22, 0.7))  # what is to come
            if shown in held_out:
                panel.trail(held_out[shown], held_out_pen(panel, shown), dots=False, head=False)
            panel.trail(curve, pen, dots=shown.is_short)
            panel.follow(curve.roughly, slice(2) if panel.is_lead else slice(1, 2))
        if minimum is not None and y.low <= minimum <= y.high and not held_out:
            self._mark_minimum(panel, x, minimum)
        if pairs := [(curves[own], held_out[own]) for own in panel.runs if own in held_out]:
            explain(panel, pairs)
        time.note_rest(x)
        panel.name_paths([curves[shown] for shown in panel.runs])
        return time.overrun_marks([curves[shown] for shown in panel.runs])

    def _time_scale(self, panel: Panel) -> str:
        """Logarithmic where what matters would be jammed against the start of the axis."""
        if panel.kept.held:
            return panel.kept.held.x.scale
        run, *others = runs = [shown.run for shown in panel.peers]
        if panel.context.settings.slider:
            lengths = [own.iterations / own.steps_per_epoch for own in runs]
            is_jammed = 0 < min(lengths) < _EARLY / 4 * max(lengths)
        else:
            is_early = 1 < (run.best_iteration or 0) < _EARLY * run.iterations
            is_jammed = is_early and not others and self.y == "loss" and overfits(run)
        return "log" if is_jammed and not self.xlim else "linear"

    def _minimum(self, panel: Panel) -> float | None:
        """The least loss that the panel's runs are heading for, if they have one problem."""
        heading = [shown for shown in panel.peers if shown.run.target is not None]
        if self.y != "loss" or len(heading) < (len(panel.peers) if panel.objective.data else 1):
            return None
        objective = panel.objective
        losses = [
            own.quantities.loss_factor * own.run.optimum["loss"]
            for own in heading
            if own.run.optimum
        ]
        if objective.data and not np.allclose(
            losses, losses[0], 1e-6, 1e-12 * objective.loss_scale
        ):
            return None
        if not objective.data and len({shown.run.objective.key for shown in panel.peers}) > 1:
            return None
        # What is left of a perfect fit is rounding.
        return float(min(losses) * (abs(min(losses)) > 1e-26 * objective.loss_scale))

    def _height(
        self, panel: Panel, curves: list[Curve], minimum: float | None, holds_out: bool
    ) -> Axis:
        heights, names = Heights(panel, curves, minimum), self._label(panel)
        suits_log = heights.top > 0 if self.y != "loss" else heights.fall_far(holds_out=holds_out)
        if not (self.yscale == "log" if self.yscale else suits_log):
            return heights.linear(*names)
        if self.y == "loss" and (heights.low < 0 or heights.top <= 0):
            raise GdanimError("the loss isn't above zero, so it has no log scale. Use loss.y=gap")
        roundings = (
            own.quantities.loss_factor * own.run.objective.least_excess(own.run.target)
            for own in panel.peers
            if self.y == "gap" and own.run.target is not None
        )
        return heights.logarithmic(*names, max(roundings, default=0))

    def _label(self, panel: Panel) -> tuple[str, str]:
        words = panel.words
        quantities = max(panel.peers, key=lambda own: bool(own.run.objective.penalties)).quantities
        local = "local_" * any(_head_for_local_minima(panel))
        if self.y in ("gradient", "distance"):
            name = words("gradient_norm" if self.y == "gradient" else f"{local}distance")
            return name, quantities.parameter_scaling * quantities.is_original
        name = quantities.error_name if panel.objective.validation else quantities.loss_label
        return words(f"{local}gap", name) if self.y == "gap" else name, quantities.y_scaling

    def _mark_minimum(self, panel: Panel, x: Axis, minimum: float) -> None:
        line = np.array([(x.low, minimum), (x.high, minimum)])
        panel.fix(line, panel.guide(), zorder=3)
        panel.space.add_line(panel.to_points(line))
        name = panel.words("minimum")
        if all(_head_for_local_minima(panel)):
            name = panel.words("lowest" if len(minima(panel)) > 1 else "local_minimum")
        line[0, 0] = x.high - 0.05 * x.span
        value = panel.runs[0].loss_numerals.short(minimum)
        panel.label(f"{name} {value}", line, panel.style.muted, needed=False)


def _head_for_local_minima(panel: Panel) -> Iterator[bool]:
    """For each run that heads for a minimum at all."""
    runs = (shown.run for shown in panel.peers)
    return (is_local(panel, run.objective, run.target) for run in runs if run.target is not None)


def _far_below(y: Axis) -> float:
    """Where a log axis puts zero, so that a line to it is seen to plunge."""
    return max(y.low * (y.low / y.high), 1e-300)


def _curve(panel: Panel, time: TimeAxis, shown: ShownRun, name: str) -> Curve:
    run = shown.run
    values: Callable[[Indices], Floats] = partial(run.series, name)
    if name in ("gap", "distance") and run.target is None:
        values = partial(_from_shared_minimum, panel, run, name)
    factor = 1 if name in ("gradient", "distance") else shown.quantities.loss_factor
    return Curve(
        shown,
        lambda iterations: np.column_stack(
            [time.of(shown, iterations), factor * values(iterations)]
        ),
        run.objective.cost * (_GRADIENT_COST if name == "gradient" else 1),
    )


def _from_shared_minimum(panel: Panel, run: Run, name: str, iterations: Indices) -> Floats:
    """For a run with no minimum ahead of it, from that of another run on the same problem."""
    others = (own.run for own in panel.peers if own.run.objective.key == run.objective.key)
    target = next((other.target for other in others if other.target is not None), None)
    if target is None:
        raise GdanimError(
            f"loss.y={name} needs a minimum, and the run {run.label!r} has none ahead of it. "
            "loss.y=gradient needs none"
        )
    points = run.path[iterations]
    if name == "gap":
        return run.objective.excess(points, target)
    distances: Floats = np.linalg.norm(points - target, axis=1)
    return distances
