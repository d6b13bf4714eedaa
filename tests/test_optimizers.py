"""Each update rule against its printed formula, and the rules that search or use curvature."""

import re
from dataclasses import dataclass

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import gdanim
from gdanim.descent.method import Method
from gdanim.descent.optimizers import OPTIMIZERS
from gdanim.descent.worked import rule, symbols, worked

PREDICTORS = ["wt", "hp", "disp", "drat", "qsec"]
BOWL = "x^2 + 3*y^2 + x*y + 2*z^2 - y*z + x"


def evaluated(line):
    """The printed expression, read as a student would read it."""
    values = {f"v{number}": value for number, value in enumerate(line.values.values())}
    text = line.expression.format(**dict(zip(line.values, values, strict=True)))
    is_matrix = any(np.ndim(value) == 2 for value in values.values())
    if is_matrix:
        values = {name: np.reshape(value, (len(value), -1)) for name, value in values.items()}
    text = re.sub(r"√(v\d+)", r"√(\1)", re.sub(r"(v\d+)⁻¹", r"inv(\1)", text))
    python = {"−": "-", "·": "@" if is_matrix else "*", "√": "sqrt", "²": "**2", "^": "**"}
    text = text.translate(str.maketrans(python | {"ᵀ": ".T"}))
    functions = {"sqrt": np.sqrt, "inv": np.linalg.inv, "sign": np.sign, "max": np.maximum}
    return np.reshape(eval(text, functions, values), np.shape(line.value))


def assert_follows_its_formula(run):
    for t in range(min(run.iterations, 6)):
        lines = worked(run, t)
        for line in lines:
            assert evaluated(line) == approx(line.value, rel=1e-9, abs=1e-12), line.expression
        assert lines[-1].result == "parameters"
        assert (lines[-1].value == run.path[t + 1]).all()
    assert len(lines) == len(rule(run))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_step_follows_the_printed_formula(optimizer):
    assert_follows_its_formula(gdanim.minimize("rosenbrock", optimizer=optimizer, iterations=6))


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"])
def test_the_formula_holds_with_batches_decay_and_lasso(optimizer):
    settings = {"lr": 0.1, "batch_size": 5, "decay": 0.3, "lasso": 0.4, "iterations": 6}
    run = gdanim.fit("mtcars", x=PREDICTORS, optimizer=optimizer, **settings)
    assert_follows_its_formula(run)
    step = run.step(3)
    assert step.rate == approx(0.1 / 1.9)
    assert step.gradient == approx(run.objective.gradient(run.path[3], run.batch(3)))
    assert step.gradient != approx(run.objective.gradient(run.path[3]))


def test_the_formula_holds_for_newton_with_lasso():
    settings = {"y": "am", "model": "logistic", "lasso": 0.05, "lr": "backtracking"}
    assert_follows_its_formula(gdanim.fit("mtcars", x=PREDICTORS, optimizer="newton", **settings))


def test_a_formula_is_written_in_a_course_s_own_symbols():
    run = gdanim.minimize("x^2", optimizer="nesterov", lr=0.1, iterations=1)
    names = symbols(run, "w", "η", "J")
    assert [f"{names[result]} ← {side.format(**names)}" for result, side in rule(run)] == [
        "v ← μ·v + ∇J",
        "w ← w − η·(∇J + μ·v)",
    ]


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov", "adam"])
def test_the_carried_part_is_what_the_gradient_leaves_of_the_direction(optimizer):
    step = gdanim.minimize("ravine", optimizer=optimizer, iterations=5).step(4)
    fresh = step.gradient
    if optimizer == "adam":
        fresh = 0.1 * fresh / (1 - 0.9**5) / (np.sqrt(step.parts["ŝ"]) + 1e-8)
    assert step.carried + fresh == approx(step.direction)


def test_every_hyperparameter_is_a_setting_with_its_default_in_the_help():
    for name, kind in OPTIMIZERS.items():
        for setting, default in kind().hyperparameters.items():
            assert f"{default:g} for {name}" in Method.declared()[setting].help
            run = gdanim.minimize("x^2", optimizer=name, lr=0.1, iterations=1, **{setting: 0.25})
            assert run.optimizer.hyperparameters[setting] == 0.25


