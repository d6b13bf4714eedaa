"""Formulas, named functions and callables as objectives: their minima above all."""

import math

import numpy as np
import pytest

import gdanim
from gdanim.problems.callable_function import CallableFunction
from gdanim.problems.function import FormulaFunction, NamedFunction
from gdanim.problems.landscapes import LANDSCAPES
from gdanim.problems.projection import ParameterPair


def near(function, *point):
    return function.optimum_near(np.array(point, dtype=float))


@pytest.mark.parametrize(
    ("text", "start", "minimum"),
    [
        ("e^(x+3y-0.1) + e^(x-3y-0.1) + e^(-x-0.1)", (-1, 1), (-math.log(2) / 2, 0)),
        ("x*log(x)", (2,), (1 / math.e,)),
        ("-100/(1+(x-5)^2+4*(y-2.5)^2)", (-2, 4), (5, 2.5)),
        ("-exp(-x²)", (8,), (0,)),
        ("sin(1000x)", (0.001,), (-math.pi / 2000,)),
        ("x^3 - 3x", (-0.9,), (1,)),
        ("(x - 1/3)^4 + 1", (3,), (1 / 3,)),
        ("(x - 0.3)^10", (2,), (0.3,)),
        ("(x+y-1)^4 + (x-y)^2 + 3", (2, 0.3), (0.5, 0.5)),
        ("|x - 1/3| + (y - √2)² + 5", (2, 2), (1 / 3, math.sqrt(2))),
        ("|x - y| + 0.1(x+y)²", (2, 0.5), (0, 0)),
        ("8|y - x²| + (1-x)²", (-1, 2), (1, 1)),
        ("max(|x-1|, |y+2|, |z|)", (4, 3, 2), (1, -2, 0)),
        ("sqrt(|x|)", (2,), (0,)),
        ("max(0, 1-θ)", (-2,), (1,)),
        ("max(0, 1-θ)", (4.56789,), (4.56789,)),
        ("(x² + y² - 1)²", (4, 3), (0.8, 0.6)),
        ("(x + 2y - 1)²", (2, 1), (1.4, -0.2)),
        ("y²", (math.pi, 1), (math.pi, 0)),
        ("+".join(f"100(x{n + 1}-x{n}²)²+(1-x{n})²" for n in range(1, 10)), [0.5] * 10, [1] * 10),
    ],
    ids=lambda value: str(value)[:25],
)
def test_the_nearby_minimum_is_found_to_full_precision(text, start, minimum):
    assert near(FormulaFunction(text), *start) == pytest.approx(minimum, rel=1e-14, abs=1e-14)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        *[(unbounded, (1,)) for unbounded in ("x", "-x^2", "x^3")],
        *[(level, (0,)) for level in ("-x^2", "x^3")],
        *[(edge, (1,)) for edge in ("log(x)", "sqrt(x - 1/3)", "x^1.5")],
        *[(pole, (1,)) for pole in ("tan(x)", "log(|x² - 2|)", "-1/x")],
        *[(tail, (1,)) for tail in ("exp(-x)", "1/x", "tanh(x)", "atan(x)", "log(1 + e^-x)")],
        *[(saddle, (0, 0)) for saddle in ("x² - y²", "x³ - 3x*y²", "x² + y")],
        *[(tail, (1, 1)) for tail in ("e^-x + y²", "e^(-x-y) + (x-y)² + 1", "(x*y-1)² + x²")],
        ("exp(-x)", (800,)),
        ("-exp(-(x-100)²)", (0,)),
    ],
    ids=str,
)
def test_what_is_not_a_minimum_is_not_given_as_one(text, start):
    assert near(FormulaFunction(text), *start) is None


def test_from_a_saddle_the_minimum_lies_beyond_it():
    assert np.abs(near(FormulaFunction("x² - 2y² + y⁴"), 0, 0)).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("text", "minimum"),
    [
        ("0.1*(x-1e9)^2", [1e9]),
        ("0.3(x+7e12)^2 + (y-0.1)^2/3", [-7e12, 0.1]),
        ("(x+y-3e8)^2 + 0.7(x-y-1e8)^2", [2e8, 1e8]),
        ("1e-8(x-3)^2 + 1e8(y-0.1)^2", [3, 0.1]),
        ("(x-1e9)^4", [1e9]),
    ],
)
def test_a_far_or_lopsided_bowl_has_its_exact_bottom(text, minimum):
    function = FormulaFunction(text)
    optimum = function.optimum_near(np.zeros(len(minimum)))
    assert (optimum.tolist(), function.loss(optimum)) == (minimum, 0)


def test_a_quadratic_knows_its_curvature_and_its_gap_without_cancellation():
    function = FormulaFunction("x² + x*y + y² + 1e6")
    assert function.curvature == pytest.approx((1, 3))
    assert function.excess(np.array([[1e-9, 0]]), function.minima[0]) / 1e-18 == pytest.approx([1])
    assert FormulaFunction("x² - y²").curvature is FormulaFunction("(x + y)²").curvature is None


