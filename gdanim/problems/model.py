"""What every model of data shares: its scaling, and the way from parameters to predictions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import SCALES, Scaler
from gdanim.problems.features import Features
from gdanim.problems.losses import loss_for

type Pullback = Callable[[Floats], Floats]  # from a gradient by the scores to one by the parameters


class Model(ABC):
    """Parameters run along the last axis, and any axes before it are kept."""

    names: tuple[str, ...]
    is_weight: Mask  # for each parameter: not an intercept, and so open to a penalty
    shape: Hashable = ()  # what sets it apart from other models of the same terms
    width: int  # the numbers worked out for each row
    training_inputs: Floats

    def __init__(self, data: Dataset, scale: str, features: Features) -> None:
        self.data, self.features = data, features
        classes = len(data.classes or ())
        self.loss = loss_for(classes)
        self.outputs = classes if classes > 2 else 1
        self.degree = int(features.exponents.max())
        self.scales_x, self.scales_y = SCALES[scale].x, SCALES[scale].y and not classes
        self.scaling = "features" if classes and scale == "standard" else scale
        self.y_standard = Scaler.of(data.y)
        self.x_scaler = features.scaler
        self.y_scaler = self.y_standard if self.scales_y else self.y_standard.identity()

    def inputs(self, x: Floats) -> Floats:
        """What the model sees of rows of x in the data's own units."""
        return self.features.at(x)

    def targets(self, y: Floats) -> Floats:
        return self.loss.targets(self.y_scaler.apply(y))

    def predict(self, parameters: Floats, inputs: Floats) -> Floats:
        """For each row the scaled y, the chance of class 1, or the chance of each class."""
        return self.loss.predict(self.scores(parameters, inputs))

    def scores(self, parameters: Floats, inputs: Floats) -> Floats:
        """The outputs before any sigmoid or softmax: (…, outputs, rows)."""
        return self.forward(parameters, inputs)[0]

    @abstractmethod
    def forward(self, parameters: Floats, inputs: Floats) -> tuple[Floats, Pullback]:
        """The scores, and the function that carries a gradient back through them."""

    @abstractmethod
    def hessian(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        """The second derivatives of the sum of these rows' losses."""

    @abstractmethod
    def original_units(self, parameters: Floats) -> Floats:
        """The same model, as one from the unscaled x and its plain powers to the unscaled y."""

    def parameter_sizes(self, *, original: bool = False) -> Floats:
        """For each parameter, a change that makes an ordinary difference."""
        return np.ones(len(self.names))
