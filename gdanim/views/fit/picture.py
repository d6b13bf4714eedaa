"""What the pictures of a model on its data share: units, axes, predictions and batches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset, Variable
from gdanim.data.logarithms import argument
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.figure.artists.scatter import MOST_MOVING_POINTS, point_marker, sample_rows
from gdanim.figure.artists.stroke import Marker, Pen, Stroke
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Context, Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.phrases import quoted
from gdanim.problems.linear import Linear
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective
from gdanim.spelling import option
from gdanim.text.words import Words

type Predictor = Callable[[Floats], Floats]  # a run's parameters → the shown y, or chances


_LARGE_BATCH = 64
_HIDDEN_GAP = 5e-3  # of a standardized coefficient: a fit so near the exact one covers it
_ROUNDING = 1e-9  # of a score
_MOST_SAMPLED = (MOST_MOVING_POINTS, MOST_MOVING_POINTS // 2)  # of training and held-out rows


class Picture(ABC):
    """It draws what stays as it is made. x and y are in the shown units, unless named original."""

    def __init__(self, panel: Panel, shows_exact: bool, log_sides: Collection[str]) -> None:
        self.log_sides = log_sides
        self.panel, self.style, self.words = panel, panel.style, panel.words
        self.shows_exact = shows_exact
        self.shows_residuals = panel.context.settings.residuals and self.has_residuals(
            panel.objective
        )
        model = panel.objective.model
        assert model
        self.data, self.held_out = model.data, panel.objective.validation
        self.sets = [self.data, *filter(None, [self.held_out])]
        """The training rows, and then any that are held out."""
        self.x_scaler, self.y_scaler = panel.quantities.scalers(model)
        self.x, self.y = self.shown(self.data)
        self.draw()
        self._batches = {
            shown: self._highlight(shown) for shown in panel.runs if shown.run.batch(0) is not None
        }
        if marker := next((own.marker for own in reversed(self._batches.values())), None):
            size = min(marker.size, 0.9 * self.style.em)
            panel.keys.append(Key(self.words("batch"), replace(marker, size=size)))

    def _highlight(self, shown: ShownRun) -> Stroke:
        """For a batch. Among classes it is a glow beneath each row, which keeps its own marker.
        A large one lies beneath too, or it would bury the fit.
        """
        style = self.style
        size = point_marker(style, len(self.y), style.ink).size + 0.3 * style.em
        marker = Marker(shown.marker, size, shown.colour, style.panel, style.unit)
        is_large = len(self.y) / shown.run.steps_per_epoch > _LARGE_BATCH
        if not (self.data.classes or is_large):
            return self.panel.stroke(marker=marker)
        size += 0 if is_large else 0.5 * style.em
        colour = style.tint(shown.colour, 0.35 if is_large else 0.5)
        glow = self.panel.stroke(marker=replace(marker, size=size, face=colour))
        glow.set_zorder(3.5)
        return glow

    @classmethod
    @abstractmethod
    def suits(cls, data: Dataset) -> bool: ...

    @classmethod
    def may_be_log(cls, data: Dataset) -> str:
        """The sides, of x and y, that it can draw on a log scale."""
        return ""

    @classmethod
    def has_residuals(cls, objective: Objective) -> bool:
        return objective.data is not None and len(objective.data.classes or ()) <= 2

    @classmethod
    def margin(cls, data: Dataset) -> float:
        """In ems, about what its labels need beside the Axes, past the usual."""
        return 0

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        """Runs on the same data share a panel, unless this differs."""
        return None

    @abstractmethod
    def draw(self) -> None:
        """Frame the Axes, and draw what stays."""

    @abstractmethod
    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        """The run's model as it stands."""

    @abstractmethod
    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        """Where these training rows are drawn."""

    def update(self, moment: Moment) -> Iterator[Artist]:
        for shown in self.panel.runs:
            yield from self.model_at(shown, moment)
        for shown, highlight in self._batches.items():
            if (rows := shown.run.batch(shown.step(moment))) is not None:
                yield highlight.set_points(self.locate(shown, moment, rows[:MOST_MOVING_POINTS]))

    def shown(self, data: Dataset) -> tuple[Floats, Floats]:
        return self.x_scaler.apply(data.x), self.y_scaler.apply(data.y)

    def predictor(self, shown: ShownRun, original_x: Floats) -> Predictor:
        objective = shown.run.objective
        model = objective.model
        assert model
        inputs = model.inputs(original_x)

        def predict(point: Floats) -> Floats:
            with np.errstate(all="ignore"):
                values = model.predict(objective.all_parameters(point), inputs)
                return (
                    values
                    if self.data.classes
                    else self.y_scaler.apply(model.y_scaler.undo(values))
                )

        return predict

    def scorer(self, shown: ShownRun, original_x: Floats, *, is_rough: bool = False) -> Predictor:
        """Like `predictor`, but before any sigmoid or softmax: (outputs, rows).

        Shading can be rough: a network's units are several times as fast in single precision.
        """
        objective = shown.run.objective
        model = objective.model
        assert model
        precision: type = np.float32 if is_rough and isinstance(model, Network) else float
        with np.errstate(over="ignore"):
            inputs: Floats = np.asfortranarray(model.inputs(original_x), precision)

        def score(point: Floats) -> Floats:
            with np.errstate(all="ignore"):
                parameters: Floats = objective.all_parameters(point).astype(precision)
                return model.scores(parameters, inputs).astype(float, copy=False)

        return score

    def sampled_sets(self) -> list[Dataset]:
        """Of each set, the rows to show where all would be too many, with a note that says so."""
        sets = [
            data.take(sample_rows(len(data.y), most))
            for data, most in zip(self.sets, _MOST_SAMPLED, strict=False)
        ]
        if len(sets[0].y) < len(self.y):
            self.panel.keys.append(sample_note(self.words, len(sets[0].y), len(self.y)))
        return sets

    def row_markers(self, count: int, colour: str) -> list[Marker]:
        """For so many points of each set, with keys where there are two."""
        markers = [point_marker(self.style, count, colour)]
        if self.held_out:
            markers.append(point_marker(self.style, count, self.style.held_out, "^", filled=True))
            self.panel.keys += list(map(Key, map(self.words, ("training", "validation")), markers))
        return markers

    def column_room(self, count: int) -> float:
        """About the width of each of so many columns, before the Axes are framed."""
        cell = self.panel.cell
        return float(cell.width - 6 * self.style.em if cell else self.panel.size[0]) / count

    def column_names(self, names: Sequence[str]) -> tuple[str, ...]:
        style, room = self.style, self.column_room(len(names)) - 0.6 * self.style.em
        return tuple(style.regular.fit(name, style.small, room, least=1)[0] for name in names)

    def faint_pen(self, shown: ShownRun, strength: float, weight: float) -> Pen:
        """For a run's residuals and traces."""
        return replace(self.panel.faded(self.panel.pen(shown), strength, weight), dashes=())

    def x_axis(self, variable: Variable, margin: float = 0.06) -> Axis:
        """It holds the held-out rows too."""
        values = np.concatenate([self.shown(data)[0][:, variable.columns[0]] for data in self.sets])
        scaling = self.panel.quantities.x_scaling
        around = self._around("x", values, variable.name)
        return _in_units(around(values, variable.name, scaling, margin), variable)

    def y_axis(self, values: Floats, margin: float = 0.08) -> Axis:
        scaling = self.panel.quantities.y_scaling
        around = self._around("y", self.y, self.data.response)
        return _in_units(around(values, self.data.response, scaling, margin), self.data.outcome)

    def _around(self, side: str, data: Floats, name: str) -> Callable[..., Axis]:
        if side not in self.log_sides:
            return Axis.around
        if data.min() <= 0:
            is_scaled = getattr(self.panel.quantities, f"{side}_scaling")
            remedy = f". Give {option('units', 'original')}" * bool(is_scaled)
            raise GdanimError(f"{quoted(name)} reaches 0 or less, so it has no log scale{remedy}")
        return Axis.around_log

    def exact_name(self) -> str:
        objective = self.panel.objective
        return self.words("exact" if objective.penalties or self.data.classes else "least_squares")

    def exact_solution(self) -> Floats | None:
        """That of the panel's runs, if they have one and the same."""
        first, *others = (shown.run for shown in self.panel.runs)
        if not self.shows_exact or first.target is None:
            return None
        if self.panel.context.settings.still == "last" and all(map(_has_arrived, (first, *others))):
            return None  # its key would name a line that is never seen
        if self.data.classes and self._is_undecided(first.target):
            return None  # as for XOR, where any boundary would be one of rounding

        same = all(
            run.objective.names == first.objective.names
            and run.objective.penalties == first.objective.penalties
            and (run.objective.key == first.objective.key or not run.objective.penalties)
            and run.settings.get("fix") == first.settings.get("fix")
            for run in others
        )
        return first.target if same else None

    def _is_undecided(self, point: Floats) -> bool:
        """Whether every class is as likely as any other, for every row."""
        scores = self.scorer(self.panel.runs[0], self.data.x[sample_rows(len(self.y), 100)])(point)
        return bool(np.abs(scores).max() < _ROUNDING)


def _has_arrived(run: Run) -> bool:
    return run.objective.gap(run.path[-1], run.path[0]) < _HIDDEN_GAP


def sample_note(words: Words, shown: int, total: int) -> Key:
    return Key(words("sampled", *(words.numerals.fixed(count, 0) for count in (shown, total))))


def is_straight(shown: ShownRun) -> bool:
    """Whether its model is a line or a plane."""
    return isinstance(model := shown.run.objective.model, Linear) and model.degree == 1


def _in_units(axis: Axis, variable: Variable) -> Axis:
    if argument(variable.name) != variable.name:
        axis = replace(axis, logarithm=variable.name.partition("(")[0])
    if axis.qualifier:
        return axis
    kind = "date" if variable.kind == "date" else "whole" if variable.two_codes else "number"
    return replace(axis, unit=variable.unit, kind=kind)
