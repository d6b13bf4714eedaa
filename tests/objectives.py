"""Problems of every kind, for the tests of models."""

from gdanim import execution
from gdanim.request import FitRequest

MULTIPLE = {"dataset": "mtcars", "x": ["wt", "hp", "disp", "qsec"]}
LOGISTIC = {"dataset": "mtcars", "x": ["wt", "hp"], "y": "am", "model": "logistic"}
SOFTMAX = {
    "dataset": "penguins",
    "x": ["bill_length_mm", "bill_depth_mm"],
    "y": "species",
    "model": "logistic",
}
CONVEX = [
    {"dataset": "mtcars", "fix": "intercept=0.5"},
    {"dataset": "mtcars", "x": ["wt", "qsec"], "scale": "none", "loss": "half-mse"},
    {"dataset": "cars", "degree": 3, "scale": "features"},
    {"dataset": "cars", "degree": 4, "fix": "speed^2=1", "validation": 0.2},
    MULTIPLE | {"lasso": 0.2},
    MULTIPLE | {"loss": "sse", "ridge": 2, "lasso": 5, "fix": "hp=0.1"},
    LOGISTIC,
    LOGISTIC | {"degree": 2, "ridge": 0.01},
    LOGISTIC | {"degree": 2, "lasso": 0.02},
    SOFTMAX,
    SOFTMAX | {"ridge": 0.01, "fix": "intercept=0"},
    SOFTMAX | {"lasso": 0.01, "ridge": 0.001},
    SOFTMAX | {"lasso": 0.02},
    SOFTMAX | {"fix": "Adelie:intercept=1"},
]
NETWORKS = [
    {"dataset": "cars", "hidden": [3], "loss": "sse", "fix": "b1_1=0.2"},
    LOGISTIC | {"hidden": [3, 2], "activation": "relu", "ridge": 0.1, "lasso": 0.1},
    SOFTMAX | {"hidden": [2, 3], "activation": "sigmoid", "degree": 2},
]


def objective_of(dataset=None, **settings):
    """What `fit` would descend on, at a given rate."""
    ((_, objective),) = execution.prepare(
        FitRequest.of({"dataset": dataset, "lr": 0.01, **settings})
    )
    return objective
