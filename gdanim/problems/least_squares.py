"""Linear regression on the squared error."""

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.problems.objective import Pair
from gdanim.problems.regression import Regression, triangle

LOSSES = {"mse": 1.0, "half-mse": 0.5}


class LeastSquares(Regression):
    """L(β) = w/n ‖Xβ − y‖², with w = 1 or ½.

    One QR factorization gives ‖Xβ − y‖ = ‖Rβ − z‖ for a small R, so nothing after it depends on the
    rows. Unlike the expanded quadratic, that sum of squares doesn't cancel near a perfect fit.
    """

    two_predictor_picture = "plane"

    def __init__(self, data: Dataset, scale: str, degree: int, loss_name: str) -> None:
        super().__init__(data, scale, degree, loss_name)
        self._weight = LOSSES[loss_name]
        mean = float(self.y_scaler.apply(self._y_standard.centre))
        centred = (data.y - self._y_standard.centre) / self.y_scaler.spread
        factor = triangle(np.vstack([self._standard_terms.T, centred]).T)
        factor *= np.sqrt(self._weight / len(centred))
        terms, response = factor[:, :-1], factor[:, -1]

        left, values, right = self._find_rank(terms)
        solution = right.T @ (left.T @ response / values)
        solution[np.abs(solution) < 1e-14 * np.abs(solution).max()] = 0  # mere rounding
        solution[0] += mean
        self.minima = (self._from_standard @ solution)[np.newaxis]

        self._r: Floats = terms @ self._to_standard
        self._z: Floats = response + mean * terms[:, 0]
        self._hessian: Floats = 2 * self._r.T @ self._r
        self._pull: Floats = 2 * self._r.T @ self._z
        eigenvalues = 2 * np.linalg.svd(self._r, compute_uv=False) ** 2
        self.curvature = float(eigenvalues[len(values) - 1]), float(eigenvalues[0])
        self.loss_scale = float(self._z @ self._z)

    def predict(self, point: Floats, terms: Floats) -> Floats:
        return terms @ point

    def loss(self, points: Floats) -> Floats:
        losses: Floats = np.square(points @ self._r.T - self._z).sum(axis=-1)
        return losses

    def gradient(self, point: Floats, batch: Indices | None = None) -> Floats:
        if batch is None:
            gradient: Floats = self._hessian.dot(point) - self._pull
            return gradient
        terms = self.design[batch]
        return 2 * self._weight / len(batch) * (terms @ point - self.target[batch]) @ terms

    def steepest(self, batch_size: int | None) -> float | None:
        if batch_size is None:
            return super().steepest(None)
        return 2 * self._weight * self._heaviest_batch(batch_size)

    def profile(self, pair: Pair, points: Floats) -> Floats:
        # The others' best values take away all of the residual that their columns can reach.
        others = self._r[:, self._others(pair)]
        others = others / np.linalg.norm(others, axis=0)
        chosen = np.column_stack([self._r[:, list(pair)], self._z])
        rest = triangle(chosen - others @ np.linalg.lstsq(others, chosen)[0])
        losses: Floats = np.square(points @ rest[:, :2].T - rest[:, 2]).sum(axis=-1)
        return losses
