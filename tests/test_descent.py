import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

import gdanim
from gdanim.problems.logistic import Logistic


def test_the_usual_iterations_are_recorded_and_the_path_between_is_kept(mtcars):
    expected = [0, *range(1, 11), *range(20, 101, 10), *range(150, 1001, 50)]
    assert list(mtcars.history["iteration"]) == expected
    assert mtcars.path.shape == (1001, 2)


@pytest.mark.parametrize(
    ("settings", "recorded"),
    [
        ({"iterations": 25}, list(range(26))),
        ({"iterations": 55}, [*range(11), 20, 30, 40, 50, 55]),
        ({"at": "5,2,5", "iterations": 9}, [0, 2, 5, 9]),
    ],
)
def test_the_start_and_the_last_are_always_recorded(settings, recorded):
    assert list(gdanim.fit("mtcars", **settings).recorded) == recorded


def test_motion_spaces_the_stops_by_distance():
    run = gdanim.fit("mtcars", at="motion", lr=0.001, iterations=10000)
    distances = np.linalg.norm(np.diff(run.path[list(run.recorded)], axis=0), axis=1)
    assert distances == approx(distances.mean(), rel=0.1)


def test_a_run_cannot_be_changed(mtcars):
    with pytest.raises(ValueError, match="read-only"):
        mtcars.path[0, 0] = 1
    with pytest.raises(AttributeError):
        mtcars.recorded = ()
    with pytest.raises(TypeError):
        mtcars.settings["lr"] = 1
    mtcars.step(0).gradient[:] = 0
    assert mtcars.step(0).gradient.all()


def test_the_seed_alone_sets_the_start():
    assert gdanim.fit("mtcars", seed=4).path[0] == approx(np.random.default_rng(4).random(2))


def test_tol_stops_at_the_first_small_step():
    run = gdanim.fit("mtcars", tol=1e-5)
    moves = np.abs(np.diff(run.path, axis=0)).max(axis=1)
    assert moves[-1] < 1e-5 <= moves[:-1].min()
    assert run.status == "converged"


@pytest.mark.parametrize(
    "problem", [{"dataset": "mtcars"}, {"dataset": "mtcars", "scale": "none"}, {"function": "x^2"}]
)
def test_each_named_rate_shows_its_behaviour(problem):
    names = ["slow", "optimal", "oscillating", "diverging"]
    slow, optimal, oscillating, diverging = gdanim.compare(**problem, lr=names, iterations=30)
    errors = [np.linalg.norm(run.path[-1] - run.target) for run in (optimal, oscillating, slow)]
    assert errors[0] < min(errors[1:])
    assert errors[2] > 0.25 * np.linalg.norm(slow.path[0] - slow.target)
    steps = np.diff(oscillating.path, axis=0)
    assert ((steps[1:] * steps[:-1]).sum(axis=1) < 0).all()
    assert oscillating.loss < oscillating.losses[0]
    assert diverging.status == "diverged"
    assert diverging.loss > diverging.losses[0]


def test_the_optimal_rate_comes_from_the_hessian():
    assert gdanim.minimize("x^2 + 3*y^2 + y", lr="optimal").lr == approx(2 / (2 + 6))


@pytest.mark.parametrize(
    "settings",
    [
        {"function": "rosenbrock"},
        {"function": "x^2 - y^2"},
        {"dataset": "mtcars", "optimizer": "adam"},
        {"dataset": "mtcars", "batch_size": 4},
        {"dataset": "mtcars", "y": "am", "model": "logistic"},
    ],
)
def test_named_rates_are_not_guessed(settings):
    with pytest.raises(gdanim.GdanimError, match="can only be promised"):
        gdanim.fit(**settings, lr="optimal")


def test_mini_batches_match_a_plain_loop_and_cover_each_epoch():
    run = gdanim.fit("mtcars", batch_size=10, decay=0.1, lr=0.05, iterations=8, scale="none")
    design, y = np.c_[np.ones(32), run.objective.data.x], run.objective.data.y
    batches = [run.batch(step) for step in range(8)]
    epochs = np.concatenate(batches).reshape(2, 32)
    assert (np.sort(epochs) == np.arange(32)).all()
    assert (epochs[0] != epochs[1]).any()
    beta = run.path[0]
    for step, rows in enumerate(batches):
        gradient = 2 * design[rows].T @ (design[rows] @ beta - y[rows]) / len(rows)
        beta = beta - 0.05 / (1 + 0.1 * step) * gradient
    assert run.path[-1] == approx(beta)
    assert run.loss == approx(np.mean((design @ beta - y) ** 2))


def test_a_callable_descends_like_its_formula():
    run = gdanim.minimize(
        lambda p: p[0] ** 2 + math.sin(p[1]), lambda p: [2 * p[0], math.cos(p[1])], init=[1, 1]
    )
    assert run.path == approx(gdanim.minimize("x^2 + sin(y)", init=[1, 1]).path)


@pytest.mark.parametrize(("batch_size", "iterations"), [("full", 3), (10, 12), (1, 96)])
def test_an_epoch_is_one_pass_over_the_rows(batch_size, iterations):
    run = gdanim.fit("mtcars", batch_size=batch_size, epochs=3)
    assert run.iterations == iterations == 3 * run.steps_per_epoch


