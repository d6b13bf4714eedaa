"""What a run says of its ending is true, and its advice helps whoever follows it."""

import ast
import re
import warnings

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import gdanim

NEWTON = {"optimizer": "newton"}


@pytest.mark.parametrize(
    ("function", "settings", "status", "words"),
    [
        ("x^2", {"lr": 1}, "stopped", "swings back and forth"),
        ("x^4 - x^2", {"lr": 0.6, "init": 0.6}, "stopped", "swings back and forth"),
        ("abs(x)", {}, "stopped", "kink"),
        ("abs(x - 1) + max(y, -2*y)", {"lr": 0.1}, "stopped", "kink"),
        ("max(0, 1 - x)", {}, "converged", "converged"),
        ("double-well", {}, "converged", "to a local minimum"),
        ("x^2 - y^2", {"init": [1, 0]}, "stopped", "at a saddle point"),
        ("x^2 - y^2", NEWTON, "stopped", "at a saddle point"),
        ("cos(x)", {"init": 0}, "stopped", "at a maximum"),
        ("himmelblau", NEWTON, "stopped", "at a maximum"),
        ("x^4 - x^2", {"init": 0.2, **NEWTON}, "stopped", "at a maximum"),
        ("x^4/4 - x^3/3", {"init": -20, **NEWTON}, "stopped", "on a plateau"),
        ("(x^2 + y^2 - 1)^2", {}, "converged", "converged"),
        ("x + y^2", NEWTON, "stopped", "Hessian is singular"),
        ("abs(x)", NEWTON, "stopped", "Hessian is singular"),
        ("(x + y)^2", NEWTON, "converged", "Hessian is singular"),
        ("exp(-x)", {}, "stopped", "no minimum"),
        ("exp(-x)", {"lr": 50}, "stopped", "on a plateau"),
        ("-log(x)", {}, "stopped", "no minimum"),
        ("x^3", {"init": 1}, "stopped", "no minimum"),
        ("x^3", {"init": -1}, "diverged", "falls without bound"),
        ("-x^2", {}, "diverged", "falls without bound"),
        ("2*x - y", {}, "diverged", "falls without bound"),
        ("x^2 - y^2", {"optimizer": "adam"}, "diverged", "falls without bound"),
        ("log(x)", {}, "diverged", "leaves the function's domain"),
        ("0.1*(x - 1e9)^2", {}, "converged", "converged"),
    ],
    ids=str,
)
def test_each_ending_is_named_and_more_iterations_are_not_urged(function, settings, status, words):
    run = gdanim.minimize(function, **settings)
    assert run.status == status
    assert run.message.startswith(status)
    assert words in run.message
    assert "`iterations`" not in run.message
    assert (run.converged_at is None) == (status != "converged")
    if words.startswith("at a"):
        assert "minimum" not in run.message


def test_a_global_minimum_is_not_called_local():
    assert "local" not in gdanim.minimize("double-well", init=-3).message


def test_a_dying_swing_is_no_cycle():
    for settings in ({"lr": 0.999}, {"lr": 0.01, "optimizer": "momentum", "momentum": 0.995}):
        assert "more `iterations` would help" in gdanim.minimize("x^2", **settings).message


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
@pytest.mark.parametrize("iterations", [1000, 30_000])
def test_converged_at_is_where_it_stays_converged(optimizer, iterations):
    run = gdanim.fit("mtcars", optimizer=optimizer, iterations=iterations, decay=0.001)
    is_off = np.abs(run.path - run.target).max(axis=1) > 1e-4
    assert run.converged_at == np.flatnonzero(is_off)[-1] + 1
    assert run.message == f"converged at iteration {run.converged_at:,}"


