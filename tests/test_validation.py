import numpy as np
import pandas as pd
import pytest
from objectives import SOFTMAX, objective_of
from pytest import approx  # noqa: PT013

import gdanim


def held_out(seed=0, **settings):
    return objective_of(x=np.arange(40), y=np.cos(np.arange(40)), seed=seed, **settings).validation


@pytest.mark.parametrize(
    "settings", [{}, {"degree": 5}, {"lasso": 0.1}, {"hidden": [4]}, {"batch_size": 8}], ids=str
)
def test_nothing_of_the_held_out_rows_reaches_the_scaling_or_the_fit(settings):
    x, y = np.arange(40.0), np.cos(np.arange(40) / 5)
    settings = settings | {"iterations": 30}
    run = gdanim.fit(x=x, y=y, validation=0.25, **settings)
    is_held = np.isin(x, run.objective.validation.x)
    assert is_held.sum() == 10
    spoilt = gdanim.fit(x=x + 1e3 * is_held, y=y - 1e3 * is_held, validation=0.25, **settings)
    without = gdanim.fit(x=x[~is_held], y=y[~is_held], **settings)
    for other in (spoilt, without):
        assert np.array_equal(other.path, run.path)
        assert other.original_units == run.original_units
        assert np.array_equal(other.objective.minima, run.objective.minima)


def test_the_validation_loss_is_the_plain_loss_of_the_held_out_rows():
    run = gdanim.fit("cars", validation=0.3, ridge=0.5, iterations=20)
    training, held = run.objective.data, run.objective.validation
    intercept, slope = run.original_units.values()
    errors = (intercept + slope * held.x[:, 0] - held.y) / training.y.std(ddof=1)
    assert run.series("validation_loss")[-1] == approx(np.mean(errors**2))


def test_the_seed_draws_the_rows_and_a_larger_share_adds_to_them():
    rows = set(held_out(validation=0.25).x[:, 0])
    assert rows != set(held_out(seed=1, validation=0.25).x[:, 0])
    assert rows < set(held_out(validation=0.5).x[:, 0])


def test_compared_runs_share_a_split_even_if_their_seeds_differ():
    first, second = gdanim.compare("cars", validation=0.3, seed=[1, 2], degree=[1, 2], iterations=1)
    assert first.objective.validation.key == second.objective.validation.key


@pytest.mark.parametrize("seed", range(3))
def test_classes_are_held_out_in_proportion(seed):
    held = objective_of(**SOFTMAX, validation=0.25, seed=seed, ridge=0.1).validation
    assert np.bincount(held.y.astype(int)) == approx(0.25 * np.array([151, 68, 123]), abs=0.99)


def test_rare_classes_and_categories_keep_a_row_to_train_on():
    table = pd.DataFrame({"x": list("aaaaabbbbbcd"), "y": list("pqpqpqpqprpq")})
    for seed in range(10):
        training = objective_of(table, model="logistic", validation=0.4, seed=seed, ridge=1).data
        assert set(training.y) == {0, 1, 2}
        assert training.x.any(axis=0).all()


@pytest.mark.parametrize("share", [0.2, 0.25, 0.3])
def test_the_sine_is_fitted_too_stiffly_then_well_then_too_closely(share):
    runs = gdanim.compare("sine", degree=[1, 3, 9], validation=share)
    stiff, right, wild = (run.series("validation_loss")[-1] for run in runs)
    assert 2 * right < min(stiff, wild)


def test_a_column_left_constant_is_refused():
    x = np.arange(40) == held_out(validation=0.25).x[0, 0]
    with pytest.raises(gdanim.GdanimError, match="constant in the rows left"):
        gdanim.fit(x=x.astype(float), y=np.arange(40), validation=0.25)
