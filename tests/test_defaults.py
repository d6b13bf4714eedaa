"""With nothing given, a run arrives."""

import warnings

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import gdanim
from gdanim.descent.optimizers import OPTIMIZERS
from gdanim.problems.logistic import Logistic

LOGISTIC = {"dataset": "mtcars", "x": ["wt", "hp"], "y": "am", "model": "logistic"}


def convex_problem(seed):
    """Correlated or skewed predictors in any units, for each kind of response and penalty."""
    random = np.random.default_rng(seed)
    rows, degree = random.integers(60, 200), random.choice([1, 1, 2, 3, 6, 9])
    columns = random.integers(1, 6 if degree == 1 else 3 if degree < 4 else 2)
    x = random.normal(size=(rows, 1)) + random.choice([0.05, 1]) * random.normal(
        size=(rows, columns)
    )
    x = np.exp(0.7 * x) if random.random() < 0.4 else x
    signal = np.sin(x).sum(axis=1) + random.normal(size=rows) * random.choice([0.3, 1])
    classes = seed % 3 + 1
    y = np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))
    problem = {"y": signal} if classes == 1 else {"y": y, "model": "logistic"}
    if penalty := [None, "ridge", None, "lasso"][seed % 4]:
        problem[penalty] = 10.0 ** random.integers(-4, 0)
    return problem | {"x": x * 10.0 ** random.integers(-2, 4, columns), "degree": degree}


def assert_arrives(run):
    assert run.loss <= 1.002 * run.optimum["loss"], run.message
    assert not run.needs_attention


@pytest.mark.parametrize("seed", range(24))
def test_a_convex_problem_ends_at_its_least_loss(seed):
    run = gdanim.fit(**convex_problem(seed))
    if run.optimum is None:
        assert "separable" in run.message
    else:
        assert_arrives(run)


@pytest.mark.parametrize("penalty", [{}, {"ridge": 0.1}, {"lasso": 0.001}])
def test_a_high_degree_arrives(penalty):
    assert_arrives(gdanim.fit("mtcars", x="hp", degree=7, **penalty))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimizer_arrives(optimizer):
    assert_arrives(gdanim.fit(**LOGISTIC, optimizer=optimizer))


@pytest.mark.parametrize(
    "problem",
    [
        {"dataset": "mtcars"},
        {"dataset": "mtcars", "x": ["wt", "qsec", "am"]},
        {"dataset": "mtcars", "optimizer": "adam"},
        {"dataset": "mtcars", "batch_size": 1},
        {"dataset": "three-points", "scale": "none"},
        {"function": "x^2 + 10*sin(y)", "init": [2, 1]},
        {"function": "x^2 - y^2"},
    ],
    ids=str,
)
def test_the_usual_rate_and_length_stay_where_they_will_do(problem):
    run = gdanim.fit(**problem)
    assert (run.lr, run.iterations) == (0.01, 1000)


@pytest.mark.parametrize(
    "problem",
    [LOGISTIC, {"dataset": "sine", "degree": 9, "ridge": 0.001}, {"function": "1000*x^4"}],
    ids=str,
)
def test_a_short_run_is_the_beginning_of_the_default_one(problem):
    short, usual = gdanim.fit(**problem, iterations=5), gdanim.fit(**problem)
    assert short.iterations == 5
    assert (short.path == usual.path[:6]).all()


def test_a_chosen_optimizer_or_scale_keeps_plain_descent():
    problem = {"dataset": "sine", "degree": 9, "ridge": 0.001}
    assert gdanim.fit(**problem).optimizer.name == "bfgs"
    assert gdanim.fit(**problem, optimizer="gd").optimizer.name == "gd"
    assert gdanim.fit(**problem, scale="standard").optimizer.name == "gd"


def test_a_lasso_ends_with_the_zeros_of_its_optimum():
    random = np.random.default_rng(3)
    x = random.normal(size=(200, 8))
    x[:, 1] = x[:, 0] + 0.2 * x[:, 1]
    run = gdanim.fit(x=x, y=x @ [1, 0, 0.5, 0, 0, 0.2, 0, 0] + random.normal(size=200), lasso=0.01)
    assert (run.path[-1, 1:] == 0).tolist() == (run.target[1:] == 0).tolist()
    assert (run.target[1:] == 0).any()