def test_hyperparameters_take_effect():
    plain = gdanim.minimize("ravine", lr=0.1)
    assert gdanim.minimize("ravine", lr=0.1, optimizer="momentum", momentum=0).path == approx(
        plain.path
    )
    step = gdanim.minimize("x^2", init=1, lr=0.1, optimizer="rmsprop", rho=0.75, eps=1).path[1]
    assert step == approx([1 - 0.1 * 2 / (1 + 1)])
    path = gdanim.minimize("x^2", init=1, lr=0.1, optimizer="adam", beta1=0, beta2=0).path
    assert path[2] == approx([0.8])


@pytest.mark.parametrize(
    "problem",
    [
        {"function": BOWL},
        {"dataset": "mtcars", "x": PREDICTORS},
        {"dataset": "mtcars", "x": "disp", "degree": 3, "scale": "none"},
    ],
)
def test_newton_solves_a_quadratic_in_one_step(problem):
    run = gdanim.fit(**problem, optimizer="newton")
    assert run.path[1] == approx(run.target, rel=1e-5, abs=1e-10)
    assert (run.lr, run.status) == (1, "converged")
    assert run.iterations < 10
    assert run.step(0).hessian == approx(run.objective.hessian(run.path[0]))


def test_bfgs_with_exact_searches_solves_a_quadratic_in_as_many_steps_as_variables():
    run = gdanim.minimize(BOWL, optimizer="bfgs", lr="exact")
    assert run.path[3] == approx(run.target, abs=1e-10)
    assert run.converged_at == 3


@pytest.mark.parametrize("function", ["rosenbrock", "himmelblau", "beale", "saddle"])
@pytest.mark.parametrize("method", [{"optimizer": "bfgs"}, {"optimizer": "newton", "lr": "exact"}])
def test_with_a_line_search_second_order_rules_only_go_down(function, method):
    run = gdanim.minimize(function, **method)
    assert (np.diff(run.losses) <= 1e-14).all()
    assert run.status == "converged"
    assert run.series("gap")[-1] < 1e-14


def test_exact_searches_turn_at_right_angles():
    run = gdanim.minimize("exp(x + y) + x^4 + 3*y^2", init=[2, 1], lr="exact", iterations=6)
    moves = np.diff(run.path, axis=0)
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    assert (moves[1:] * moves[:-1]).sum(axis=1) == approx(np.zeros(5), abs=1e-6)
    assert run.lr is None


def test_backtracking_takes_the_first_rate_that_falls_enough():
    run = gdanim.minimize("rosenbrock", lr="backtracking", armijo=0.3, shrink=0.6, iterations=20)
    for t in range(20):
        step = run.step(t)
        rates = np.array([*step.trials, step.rate])
        assert rates == approx(0.6 ** np.arange(len(rates)))
        falls = run.losses[t] - run.objective.loss(run.path[t] - np.outer(rates, step.gradient))
        is_enough = falls >= 0.3 * rates * (step.gradient @ step.gradient)
        assert is_enough.tolist() == [False] * len(step.trials) + [True]


@pytest.mark.parametrize("lr", ["exact", "backtracking"])
def test_a_line_search_stays_in_the_domain(lr):
    run = gdanim.minimize("10*x - log(x)", init=3, lr=lr)
    assert run.path[-1] == approx([0.1])


def test_the_optimal_heavy_ball_is_polyak_s():
    run = gdanim.minimize("x^2/2 + 50*y^2", optimizer="momentum", lr="optimal", iterations=200)
    assert run.lr == approx(4 / (10 + 1) ** 2)
    assert run.optimizer.momentum == approx((9 / 11) ** 2)
    distances = run.series("distance", [100, 200])
    assert (distances[1] / distances[0]) ** (1 / 100) == approx(9 / 11, rel=0.01)


@pytest.mark.parametrize("momentum", [0.2, 0.95])
def test_no_rate_beats_the_optimal_one_for_a_given_momentum(momentum):
    def contraction(lr):
        steps = [[[1 + momentum - lr * bend, -momentum], [1, 0]] for bend in (1, 100)]
        return np.abs(np.linalg.eigvals(steps)).max()

    settings = {"optimizer": "momentum", "momentum": momentum, "iterations": 50}
    best, past = gdanim.compare(function="x^2/2 + 50*y^2", lr=["optimal", "diverging"], **settings)
    assert contraction(best.lr) <= min(map(contraction, np.linspace(0.001, 0.04, 200))) + 1e-9
    assert contraction(past.lr) > 1
    assert past.status == "diverged"


