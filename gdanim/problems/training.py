"""The objective of any model of data: its loss on the training rows, and any penalty."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, Indices, blocks
from gdanim.data.dataset import Dataset
from gdanim.errors import GdanimError
from gdanim.problems.losses import ClassLoss
from gdanim.problems.model import Model
from gdanim.problems.objective import Metric, Objective
from gdanim.problems.penalty import Penalty
from gdanim.threads import shared_out

# What multiplies the sum of the squared errors of so many rows.
SQUARED_LOSSES: dict[str, Callable[[int], float]] = {
    "mse": lambda rows: 1 / rows,
    "half-mse": lambda rows: 0.5 / rows,
    "sse": lambda rows: 1.0,
}
_WEIGHTS = SQUARED_LOSSES | {"log-loss": SQUARED_LOSSES["mse"]}
_WIDEST_TILE = 64  # numbers for each row
_CACHED_NUMBERS = 1 << 16  # a gradient is quickest over so many scores at a time
_HESSIAN_NUMBERS = 1 << 20  # worked on at once

type Rows = tuple[Floats, Floats]  # inputs and targets


@dataclass(frozen=True)
class Criterion:
    """What a model is judged by."""

    loss: str
    penalties: Mapping[str, float] = field(default_factory=dict)
    fixed: Mapping[str, float] = field(default_factory=dict)
    validation: Dataset | None = None
    beside_penalty: bool = False  # it is compared with runs that have one, and starts as they do


class Training(Objective):
    model: Model
    data: Dataset
    notice: str | None = None  # what the user should know of its optimum

    def __init__(self, model: Model, criterion: Criterion) -> None:
        self.model, self.data, self.scaling = model, model.data, model.scaling
        self.criterion, self.loss_name = criterion, criterion.loss
        self.penalties, self.validation = criterion.penalties, criterion.validation

        self.free: Indices = np.flatnonzero([name not in criterion.fixed for name in model.names])
        self.names = tuple(model.names[at] for at in self.free)
        # The fixed values, with 0 for each free parameter.
        self.held = np.array([criterion.fixed.get(name, 0.0) for name in model.names])
        strengths = (criterion.penalties.get(name, 0.0) for name in ("ridge", "lasso"))
        whole_penalty = Penalty(*(np.where(model.is_weight, own, 0.0) for own in strengths))
        self.penalty, self.held_penalty = whole_penalty.on(self.free), whole_penalty(self.held)

        self.rows: Rows = model.training_inputs, model.targets(self.data.y)
        self.weight = _WEIGHTS[criterion.loss](len(self.data.y))  # of each row's loss
        no_scores = np.zeros((model.outputs, len(self.data.y)))
        self.loss_scale = self.weight * float(model.loss.total(no_scores, self.rows[1]))
        self.cost = len(self.data.y) * (model.width + len(model.names) // 100)
        self._tile_width = min(model.width, _WIDEST_TILE)
        self.minima = np.empty((0, len(self.names)))
        self.metrics = self._metrics()
        self.loss_key = (self.data.y_name, self.data.key[-1], model.scales_y, criterion.loss)
        self.key = (
            *(self.data.key, self.loss_key, model.scaling, model.degree, model.shape),
            *(frozenset(criterion.penalties.items()), frozenset(criterion.fixed.items())),
        )

    @cached_property
    def unpenalized(self) -> Self | None:
        if not self.penalties:
            return None
        return type(self)(self.model, replace(self.criterion, penalties={}))

    def all_parameters(self, points: Floats) -> Floats:
        if not self.criterion.fixed:
            return points
        parameters = np.tile(self.held, (*points.shape[:-1], 1))
        parameters[..., self.free] = points
        return parameters

    def loss(self, points: Floats) -> Floats:
        losses = self.training_loss(points)
        return losses + self.penalty(points) + self.held_penalty if self.penalties else losses

    def training_loss(self, points: Floats) -> Floats:
        return self._loss_on(self.rows, points)

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        inputs, targets, weight = self._batch(batch)
        gradient = weight * self._summed_gradient(self.all_parameters(point), inputs, targets)
        if self.criterion.fixed:
            gradient = gradient[..., self.free]
        return gradient + 2 * self.penalty.ridge * point if self.penalty.has_ridge else gradient

    def _summed_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        if len(inputs) * self._tile_width <= _CACHED_NUMBERS:  # as in most steps, which are short
            scores, pullback = self.model.forward(parameters, inputs)
            return pullback(self.model.loss.slopes(scores, targets))
        parts = shared_out(
            lambda own: self._summed_gradient(parameters, inputs[own], targets[..., own]),
            blocks(len(inputs), self._tile_width, _CACHED_NUMBERS),
        )
        return sum(parts[1:], parts[0])

    def hessian(self, point: Floats, batch: Indices | None = None) -> Floats:
        parameters = self.all_parameters(point)
        if len(parameters) > limits.HESSIAN_PARAMETERS:
            raise GdanimError(
                f"a Hessian of {len(parameters):,} parameters is past the limit of "
                f"{limits.HESSIAN_PARAMETERS:,}"
            )
        inputs, targets, weight = self._batch(batch)
        hessian = np.zeros((len(parameters),) * 2)
        for own in blocks(len(inputs), len(parameters) * self.model.width, _HESSIAN_NUMBERS):
            hessian += self.model.hessian(parameters, inputs[own], targets[..., own])
        return weight * hessian[np.ix_(self.free, self.free)] + np.diag(2 * self.penalty.ridge)

    def proximal(self, point: Floats, rate: float | Floats) -> Floats:
        return self.penalty.proximal(point, rate) if self.penalty.has_lasso else point

    def gap(self, point: Floats, start: Floats) -> float:
        return np.inf

    def original_units(self, points: Floats) -> Floats:
        return self.model.original_units(self.all_parameters(points))

    def parameter_sizes(self, *, original: bool = False) -> Floats:
        sizes = self.model.parameter_sizes(original=original)
        return sizes if original else sizes[self.free]

    def _batch(self, batch: Indices | None) -> tuple[Floats, Floats, float]:
        """The rows, and a weight that makes them stand for all."""
        inputs, targets = self.rows
        if batch is None:
            return inputs, targets, self.weight
        return inputs[batch], targets.take(batch, axis=-1), self.weight * len(inputs) / len(batch)

    def _metrics(self) -> dict[str, Metric]:
        loss = self.model.loss
        metrics: dict[str, Metric] = {"training_loss": self.training_loss} if self.penalties else {}
        samples = {"accuracy": self.rows}
        if self.validation:
            held_out = self.model.inputs(self.validation.x), self.model.targets(self.validation.y)
            samples["validation_accuracy"] = held_out
            metrics["validation_loss"] = partial(self._loss_on, held_out)
        if isinstance(loss, ClassLoss):
            metrics |= {name: partial(self._accuracy, loss, own) for name, own in samples.items()}
        return metrics

    def _accuracy(self, loss: ClassLoss, rows: Rows, points: Floats) -> Floats:
        return self._sum(loss.correct, rows, points) / len(rows[0])

    def _loss_on(self, rows: Rows, points: Floats) -> Floats:
        weight = _WEIGHTS[self.loss_name](len(rows[0]))
        return weight * self._sum(self.model.loss.total, rows, points)

    def _sum(
        self, measure: Callable[[Floats, Floats], Floats], rows: Rows, points: Floats
    ) -> Floats:
        """A sum over the rows, for each point."""
        inputs, targets = rows
        parameters = self.all_parameters(points).reshape(-1, len(self.held))
        every = list(tiles(len(parameters), len(inputs), self.model.width))

        def of_tile(tile: tuple[slice, slice]) -> Floats:
            chosen, own = tile
            return measure(self.model.scores(parameters[chosen], inputs[own]), targets[..., own])

        sums = np.zeros(len(parameters))
        for (chosen, _), part in zip(every, shared_out(of_tile, every), strict=True):
            sums[chosen] += part
        return sums.reshape(points.shape[:-1])


def tiles(points: int, rows: int, width: int) -> Iterator[tuple[slice, slice]]:
    """Blocks of points and of rows that stay in the processor's cache, and make fast products."""
    for own in blocks(rows, min(width * max(points, 1), _WIDEST_TILE)):
        for chosen in blocks(points, width * len(range(rows)[own])):
            yield chosen, own
