import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdanim
from gdanim.problems.formula import MATH_FUNCTIONS, parse


@pytest.mark.parametrize(
    ("formula", "value", "gradient"),
    [
        ("x^2 + 10*sin(y)", 4 + 10 * math.sin(3), [4, 10 * math.cos(3)]),
        ("-x^2 * y", -12, [-12, -4]),
        ("2^x^2 / y", 16 / 3, [16 * 4 * math.log(2) / 3, -16 / 9]),
        ("x^y", 8, [12, 8 * math.log(2)]),
        ("(x - y)**3", -1, [3, -3]),
        ("X² − pi·Y + 1e-1", 4.1 - 3 * math.pi, [4, -math.pi]),
    ],
)
def test_values_and_gradients_are_exact(formula, value, gradient):
    point = np.array([2.0, 3.0])
    assert parse(formula).value(point) == pytest.approx(value, rel=1e-14)
    assert parse(formula).gradient(point) == pytest.approx(gradient, rel=1e-14)


@pytest.mark.parametrize("name", MATH_FUNCTIONS)
def test_every_function_has_its_derivative(name):
    formula = parse(f"{name}(2*x)")
    above, below = formula.value(np.array([[0.3 + 1e-6], [0.3 - 1e-6]]))
    assert formula.gradient(np.array([0.3])) == pytest.approx([(above - below) / 2e-6], rel=1e-7)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("__import__('pathlib').Path('ran').touch()", "can't contain"),
        ("x.real", "not arithmetic"),
        ("x if x else y", "not arithmetic"),
        ("exit(x)", "unknown function"),
        ("sin(*x)", "not arithmetic"),
        ("x // 2", "not arithmetic"),
        ("x + z", "unknown name 'z'"),
        ("2x + 1", r"write \* for"),
        ("x +", "cannot read"),
        ("1 + 2", "neither x nor y"),
        ("x + 9^9^9^9", "too large"),
        ("x + 1/0", "undefined"),
        ("x + " + "9" * 400, "too large"),
        ("x+" * 600 + "x", "limit of 1000"),
        ("-" * 900 + "x", "deeper than"),
        ("(" * 300 + "x" + ")" * 300, "nested"),
        ("rosenbrok", "Did you mean 'rosenbrock'"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_but_small_arithmetic_is_refused(formula, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.minimize(formula)
    assert not Path("ran").exists()


PIECES = [
    *"xy+-*/^() .e019j,",
    "**",
    "pi",
    "sin(",
    "log(",
    "sqrt(",
    "1e308",
    " if ",
    " or ",
    "not ",
]
formulas = st.recursive(
    st.sampled_from(["x", "y", "0", "1", "2", "0.5", "1e-200", "1e200", "pi"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from([*MATH_FUNCTIONS, "-"]), inner)
    ),
    max_leaves=8,
)


@given(formulas | st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=9))
def test_any_text_descends_finitely_or_is_refused(formula):
    try:
        run = gdanim.minimize(formula, iterations=20)
    except gdanim.GdanimError:
        return
    assert np.isfinite(run.path).all()
    assert np.isfinite(run.losses).all()
