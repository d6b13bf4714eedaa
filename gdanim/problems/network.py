"""A fully connected network, with its gradient by backpropagation.

Inside, a layer's values have a row for each unit and a column for each row of data.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, spread_over
from gdanim.data.dataset import Dataset
from gdanim.errors import GdanimError
from gdanim.problems.features import Features
from gdanim.problems.losses import sigmoid
from gdanim.problems.model import Model, Pullback
from gdanim.problems.polynomials import term_names

_OUTPUT_GAIN = 0.3
_STEEPENING = 2.5
_ROWS_FOR_START = 1000

type Layer = tuple[Floats, Floats]  # biases (units,) and weights (units, inputs)


@dataclass(frozen=True)
class Activation:
    """The derivatives are given in terms of the activation's own output, a."""

    apply: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    curvature: Callable[[Floats], Floats]
    gain: float  # the length of a unit's vector of weights at the start


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda a: 1 - a * a, lambda a: -2 * a * (1 - a * a), 1),
    "relu": Activation(lambda z: np.maximum(z, 0), np.sign, np.zeros_like, 1.5),
    "sigmoid": Activation(sigmoid, lambda a: a * (1 - a), lambda a: a * (1 - a) * (1 - 2 * a), 2),
}


class Network(Model):
    """The parameters run layer by layer and unit by unit: the bias, and then the weights."""

    def __init__(
        self, data: Dataset, scale: str, degree: int, hidden: tuple[int, ...], activation: str
    ) -> None:
        super().__init__(data, scale, Features(data, scale, degree))
        self.hidden, self.activation, self.shape = hidden, activation, (hidden, activation)
        self.input_names = term_names(self.features.exponents, data.x_names)[1:]
        self.training_inputs = self.features.training[:, 1:]
        self.width = sum(hidden) + self.outputs

        self._shapes = [
            (units, 1 + inputs)
            for inputs, units in pairwise([len(self.input_names), *hidden, self.outputs])
        ]
        ends = np.cumsum([0, *(units * each for units, each in self._shapes)]).tolist()
        if ends[-1] > limits.PARAMETERS:
            raise GdanimError(
                f"this network has {ends[-1]:,} parameters, past the limit of {limits.PARAMETERS:,}"
            )
        self._slices = [slice(*pair) for pair in pairwise(ends)]
        self.names = tuple(
            f"w{layer}_{unit + 1}_{source}" if source else f"b{layer}_{unit + 1}"
            for layer, shape in enumerate(self._shapes, 1)
            for unit, source in np.ndindex(shape)
        )
        self.is_weight = np.array([name.startswith("w") for name in self.names])

    @property
    def _activation(self) -> Activation:
        return ACTIVATIONS[self.activation]

    def inputs(self, x: Floats) -> Floats:
        return super().inputs(x)[:, 1:]

    def layers(self, parameters: Floats) -> list[Layer]:
        """Views of the parameters, from the first hidden layer to the output."""
        tables = (
            parameters[..., own].reshape(parameters.shape[:-1] + shape)
            for own, shape in zip(self._slices, self._shapes, strict=True)
        )
        return [(table[..., 0], table[..., 1:]) for table in tables]

    def activations(self, parameters: Floats, inputs: Floats) -> list[Floats]:
        """Each hidden layer's outputs: (rows, units)."""
        return [values.mT for values in self._values(self.layers(parameters), inputs)[1:-1]]

    def _values(self, layers: list[Layer], inputs: Floats) -> list[Floats]:
        """The inputs, each hidden layer's outputs, and the scores."""
        values = [inputs.T]
        for depth, (biases, weights) in enumerate(layers):
            sums = weights @ values[-1]
            sums += biases[..., np.newaxis]
            values.append(self._activation.apply(sums) if depth < len(self.hidden) else sums)
        return values

    def forward(self, parameters: Floats, inputs: Floats) -> tuple[Floats, Pullback]:
        layers = self.layers(parameters)
        values = self._values(layers, inputs)

        def pullback(slopes: Floats) -> Floats:
            gradient = np.empty_like(parameters)
            for depth, (by_bias, by_weight) in reversed(list(enumerate(self.layers(gradient)))):
                below = values[depth]
                by_bias[:], by_weight[:] = slopes.sum(axis=-1), slopes @ below.T
                if depth:
                    slopes = layers[depth][1].T @ slopes * self._activation.slope(below)
            return gradient

        return values[-1], pullback

    def hessian(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        """Both passes again, with the change `d_…` that each parameter makes to every value."""
        slope, curvature = self._activation.slope, self._activation.curvature
        layers, d_layers = self.layers(parameters), self.layers(np.eye(len(parameters)))
        values = self._values(layers, inputs)
        d_values, d_sums = [np.zeros_like(values[0])], []
        for depth, (d_biases, d_weights) in enumerate(d_layers):
            from_below = layers[depth][1] @ d_values[depth]
            d_sums.append(from_below + d_weights @ values[depth] + d_biases[..., np.newaxis])
            d_values.append(d_sums[depth] * slope(values[depth + 1]))

        hessian = np.empty((len(parameters),) * 2)
        slopes = self.loss.slopes(values[-1], targets)
        d_slopes = np.einsum("jkr,pkr->pjr", self.loss.curvatures(values[-1]), d_sums[-1])
        for depth, (by_bias, by_weight) in reversed(list(enumerate(self.layers(hessian)))):
            below, weights, d_weights = values[depth], layers[depth][1], d_layers[depth][1]
            by_bias[:] = d_slopes.sum(axis=-1)
            by_weight[:] = d_slopes @ below.T + slopes @ d_values[depth].mT
            if depth:
                passed, d_passed = weights.T @ slopes, weights.T @ d_slopes + d_weights.mT @ slopes
                d_slopes = d_passed * slope(below) + passed * curvature(below) * d_sums[depth - 1]
                slopes = passed * slope(below)
        return hessian

    def start(self, seed: int) -> Floats:
        """Random weights that learn on any seed, and a first guess near zero."""
        random, parameters = np.random.default_rng(seed), np.zeros(len(self.names))
        *hidden, _ = layers = self.layers(parameters)
        gains = [self._activation.gain] * len(hidden) + [_OUTPUT_GAIN]
        if self.activation == "relu" and self.training_inputs.shape[1] == 1:
            # Steep units move their kinks slowly, so those don't run together before they're used.
            gains[:2] = gains[0] * _STEEPENING, gains[1] / _STEEPENING
        for (_, weights), gain in zip(layers, gains, strict=True):
            # The nearest orthogonal matrix turns the units away from each other.
            left, _, right = np.linalg.svd(random.normal(size=weights.shape), full_matrices=False)
            weights[:] = left @ right
            weights *= gain / np.linalg.norm(weights, axis=1, keepdims=True)
        # The units bend at places spread over the data, each with a good share of it switched on.
        rows = self.training_inputs[spread_over(len(self.data.y), _ROWS_FOR_START)]
        for depth, (biases, weights) in enumerate(hidden):
            units = np.arange(len(biases))
            shares_off = 0.05 + 0.55 * (units + random.random(len(units))) / len(units)
            sums = np.sort(weights @ self._values(layers, rows)[depth])
            biases[:] = -sums[units, (shares_off * len(rows)).astype(int)]
        return parameters

    def original_units(self, parameters: Floats) -> Floats:
        original = parameters.copy()
        to_powers = self.features.to_powers(self.x_scaler.identity())
        first = original[..., self._slices[0]]
        first[:] = (first.reshape(-1, len(to_powers)) @ to_powers.T).reshape(first.shape)
        biases, weights = self.layers(original)[-1]
        biases[:], weights[:] = self.y_scaler.undo(biases), weights * self.y_scaler.spread
        return original
