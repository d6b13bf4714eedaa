"""A run's model as layers of units. Without a hidden layer, the inputs feed the outputs."""

import numpy as np

from gdanim.arrays import Floats, Indices, spread_over
from gdanim.figure.shown_run import ShownRun
from gdanim.problems.network import Network
from gdanim.text.column_names import brief_names, term_name

_SAMPLED_ROWS = 300
_SAMPLED_POINTS = 24
_BOUNDS = {"tanh": (-1.0, 1.0), "sigmoid": (0.0, 1.0)}


class Layers:
    """Lists run from the inputs to the outputs. Values have a row for each unit."""

    def __init__(self, shown: ShownRun) -> None:
        self._objective = shown.run.objective
        model = self._objective.model
        assert model
        self.model, data = model, model.data
        self.activation = model.activation if isinstance(model, Network) else ""
        self.points = shown.usual_points[spread_over(len(shown.usual_points), _SAMPLED_POINTS)]
        columns = brief_names(data.x_names)
        terms = model.features.exponents[1:].tolist()
        self.input_names = [term_name(powers, columns) for powers in terms]
        self.output_names = list(data.classes or ()) if model.outputs > 1 else [data.response]
        hidden = model.hidden if isinstance(model, Network) else ()
        self.sizes = [len(self.input_names), *hidden, model.outputs]

    def weights(self, point: Floats) -> list[Floats]:
        """Into each layer from the one before: (units, inputs)."""
        parameters = self._objective.all_parameters(point)
        if isinstance(self.model, Network):
            return [weights for _, weights in self.model.layers(parameters)]
        return [parameters.reshape(self.model.outputs, -1)[:, 1:]]

    def values(self, point: Floats, inputs: Floats) -> list[Floats]:
        """`inputs` are the model's own. The outputs are chances, or the scaled response."""
        model, parameters = self.model, self._objective.all_parameters(point)
        with np.errstate(all="ignore"):
            hidden = model.activations(parameters, inputs) if isinstance(model, Network) else []
            outputs = model.predict(parameters, inputs).reshape(len(inputs), -1)
        return [own.T for own in (inputs[:, -self.sizes[0] :], *hidden, outputs)]

    def ranges(self, inputs: Floats) -> list[Floats]:
        """The least and the greatest value to draw for each unit, the same all through the run."""
        over_run = zip(*(self.values(point, inputs) for point in self.points), strict=True)
        given, *hidden, _ = (np.nan_to_num(np.hstack(own)) for own in over_run)
        reach = np.abs(given).max(axis=1)
        ranges = [np.array([-reach, reach])]
        for values in hidden:
            low, high = _BOUNDS.get(self.activation, (0.0, values.max(axis=1)))
            ranges.append(np.array(np.broadcast_arrays(low, high, values[:, 0])[:2]))
        y = self.model.y_scaler.apply(self.model.data.y)
        ends = (0, 1) if self.model.data.classes else (y.min(), y.max())
        ranges.append(np.outer(ends, np.ones(self.sizes[-1])))
        return [np.array([low, np.where(high > low, high, low + 1)]) for low, high in ranges]

    def strongest(self, most: int) -> list[Indices]:
        """In each layer, the units that pass most on in the end. Every output is kept."""
        x = self.model.data.x
        inputs = self.model.inputs(x[spread_over(len(x), _SAMPLED_ROWS)])
        last = self.points[-1]
        strengths = (
            values.std(axis=1) * np.abs(weights).sum(axis=0)
            for values, weights in zip(self.values(last, inputs), self.weights(last), strict=False)
        )
        kept = [np.sort(np.argsort(-own, kind="stable")[:most]) for own in strengths]
        return [*kept, np.arange(self.sizes[-1])]