def test_far_means_far_in_the_picture():
    run = gdanim.minimize("x^2 + 2*y^2", init=[-5, -2], lr=0.1, iterations=20)
    assert "close to the optimum" in run.message
    with pytest.warns(gdanim.GdanimWarning, match="far from the optimum") as caught:
        gdanim.minimize("1e-6*x^2", init=5, lr=0.1)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "settings",
    [{"iterations": 3}, {"epochs": 2, "batch_size": 4}, {"lr": "slow", "x": ["wt", "disp"]}],
)
def test_a_deliberately_short_or_slow_run_gets_no_scolding(settings):
    with warnings.catch_warnings(action="error"):
        run = gdanim.fit("mtcars", **settings)
    assert run.status == "stopped"
    assert not re.search("far|help", run.message)


def test_small_steps_far_from_the_optimum_are_not_convergence():
    with pytest.warns(gdanim.GdanimWarning, match="far from the optimum"):
        assert gdanim.fit("mtcars", lr=1e-9, tol=1e-6).status == "stopped"


@pytest.mark.parametrize("settings", [{}, {"tol": 0.1}, {"optimizer": "bfgs"}])
def test_nothing_is_claimed_of_a_network_s_optimum(settings):
    run = gdanim.fit("cars", hidden=2, iterations=300, **settings)
    assert (run.status, run.optimum, run.converged_at) == ("stopped", None, None)
    assert not re.search("converged|optimum|minimum|help", run.message)


@pytest.mark.parametrize(
    ("settings", "cause"), [({"init": "zeros"}, "start alike"), ({"lr": 30}, "a higher loss")]
)
def test_a_network_that_can_t_learn_says_why(settings, cause):
    with pytest.warns(gdanim.GdanimWarning, match=cause):
        gdanim.fit("moons", hidden=4, **settings)


@pytest.mark.parametrize("settings", [{"lr": 1.01, "iterations": 3}, {"lr": 2}, {"lr": 1e300}])
def test_divergence_is_caught_before_any_overflow(settings):
    run = gdanim.fit("mtcars", **settings)
    assert run.status == "diverged"
    assert np.isfinite(run.path).all()
    assert np.isfinite(run.losses).all()
    assert run.message.endswith("The largest stable rate here is 1")


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov"])
def test_the_stable_rate_of_momentum_is_exact(optimizer):
    limit = float(gdanim.fit("mtcars", optimizer=optimizer, lr=9).message.split()[-1])
    below, above = gdanim.compare("mtcars", optimizer=optimizer, lr=[0.98 * limit, 1.02 * limit])
    assert below.loss < below.losses[0] < above.loss


def test_leaving_the_domain_gets_advice_only_if_there_is_a_minimum():
    run = gdanim.minimize("sqrt(x)", init=1, lr=0.3)
    assert run.message.endswith("leaves the function's domain")
    assert run.path.min() > 0
    assert "Try `lr=" in gdanim.minimize("x - log(x)", init=5, lr=10).message
    with pytest.raises(gdanim.GdanimError, match="undefined"):
        gdanim.minimize("log(x)", init=-1)


def advised(run):
    """The settings that the run's message says to change."""
    if "more `iterations`" in run.message:
        return {"iterations": 3 * run.iterations}
    if found := re.search(r"`(\w+)=(.+?)`", run.message):
        change = {found[1]: ast.literal_eval(found[2])}
        return change | ({"lr": None} if "at its default rate" in run.message else {})
    if found := re.search(r"(?:stable rate here is|Rates below) (\S+)", run.message):
        return {"lr": 0.9 * float(found[1])}
    return None


PROBLEMS = [
    {"function": "x^2 + 30*y^2", "init": [3, 1]},
    {"function": "abs(x) + y^2"},
    {"function": "x^4 - 3*x^2 + x", "init": 2},
    {"function": "rosenbrock"},
    {"function": "sqrt(1 + x^2)", "init": 2},
    {"dataset": "mtcars", "x": ["wt", "disp"]},
    {"dataset": "mtcars", "x": "hp", "scale": "none"},
    {"dataset": "mtcars", "x": "hp", "degree": 5, "scale": "standard"},
    {"dataset": "mtcars", "y": "am", "model": "logistic"},
    {"dataset": "mtcars", "batch_size": 2},
]


