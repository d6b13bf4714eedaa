"""Each model's derivatives, and the exact solutions of the convex ones."""

from fractions import Fraction

import numpy as np
import pytest
from objectives import CONVEX, LOGISTIC, NETWORKS, SOFTMAX, objective_of
from pytest import approx  # noqa: PT013

import gdanim


def differences(function, point):
    return (
        np.array([function(point + h) - function(point - h) for h in 1e-6 * np.eye(len(point))])
        / 2e-6
    )


@pytest.mark.parametrize("problem", CONVEX + NETWORKS, ids=str)
def test_derivatives_match_finite_differences(problem):
    objective = objective_of(**problem)
    point = np.random.default_rng(1).normal(0, 0.5, len(objective.names))
    kinks = objective.penalty.lasso * np.sign(point)
    slopes = differences(objective.loss, point) - kinks
    assert objective.gradient(point) == approx(slopes, rel=1e-6, abs=1e-6)
    for batch in (None, np.array([3, 0, 7])):
        bends = differences(lambda at, batch=batch: objective.gradient(at, batch), point)
        assert objective.hessian(point, batch) == approx(bends, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("problem", CONVEX + NETWORKS, ids=str)
def test_batch_gradients_average_to_the_full_one(problem):
    objective = objective_of(**problem)
    point, rows = objective.start(3), len(objective.data.y)
    batches = np.split(np.arange(rows), [5])
    mean = sum(len(batch) * objective.gradient(point, batch) for batch in batches) / rows
    assert mean == approx(objective.gradient(point))


@pytest.mark.parametrize("problem", CONVEX + NETWORKS, ids=str)
def test_a_gradient_over_many_copies_of_the_rows_is_that_of_one(problem):
    objective = objective_of(**problem)
    point, copies = objective.start(3), np.arange(len(objective.data.y)).repeat(3001)
    assert objective.gradient(point, copies) == approx(objective.gradient(point))


@pytest.mark.parametrize("problem", CONVEX, ids=str)
def test_optima_meet_the_conditions_for_a_minimum(problem):
    objective = objective_of(**problem)
    for optimum in (objective.minima[0], objective.optimum_near(objective.start(5) + 1)):
        stepped = objective.proximal(optimum - 1e-3 * objective.gradient(optimum), 1e-3)
        assert stepped == approx(optimum, abs=1e-11)
        assert objective.loss(optimum) == approx(objective.loss(objective.minima[0]), rel=1e-12)


@pytest.mark.parametrize("problem", CONVEX, ids=str)
def test_no_curvature_is_above_the_steepest(problem):
    objective = objective_of(**problem)
    origin = np.zeros(len(objective.names))
    largest = np.linalg.eigvalsh(objective.hessian(origin))[-1]
    assert 0.6 * objective.steepest(None) < largest < objective.steepest(None) * (1 + 1e-9)
    for row in range(len(objective.data.y)):
        one = objective.hessian(origin, np.array([row]))
        assert np.linalg.eigvalsh(one)[-1] < objective.steepest(1) * (1 + 1e-9)


@pytest.mark.parametrize("problem", [{"dataset": "mtcars"}, LOGISTIC], ids=str)
def test_the_excess_loss_keeps_its_digits_near_the_optimum(problem):
    objective = objective_of(**problem)
    optimum = objective.minima[0]
    far, near = objective.excess(optimum + np.array([[1e-4], [1e-11]]), optimum)
    assert near == approx(far * 1e-14, rel=1e-3, abs=0)


def test_the_losses_are_the_documented_sums():
    x, y, point = np.array([2.0, 4, 6]), np.array([3.0, 4, 7]), np.array([0.5, -2])
    errors = np.square(0.5 - 2 * x - y).sum()
    for loss, expected in {"sse": errors, "mse": errors / 3, "half-mse": errors / 6}.items():
        objective = objective_of(x=x, y=y, scale="none", loss=loss, ridge=0.1, lasso=0.3)
        assert objective.loss(point) == approx(expected + 0.1 * 4 + 0.3 * 2)
        assert objective.metrics["training_loss"](point) == approx(expected)
        assert objective.unpenalized.loss(point) == approx(expected)


def test_the_log_loss_is_stable():
    objective = gdanim.fit(
        x=[-1, 1, -1, 1], y=[0, 1, 1, 1], model="logistic", scale="none"
    ).objective
    assert objective.loss(np.array([0, 1e4])) == approx(1e4 / 4)
    assert objective.gradient(np.array([0, 1e4])) == approx([-0.25, 0.25])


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


def rational_least_squares(x, y, degree):
    """The mean squared error and the coefficients, without any rounding."""
    terms = np.array([[Fraction(value) ** power for power in range(degree + 1)] for value in x])
    y = np.array([Fraction(value) for value in y])
    system = np.c_[terms.T @ terms, terms.T @ y]
    for at in range(degree + 1):
        pivot = system[at] / system[at, at]
        system = system - np.outer(system[:, at], pivot)
        system[at] = pivot
    residuals = terms @ system[:, -1] - y
    return float(residuals @ residuals / len(y)), system[:, -1].astype(float)


@pytest.mark.parametrize(
    ("x", "scale"),
    [
        (np.random.default_rng(0).lognormal(5, 2.5, 40).round(), "features"),
        (np.random.default_rng(0).lognormal(5, 2.5, 40).round(), None),
        (np.arange(1990.0, 2021), "features"),
        (np.r_[np.arange(30.0), 1e6], None),
    ],
    ids=["skewed", "skewed and whitened", "years", "one far point"],
)
def test_high_powers_keep_their_exact_solution(x, scale, recwarn):
    y = np.random.default_rng(1).integers(0, 99, len(x)).astype(float)
    loss, coefficients = rational_least_squares(x, y, 10)
    objective = objective_of(x=x, y=y, degree=10, scale=scale)
    optimum, y_spread = objective.minima[0], objective.model.y_scaler.spread
    assert objective.loss(optimum) * y_spread**2 == approx(loss, rel=1e-9)
    assert objective.original_units(optimum) == approx(coefficients, rel=1e-7, abs=0)
    assert not recwarn


def test_an_exact_curve_that_rounding_spoils_is_announced():
    with pytest.warns(gdanim.GdanimWarning, match="cancel.*whiten"):
        objective_of(x=np.arange(1990, 2021), y=np.cos(np.arange(31)), degree=10, scale="none")


@pytest.mark.parametrize("scale", ["standard", "whiten"])
def test_more_terms_than_points_pass_through_them_all(scale):
    with pytest.warns(gdanim.GdanimWarning, match="only settle 3 of 6 terms"):
        objective = objective_of("three-points", degree=5, scale=scale)
    assert objective.loss(objective.optimum_near(np.ones(6))) == approx(0, abs=1e-20)


def test_a_lasso_on_twin_columns_may_share_their_weight_in_any_way():
    x = np.arange(8.0)
    with pytest.warns(gdanim.GdanimWarning, match="collinear"):
        run = gdanim.fit(x=np.c_[x, 2 * x], y=x + np.cos(x), lasso=0.1, lr=0.1, init=[0, 0.2, 0.6])
    assert run.status == "converged"
    assert run.path[-1, 2] - run.path[-1, 1] == approx(0.4)


def test_a_ridge_settles_collinear_and_separable_data(recwarn):
    x = np.arange(8.0)
    optimum = objective_of(x=np.c_[x, 2 * x], y=x > 3, model="logistic", ridge=0.1).minima[0]
    assert optimum[1] == approx(optimum[2])
    assert not recwarn


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 5, 6], "aaabbb"),
        ([1, 2, 3, 3, 5, 6], "aababb"),
        ([1, 2, 3, 4, 5, 1e9], "aaabbb"),
        ([1, 2, 3, 4, 8, 9], "ababcc"),
        ([[1, 0], [2, 0], [3, 0], [4, 0], [2, 1], [3, 1]], "ababbb"),
    ],
    ids=["apart", "touching", "beside a far point", "one class of three", "one group"],
)
def test_separable_classes_have_no_optimum(x, y):
    with pytest.warns(gdanim.GdanimWarning, match="separable"):
        run = gdanim.fit(x=x, y=list(y), model="logistic", lr=0.1, iterations=5)
    assert (run.optimum, run.status) == (None, "stopped")


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize("far", [1e3, 9_999_999, 999_999_999])
def test_a_far_point_does_not_separate_classes(far, scale):
    x, y = [1, 2, 3, 4, 5, 6, far], [0, 1, 0, 1, 0, 1, 1]
    objective = objective_of(x=x, y=y, model="logistic", scale=scale)
    assert objective.original_units(objective.minima[0]) == approx([-1.264623, 0.361321], abs=1e-6)
    assert objective.loss(objective.minima[0]) == approx(0.556430, abs=1e-6)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3.000001, 3, 5, 6], "aaabbb"),
        ([[1, 0], [2, 0], [3, 0], [4, 0], [-90, 1], [99, 1]], "ababab"),
    ],
    ids=["by a hair", "in a group whose two rows are far apart"],
)
def test_classes_that_barely_overlap_have_an_optimum(x, y):
    objective = objective_of(x=x, y=list(y), model="logistic")
    assert objective.gradient(objective.minima[0]) == approx(0, abs=1e-10)


def test_a_large_fixed_weight_saturates_every_row_and_still_has_its_optimum():
    objective = objective_of("xor", fix="x1=1000")
    assert objective.gradient(objective.minima[0]) == approx(0, abs=1e-9)


def test_a_penalized_polynomial_starts_near_its_data():
    objective = objective_of("mtcars", x="hp", degree=10, ridge=0.1)
    assert objective.loss(objective.start(0)) < 100 * objective.loss_scale


def test_a_softmax_converges_from_a_start_that_is_shifted_in_every_class():
    run = gdanim.fit(**SOFTMAX, optimizer="bfgs", init=[5.0] * 9)
    assert run.status == "converged"
    assert np.reshape(run.target, (3, 3)).mean(axis=0) == approx(5)


def test_columns_cannot_take_the_names_of_the_history():
    import pandas as pd

    table = pd.DataFrame({"loss": [1, 2, 4, 3], "intercept": [3, 1, 2, 7], "y": [1, 5, 2, 2]})
    history = gdanim.fit(table, x=["loss", "intercept"]).history
    assert list(history) == ["run", "iteration", "loss", "intercept", "loss_", "intercept_"]
