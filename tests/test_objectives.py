from fractions import Fraction

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import gdanim
from gdanim.problems.landscapes import LANDSCAPES

LOGISTIC = {"dataset": "mtcars", "x": ["wt", "hp"], "y": "am", "model": "logistic"}
PROBLEMS = [
    {"dataset": "mtcars"},
    {"dataset": "mtcars", "x": ["wt", "qsec"], "scale": "none", "loss": "half-mse"},
    {"dataset": "cars", "degree": 3, "scale": "features"},
    LOGISTIC,
    *({"function": name} for name in LANDSCAPES),
]


@pytest.mark.parametrize("problem", PROBLEMS, ids=str)
def test_gradients_match_finite_differences(problem):
    objective = gdanim.fit(**problem, iterations=1).objective
    point = np.random.default_rng(1).normal(size=len(objective.names))
    nudges = 1e-6 * np.eye(len(point))
    slopes = (objective.loss(point + nudges) - objective.loss(point - nudges)) / 2e-6
    assert objective.gradient(point) == approx(slopes, rel=1e-6, abs=1e-7)


@pytest.mark.parametrize("problem", PROBLEMS, ids=str)
def test_known_minima_are_minima(problem):
    objective = gdanim.fit(**problem, iterations=1).objective
    assert len(objective.minima)
    for minimum in objective.minima:
        assert objective.gradient(minimum) == approx(0, abs=1e-9)
        around = minimum + 1e-3 * np.random.default_rng(0).normal(size=(20, len(minimum)))
        assert (objective.loss(around) > objective.loss(minimum)).all()


@pytest.mark.parametrize("problem", PROBLEMS[:4], ids=str)
def test_batch_gradients_average_to_the_full_one(problem):
    objective = gdanim.fit(**problem, iterations=1).objective
    point, halves = objective.start(3), np.arange(len(objective.data.y)).reshape(2, -1)
    mean = sum(objective.gradient(point, half) for half in halves) / 2
    assert mean == approx(objective.gradient(point))


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize(
    ("x_offset", "x_unit", "y_offset", "y_unit"),
    [
        (1990, 1, 0, 1),
        (800, 70, 5e4, 2e4),
        (0, 1e-9, 0, 1e-9),
        (1e12, 1e3, 0, 1),
        (0, 1, 1e12, 1e5),
    ],
)
def test_awkward_numbers_keep_nine_digits(scale, x_offset, x_unit, y_offset, y_unit):
    steps = np.arange(30.0)
    x, y = x_offset + x_unit * steps, y_offset + y_unit * (3 + steps / 2 + np.sin(steps))
    xs, ys = (np.array([Fraction(value) for value in values]) for values in (x, y))
    centred = xs - xs.sum() / 30
    slope = (centred * ys).sum() / (centred * centred).sum()
    expected = [float((ys.sum() - slope * xs.sum()) / 30), float(slope)]
    run = gdanim.fit(x=x, y=y, scale=scale)
    assert list(run.optimum["original_units"].values()) == approx(expected, rel=1e-9, abs=0)
    assert run.status != "diverged"


def test_the_loss_of_a_near_perfect_fit_does_not_cancel():
    x = np.arange(10.0)
    objective = gdanim.fit(x=x, y=1e6 + 2 * x, scale="none").objective
    assert objective.loss(np.array([1e6 + 1e-4, 2])) == approx(1e-8, rel=1e-4)


def test_collinear_predictors_descend_to_the_nearest_optimum():
    x = np.arange(8.0)
    with pytest.warns(gdanim.GdanimWarning, match="isn't unique"):
        run = gdanim.fit(x=np.c_[x, 2 * x + 1], y=x + np.cos(x), lr="optimal")
    assert run.status == "converged"
    assert run.parameters == approx(run.optimum["parameters"], abs=1e-9)


@pytest.mark.parametrize("y", ["aaabbb", "aababb"], ids=["apart", "touching"])
def test_separable_classes_have_no_optimum(y):
    with pytest.warns(gdanim.GdanimWarning, match="separable"):
        run = gdanim.fit(x=[1, 2, 3, 3 + (y == "aaabbb"), 5, 6], y=list(y), model="logistic")
    assert (run.optimum, run.status) == (None, "stopped")


def test_the_log_loss_is_stable():
    objective = gdanim.fit(
        x=[-1, 1, -1, 1], y=[0, 1, 1, 1], model="logistic", scale="none"
    ).objective
    assert objective.loss(np.array([0, 1e4])) == approx(1e4 / 4)
    assert objective.gradient(np.array([0, 1e4])) == approx([-0.25, 0.25])


@pytest.mark.parametrize("problem", [{"dataset": "mtcars", "x": ["wt", "hp"]}, LOGISTIC], ids=str)
def test_a_profile_has_the_other_parameter_at_its_best(problem):
    objective = gdanim.fit(**problem, iterations=1).objective
    intercepts = np.linspace(-6, 6, 24001)
    for slopes in ([0.5, -1.0], [-9.0, 4.0]):
        searched = objective.loss(np.c_[intercepts, np.tile(slopes, (len(intercepts), 1))]).min()
        assert objective.profile((1, 2), np.array([slopes])) == approx([searched], rel=1e-6)


def test_columns_cannot_take_the_names_of_the_history():
    import pandas as pd

    table = pd.DataFrame({"loss": [1, 2, 4, 3], "intercept": [3, 1, 2, 7], "y": [1, 5, 2, 2]})
    history = gdanim.fit(table, x=["loss", "intercept"]).history
    assert list(history) == ["run", "iteration", "loss", "intercept", "loss_", "intercept_"]
