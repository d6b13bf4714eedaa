"""The settings that say what is minimized, and building the objective from them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gdanim import limits
from gdanim.checks import between, finite, several, whole
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import SCALES
from gdanim.data.split import split
from gdanim.errors import GdanimError, notify
from gdanim.phrases import quoted
from gdanim.problems.fixing import Assignments, assignments, fixed_values
from gdanim.problems.landscapes import LANDSCAPES
from gdanim.problems.least_squares import LeastSquares
from gdanim.problems.linear import Linear, parameter_names
from gdanim.problems.logistic import Logistic
from gdanim.problems.network import ACTIVATIONS, Network
from gdanim.problems.network_training import NetworkTraining
from gdanim.problems.training import SQUARED_LOSSES, Criterion, Training
from gdanim.settings import Settings, choice, setting
from gdanim.spelling import option

if TYPE_CHECKING:  # a fit to data needn't wait for the formula parser to load
    from gdanim.problems.function import FormulaFunction

MODELS = ("linear", "logistic")

_WHITENED_FROM_DEGREE = 3


def _hidden(value: Any) -> tuple[int, ...]:
    if str(value).strip().lower() in ("none", "0", "()", "[]", "[0]"):
        return ()
    layers = several(whole(1, limits.UNITS))(value)
    if len(layers) > limits.LAYERS:
        raise GdanimError(f"{len(layers)} layers are past the limit of {limits.LAYERS}")
    return tuple(layers)


def _function(value: Any) -> Any:
    from gdanim.problems.function import name_or_formula

    return name_or_formula(value)


def _share(value: Any) -> float:
    if not 0 <= (share := finite(value)) < 1:
        raise GdanimError(f"must be a share of the rows below 1, such as 0.2, not {value}")
    return share


@dataclass(frozen=True)
class Problem(Settings):
    model: str | None = choice(
        None,
        "model",
        MODELS,
        "For a number, or for two to ten classes",
        "linear, unless a built-in response is classes",
        compares=True,
    )
    degree: int = setting(
        1, whole(1, limits.DEGREE), "N", "Powers of one or two predictors.", compares=True
    )
    hidden: tuple[int, ...] = setting(
        (),
        _hidden,
        "8,8,...|none",
        "The units in each hidden layer of a network.",
        compares=True,
        is_list=True,
    )
    activation: str = choice("tanh", "activation", ACTIVATIONS, "Of hidden units", compares=True)
    scale: str | None = choice(
        None,
        "scale",
        SCALES,
        "Standardize x and y, only x, each power too, decorrelate those too, or do nothing",
        "standard, or whiten from degree 3 and where descent would not arrive",
        compares=True,
    )
    loss: str | None = choice(
        None, "loss", SQUARED_LOSSES, "The convention for squared error", "mse", compares=True
    )
    ridge: float = setting(
        0.0, between(0, limits.MAGNITUDE), "L", "Add L × the sum of squared weights.", compares=True
    )
    lasso: float = setting(
        0.0, between(0, limits.MAGNITUDE), "L", "Add L × the sum of |weights|.", compares=True
    )
    validation: float = setting(
        0.0, _share, "SHARE", "Hold out this share of the rows, such as 0.2.", compares=True
    )
    fix: Assignments = setting(
        (),
        assignments,
        "NAME=VALUE",
        "Hold a parameter constant. With --scale none, intercept=0 is the data's own origin.",
        repeats=True,
    )
    function: Any = setting(
        None,
        _function,
        "NAME|FORMULA",
        f"In place of data, a formula such as 'x^2 + 10y^2', or: {', '.join(LANDSCAPES)}.",
        compares=True,
    )

    @property
    def has_classes(self) -> bool:
        return self.model == "logistic"

    def unused(self) -> dict[str, str]:
        needs = {} if self.hidden else {"activation": option("hidden")}
        if self.has_classes:
            needs["loss"] = f"{option('model', 'linear')}: classes are fitted by the log loss"
        return needs

    def objective(
        self,
        data: Dataset,
        seed: int,
        *,
        for_default_rate: bool = False,
        beside_penalty: bool = False,
    ) -> Training:
        """The seed draws the validation rows.

        `for_default_rate` lets the scale, if none was given, be one on which plain descent arrives.
        """
        if self.model is None and not data.classes and np.isin(data.y, (0, 1)).all():
            notify(
                f"{quoted(data.y_name)} is only ever 0 or 1, and is fitted as a number. "
                f"For classes, give {option('model', 'logistic')}"
            )
        training, held_out = split(data, self.validation, seed) if self.validation else (data, None)
        strengths = {"ridge": self.ridge, "lasso": self.lasso}
        penalties = {name: strength for name, strength in strengths.items() if strength}
        loss = "log-loss" if data.classes else self.loss or "mse"
        # A penalty on whitened terms is another penalty, so whitening would change the answer.
        may_whiten = self.scale is None and not penalties and not beside_penalty
        is_curved = self.degree >= _WHITENED_FROM_DEGREE
        scale = self.scale or ("whiten" if may_whiten and is_curved else "standard")

        if self.hidden:
            network = Network(training, scale, self.degree, self.hidden, self.activation)
            fixed = fixed_values(self.fix, network.names)
            return NetworkTraining(network, Criterion(loss, penalties, fixed, held_out))

        fixed = fixed_values(self.fix, parameter_names(training, self.degree))
        criterion = Criterion(loss, penalties, fixed, held_out, beside_penalty)
        kind = Logistic if data.classes else LeastSquares
        objective = kind(Linear(training, scale, self.degree, fixed), criterion)
        if for_default_rate and may_whiten and not is_curved and not objective.is_within_reach():
            whitened = kind(Linear(training, "whiten", self.degree, fixed), criterion)
            objective = whitened if whitened.is_within_reach() else objective
        if objective.notice:
            notify(objective.notice)
        return objective

    def formula(self) -> "FormulaFunction":
        from gdanim.problems.function import FormulaFunction, NamedFunction

        if self.function in LANDSCAPES:
            return NamedFunction(LANDSCAPES[self.function])
        return FormulaFunction(self.function)