@pytest.mark.parametrize(
    "method",
    [
        *({"optimizer": name, "lr": 0.02} for name in ("gd", "momentum", "nesterov", "adam")),
        {"optimizer": "adagrad", "lr": 0.5},
        {"optimizer": "rmsprop", "lr": 0.05, "decay": 0.02},
        {"optimizer": "newton"},
        {"lr": "backtracking"},
    ],
    ids=str,
)
def test_lasso_ends_at_its_optimum_with_exact_zeros(method):
    run = gdanim.fit("mtcars", x=PREDICTORS, lasso=0.4, iterations=4000, **method)
    from_scikit_learn = [0, -0.4766450896, -0.226469791, -0.03011378897, 0.01212134327, 0]
    assert run.path[-1] == approx(from_scikit_learn, abs=2e-3)
    assert run.parameters["qsec"] == 0
    assert run.series("gradient")[-1] < 0.01


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"optimizer": "adam", "lr": "exact"}, "leads downhill"),
        ({"optimizer": "momentum", "lr": "backtracking"}, "leads downhill"),
        ({"lr": "exact", "batch_size": 4}, "searches on all the rows"),
        ({"lr": "exact", "decay": 0.1}, "`decay` needs a number"),
        ({"lr": "exact", "lasso": 0.1}, "slope of zero"),
        ({"lr": "exact", "armijo": 0.2}, "`armijo` needs"),
        ({"optimizer": "bfgs", "lr": 1, "shrink": 0.2}, "`shrink` needs"),
        ({"optimizer": "newton", "batch_size": 4}, "all the rows"),
        ({"optimizer": "bfgs", "lasso": 0.1}, "proximal steps"),
        ({"optimizer": "adadelta", "lasso": 0.1}, "proximal steps"),
        ({"optimizer": "bfgs", "hidden": [64, 64]}, "past the limit"),
        ({"optimizer": "nesterov", "lr": "optimal"}, "gd and momentum"),
        ({"optimizer": "adam", "rho": 0.5}, "`rho` needs .*rmsprop.*adadelta"),
        ({"optimizer": len}, "gdanim.Optimizer"),
        ({"epochs": 2, "iterations": 2}, "not both"),
        ({"epochs": 10**7, "batch_size": 1}, "past the limit"),
        ({"epochs": 2, "batch_size": 8, "at": 9}, "last iteration, 8"),
    ],
    ids=str,
)
def test_a_combination_that_means_nothing_is_refused(settings, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.fit("mtcars", **settings)


@dataclass
class Clipped(gdanim.Optimizer):
    bound: float = 1.0

    def step(self, objective, point, rate, previous):
        gradient = objective.gradient(point)
        return gdanim.Step(gradient, gradient.clip(-self.bound, self.bound), rate)


def test_an_optimizer_of_one_s_own_needs_only_its_step():
    run = gdanim.minimize("x^2", init=3, optimizer=Clipped(2), lr=0.25, iterations=6)
    assert run.path[:, 0] == approx([3, 2.5, 2, 1.5, 1, 0.5, 0.25])
    assert run.label.startswith("Clipped")
    assert_follows_its_formula(run)
    assert gdanim.fit("mtcars", optimizer=Clipped(), batch_size=8).loss < 0.24


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (lambda point: point, "must return a gdanim.Step"),
        (lambda point: gdanim.Step(point, 1.0, 0.1), "arrays of 2 numbers"),
        (lambda point: gdanim.Step(point, np.negative(point, out=point), 0.1), "unchanged"),
    ],
)
def test_a_faulty_optimizer_is_told_why(result, cause):
    class Faulty(gdanim.Optimizer):
        def step(self, objective, point, rate, previous):
            return result(point)

    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.fit("mtcars", optimizer=Faulty())


@pytest.mark.parametrize(
    ("lines", "cause"), [("b = b - a*g", "a tuple of lines"), (("{d} ← {bond}",), "names 'bond'")]
)
def test_a_faulty_rule_is_told_why(lines, cause):
    class Faulty(Clipped):
        rule = lines

    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.fit("mtcars", optimizer=Faulty())
