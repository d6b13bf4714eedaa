"""Iterates from the user's own loop, which these tests write out in plain numpy."""

import numpy as np
import pandas as pd
import pytest

import gdanim

SCALES = ("none", "features", "standard")


def sample(seed):
    random = np.random.default_rng(seed)
    x = random.normal(random.choice([0, 3, 50]), 10.0 ** random.integers(-1, 3), (40, 1 + seed % 3))
    y = (x / x.std(axis=0)).sum(axis=1) + random.normal(random.choice([0, 20]), 1, 40)
    return x, y * 10.0 ** random.integers(-1, 3)


def loop(x, y, scale, steps, rows=40, start=0.0):
    """The iterates of least squares on batches of this many rows, and their losses."""

    def standardized(values):
        return (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)

    terms = np.c_[np.ones(len(x)), x if scale == "none" else standardized(x)]
    target = standardized(y) if scale == "standard" else y
    rate = 0.1 / (terms**2).sum(axis=1).mean()
    random = np.random.default_rng(0)
    path = [np.full(terms.shape[1], start)]
    for _ in range(steps):
        batch = random.permutation(len(x))[:rows]
        errors = terms[batch] @ path[-1] - target[batch]
        path.append(path[-1] - rate * errors @ terms[batch] / rows)
    return path, [np.mean((terms @ point - target) ** 2) for point in path]


@pytest.mark.parametrize("scale", SCALES)
def test_full_batches_show_their_scale(scale):
    for seed in range(12):
        x, y = sample(seed)
        path, losses = loop(x, y, scale, steps=3, start=seed % 2)
        run = gdanim.replay(path, x=x, y=y)
        assert (run.objective.scaling, run.losses) == (scale, pytest.approx(losses))


@pytest.mark.parametrize("scale", SCALES)
def test_mini_batches_are_right_or_refused(scale):
    refusals = []
    for seed in range(12):
        x, y = sample(seed)
        path, losses = loop(x, y, scale, steps=[2, 300][seed % 2], rows=8)
        assert gdanim.replay(path, x=x, y=y, scale=scale).losses == pytest.approx(losses)
        try:
            found = gdanim.replay(path, x=x, y=y).losses
        except gdanim.GdanimError as error:
            refusals.append(str(error))
        else:
            assert found == pytest.approx(losses)
    assert refusals
    assert all('`scale="none"` for raw data' in refusal for refusal in refusals)


def test_data_that_is_standardized_already_needs_no_scale():
    x, y = ((own - own.mean(axis=0)) / own.std(axis=0, ddof=1) for own in sample(1))
    path, losses = loop(x, y, "none", steps=3)
    assert gdanim.replay(path, x=x, y=y).losses == pytest.approx(losses)


@pytest.mark.parametrize(
    "problem",
    [
        {"dataset": "mtcars"},
        {"dataset": "mtcars", "y": "am", "model": "logistic"},
        {"dataset": "cars", "degree": 3},
        {"dataset": "mtcars", "x": ["wt", "hp"], "lasso": 0.1},
        {"dataset": "cars", "ridge": 0.1, "validation": 0.2, "seed": 3},
        {"dataset": "cars", "fix": {"intercept": 0}, "scale": "none"},
        {"dataset": "moons", "hidden": [3, 2]},
        {"dataset": "penguins", "y": "species", "model": "logistic"},
        {"function": "himmelblau"},
    ],
    ids=str,
)
def test_a_run_s_own_path_gives_the_run_again(problem):
    run = gdanim.fit(**problem, optimizer="gd", iterations=500)
    mine = gdanim.replay(list(run.path), **problem)
    assert (mine.label, mine.lr, mine.optimizer) == ("replay", None, None)
    assert (mine.status, mine.recorded) == (run.status, run.recorded)
    assert mine.losses == pytest.approx(run.losses)


def test_a_frame_of_iterates():
    iterates = gdanim.fit("mtcars", scale="none", lr=0.01).history[["intercept", "wt"]]
    run = gdanim.replay(iterates, "mtcars", label="mine", at=[2])
    assert run.path == pytest.approx(iterates.to_numpy())
    assert dict(run.settings, iterations=0) == {
        "dataset": "mtcars",
        "scale": "none",
        "label": "mine",
        "at": (2,),
        "iterations": 0,
    }


def test_a_frame_s_columns_go_by_their_names(mtcars):
    iterates = pd.DataFrame(mtcars.path[:, ::-1], columns=["wt", "intercept"])
    assert gdanim.replay(iterates, "mtcars", scale="standard").parameters == mtcars.parameters


def test_a_callable_needs_no_gradient():
    def bowl(point):
        return (point[0] - 1) ** 2 + point[1] ** 2

    path = [[1 + 0.5**step, 0.5**step] for step in range(40)]
    for run in (
        gdanim.replay(path, bowl),
        gdanim.replay(path, function=bowl, gradient=lambda point: 2 * (point - [1, 0])),
    ):
        assert (run.status, run.losses[1]) == ("converged", 0.5)


def test_iterates_that_blow_up_have_diverged():
    run = gdanim.replay([[0, 0], [9, 9], [np.nan, 1]], "mtcars", scale="standard")
    assert (run.status, run.iterations) == ("diverged", 1)


def test_one_array_updated_in_place_is_pointed_out_on_the_caller_s_line():
    with pytest.warns(gdanim.GdanimWarning, match="store copies") as caught:
        gdanim.replay([np.ones(2)] * 5, "mtcars", scale="none")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("iterates", "settings", "cause"),
    [
        ([[0, 0, 0], [1, 1, 1]], {}, "needs 2 numbers"),
        ([[0, 0], [1]], {}, "all of one length"),
        ({0: [0, 0], 1: [1, 1]}, {}, "rows of numbers"),
        ([[0, 0]], {}, "at least one more"),
        ([[np.inf, 0], [0, 0]], {}, "must be finite"),
        ([[1, 1]] * 3, {}, "store copies"),
        ([[0, 0], [1, 1]], {"at": 2}, "`at=2` is past the last"),
        ([[0, 0], [1, 1]], {"lr": 0.1}, "replay takes no `lr`"),
        ([[0, 0], [1, 1]], {"scale": ["none", "standard"]}, "`scale` has several values"),
    ],
)
def test_mistakes(iterates, settings, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.replay(iterates, "mtcars", **settings)
