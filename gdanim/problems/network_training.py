"""The objective of a network: no optimum is known, so it brings defaults that learn."""

from gdanim.arrays import Floats
from gdanim.problems.network import Network
from gdanim.problems.training import Setup, Training

_RATES = {
    "gd": 0.1,
    "momentum": 0.05,
    "nesterov": 0.05,
    "adagrad": 0.1,
    "rmsprop": 0.005,
    "adam": 0.02,
}
_MOST_ROWS_IN_FULL = 2000
_BATCH_SIZE = 256


class NetworkTraining(Training):
    model: Network

    def __init__(self, model: Network, setup: Setup) -> None:
        super().__init__(model, setup)
        self.suggested = {"optimizer": "adam", "iterations": 500}

    def start(self, seed: int) -> Floats:
        return self.model.start(seed)[self.free]

    def usual_rate(self, optimizer: str) -> float:
        return _RATES.get(optimizer) or super().usual_rate(optimizer)
