"""Ridge and lasso penalties."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Penalty:
    """Σ ridge · w² + Σ lasso · |w|, with a strength for each parameter."""

    ridge: Floats
    lasso: Floats

    @cached_property
    def has_ridge(self) -> bool:
        return bool(self.ridge.any())

    @cached_property
    def has_lasso(self) -> bool:
        return bool(self.lasso.any())

    @property
    def ridge_rows(self) -> Floats:
        """The matrix M for which ‖Mw‖² is the ridge penalty."""
        return np.diag(np.sqrt(self.ridge))[self.ridge > 0]

    def __call__(self, points: Floats) -> Floats:
        penalties: Floats = np.square(points) @ self.ridge + np.abs(points) @ self.lasso
        return penalties

    def on(self, indices: Indices) -> "Penalty":
        return Penalty(self.ridge[indices], self.lasso[indices])

    def proximal(self, point: Floats, rate: float | Floats) -> Floats:
        """Soft thresholding: each weight moves towards zero, and stops there."""
        reach = rate * self.lasso
        return point - np.maximum(np.minimum(point, reach), -reach)
