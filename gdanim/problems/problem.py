"""The settings that say what is minimized, and building the objective from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gdanim import limits
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import SCALES
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import plain, quoted
from gdanim.problems.formula import parse
from gdanim.problems.function import FormulaFunction, NamedFunction
from gdanim.problems.landscapes import LANDSCAPES
from gdanim.problems.least_squares import LOSSES, LeastSquares
from gdanim.problems.logistic import Logistic
from gdanim.problems.regression import Regression
from gdanim.settings import Settings, choice, setting, whole

MODELS: dict[str, Callable[[Dataset, str, int, str], Regression]] = {
    "linear": LeastSquares,
    "logistic": Logistic,
}


def _function(value: Any) -> Any:
    if callable(value):
        return value
    if not isinstance(value, str):
        raise GdanimError(f"must be a name or a formula, not {quoted(value)}")
    formula = plain(value)
    name = formula.lower()
    if name in LANDSCAPES:
        return name
    if re.fullmatch(r"[a-z]{3}[a-z_ -]*", name):
        raise unknown("function", value, LANDSCAPES)
    parse(formula)
    return formula


@dataclass(frozen=True)
class Problem(Settings):
    scale: str = choice(
        "standard", "scale", SCALES, "Standardize x and y, x or nothing", compares=True
    )
    model: str = choice("linear", "model", MODELS, "The model")
    degree: int = setting(1, whole(1, limits.DEGREE), "N", "Polynomial terms of one predictor.")
    loss: str = choice("mse", "loss", LOSSES, "The convention for squared error")
    function: Any = setting(
        None,
        _function,
        "NAME|FORMULA",
        f"In place of data, a formula in x, or x and y, or: {', '.join(LANDSCAPES)}.",
    )

    def __post_init__(self) -> None:
        if self.has_classes and "loss" in self.changed():
            raise GdanimError("--loss is for squared error; --model logistic uses the log loss")

    @property
    def has_classes(self) -> bool:
        return self.model == "logistic"

    def regression(self, data: Dataset) -> Regression:
        return MODELS[self.model](data, self.scale, self.degree, self.loss)

    def formula(self) -> FormulaFunction:
        if self.function in LANDSCAPES:
            return NamedFunction(LANDSCAPES[self.function])
        return FormulaFunction(self.function)
