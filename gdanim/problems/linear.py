"""Linear, logistic and softmax regression: each output is a weighted sum of the terms."""

from collections.abc import Collection
from itertools import combinations_with_replacement

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import Scaler
from gdanim.problems.features import Features
from gdanim.problems.model import Model, Pullback
from gdanim.problems.polynomials import exponents_of, term_names


def parameter_names(data: Dataset, degree: int) -> tuple[str, ...]:
    terms = term_names(exponents_of(data, degree), data.x_names)
    if data.classes and len(data.classes) > 2:
        return tuple(f"{label}:{term}" for label in data.classes for term in terms)
    return terms


def linear_hessian(inputs: Floats, curvatures: Floats) -> Floats:
    """The Hessian by the parameters, from each row's by its scores."""
    outputs, count = len(curvatures), inputs.shape[1]
    table = np.empty((outputs, count, outputs, count))
    for one, other in combinations_with_replacement(range(outputs), 2):
        table[one, :, other] = table[other, :, one] = (inputs.T * curvatures[one, other]) @ inputs
    return table.reshape(outputs * count, -1)


class Linear(Model):
    """The parameters run class by class, each with its intercept first."""

    def __init__(self, data: Dataset, scale: str, degree: int, fixed: Collection[str] = ()) -> None:
        self.names = parameter_names(data, degree)
        self.term_names = term_names(exponents_of(data, degree), data.x_names)
        held = {self.names.index(name) % len(self.term_names) for name in fixed}
        super().__init__(data, scale, Features(data, scale, degree, held))
        self.terms = tuple(map(tuple, self.features.exponents.tolist()))
        self.is_weight = np.arange(len(self.names)) % len(self.terms) > 0
        self.width = self.outputs
        self.training_inputs = self.features.training

    def forward(self, parameters: Floats, inputs: Floats) -> tuple[Floats, Pullback]:
        count, outputs = inputs.shape[1], self.outputs
        batch = parameters.shape[:-1]

        def pullback(slopes: Floats) -> Floats:
            gradient: Floats = (slopes.reshape(-1, len(inputs)) @ inputs).reshape(parameters.shape)
            return gradient

        # One product for all points and classes is several times as fast as a stack of them.
        scores = parameters.reshape(-1, count) @ inputs.T
        return scores.reshape(*batch, outputs, len(inputs)), pullback

    def hessian(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        return linear_hessian(inputs, self.loss.curvatures(self.scores(parameters, inputs)))

    def coefficients(self, parameters: Floats, x_scaler: Scaler, y_scaler: Scaler) -> Floats:
        """The same model as plain powers of x_scaler(x), predicting y_scaler(y)."""
        by_class = parameters.reshape(-1, len(self.terms)) @ self.features.to_powers(x_scaler).T
        by_class *= self.y_scaler.spread / y_scaler.spread
        by_class[:, 0] += y_scaler.apply(self.y_scaler.centre)
        rescaled: Floats = by_class.reshape(parameters.shape)
        return rescaled

    def original_units(self, parameters: Floats) -> Floats:
        return self.coefficients(parameters, self.x_scaler.identity(), self.y_scaler.identity())

    def parameter_sizes(self, *, original: bool = False) -> Floats:
        x_spread = self.features.standard.spread / (1 if original else self.x_scaler.spread)
        y_spread = self.y_standard.spread / (1 if original else self.y_scaler.spread)
        term_sizes = np.prod(x_spread**self.features.exponents, axis=1)
        return np.tile((1 if self.data.classes else y_spread) / term_sizes, self.outputs)
