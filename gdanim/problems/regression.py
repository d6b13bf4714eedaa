"""What every model of data shares: its terms, its scaling and the way back to original units.

Exact solutions are worked out on standardized terms, whatever the descent sees, because raw years
or house prices would cost them most of their digits.
"""

from abc import abstractmethod
from functools import cached_property
from math import comb

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import SCALES, Scaler
from gdanim.errors import GdanimError, notify
from gdanim.problems.objective import Objective, Pair

_RANK_TOLERANCE = 1e-11
_RESERVED_NAMES = ("run", "iteration", "loss")  # the history's own columns


class Regression(Objective):
    data: Dataset
    two_predictor_picture: str
    link = "identity"
    is_smooth = True

    def __init__(self, data: Dataset, scale: str, degree: int, loss_name: str) -> None:
        predictors = len(data.x_names)
        if degree > 1 and predictors > 1:
            raise GdanimError(f"--degree needs one predictor, not {predictors}")
        self.data, self.degree, self.loss_name = data, degree, loss_name
        self.scales_x = SCALES[scale].x
        self.scales_y = SCALES[scale].y and data.classes is None
        if not self.scales_x and np.abs(data.x).max() > limits.MAGNITUDE ** (1 / degree):
            raise GdanimError(f"x^{degree} is too large to descend on. Use --scale standard")
        self.names = _parameter_names(data.x_names, degree)
        self.loss_key = (data.key[1], data.key[3], self.scales_y, loss_name)
        self.key = (data.key, self.scales_x, degree, self.loss_key)
        self.scaling = "features" if self.scales_x and not self.scales_y else scale
        self.traits = {"scale": self.scaling, "degree": degree, "loss": loss_name}
        self.traits["predictors"] = " + ".join(data.x_names)
        self.fit_picture = {1: "curve", 2: self.two_predictor_picture}.get(predictors, "prediction")
        second_view = "contour" if len(self.names) == 2 else "coefficients"
        self.default_views = ("fit", second_view, "loss")

        self._x_standard, self._y_standard = Scaler.of(data.x), Scaler.of(data.y)
        self.x_scaler = self._x_standard if self.scales_x else self._x_standard.identity()
        self.y_scaler = self._y_standard if self.scales_y else self._y_standard.identity()
        self._standard_terms = self.terms(self._x_standard.apply(data.x))
        # Coefficients on the descent's terms, to and from those on the standardized terms.
        left_over = self._x_standard.identity() if self.scales_x else self._x_standard
        self._to_standard = _substitution(left_over.inverse(), degree)
        self._from_standard = _substitution(left_over, degree)

    @abstractmethod
    def predict(self, point: Floats, terms: Floats) -> Floats: ...

    def terms(self, x: Floats) -> Floats:
        """The design matrix: a column of ones, then the predictors or the powers of one."""
        powers = [x**power for power in range(2, self.degree + 1)]
        return np.vstack([np.ones(len(x)), x.T, *(power.T for power in powers)]).T

    @cached_property
    def design(self) -> Floats:
        return self._standard_terms if self.scales_x else self.terms(self.data.x)

    @cached_property
    def target(self) -> Floats:
        return self.y_scaler.apply(self.data.y)

    def original_units(self, points: Floats) -> Floats:
        raw: Floats = points @ _substitution(self.x_scaler, self.degree).T * self.y_scaler.spread
        raw[..., 0] += self.y_scaler.centre
        return raw

    def parameter_sizes(self, *, original: bool = False) -> Floats:
        x_spread = self._x_standard.spread / (1 if original else self.x_scaler.spread)
        y_spread = self._y_standard.spread / (1 if original else self.y_scaler.spread)
        sizes: Floats = (1 if self.data.classes else y_spread) / self.terms(x_spread[np.newaxis])[0]
        return sizes

    def balanced_spans(self) -> Floats:
        spans: Floats = 1 / np.sqrt(np.einsum("ij,ij->j", self.design, self.design))
        return spans

    def optimum_near(self, point: Floats) -> Floats | None:
        if not len(self.minima):
            return None
        optimum: Floats = self.minima[0] + self._flat @ (self._flat.T @ (point - self.minima[0]))
        return optimum

    def gap(self, point: Floats, start: Floats) -> float:
        """The largest distance of a standardized coefficient from its optimum."""
        optimum = self.optimum_near(point)
        if optimum is None:
            return np.inf
        distance = np.abs(self._to_standard @ (point - optimum)).max()
        return float(distance / self.parameter_sizes()[0])

    def advice(self) -> str | None:
        return None if self.scales_x else "--scale standard, or more --iterations, would help"

    def _find_rank(self, factor: Floats) -> tuple[Floats, Floats, Floats]:
        """The SVD of a factor of the standardized terms, without the directions that are flat."""
        left, values, right = np.linalg.svd(factor)
        rank = int((values > _RANK_TOLERANCE * values[0]).sum())
        self._flat: Floats = np.linalg.qr(self._from_standard @ right[rank:].T).Q
        if rank < len(self.names):
            notify("the predictors are collinear, so the optimum isn't unique; showing the nearest")
        return left[:, :rank], values[:rank], right[:rank]

    def _heaviest_batch(self, batch_size: int) -> float:
        """A bound on the eigenvalues of XᵀX / n over every batch, the short last one too."""
        smallest = len(self.design) % batch_size or batch_size
        return float(np.sort(np.square(self.design).sum(axis=1))[-smallest:].mean())

    def _others(self, pair: Pair) -> list[int]:
        return [index for index in range(len(self.names)) if index not in pair]


def triangle(matrix: Floats) -> Floats:
    """The R of a QR factorization: a small matrix with the same ‖Mv‖ for every v."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _substitution(scaler: Scaler, degree: int) -> Floats:
    """The matrix that turns coefficients on the terms of scaler(x) into those on the terms of x."""
    shift, slope = -scaler.centre / scaler.spread, 1 / scaler.spread
    if degree == 1:
        matrix = np.diag(np.r_[1, slope])
        matrix[0, 1:] = shift
        return matrix
    matrix = np.zeros((degree + 1, degree + 1))
    for power in range(degree + 1):
        for part in range(power + 1):
            matrix[part, power] = comb(power, part) * slope[0] ** part * shift[0] ** (power - part)
    return matrix


def _parameter_names(predictors: tuple[str, ...], degree: int) -> tuple[str, ...]:
    names = ["intercept"]
    for name in (*predictors, *(f"{predictors[0]}^{power}" for power in range(2, degree + 1))):
        while name in names or name in _RESERVED_NAMES:
            name += "_"
        names.append(name)
    return tuple(names)
