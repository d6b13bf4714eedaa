"""What explains a step on the loss curve of one parameter: its tangent, parabola or trials."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, with_gaps
from gdanim.descent.stepper import lasso_strengths
from gdanim.figure.artists.stroke import Arrow, Marker, Pen, Stroke, segments
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps.step_marks import explained_steps, takes_newton_steps
from gdanim.figure.steps.trials import Place, Trials, backtracks
from gdanim.figure.timeline import Moment

_HALF_TANGENT = 4.5  # in ems
_HALF_PARABOLA = 7.0  # at least, on each side of its vertex
_PARABOLA = np.linspace(-1, 1, 81)


def has_parabola(shown: ShownRun) -> bool:
    return takes_newton_steps(shown.run) and shown.run.path.shape[1] == 1


def parabola(shown: ShownRun, iteration: int) -> tuple[Floats, float]:
    """The vertex of the model that this step of Newton's heads for, and its curvature."""
    run, factor = shown.run, shown.quantities.loss_factor
    step, loss = run.step(iteration), run.series("loss", [iteration])[0]
    bend = 0.0 if step.hessian is None else float(step.hessian[0, 0])
    (move,), (start,) = step.direction, run.path[iteration]
    return np.array([start - move, factor * (loss - bend * move**2 / 2)]), factor * bend


class CurveMarks:
    """`place` takes parameters to the panel, whose x is the one at `index`."""

    def __init__(self, panel: Panel, shown: ShownRun, index: int, place: Place) -> None:
        self._panel, self._shown, self._index, self._place = panel, shown, index, place
        style, words, is_alone = panel.style, panel.words, len(panel.runs) == 1
        colour, self._has_parabola = style.ink if is_alone else shown.colour, has_parabola(shown)
        dashes = (4, 2) * self._has_parabola
        self._model = panel.stroke(Pen(colour, 0.55 * style.line_width, dashes))
        vertex = Marker("P", 0.7 * style.em, colour, style.panel, 0.7 * style.unit)
        self._vertices = panel.stroke(marker=vertex)
        self._drops = panel.stroke(Pen(colour, 1.2 * style.unit, (1, 1.8)))
        self._arrow = panel.adopt(Arrow(shown.colour, style.panel, 0.8 * style.line_width))
        pen = Pen(style.ink, 0.55 * style.line_width, dashes)
        keys = [Key(words("parabola" if self._has_parabola else "tangent"), pen=pen)]
        keys += [Key(words("its_vertex"), replace(vertex, face=style.ink))] * self._has_parabola
        panel.keys += [key for key in keys if key not in panel.keys]
        ceiling = panel.view_limits.y1 - 0.7 * style.em * panel.view_limits.height / panel.size[1]
        self._trials = Trials(panel, shown, place, ceiling) if backtracks(panel) else None
        for moment in (Moment(0), Moment(shown.end)):
            for mark in self._lines(moment):
                panel.space.add_line(panel.to_points(mark.points))

    def at(self, moment: Moment) -> Iterator[Artist]:
        yield from self._lines(moment)
        if self._trials:
            yield from self._trials.at(explained_steps(self._panel, self._shown, moment)[:1])

    def _lines(self, moment: Moment) -> Iterator[Stroke]:
        panel, shown, run = self._panel, self._shown, self._shown.run
        steps = explained_steps(panel, shown, moment) if run.iterations else [0]
        is_leaving = run.undefined_end is not None and shown.iteration(moment) == run.iterations
        if is_leaving or not (
            moment.traces or self._has_parabola or "step" in panel.context.view_names
        ):
            steps = [shown.iteration(moment)]  # the last point has a tangent too
        steps = [number for number in steps if panel.holds(self._point(number))]
        if not steps:
            return
        models = map(self._parabola if self._has_parabola else self._tangent, steps)
        yield self._model.set_points(with_gaps(models))
        if is_leaving and self._has_parabola:
            yield self._vertices.set_points(parabola(shown, run.iterations)[0][np.newaxis])
        if steps[0] == run.iterations or not run.optimizer:
            return
        starts, ends = (np.array([self._point(at + on) for at in steps]) for on in (0, 1))
        turns = np.column_stack([ends[:, 0], starts[:, 1]])
        yield self._arrow.set_points(np.array([starts[0], turns[0]]))
        if self._has_parabola:
            vertices = np.array([parabola(shown, number)[0] for number in steps])
            yield self._vertices.set_points(vertices)
            yield self._drops.set_points(segments(vertices, self._place(vertices[:, :1])))
        elif run.path.shape[1] == 1:
            yield self._drops.set_points(segments(turns[:1], ends[:1]))

    def _point(self, iteration: int) -> Floats:
        run, factor = self._shown.run, self._shown.quantities.loss_factor
        loss = run.series("loss", [iteration])[0]
        return np.array([run.path[iteration, self._index], factor * loss])

    def _tangent(self, iteration: int) -> Floats:
        panel, objective = self._panel, self._shown.run.objective
        point = self._shown.run.path[iteration]
        with np.errstate(all="ignore"):
            gradient = objective.gradient(point)
            if objective.penalties.get("lasso"):
                gradient = gradient + np.sign(point) * lasso_strengths(objective)
            along = np.array([1, self._shown.quantities.loss_factor * gradient[self._index]])
            length = np.hypot(*(along * panel.size / panel.view_limits.size))
            half = _HALF_TANGENT * panel.style.em * along / length
        here = self._point(iteration)
        return np.array([here - half, here + half])

    def _parabola(self, iteration: int) -> Floats:
        """Around its vertex, and on past the point where it touches the curve."""
        panel, here = self._panel, self._point(iteration)
        vertex, bend = parabola(self._shown, iteration)
        if not bend:
            return self._tangent(iteration)
        least = _HALF_PARABOLA * panel.style.em * panel.view_limits.width / panel.size[0]
        reach = max(abs(here[0] - vertex[0]) + least / 3, least)
        ends = np.clip([vertex[0] - reach, vertex[0] + reach], *panel.ax.get_xlim())
        x = np.interp(_PARABOLA, (-1, 1), ends)
        return np.column_stack([x, vertex[1] + bend * (x - vertex[0]) ** 2 / 2])