def test_a_run_without_a_penalty_has_the_scale_of_those_beside_it():
    runs = gdanim.compare("sine", degree=4, ridge=[0, 0.1])
    assert [run.summary()["scale"] for run in runs] == ["standard", "standard"]


def test_zeros_and_ones_that_are_fitted_as_numbers_get_a_notice():
    with pytest.warns(gdanim.GdanimWarning, match='model="logistic"'):
        gdanim.fit("mtcars", y="am")


def test_compared_runs_change_their_rule_together():
    runs = gdanim.compare("sine", degree=9, ridge=[0, 0.001])
    assert [run.optimizer.name for run in runs] == ["bfgs", "bfgs"]


def test_on_many_rows_the_choice_takes_no_trial_runs_over_them(monkeypatch):
    random = np.random.default_rng(0)
    x = random.normal(size=(8000, 4))
    problem = {"x": x, "y": x.sum(axis=1) + random.logistic(size=8000) > 0, "model": "logistic"}
    assert_arrives(gdanim.fit(**problem))

    passes, gradient = [], Logistic.gradient
    monkeypatch.setattr(Logistic, "gradient", lambda *given: passes.append(1) or gradient(*given))
    gdanim.fit(**problem, iterations=5)
    assert 5 <= len(passes) < 20


@pytest.mark.parametrize("batch_size", ["full", 1, 5])
@pytest.mark.parametrize("optimizer", sorted(set(OPTIMIZERS) - {"newton", "bfgs"}))
def test_the_default_rate_never_diverges_on_raw_data(optimizer, batch_size):
    run = gdanim.fit("mtcars", x="disp", scale="none", optimizer=optimizer, batch_size=batch_size)
    assert run.status != "diverged"
    assert run.loss < run.losses[0]


def test_the_safe_rate_of_the_log_loss_is_where_its_steepest_place_turns_unstable():
    # Classes that x says almost nothing about: the optimum is near zero, where curvature peaks.
    problem = {"x": [-3, -1, 1, 3, -3, -1, 1, 3.1], "y": [0] * 4 + [1] * 4, "model": "logistic"}
    settings = problem | {"scale": "none", "init": [0.01, 0.01]}
    safe = float(gdanim.fit(**settings, lr=1e9).message.split("below ")[1].split()[0])
    assert safe == approx(2 / (np.mean(np.square(problem["x"])) / 4), rel=1e-3)
    below, above = gdanim.compare(**settings, lr=[0.98 * safe, 1.05 * safe])
    assert (np.diff(below.losses) < 1e-15).all()
    assert above.loss > above.losses[0]


@pytest.mark.parametrize("seed", range(3))
def test_comparing_scales_shows_what_scaling_gains(seed):
    random = np.random.default_rng(seed)
    area = random.uniform(800, 4500, 47)
    bedrooms = np.round(1.5 + area / 1300 + random.normal(0, 0.6, 47))
    price = 90_000 + 140 * area - 8000 * bedrooms + random.normal(0, 60_000, 47)
    raw, scaled = gdanim.compare(x=np.c_[area, bedrooms], y=price, scale=["none", "features"])
    assert (scaled.losses[3:] < raw.losses[3:]).all()
    assert scaled.converged_at < 200
    assert raw.status == "stopped"
    assert raw.loss < raw.losses[0]


def formula(seed):
    """Bowls, wells and waves of any height and width, with a start on their slope."""
    random = np.random.default_rng(seed)
    height, width = 10.0 ** random.integers(-4, 5), 10.0 ** random.integers(-1, 2)
    x, y = (f"({name}/{width} - {random.uniform(-2, 2):.1f})" for name in "xy")
    shape = [
        f"{x}^2 + 8*{y}^2",
        f"-1/(1 + {x}^2 + 2*{y}^2)",
        f"sin({x})*cos({y})",
        f"({x}^2 - 1)^2 + {y}^2",
        f"log(1 + {x}^2 + {y}^2)",
        f"cosh({x}) + {y}^4 + {y}^2",
    ][seed % 6]
    return {"function": f"{height}*({shape})", "init": width * random.uniform(-1, 1, 2)}


