"""What the descent and the views may ask of any objective."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.problems.model import Model

DEFAULT_RATE = 0.01
USUAL_ITERATIONS = 1000
ARRIVED_EXCESS = 0.002  # a default run should end within this share of the least loss

_CANCELLED = 3e-14

type Pair = tuple[int, int]
type Window = tuple[tuple[float, float], ...]
type Metric = Callable[[Floats], Floats]  # vectorized over points, as the loss is


class Objective(ABC):
    names: tuple[str, ...]  # of the free parameters
    key: Hashable  # equal for objectives whose parameters and losses mean the same
    loss_key: Hashable  # equal for objectives whose losses can share an axis
    loss_name: str
    loss_scale: float  # a loss that is ordinary here, to tell divergence by
    minima: Floats  # a row for each minimum that is known exactly

    model: Model | None = None
    data: Dataset | None = None  # the training rows
    validation: Dataset | None = None  # the held-out rows
    penalties: Mapping[str, float] = MappingProxyType({})
    metrics: Mapping[str, Metric] = MappingProxyType({})
    suggested: Mapping[str, Any] = MappingProxyType({})  # defaults for the descent's settings

    formula: str | None = None  # typeset, as "x² + 10y²"
    title: str | None = None  # of a named function
    symbol: str = "f"
    symbols: tuple[str, ...] = ()  # a function's names, typeset: x₁, θ

    is_convex: bool = False
    scaling: str = "none"  # what was standardized, as --scale names it
    window: Window | None = None  # the region worth drawing, where it isn't up to the path
    curvature: tuple[float, float] | None = None  # λmin and λmax, where the Hessian is constant
    resolution: float = 0  # how closely its gradient can place a minimum, as a share of the point
    cost: int = 1  # the work in one evaluation of the loss, in rows

    @abstractmethod
    def loss(self, points: Floats) -> Floats:
        """The loss at each point, with any penalty; parameters run along the last axis."""

    @abstractmethod
    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        """The gradient of all but a lasso penalty, which `proximal` takes care of."""

    def hessian(self, point: Floats, batch: Indices | None = None) -> Floats:
        """The derivative of `gradient`: by central differences, unless a subclass knows better."""
        steps = 1e-5 * np.abs(point).clip(min=1)
        changes = [
            self.gradient(point + step, batch) - self.gradient(point - step, batch)
            for step in np.diag(steps)
        ]
        slopes: Floats = np.array(changes) / (2 * steps[:, np.newaxis])
        return (slopes + slopes.T) / 2

    def proximal(self, point: Floats, rate: float | Floats) -> Floats:
        """Where a step of this rate that led to the point ends, once a lasso penalty has acted."""
        return point

    @property
    def unpenalized(self) -> "Objective | None":
        """The same problem without its penalty, if it has one."""
        return None

    @abstractmethod
    def gap(self, point: Floats, start: Floats) -> float:
        """How far the point is from being optimal, free of units."""

    def start(self, seed: int) -> Floats:
        return np.random.default_rng(seed).random(len(self.names))

    def usual_rate(self, optimizer: str) -> float:
        return DEFAULT_RATE

    def steepest(self, batch_size: int | None) -> float | None:
        """A bound on the curvature that any step meets, if one is known."""
        return self.curvature[1] if self.curvature else None

    def optimum_near(self, point: Floats) -> Floats | None:
        if not len(self.minima):
            return None
        nearest: Floats = self.minima[np.abs(self.minima - point).sum(axis=1).argmin()]
        return nearest

    def is_global(self, optimum: Floats) -> bool:
        """Whether no point is lower than this optimum, as far as is known."""
        return self.is_convex

    def losses_around(self, optimum: Floats) -> Floats:
        """Near and far, where it is cheap and safe to look for a lower one."""
        return np.empty(0)

    def excess(self, points: Floats, optimum: Floats) -> Floats:
        """How far each point's loss is above the optimum's."""
        return self.loss(points) - self.loss(optimum)

    def least_excess(self, optimum: Floats) -> float:
        """Below this, an `excess` is mostly rounding."""
        return _CANCELLED * abs(float(self.loss(optimum)))

    def all_parameters(self, points: Floats) -> Floats:
        """The model's parameters at each point: the free ones, and those held constant."""
        return points

    def original_units(self, points: Floats) -> Floats | None:
        return None

    @property
    def original_loss_factor(self) -> float:
        """What turns its loss into one in the data's own units."""
        return float(self.model.y_scaler.spread) ** 2 if self.model else 1.0

    def parameter_sizes(self, *, original: bool = False) -> Floats:
        """For each parameter, a change that makes an ordinary difference."""
        return np.ones(len(self.names))

    def balanced_spans(self) -> Floats:
        """For each parameter, a change that alone raises the loss as much as the others'."""
        return np.ones(len(self.names))

    def centred(self, points: Floats) -> Floats:
        """The same models without any shift common to all classes, as `profile` takes them."""
        return points

    @property
    def profile_cost(self) -> int:
        """The work in one point of `profile`, in rows."""
        return self.cost

    @property
    def has_profile(self) -> bool:
        return self.is_convex or len(self.names) == 2

    def profile(self, pair: Pair, points: Floats) -> Floats:
        """The loss over two parameters, with any others at their best for each point."""
        return self.loss(points[..., np.argsort(pair)])
