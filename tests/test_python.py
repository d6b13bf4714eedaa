"""The Python calls, as a user gets them wrong and right."""

import pickle

import numpy as np
import pandas as pd
import pytest
from support import files_here

import gdanim
from gdanim import execution
from gdanim.request import RENDER_SETTINGS, RenderRequest
from gdanim.settings import declared_in


def refusal(call, *arguments, **settings):
    with pytest.raises(gdanim.GdanimError) as caught:
        call(*arguments, **settings)
    return str(caught.value)


def test_a_misspelt_keyword_gets_the_nearest(mtcars):
    assert "Did you mean 'iterations'" in refusal(gdanim.fit, "mtcars", iteration=5)
    assert "Did you mean 'lr'" in refusal(gdanim.fit, "mtcars", learning_rate=5)
    assert "Did you mean 'view'" in refusal(gdanim.animate, mtcars, views="fit")


def test_a_keyword_of_another_call_names_that_call(mtcars):
    assert refusal(gdanim.fit, "mtcars", view="fit").endswith("It is for: animate, draw, render")
    assert "It is for: fit, minimize, compare" in refusal(gdanim.animate, mtcars, at=[1])
    assert "gdanim.compare" in refusal(gdanim.fit, "mtcars", lr=[0.1, 0.2])


@pytest.mark.parametrize("name", declared_in(*RENDER_SETTINGS))
@pytest.mark.parametrize("value", [object(), {"a": object()}, [[object()]]], ids=type)
def test_a_value_of_the_wrong_type_is_refused_by_its_keyword(name, value):
    message = refusal(gdanim.render, **{"dataset": "mtcars", name: value})
    assert f"`{name}" in message
    assert "--" not in message


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"dataset": "mtcars"}, "a dict"),
        ("mtcars", "'mtcars'"),
        ([], "an empty list"),
        ([[1]], "a list"),
        (np.zeros((3, 2)), "an array"),
        (pd.DataFrame({"a": [1]}), "a DataFrame"),
    ],
    ids=type,
)
def test_animate_says_what_it_was_given(given, named):
    assert refusal(gdanim.animate, given).endswith(f"not {named}")


def test_a_dataset_of_the_wrong_type_says_what_would_do():
    assert "a DataFrame, not a dict" in refusal(gdanim.fit, {"x": [1, 2], "y": [3, 5]})


def test_numpy_s_numbers_are_numbers():
    run = gdanim.fit("cars", lr=np.float32(0.5), iterations=np.int64(4), at=np.array([2]))
    assert (run.lr, run.recorded) == (0.5, (0, 2, 4))


def bowl(point):
    return point @ point


def slope(point):
    return 2 * point


@pytest.mark.parametrize(
    ("function", "gradient", "cause"),
    [
        (lambda x, y: x + y, slope, "missing 1 required"),
        (lambda point: point[5], slope, "IndexError"),
        (lambda point: None, slope, "None"),
        (lambda point: "small", slope, "small"),
        (lambda point: point, slope, "2 numbers"),
        (lambda point: float("abc"), slope, "abc"),
        (bowl, lambda point: 1.0, "1 number"),
        (bowl, "2x", "`gradient` must be a callable"),
        ("x^2 + y^2", slope, "goes with a callable"),
    ],
)
def test_a_callable_that_fails_is_traced_to_its_cause(function, gradient, cause):
    assert cause in refusal(gdanim.minimize, function, gradient, init=[1, 2])


def test_a_callable_can_be_compared():
    runs = gdanim.compare(
        function=bowl, gradient=slope, init=[[1, 2], [3, 4]], lr=0.25, iterations=1
    )
    assert [run.path[-1].tolist() for run in runs] == [[0.5, 1], [1.5, 2]]


def test_one_gradient_is_not_taken_for_two_functions():
    assert "several functions" in refusal(
        gdanim.compare, function=[bowl, np.sum], gradient=slope, init=[1, 2]
    )


def test_too_many_predictors_are_refused():
    assert "limit of 200" in refusal(gdanim.fit, x=np.eye(201), y=np.arange(201))


def test_arrays_come_in_pairs():
    assert "both `x` and `y`" in refusal(gdanim.fit, x=[1, 2, 3])
    assert "give `dataset`" in refusal(gdanim.fit, x="wt", y="mpg")


def test_the_settings_of_a_run_cannot_be_changed(mtcars):
    with pytest.raises(TypeError):
        mtcars.settings["lr"] = 1


def test_a_run_can_be_pickled(mtcars):
    assert pickle.loads(pickle.dumps(mtcars)).summary() == mtcars.summary()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"dataset": "mtcars", "init": [[0, 0], [1, 2, 3]]}, "needs 2 numbers"),
        ({"dataset": "mtcars", "x": "weight"}, "weight"),
        ({"function": "rosenbrock", "lr": "optimal"}, "optimal"),
        ({"function": "log(x)", "init": -1}, "start"),
    ],
)
def test_check_finds_what_would_fail(settings, cause):
    assert cause in refusal(execution.check, RenderRequest.of(settings))


def test_check_neither_descends_nor_draws():
    points = []

    def watched(point):
        points.append(point)
        return slope(point)

    execution.check(RenderRequest.of({"function": bowl, "init": [1, 2], "lr": 0.1}, watched))
    assert 0 < len(points) < 10
    assert files_here() == []


def test_each_formula_has_a_short_safe_file_name_of_its_own():
    def stem(formula):
        (output,) = RenderRequest.of({"function": formula}).outputs
        assert output.parent.name == "outputs"
        return output.stem

    formulas = ["x+y", "x-y", "x*y", "x/y", "x^y", "θ^2", "φ^2", "x+" * 40 + "1", "x+" * 40 + "2"]
    stems = [stem(formula) for formula in formulas]
    assert len(set(stems)) == len(stems)
    assert all(len(own) < 40 and own.isascii() and own.replace("-", "").isalnum() for own in stems)
    assert stem("x^2 + 10*y^2") == stem("x^2+10*y^2")
    assert stem("x^2 + 10*y^2").startswith("x2-10-y2-")
    assert stem("Beale") == "beale"


def test_a_category_given_as_an_array_is_data_and_not_a_list_of_columns():
    frame = pd.DataFrame({"ward": ["north", "south"] * 3, "cost": [1, 5, 2, 6, 3, 7]})
    run = gdanim.fit(x=frame.ward, y=frame.cost)
    assert run.original_units == pytest.approx({"intercept": 2, "ward[south]": 4})
    assert "different orders" in refusal(gdanim.fit, x=frame.ward, y=frame.cost[::-1])
    for kind in (pd.Series, np.array, list, tuple):
        assert not gdanim.fit(x=kind(frame.ward), y=frame.cost).settings  # which files hold