@pytest.mark.parametrize("seed", range(24))
def test_a_formula_settles(seed):
    run = gdanim.minimize(**formula(seed))
    distances = run.series("distance")
    assert distances[-20:].max() <= 0.01 * distances[0], run.message
    if run.lr != 0.01:
        assert distances[2] > 0.1 * distances[0]


def test_a_narrow_well_far_from_the_start_is_reached_and_held():
    with warnings.catch_warnings(action="error"):
        run = gdanim.minimize("-100/(1+(x-5)^2+4*(y-2.5)^2)", init=[-2, 4])
    assert run.path[-20:] == approx(np.tile([5, 2.5], (20, 1)))
    assert (np.diff(run.losses) < 1e-12).all()


def test_a_plateau_doesn_t_get_a_rate_that_its_minimum_can_t_bear():
    assert gdanim.minimize("-exp(-x^2)", init=5).lr < 1


def test_a_network_takes_its_own_defaults_unless_others_are_given():
    assert gdanim.fit("xor", hidden=4, iterations=2).optimizer.name == "adam"
    run = gdanim.fit("xor", hidden=4, optimizer="gd", lr=0.3, epochs=2)
    assert (run.optimizer.name, run.lr, run.iterations) == ("gd", 0.3, 2)


def test_compared_starts_share_their_default_rate():
    starts = [[2.5, -1.5], [0.2, 2.5], [-1, 1]]
    alone = [gdanim.minimize("(1 - a*b)^2", init=start) for start in starts]
    together = gdanim.compare(function="(1 - a*b)^2", init=starts)
    assert len({run.lr for run in alone}) > 1
    assert len({run.lr for run in together}) == 1
    assert [run.status for run in together] == [run.status for run in alone]


def test_a_lasso_ends_with_each_of_two_like_columns_at_its_own_weight():
    random = np.random.default_rng(3)
    x = random.normal(size=(200, 3))
    x[:, 1] = x[:, 0] + 0.2 * x[:, 1]
    run = gdanim.fit(x=x, y=x @ [1, 0.4, 2] + random.normal(0, 2, 200), lasso=0.15)
    exact = list(run.optimum["parameters"].values())
    assert all(exact[1:])
    assert np.abs(run.path[-1] - exact).max() < 0.005


@pytest.mark.parametrize("model", [{}, {"hidden": 3}])
def test_the_table_gives_the_loss_in_the_data_s_own_units(model):
    run = gdanim.fit("cars", **model)
    line = next(own for own in str(run).splitlines() if own.startswith("loss"))
    losses = [float(cell) for cell in line.split()[1:]]
    variance = run.objective.data.y.var(ddof=1)
    assert np.allclose(losses[len(losses) // 2 :], variance * np.array(losses[: len(losses) // 2]))


def test_a_few_relu_units_find_a_narrow_bump():
    x = np.linspace(0, 1, 150)
    curve = {"x": x, "y": np.exp(-(((x - 0.3) / 0.06) ** 2)) + x, "activation": "relu"}
    assert np.median([gdanim.fit(**curve, hidden=8, seed=seed).loss for seed in range(5)]) < 0.02


def test_starts_share_a_rate_at_which_more_of_them_converge():
    runs = gdanim.compare(function="sin(x) + 0.1x^2", init=[[-6], [1], [2], [7]])
    assert {(run.lr, run.status) for run in runs} == {(0.02, "converged")}


def test_momentum_races_at_the_rate_of_plain_descent():
    matyas = {"function": "0.26(x^2+y^2) - 0.48x*y", "init": [8, -3]}
    plain, heavy = gdanim.compare(**matyas, optimizer=["gd", "momentum"])
    assert heavy.lr == plain.lr > gdanim.minimize(**matyas, optimizer="momentum").lr
    assert heavy.converged_at < plain.converged_at


def test_a_start_beside_a_kink_s_minimum_gets_a_rate():
    assert 0 < gdanim.minimize("abs(x-y) + 0.01x^2", init=[1e-9, 1e-9]).lr <= 0.01