@pytest.mark.parametrize(
    ("text", "is_convex", "is_global"),
    [
        ("x² + x*y + y²", True, True),
        ("e^(x+y) + e^-x + |y| + max(0, 1-x)² - log(y+9)", True, True),
        ("x^4/4 + x² + 5y² + x*y", True, True),
        ("x^4 + x² + y² - 3x*y + y^4", False, False),
        ("(1-x)² + 100(y-x²)²", False, True),
        ("-100/(1 + x² + y²)", False, True),
        ("sin(x) + cos(y)", False, True),
        ("(x²-1)² + x/4 + y²", False, False),
        ("min((x-1)² + 1, (x+3)²) + y²", False, False),
        ("x³ - 3x + y²", False, False),
    ],
)
def test_only_what_is_proved_is_called_convex_or_global(text, is_convex, is_global):
    function = FormulaFunction(text)
    assert (function.is_convex, function.is_global(near(function, 1, 1))) == (is_convex, is_global)


def test_a_quadratic_is_profiled_and_other_formulas_are_sliced():
    places = np.array([[[2.0, 5.0], [0.0, -1.0]]])
    bowl = ParameterPair(FormulaFunction("(x-1)² + (y-x)² + (y-z)²"), (2, 0))
    z, x = np.moveaxis(places, -1, 0)
    assert not bowl.is_slice
    assert bowl.loss(places) == pytest.approx((x - 1) ** 2 + (x - z) ** 2 / 2)
    other = ParameterPair(FormulaFunction("x⁴ + |y| + z²"), (2, 0), anchor=np.full(3, 7.0))
    assert other.is_slice
    assert other.loss(places) == pytest.approx(x**4 + 7 + z**2)


@pytest.mark.parametrize(
    ("name", "point", "value"),
    [
        ("rastrigin", (0.5, 1), 21.25),
        ("ackley", (1, 1), 20 - 20 * math.exp(-0.2)),
        ("six-hump-camel", (0.0898420131, -0.7126564030), -1.0316284535),
    ],
)
def test_named_functions_have_their_known_values(name, point, value):
    assert NamedFunction(LANDSCAPES[name]).loss(np.array(point, dtype=float)) == pytest.approx(
        value
    )


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_named_function_lists_true_minima_with_the_lowest_among_them(name):
    landscape = LANDSCAPES[name]
    function = FormulaFunction(landscape.formula)
    for minimum in np.array(landscape.minima, dtype=float):
        assert function.optimum_near(minimum + 1e-3) == pytest.approx(minimum, abs=1e-14)
    grid = np.stack(np.meshgrid(*(np.linspace(*side, 101) for side in landscape.window)), -1)
    assert function.loss(grid).min() >= NamedFunction(landscape).lower_bound


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_named_function_s_rates_descend_inside_its_window(name):
    low, high = np.transpose(LANDSCAPES[name].window)
    for optimizer, rate in LANDSCAPES[name].rates.items():
        run = gdanim.minimize(name, optimizer=optimizer)
        assert run.lr == rate
        assert ((low <= run.path) & (run.path <= high)).all(), optimizer
        assert run.loss - run.optimum["loss"] < 0.5 * (run.losses[0] - run.optimum["loss"])


def test_a_named_function_tells_its_local_minima_from_the_global():
    rastrigin = NamedFunction(LANDSCAPES["rastrigin"])
    local, best = near(rastrigin, 1.2, 0.1), near(rastrigin, 0.2, 0.1)
    assert local == pytest.approx([0.99495864, 0])
    assert (rastrigin.is_global(local), rastrigin.is_global(best)) == (False, True)


def test_a_callable_of_many_variables_has_names_a_hessian_and_a_minimum():
    centre = np.arange(4.0)
    function = CallableFunction(
        lambda p: np.cosh(p - centre).sum(), lambda p: np.sinh(p - centre), [0] * 4
    )
    assert (function.names[3], function.symbols[3]) == ("x4", "x₄")
    assert function.hessian(np.zeros(4)) == pytest.approx(np.diag(np.cosh(centre)))
    assert near(function, 0, 0, 0, 0) == pytest.approx(centre, abs=1e-14)


def test_a_callable_s_domain_and_asymptote_are_understood():
    logarithm = CallableFunction(lambda p: math.log(p[0]), lambda p: [1 / p[0]], [1])
    assert np.isnan(logarithm.loss(np.array([-1.0])))
    assert near(logarithm, 1) is None
    decay = CallableFunction(lambda p: math.exp(-p[0]), lambda p: [-math.exp(-p[0])], [1])
    assert near(decay, 1) is None


def bowl(point):
    x, y = point
    return x**2 + y**2


@pytest.mark.parametrize(
    ("value", "gradient", "start", "cause"),
    [
        (bowl, np.sign, [1, 2, 3], r"'bowl' raised ValueError when given the array \[1, 2, 3\]"),
        (lambda x, y: x * y, np.sign, [1, 2], "function raised TypeError .* argument: 'y'"),
        (bowl, lambda p: p[2], [1, 2], "gradient raised IndexError"),
        (lambda p: None, np.sign, [1], "must return 1 real number, but returned 'None'"),
        (lambda p: "1", np.sign, [1], "returned '1'"),
        (lambda p: 1j, np.sign, [1], "returned '1j'"),
        (np.square, np.sign, [1, 2], "returned 2 numbers"),
        (bowl, lambda p: [1, [2, 3]], [1, 2], "gradient must return 2 real numbers"),
        (np.sum, np.sign, [1] * 11, "at most 10 variables"),
    ],
)
def test_a_callable_that_fails_is_told_why(value, gradient, start, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.minimize(value, gradient, init=start)
