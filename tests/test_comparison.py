"""Comparing runs: pairing values up, telling runs apart, and varying one."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gdanim
from gdanim.descent.comparison import differences
from gdanim.descent.method import Method
from gdanim.descent.recipe import vary
from gdanim.problems.problem import Problem
from gdanim.settings import declared_in


def compare(dataset="mtcars", **settings):
    return gdanim.compare(dataset, **{"iterations": 5} | settings)


def labels(runs):
    return [run.label for run in runs]


def test_values_pair_up_and_a_lone_one_holds_for_all():
    runs = gdanim.compare("mtcars", optimizer=["gd", "adam"], lr=[5, 0.1], init=[0, 0])
    assert labels(runs) == ["gd, lr=5", "adam, lr=0.1"]
    assert [run.status for run in runs] == ["diverged", "converged"]
    assert [run.path[0].tolist() for run in runs] == [[0, 0], [0, 0]]


# For each setting that compares: two values, and what else they need.
PAIRS = {
    "scale": (["none", "features"], {}),
    "model": (["linear", "logistic"], {"y": "am"}),
    "degree": ([1, 3], {}),
    "loss": (["mse", "sse"], {}),
    "ridge": ([0, 0.1], {}),
    "lasso": ([0.1, 0.2], {}),
    "validation": ([0.25, 0.5], {}),
    "hidden": ([(3,), (3, 2)], {}),
    "activation": (["tanh", "relu"], {"hidden": 3}),
    "lr": (["optimal", 0.1], {}),
    "iterations": ([3, 4], {}),
    "epochs": ([3, 4], {"iterations": None, "batch_size": 8}),
    "tol": ([10, 1e-9], {}),
    "init": ([(0, 0), (1, 2)], {}),
    "seed": ([1, 2], {}),
    "optimizer": (["gd", "adam"], {}),
    "momentum": ([0.5, 0.9], {"optimizer": "momentum"}),
    "rho": ([0.5, 0.9], {"optimizer": "rmsprop"}),
    "beta1": ([0.5, 0.9], {"optimizer": "adam"}),
    "beta2": ([0.5, 0.9], {"optimizer": "adam"}),
    "eps": ([0.1, 1e-8], {"optimizer": "adam"}),
    "armijo": ([0.01, 0.49], {"lr": "backtracking", "scale": "none"}),
    "shrink": ([0.3, 0.8], {"lr": "backtracking"}),
    "batch_size": (["full", 4], {}),
    "decay": ([0, 0.5], {}),
    "function": (["beale", "x^2 + y^2"], {"dataset": None}),
}


@pytest.mark.parametrize(
    "name", [name for name, own in declared_in(Problem, Method).items() if own.compares]
)
def test_each_compared_value_gives_the_run_that_it_gives_alone(name):
    values, others = PAIRS[name]
    others = {"lr": 1e-3} | others
    runs = compare(**others | {name: values})
    assert differences(runs) == [{name: value} for value in values]
    assert not np.array_equal(runs[0].path, runs[1].path)
    for run, value in zip(runs, values, strict=True):
        (alone,) = compare(**others | {name: value})
        assert np.array_equal(run.path, alone.path)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["gd, lr=0.01"]),
        ({"seed": range(1, 3)}, ["seed=1", "seed=2"]),
        ({"lr": np.array([0.1, 0.2])}, ["lr=0.1", "lr=0.2"]),
        ({"lr": [None, 0.2]}, ["lr=0.01", "lr=0.2"]),
        ({"lr": ["optimal", "exact"]}, ["lr=0.507937 (optimal)", "lr=exact"]),
        ({"lr": [0.1, 0.1]}, ["gd, lr=0.1 #1", "gd, lr=0.1 #2"]),
        ({"optimizer": ["gd", "rmsprop", "adam"]}, ["gd", "rmsprop", "adam"]),
        ({"degree": [1, 3, 9]}, ["degree=1", "degree=3", "degree=9"]),
        ({"ridge": [0.1, 0], "lasso": [0, 0.1]}, ["ridge=0.1", "lasso=0.1"]),
        ({"hidden": ["none", 4], "activation": "relu"}, ["hidden=none", "hidden=4"]),
        ({"hidden": [[4], [4, 4]]}, ["hidden=4", "hidden=(4, 4)"]),
        ({"hidden": [4, 4], "label": "one network"}, ["one network"]),
        ({"batch_size": ["full", 1000]}, ["batch_size=full", "batch_size=1000"]),
        ({"tol": [None, 0.5]}, ["tol=none", "tol=0.5"]),
        ({"degree": [1, 2], "init": [[0, 0], [0, 0, 0]]}, ["degree=1", "degree=2"]),
        (
            {"optimizer": ["gd", "momentum", "momentum"], "momentum": ["default", 0.5, 0.9]},
            ["gd", "momentum, momentum=0.5", "momentum, momentum=0.9"],
        ),
        ({"lr": [0.1, 0.2], "label": ["slow, steady", "bold"]}, ["slow, steady", "bold"]),
    ],
    ids=str,
)
def test_a_label_is_what_differs(settings, expected):
    assert labels(compare(**settings)) == expected


def test_only_the_user_s_label_is_among_the_settings():
    assert "label" not in compare()[0].settings
    assert compare(label="mine")[0].settings["label"] == "mine"


def test_runs_from_separate_calls_are_told_apart():
    def between(one, other):
        return differences(compare(**one) + compare(**other))

    assert between({}, {"x": ["wt", "hp"]}) == [{"x": ("wt",)}, {"x": ("wt", "hp")}]
    assert between({}, {"y": "hp"}) == [{"y": "mpg"}, {"y": "hp"}]
    assert between({}, {"dataset": "cars"}) == [{"dataset": "mtcars"}, {"dataset": "cars"}]
    assert between({}, {"x": "wt", "lr": 0.01, "scale": "standard", "optimizer": "gd"}) == [{}, {}]
    frames = [pd.DataFrame({name: [1, 2, 4], "b": [2, 5, 6]}) for name in "ac"]
    assert between(*({"dataset": own} for own in frames)) == [{"x": ("a",)}, {"x": ("c",)}]
    functions = [gdanim.minimize(name, iterations=2) for name in ("beale", "x^2")]
    assert differences(functions) == [{"function": "beale"}, {"function": "x^2"}]


def test_compared_runs_hold_out_the_same_rows():
    first, second = compare(seed=[1, 2], degree=[1, 2], validation=0.25)
    (alone,) = compare(seed=2, validation=0.25)
    held_out = [run.objective.validation.x.tolist() for run in (first, second, alone)]
    assert held_out[0] == held_out[1] != held_out[2]
    assert vary(second, seed=7, degree=3).objective.validation.x.tolist() == held_out[0]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"lr": [1, 2], "degree": [1, 2, 3]}, "`degree` 3 times and `lr` 2 times"),
        ({"seed": range(10**12)}, "past the limit"),
        ({"lr": []}, "`lr`: an empty list"),
        ({"lr": [1, 2], "label": "one"}, "2 runs and 1 name"),
        ({"label": ["a", "b"]}, "1 run and 2 names"),
        ({"momentum": 0.9}, '`momentum` needs `optimizer="momentum"` or `"nesterov"`'),
        ({"optimizer": ["gd", "momentum"], "momentum": [0.5, 0.9]}, "`momentum=0.5` pairs with"),
        ({"activation": "tanh"}, "`activation` needs"),
        ({"armijo": 0.1}, "`armijo` needs"),
        ({"seed": [1, 2], "init": [0, 0]}, "`seed` makes no difference"),
        ({"dataset": None, "function": "beale", "seed": [1, 2]}, "`seed` makes no difference"),
        ({"dataset": None, "function": "x^2", "degree": 1}, "`degree` is for data"),
        ({"dataset": None, "function": "x^2", "batch_size": "full"}, "`batch_size` is for data"),
        ({"y": "am", "model": "logistic", "loss": "mse"}, "`loss"),
    ],
    ids=str,
)
def test_no_value_is_dropped_in_silence(settings, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        compare(**settings)


@pytest.mark.parametrize(
    "change",
    [{"lr": 0.3}, {"degree": 2, "ridge": 0.1}, {"lr": None}, {"init": [1, 2]}, {"hidden": [2, 2]}],
    ids=str,
)
def test_vary_gives_the_run_of_those_settings_without_the_file(change):
    pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 5, 6, 9]}).to_csv("data.csv", index=False)
    settings = {"lr": 0.1, "iterations": 20, "at": [3]}
    run, expected = gdanim.fit("data.csv", **settings), gdanim.fit("data.csv", **settings | change)
    Path("data.csv").unlink()
    varied = vary(run, **change)
    assert np.array_equal(varied.path, expected.path)
    assert (varied.settings, varied.label) == (expected.settings, expected.label)
    assert varied.recorded == (0, 3, 20)


def test_vary_takes_epochs_in_place_of_iterations():
    (run,) = compare(batch_size=8)
    assert vary(run, epochs=2).iterations == 8


def test_vary_refuses_what_a_new_run_would(mtcars):
    for change, cause in [("momentum", "needs"), ("lrr", "Did you mean 'lr'"), ("degree", "whole")]:
        with pytest.raises(gdanim.GdanimError, match=cause):
            vary(mtcars, **{change: 0.5})
    with pytest.raises(gdanim.GdanimError, match="is for data"):
        vary(gdanim.minimize("beale", iterations=2), degree=2)
    with pytest.raises(gdanim.GdanimError, match="a replay"):
        vary(gdanim.replay(mtcars.path, "mtcars"), lr=0.1)