def test_a_stochastic_epoch_works_out_few_losses(monkeypatch):
    x = np.random.default_rng(0).normal(size=(2, 5000))
    points, loss = [], Logistic.loss
    monkeypatch.setattr(
        Logistic, "loss", lambda self, at: points.append(at.size // 2) or loss(self, at)
    )
    run = gdanim.fit(x=x[0], y=x.sum(0) > 0, model="logistic", batch_size=1, epochs=1, lr=0.01)
    assert len(run.history) < sum(points) < 200
    assert run.series("loss", [7, 4321]) == approx(run.losses[[7, 4321]])


def test_any_step_of_a_long_run_is_found_again_though_few_are_kept():
    run = gdanim.fit("mtcars", optimizer="adam", lr=0.01, batch_size=4, iterations=30_000)
    for t in (0, 1, 12_345, 29_999):
        step = run.step(t)
        assert (run.path[t] - step.rate * step.direction == run.path[t + 1]).all()
        assert step.parts["t"] == t + 1
    assert len(run.trace.checkpoints) < 10_000
    with pytest.raises(IndexError):
        run.step(30_000)


def test_a_figure_takes_few_of_newton_s_steps_again(monkeypatch):
    run = gdanim.fit("circles", degree=8, ridge=1e-3, optimizer="newton", lr="backtracking")
    taken, hessian = [], Logistic.hessian
    monkeypatch.setattr(Logistic, "hessian", lambda *given: taken.append(1) or hessian(*given))
    rates = [run.step(t).rate for t in range(run.iterations)]
    assert rates == run.trace.rates[: run.iterations].tolist()
    gdanim.animate(run, view="fit", size=(320, 180), frames=40).save("newton.gif")
    assert len(taken) <= 2


def test_a_sum_over_many_rows_is_the_same_on_several_threads():
    x = np.random.default_rng(0).normal(size=(60_000, 2))
    run = gdanim.fit(x=x, y=x[:, 0] > x[:, 1] ** 2, model="logistic", scale="none", iterations=20)
    margins = np.where(x[:, 0] > x[:, 1] ** 2, 1, -1) * (run.path[:, :1] + run.path[:, 1:] @ x.T)
    assert run.losses == approx(np.logaddexp(0, -margins).mean(axis=1), rel=1e-12)
    assert run.series("accuracy") == approx((margins > 0).mean(axis=1))


def test_series_follow_the_run_down_to_rounding():
    run = gdanim.minimize("x^2 + 1", init=3, lr=0.25, iterations=100)
    x = 3 * 0.5 ** np.arange(101)
    assert run.series("gap") == approx(x**2, rel=1e-12, abs=0)
    assert run.series("gradient", [0, 70]) == approx(2 * x[[0, 70]], abs=0)
    assert run.series("distance") == approx(x, abs=0)
    with pytest.raises(gdanim.GdanimError, match="unknown series 'accuracy'"):
        run.series("accuracy")
    with pytest.raises(gdanim.GdanimError, match="none is known"):
        gdanim.minimize("exp(x)").series("gap")


def test_the_best_iteration_has_the_least_validation_loss(mtcars):
    run = gdanim.fit("sine", degree=9, validation=0.2)
    assert 0 < run.best_iteration == run.series("validation_loss").argmin() < run.iterations
    assert mtcars.best_iteration is None


def test_motion_keeps_to_the_first_swings_of_a_run_that_leaves():
    run = gdanim.minimize("x^2", lr=1.1, at="motion")
    assert run.recorded[:6] == (0, 1, 2, 3, 4, 5)


@st.composite
def datasets(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, columns = draw(st.integers(12, 60)), draw(st.integers(1, 4))
    x = random.normal(size=(rows, columns)) * 10.0 ** random.integers(-3, 4, columns)
    x += draw(st.sampled_from([0, 100]))
    return {"x": x, "y": x @ random.normal(size=columns) + random.normal(size=rows)}


scales = st.sampled_from(["standard", "features", "none"])


@given(datasets(), scales, st.floats(0.01, 0.99))
def test_a_stable_rate_never_raises_the_loss(data, scale, share):
    limit = gdanim.fit(**data, scale=scale, iterations=1).stepper.stable_below()
    losses = gdanim.fit(**data, scale=scale, lr=share * limit, iterations=200).losses
    assert (np.diff(losses) <= 1e-12 * losses[0]).all()


@given(datasets())
def test_a_converged_run_equals_least_squares(data):
    run = gdanim.fit(**data, lr="optimal", iterations=5000)
    design = np.c_[np.ones(len(data["y"])), data["x"]]
    fitted = design @ np.linalg.lstsq(design, data["y"])[0]
    assert run.status == "converged"
    assert design @ list(run.original_units.values()) == approx(fitted, abs=1e-6 * data["y"].std())


@given(datasets(), scales, st.integers(1, 2))
def test_scaled_and_original_lines_predict_the_same(data, scale, degree):
    x, y = data["x"][:, 0], data["y"]
    run = gdanim.fit(x=x, y=y, scale=scale, degree=degree, iterations=3)
    scaled = np.polyval(
        run.path[-1][::-1], x if scale == "none" else (x - x.mean()) / x.std(ddof=1)
    )
    expected = scaled * y.std(ddof=1) + y.mean() if scale == "standard" else scaled
    original = np.polyval(list(run.original_units.values())[::-1], x)
    assert original == approx(expected, abs=1e-4 * np.abs(expected).max())
