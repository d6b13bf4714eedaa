"""Where a ReLU network's curve bends: at each place where one of its units switches on or off."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective


def has_kinks(objective: Objective) -> bool:
    model = objective.model
    return isinstance(model, Network) and model.activation == "relu"


def kinks(objective: Objective, point: Floats, inputs: Floats) -> Floats:
    """`inputs` are the model's, along a line. Each kink is a row's number, with a fraction."""
    model, parameters = objective.model, objective.all_parameters(point)
    assert isinstance(model, Network)
    with np.errstate(all="ignore"):
        below = [inputs, *model.activations(parameters, inputs)[:-1]]
        layers = zip(below, model.layers(parameters), strict=False)
        sums = np.hstack([values @ weights.T + biases for values, (biases, weights) in layers])
        rows, units = np.nonzero(np.diff(sums > 0, axis=0))
        before, after = sums[rows, units], sums[rows + 1, units]
        places: Floats = rows + before / (before - after)
    return places
