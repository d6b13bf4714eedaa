"""Scaling, polynomials, fixed parameters, penalties and classes, as a user meets them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from objectives import LOGISTIC, MULTIPLE, SOFTMAX, objective_of
from pytest import approx  # noqa: PT013

import gdanim
from gdanim.data.scaling import Scaler

# Optima from scikit-learn 1.9, and last iterates from PyTorch 2.13 in float64.
REFERENCES = json.loads(Path(__file__).with_name("model_references.json").read_text())


@pytest.mark.parametrize("name", REFERENCES)
def test_reference_values(name, cli):
    case = REFERENCES[name]
    (run,) = json.loads(cli(f"fit --json {case['options']}").stdout)["runs"]
    result = run if "parameters" in case else run["optimum"]
    assert result["loss"] == approx(case["loss"], abs=1e-8)
    if expected := case.get("parameters") or case.get("optimum"):
        assert list(result["parameters"].values()) == approx(expected, abs=1e-8)


def test_a_lasso_reaches_zero_exactly():
    run = gdanim.fit(**MULTIPLE, lasso=0.5)
    assert run.parameters["qsec"] == run.optimum["parameters"]["qsec"] == 0


def test_a_penalty_leaves_the_intercept_alone():
    objective = objective_of("cars", scale="none", ridge=1e12, lasso=1e12)
    assert objective.minima[0] == approx([42.98, 0])


def test_two_predictors_have_their_products():
    model = objective_of(**LOGISTIC, degree=3, ridge=0.1).model
    assert " ".join(model.names) == "intercept wt hp wt^2 wt*hp hp^2 wt^3 wt^2*hp wt*hp^2 hp^3"
    a, b = 2.0, -3.0
    inputs = model.inputs(model.x_scaler.undo(np.array([[a, b]])))
    assert inputs[0] == approx([a**i * b**j for i, j in model.terms])
    assert model.terms[3:6] == ((2, 0), (1, 1), (0, 2))


def test_a_category_shifts_a_curve():
    x, is_north = np.arange(12.0), np.arange(12) % 2
    table = pd.DataFrame({"at": np.where(is_north, "north", "east"), "x": x})
    table["y"] = 1 + 5 * is_north - 2 * x + 0.5 * x**3
    expected = {"intercept": 1, "at[north]": 5, "x": -2, "x^2": 0, "x^3": 0.5}
    run = gdanim.fit(table, x=["at", "x"], degree=3)
    assert run.optimum["original_units"] == approx(expected, abs=1e-9)


def test_whitened_terms_are_uncorrelated_and_in_order():
    model = objective_of("cars", degree=4).model
    terms = model.inputs(model.data.x)[:, 1:]
    assert np.cov(terms.T) == approx(np.eye(4), abs=1e-12)
    # R's poly(cars$speed, 2) has columns of length 1, where these have a deviation of 1.
    assert terms[0, :2] / 7 == approx([-0.3079956, 0.4162548], abs=1e-7)


@pytest.mark.parametrize(
    ("settings", "scaling"),
    [
        ({"degree": 2}, "standard"),
        ({"degree": 3}, "whiten"),
        ({"degree": 3, "ridge": 0}, "whiten"),
        ({"degree": 3, "ridge": 0.1}, "standard"),
        ({"degree": 3, "scale": "standard"}, "standard"),
    ],
)
def test_the_default_scale(settings, scaling):
    assert objective_of("cars", **settings).scaling == scaling


def test_predictors_are_whitened_only_where_a_default_rate_could_not_arrive():
    random = np.random.default_rng(0)
    common, own = random.normal(size=(2, 60))
    twins = {"x": np.c_[common, common + own / 200], "y": own + random.normal(size=60)}
    run = gdanim.fit(**twins)
    assert (run.objective.scaling, run.status, run.lr) == ("whiten", "converged", 0.01)
    assert gdanim.fit(**twins, lr=0.1).objective.scaling == "standard"
    assert gdanim.fit("mtcars", x=["wt", "qsec", "am"]).objective.scaling == "standard"


@pytest.mark.parametrize("scale", ["none", "features", "standard", "whiten"])
@pytest.mark.parametrize("problem", [{"dataset": "mtcars", "x": ["wt", "qsec"]}, SOFTMAX], ids=str)
def test_coefficients_give_the_same_scores_in_any_units(problem, scale):
    model = objective_of(**problem, degree=3, scale=scale, ridge=1).model
    parameters, x = np.random.default_rng(0).normal(size=(2, len(model.names))), model.data.x[:5]
    x_scaler = Scaler(np.array([3.0, 17]), np.array([1.0, 2]))
    y_scaler = model.y_scaler if model.data.classes else Scaler(np.array(20.0), np.array(5.0))
    powers = np.prod(x_scaler.apply(x)[:, np.newaxis] ** np.array(model.terms), axis=-1)
    coefficients = model.coefficients(parameters, x_scaler, y_scaler).reshape(2, -1, 10)
    expected = model.y_scaler.undo(model.scores(parameters, model.inputs(x)))
    assert y_scaler.undo(coefficients @ powers.T) == approx(expected)


def test_a_fixed_intercept_gives_a_line_through_the_origin():
    run = gdanim.fit("three-points", scale="none", fix="intercept=0", init=[0], lr=0.01)
    assert run.path.shape[1] == 1
    assert run.path[1] == approx(0.01 * 2 * 64 / 3)
    assert run.parameters == approx({"intercept": 0, "x": 64 / 56})


def test_a_fixed_value_holds_on_the_scale_of_the_descent():
    run = gdanim.fit("mtcars", fix={"intercept": 0})
    assert run.parameters == approx({"intercept": 0, "wt": -0.8676594})
    assert run.original_units == approx({"intercept": 37.285126, "wt": -5.344472})


@pytest.mark.parametrize("fix", ["intercept=0", "speed^2=0.5"])
def test_whitening_does_not_change_what_a_fixed_value_means(fix):
    plain, whitened = (
        objective_of("cars", degree=3, fix=fix, scale=scale) for scale in ("standard", "whiten")
    )
    assert whitened.original_units(whitened.minima) == approx(plain.original_units(plain.minima))


def test_softmax_gives_each_class_a_chance():
    run = gdanim.fit(**SOFTMAX, optimizer="newton", iterations=30)
    model, point = run.objective.model, run.target
    assert model.names[3:5] == ("Chinstrap:intercept", "Chinstrap:bill_length_mm")
    chances = model.predict(point, model.inputs(model.data.x))
    assert chances.sum(axis=1) == approx(1)
    assert chances.sum(axis=0) == approx([151, 68, 123])  # as at any maximum of the likelihood
    hits = chances.argmax(axis=1) == model.data.y
    assert run.objective.metrics["accuracy"](point) == approx(hits.mean())


def test_built_in_classes_are_fitted_by_the_log_loss():
    objective = objective_of("moons")
    x2_is_low = (objective.data.x[:, 1] < objective.data.x[:, 1].mean()) == objective.data.y
    assert objective.loss(np.zeros(3)) == approx(np.log(2))
    assert objective.metrics["accuracy"](np.array([0, 0, -1.0])) == approx(x2_is_low.mean())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-y am --model logistic --loss mse", "--loss needs --model linear"),
        ("--activation relu", "--activation needs --hidden"),
        ("-x wt -x hp -x disp --degree 2", "one or two numeric predictors, not 3"),
        ("--fix slope=0", "unknown parameter 'slope'"),
        ("--fix wt", "NAME=VALUE"),
        ("--fix wt=nan", "not a finite number"),
        ("--fix wt=1 --fix wt=2", "two values"),
        ("--fix wt=1 --fix intercept=2", "nothing is left to fit"),
        ("--ridge -1", "--ridge: must be"),
        ("--validation 20", "such as 0.2"),
        ("--validation 0.99", "too few of the 32 rows"),
        ("--hidden 129", "from 1 to 128"),
        ("--hidden 2,2,2,2,2,2,2", "past the limit of 6"),
        ("--hidden 128,128", "16,897 parameters, past the limit of 10,000"),
    ],
)
def test_meaningless_settings_are_refused(options, message, cli):
    result = cli(f"fit --dataset mtcars {options}")
    assert result.exit_code != 0
    assert message in result.stderr


def test_a_softmax_past_the_limit_is_refused():
    x = np.random.default_rng(0).normal(size=(30, 100))
    with pytest.raises(gdanim.GdanimError, match="1,010 parameters, past the limit"):
        gdanim.fit(x=x, y=np.arange(30) % 10, model="logistic")


@pytest.mark.parametrize("ridge", [0, 0.1])
def test_standardized_terms_have_the_optimum_of_the_normal_equations(ridge):
    x = np.linspace(1, 9, 30) ** 1.5
    y = np.sin(x / 4)
    run = gdanim.fit(x=x, y=y, degree=5, ridge=ridge, scale="terms")

    def standard(values):
        return (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)

    terms = standard(standard(x)[:, np.newaxis] ** np.arange(1, 6))
    weights = np.linalg.solve(terms.T @ terms + 30 * ridge * np.eye(5), terms.T @ standard(y))
    assert list(run.optimum["parameters"].values()) == pytest.approx([0, *weights], abs=1e-8)
    plain = np.polynomial.Polynomial(list(run.optimum["original_units"].values()))
    assert plain(x) == pytest.approx(terms @ weights * y.std(ddof=1) + y.mean())


@pytest.mark.parametrize("fix", [{"intercept": 0}, {"wt^2": 0.5}])
def test_standardizing_terms_never_changes_what_a_model_can_fit(fix):
    fits = (gdanim.fit("mtcars", degree=3, fix=fix, scale=own) for own in ("standard", "terms"))
    assert next(fits).optimum["original_units"] == pytest.approx(
        next(fits).optimum["original_units"]
    )


def test_standardized_terms_may_outnumber_the_rows():
    run = gdanim.fit(x=[-1, 1, -1, 1], y=[1, 2, 3, 6], degree=4, scale="terms")
    plain = np.polynomial.Polynomial(list(run.optimum["original_units"].values()))
    assert plain(np.array([-1, 1])) == pytest.approx([2, 4])
