"""What the views may ask of any model of data."""

from abc import ABC, abstractmethod

from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import Scaler


class Model(ABC):
    names: tuple[str, ...]
    data: Dataset  # the training rows
    scaling: str
    scales_x: bool
    scales_y: bool
    x_scaler: Scaler
    y_scaler: Scaler

    @abstractmethod
    def inputs(self, x: Floats) -> Floats:
        """What the model sees of rows of x in the data's own units."""

    @abstractmethod
    def predict(self, parameters: Floats, inputs: Floats) -> Floats:
        """For each row the scaled y, the chance of class 1, or the chance of each class."""