@pytest.mark.parametrize("number", range(len(PROBLEMS)))
def test_following_the_advice_helps(number):
    random, followed = np.random.default_rng(number), 0
    for optimizer in ("gd", "gd", "gd", "momentum", "adam", "rmsprop"):
        settings = PROBLEMS[number] | {"optimizer": optimizer, "lr": 10 ** random.uniform(-6, 1)}
        settings |= [{}, {}, {"decay": 0.1}, {"tol": 1e-4}][random.integers(4)]
        run = gdanim.fit(**settings)
        if change := advised(run):
            better, followed = gdanim.fit(**settings | change), followed + 1
            assert better.status != "diverged", run.message
            if run.status == "stopped":
                before, after = (own.series("gap")[-20:].max() for own in (run, better))
                units = run.optimum["loss"] / better.optimum["loss"] if "scale" in change else 1
                assert after * units < 0.8 * before, run.message
    assert followed


def test_newton_at_a_maximum_is_pointed_to_a_line_search():
    settings = {"function": "x*cos(0.15*pi*x)", "init": 10, **NEWTON}
    better = gdanim.minimize(**settings | advised(gdanim.minimize(**settings)))
    assert better.path[-1] == approx([7.2694], abs=1e-4)


def test_a_valley_too_narrow_for_any_rate_is_pointed_to_bfgs():
    settings = {"function": "x^2 + 1e6*y^2", "lr": 5e-7}
    assert gdanim.minimize(**settings | advised(gdanim.minimize(**settings))).status == "converged"


@pytest.mark.parametrize("optimizer", ["gd", "adam"])
def test_batches_that_only_jitter_are_not_told_to_go_on(optimizer):
    for seed in range(12):
        run = gdanim.fit("cars", batch_size=8, optimizer=optimizer, lr=0.02, seed=seed)
        assert "more" not in run.message


def test_a_short_run_that_is_running_away_says_so():
    run = gdanim.minimize("sqrt(1 + x^2)", init=1.05, iterations=5, **NEWTON)
    assert run.message == "stopped after 5 iterations, with a higher loss than at the start"


def test_a_peak_after_a_long_flight_is_not_close_to_a_minimum():
    assert "close" not in gdanim.minimize("x*cos(pi*x/2)", init=10, lr=2, iterations=10).message


@pytest.mark.parametrize("optimizer", ["bfgs", "newton"])
def test_a_callable_without_a_gradient_converges(optimizer):
    def rosenbrock(p):
        return (100 * (p[1:] - p[:-1] ** 2) ** 2 + (1 - p[:-1]) ** 2).sum()

    run = gdanim.minimize(rosenbrock, init=[-1.2, 1, -1.2], optimizer=optimizer, lr="backtracking")
    assert run.status == "converged"
    assert run.target == approx([1, 1, 1], abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "is_local"),
    [("log(e^x + e^-x)", False), ("log(1 + e^x) - x/2", False), ("log(e^x + x^2)", True)],
)
def test_only_a_log_of_exponentials_is_known_to_be_convex(formula, is_local):
    assert ("local" in gdanim.minimize(formula, init=0.5, lr=0.2).message) == is_local


@pytest.mark.parametrize("start", [1.1, 2, -30])
def test_newton_s_textbook_runaway_diverges_with_true_iterates(start):
    run = gdanim.minimize("sqrt(1 + x^2)", optimizer="newton", init=start)
    assert run.status == "diverged"
    assert run.path[1:, 0] == pytest.approx(-(run.path[:-1, 0] ** 3), rel=1e-3)
    assert run.optimum["parameters"] == {"x": 0}


def test_a_lucky_hop_onto_a_kink_is_not_convergence():
    run = gdanim.minimize("|x|", init=1.3, lr=0.5, decay=0.5, iterations=30)
    assert abs(run.path[-1, 0]) < 1e-4 < abs(run.path[-2, 0])
    assert run.status == "stopped"
