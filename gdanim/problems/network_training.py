"""The objective of a network: no optimum is known, so it brings defaults that learn."""

from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, spread_over
from gdanim.problems.network import Network
from gdanim.problems.training import Criterion, Training

# These rules move each weight by about their rate, whatever the size of the gradient.
_ADAPTIVE_RATES = {"adam": 0.03, "rmsprop": 0.005, "adagrad": 0.1}
_USUAL_INPUTS = 16  # of a unit; with more, their moves add up
# The other rules' rates, times the largest curvature at the start.
_PLAIN_RATES = {"momentum": 0.2, "nesterov": 0.2}
_PLAIN_RATE = 0.4
_ROWS_FOR_CURVATURE = 100

_IN_FULL = {"optimizer": "adam", "iterations": 500}
_IN_BATCHES = {"optimizer": "adam", "iterations": 2000, "batch_size": 512}
_MOST_ROWS_IN_FULL = 4000


class NetworkTraining(Training):
    model: Network

    def __init__(self, model: Network, criterion: Criterion) -> None:
        super().__init__(model, criterion)
        self.suggested = _IN_FULL if len(self.data.y) <= _MOST_ROWS_IN_FULL else _IN_BATCHES

    def start(self, seed: int) -> Floats:
        return self.model.start(seed)[self.free]

    def usual_rate(self, optimizer: str) -> float:
        if optimizer in _ADAPTIVE_RATES:
            crowding = max(max(self.model.hidden) / _USUAL_INPUTS, 1)
            rate = _ADAPTIVE_RATES[optimizer] / crowding
        else:
            rate = _PLAIN_RATES.get(optimizer, _PLAIN_RATE) / self._curvature_at_start
            if self.model.activation != "tanh":
                rate *= 2.5  # their outputs share a positive mean, whose curvature doesn't grow
        return float(f"{rate:.1g}")

    @cached_property
    def _curvature_at_start(self) -> float:
        """About the Hessian's largest eigenvalue: that of its part from the scores' slopes."""
        rows = self.rows[0][spread_over(len(self.data.y), _ROWS_FOR_CURVATURE)]
        start, first_output = self.model.start(0), np.eye(self.model.outputs, 1)
        slopes = [self.model.forward(start, row[np.newaxis])[1](first_output) for row in rows]
        largest = float(np.linalg.norm(slopes, 2) ** 2) / len(rows)
        ridge = 2 * self.penalties.get("ridge", 0)
        return self.model.loss.steepest * self.weight * len(self.data.y) * largest + ridge
