"""Losses, as functions of a model's scores.

Scores have the shape (…, outputs, rows): one output, or one for each of three or more classes.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats


class Loss(ABC):
    steepest: float  # a bound on the second derivative of one row's loss

    def targets(self, y: Floats) -> Floats:
        """The response as the methods below take it, with the rows along the last axis."""
        return y

    @abstractmethod
    def predict(self, scores: Floats) -> Floats: ...

    @abstractmethod
    def total(self, scores: Floats, targets: Floats) -> Floats:
        """The sum of the rows' losses."""

    @abstractmethod
    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        """The derivative of each row's loss by its scores."""

    @abstractmethod
    def curvatures(self, scores: Floats) -> Floats:
        """The second derivatives of each row's loss: (outputs, outputs, rows)."""


class SquaredError(Loss):
    steepest = 2.0

    def predict(self, scores: Floats) -> Floats:
        return scores[..., 0, :]

    def total(self, scores: Floats, targets: Floats) -> Floats:
        residuals = scores[..., 0, :] - targets
        return np.asarray(np.vecdot(residuals, residuals))

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        return 2 * (scores - targets)

    def curvatures(self, scores: Floats) -> Floats:
        return np.full((1, *scores.shape), 2.0)


class ClassLoss(Loss):
    """−log of the chance that the model gives to the row's own class."""

    @abstractmethod
    def chances(self, scores: Floats) -> Floats:
        """Each class's chance: (classes, rows)."""

    @abstractmethod
    def correct(self, scores: Floats, targets: Floats) -> Floats:
        """The number of rows whose likeliest class is their own."""

    @property
    @abstractmethod
    def class_scores(self) -> Floats:
        """The matrix that turns a row's outputs into a score for each class."""


class LogLoss(ClassLoss):
    """log(1 + exp(−m)), where the margin m is the score for class 1 and its negative for 0."""

    steepest = 0.25

    @property
    def class_scores(self) -> Floats:
        return np.array([[0.0], [1.0]])

    def targets(self, y: Floats) -> Floats:
        return 1 - 2 * y

    def predict(self, scores: Floats) -> Floats:
        return sigmoid(scores[..., 0, :])

    def chances(self, scores: Floats) -> Floats:
        return sigmoid(np.vstack([-scores, scores]))

    def total(self, scores: Floats, targets: Floats) -> Floats:
        # Stable at any margin, and several times as fast as np.logaddexp.
        errors = scores[..., 0, :] * targets
        losses = np.log1p(np.exp(-np.abs(errors))) + np.maximum(errors, 0)
        return np.asarray(losses.sum(axis=-1))

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        return sigmoid(scores * targets) * targets

    def curvatures(self, scores: Floats) -> Floats:
        lesser = sigmoid(-np.abs(scores))
        return (lesser * (1 - lesser))[np.newaxis]

    def correct(self, scores: Floats, targets: Floats) -> Floats:
        return np.asarray(((scores[..., 0, :] > 0) == (targets < 0)).sum(axis=-1), dtype=float)


@dataclass(frozen=True)
class SoftmaxLoss(ClassLoss):
    classes: int
    steepest = 0.5

    @property
    def class_scores(self) -> Floats:
        return np.eye(self.classes)

    def targets(self, y: Floats) -> Floats:
        return np.equal.outer(np.arange(self.classes), y).astype(float)

    def predict(self, scores: Floats) -> Floats:
        return self.chances(scores).mT

    def chances(self, scores: Floats) -> Floats:
        chances: Floats = scores - scores.max(axis=-2, keepdims=True)
        np.exp(chances, out=chances)
        chances *= 1 / chances.sum(axis=-2, keepdims=True)
        return chances

    def total(self, scores: Floats, targets: Floats) -> Floats:
        shifted = scores - scores.max(axis=-2, keepdims=True)
        own = np.vecdot(shifted, targets).sum(axis=-1)
        return np.asarray(np.log(np.exp(shifted).sum(axis=-2)).sum(axis=-1) - own)

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        slopes = self.chances(scores)
        slopes -= targets
        return slopes

    def curvatures(self, scores: Floats) -> Floats:
        chances = self.chances(scores)
        return chances * (self.class_scores[..., np.newaxis] - chances[:, np.newaxis])

    def correct(self, scores: Floats, targets: Floats) -> Floats:
        # A tie goes to the first class, as with argmax, which is slow along this axis.
        ranks = np.arange(self.classes, 0, -1, dtype=np.uint8)
        is_top = scores == scores.max(axis=-2, keepdims=True)
        is_right = (is_top * ranks[:, np.newaxis]).max(axis=-2) == ranks @ targets
        return np.asarray(is_right.sum(axis=-1), dtype=float)


def loss_for(classes: int) -> Loss:
    """The loss for a response with this many classes, which is 0 for a number."""
    if classes > 2:
        return SoftmaxLoss(classes)
    return LogLoss() if classes else SquaredError()


def sigmoid(scores: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(np.minimum(-scores, 700)))
    return chances
