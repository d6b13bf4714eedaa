"""Logistic regression on the log loss."""

from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.errors import notify
from gdanim.problems.objective import Pair
from gdanim.problems.regression import Regression, triangle

_BLOCK_NUMBERS = 1 << 16  # margins worked on at once: they should stay in the cache
_NEWTON_STEPS = 100
_VANISHED_CURVATURE = 1e-10


class Logistic(Regression):
    """L(β) = mean log(1 + exp(−m)), where a row's margin m is xᵀβ for class 1 and −xᵀβ for 0."""

    two_predictor_picture = "boundary"
    link = "sigmoid"

    def __init__(self, data: Dataset, scale: str, degree: int, loss_name: str) -> None:
        super().__init__(data, scale, degree, "log-loss")
        self.loss_scale, self.cost = 1.0, len(data.y)
        self._signs = (2 * data.y - 1)[:, np.newaxis]

        _, values, right = self._find_rank(triangle(self._standard_terms))
        whitening = right.T / values * np.sqrt(len(data.y))
        rows = self._signs * self._standard_terms @ whitening
        solution = _newton(rows, np.zeros((1, len(rows))))[0]
        # Where a boundary separates the classes, Newton runs off along a direction that flattens.
        if np.linalg.eigvalsh(_hessians(rows, rows @ solution))[0] < _VANISHED_CURVATURE:
            self.minima = np.empty((0, len(self.names)))
            notify("the classes are separable, so no optimum exists: the parameters grow forever")
        else:
            self.minima = (self._from_standard @ whitening @ solution)[np.newaxis]

    @cached_property
    def _signed(self) -> Floats:
        return self._signs * self.design

    def predict(self, point: Floats, terms: Floats) -> Floats:
        return _sigmoid(terms @ point)

    def loss(self, points: Floats) -> Floats:
        blocks = self._in_blocks(points.reshape(-1, len(self.names)))
        losses = np.concatenate([_log_loss(block @ self._signed.T) for block in blocks])
        return losses.reshape(points.shape[:-1])

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        rows = self._signed if batch is None else self._signed[batch]
        return _sigmoid(rows @ -point) @ rows / -len(rows)

    def steepest(self, batch_size: int | None) -> float:
        if batch_size is not None:
            return self._heaviest_batch(batch_size) / 4
        return float(np.linalg.eigvalsh(self.design.T @ self.design)[-1] / len(self.design) / 4)

    def profile(self, pair: Pair, points: Floats) -> Floats:
        if not self._others(pair):
            return super().profile(pair, points)
        others = np.linalg.qr(self._signed[:, self._others(pair)]).Q * np.sqrt(self.cost)
        losses = []
        for block in self._in_blocks(points.reshape(-1, 2)):
            margins = block @ self._signed[:, list(pair)].T
            losses.append(_log_loss(margins + _newton(others, margins, 1e-12) @ others.T))
        return np.concatenate(losses).reshape(points.shape[:-1])

    def advice(self) -> str | None:
        return super().advice() if len(self.minima) else "separable classes have no optimum"

    def _in_blocks(self, points: Floats) -> list[Floats]:
        size = max(1, _BLOCK_NUMBERS // self.cost)
        return [points[start : start + size] for start in range(0, len(points) or 1, size)]


def _sigmoid(scores: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(np.minimum(-scores, 700)))
    return chances


def _log_loss(margins: Floats) -> Floats:
    """Stable at any margin, and several times as fast as np.logaddexp."""
    losses: Floats = (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).mean(axis=-1)
    return losses


def _hessians(rows: Floats, margins: Floats) -> Floats:
    wrong = _sigmoid(-np.abs(margins))
    return (rows.T * (wrong * (1 - wrong))[..., np.newaxis, :]) @ rows / len(rows)


def _newton(rows: Floats, offsets: Floats, enough: float = 1e-24) -> Floats:
    """For each row of `offsets`, the w that minimizes the log loss of offset + rows · w."""
    solutions = np.zeros((len(offsets), rows.shape[1]))
    margins, losses = offsets, _log_loss(offsets)
    for _ in range(_NEWTON_STEPS):
        downhill = _sigmoid(-margins) @ rows / len(rows)
        # Far from the optimum the curvature vanishes; damping by the gradient bounds the step.
        damping = 0.01 * np.linalg.norm(downhill, axis=1) + 1e-15
        damped = _hessians(rows, margins) + np.multiply.outer(damping, np.eye(rows.shape[1]))
        steps = np.linalg.solve(damped, downhill[..., np.newaxis])[..., 0]
        if (steps * downhill).sum(axis=1).max() < enough:
            break
        while True:
            margins = offsets + (solutions + steps) @ rows.T
            trial = _log_loss(margins)
            if not (worse := trial > losses * (1 + 1e-12)).any():
                break
            steps[worse] /= 2
        solutions, losses = solutions + steps, trial
    return solutions
