"""Reading, differentiating and typesetting formulas."""

import math
import random
import re
from pathlib import Path

import numpy as np
import pytest

import gdanim
from gdanim.problems.formula.expression import FUNCTIONS
from gdanim.problems.function import FormulaFunction

TWO_THREE = np.array([2.0, 3.0])


def at_two_three(text):
    function = FormulaFunction(text)
    return float(function.loss(TWO_THREE[: len(function.names)]))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x^2 * y", -12),
        ("2^x^2 / y", 16 / 3),
        ("(x - y)**3", -1),
        ("X² − pi·Y + 1e-1", 4.1 - 3 * math.pi),
        ("SIN(X) + E^x + x", math.sin(2) + math.e**2 + 2),
        ("y^2", 9),
        ("e^-x^2/2", math.exp(-4) / 2),
        ("1/2*x + x/2/y", 1 + 1 / 3),
        ("2x + 1e-3y + 2e", 4.003 + 2 * math.e),
        ("x1^2 + 2x2^2", 22),
        ("3(x+1) + (x-1)(x+2) + x(1-y)", 9 + 4 - 4),
        ("x²y³ + x⁻¹", 108.5),
        ("x^2 y + e^x sin(y)", 12 + math.e**2 * math.sin(3)),
        ("|x-y| + 2|y| + ||x|-5| + |x||y|", 1 + 6 + 3 + 6),
        ("x·cos(0.15πx)", 2 * math.cos(0.3 * math.pi)),
        ("½(x² + 10y²)", 47),
        ("sin x cos y + sin²(x) + cos^2 x", math.sin(2) * math.cos(3) + 1),
        ("√x/2 + 2√(y+1)", math.sqrt(2) / 2 + 4),
        ("e^{-x} + log2(x) + arctan(x)", math.exp(-2) + 1 + math.atan(2)),
        ("max(0, 1-θ) + min(θ, 5, 1.5)", 1.5),
        ("f(x, y) = xy^2 + xsin(y) + xe^y", 18 + 2 * math.sin(3) + 2 * math.e**3),
        ("f(y, x) = y - x", -1),
        ("𝑥² − 𝜃", 1),
    ],
)
def test_a_formula_means_what_a_reader_takes_it_to(text, value):
    assert at_two_three(text) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "symbol", "names", "symbols"),
    [
        ("J(w) = (w-3)²", "J", "w", "w"),
        ("x10 + x2 + x_1*x₁", "f", "x_1 x2 x10", "x₁ x₂ x₁₀"),
        ("z + x + y", "f", "x y z", "x y z"),
        ("gamma + beta*α", "f", "α beta gamma", "α β γ"),
        ("L(w, b) = (wb - 1)^2", "L", "w b", "w b"),
        ("J(θ) = theta1^2 + θ_0^2", "J", "θ_0 theta1", "θ₀ θ₁"),
        ("f(a, A, c) = a - A", "f", "a A c", "a A c"),
        ("(slope - 2)^2 + 2intercept^2", "f", "intercept slope", "intercept slope"),
        ("y = x^2", "y", "x", "x"),
        ("Y^2", "f", "x y", "x y"),
        ("f(y) = y^2", "f", "y", "y"),
    ],
)
def test_variables_keep_their_names_and_take_their_order(text, symbol, names, symbols):
    function = FormulaFunction(text)
    assert function.symbol == symbol
    assert function.names == tuple(names.split())
    assert function.symbols == tuple(symbols.split())


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("1/2x", ["(1/2)*x", "1/(2*x)"]),
        ("y/2 (x+1)", ["(y/2)*(x+1)", "y/(2*(x+1))"]),
        ("f(x, y) = 1/xy", ["(1/x)*y", "1/(x*y)"]),
        ("2^3x", ["2^3*x", "2^(3*x)"]),
        ("e^-2 x", ["e^-2*x", "e^(-2*x)"]),
        ("x^2y", ["x^2*y", "x^(2*y)"]),
        ("sin x^2", ["sin(x^2)", "sin(x)^2"]),
        ("sin x/2", ["sin(x/2)", "sin(x)/2"]),
        ("√2x", ["sqrt(2x)", "sqrt(2)x"]),
        ("(x+1)2", ["(x+1)*2", "(x+1)^2"]),
        ("sinx", ["sin(x)"]),
        ("f(x) = sinx", ["sin(x)"]),
        ("1 + cost", ["cos(t)"]),
        ("xy + 1", ["x*y"]),
        ("2pix", ["pi*x"]),
        ("f(a, ab, bc, c) = abc", ["a*bc", "ab*c"]),
    ],
)
def test_what_could_be_read_two_ways_is_refused_with_how_to_write_it(text, ways):
    with pytest.raises(gdanim.GdanimError, match=re.escape(f"Write {' or '.join(ways)}")):
        gdanim.minimize(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('pathlib').Path('ran').touch()", "can't contain"),
        ("x.real", "can't contain"),
        ("x[0]", "x_1"),
        ("exit(x)", "unknown function 'exit'"),
        ("g(x)", "unknown function 'g'"),
        ("xsin(x)", r"x\*sin"),
        ("x squared", r"x\*squared"),
        ("sin^-1(x)", "after its brackets"),
        ("sin2x", "brackets"),
        ("x²^3", "needs brackets"),
        ("|2|x|-1|", r"abs\("),
        ("0,5x", "take a point"),
        ("1 000x", "sign is missing"),
        ("x // 2", "cannot read"),
        ("(x + 1", r"'\)' must come"),
        ("max(x)", "two or more"),
        ("a + A", "only in case"),
        ("f(x) = a*x", "not on the left side"),
        ("f(x) = x + x2", "both x and x2"),
        ("f(x, x) = x", "twice"),
        ("f(e) = e^2", "constant"),
        ("y = x + y", "both sides"),
        ("x^2 = 4", "left side"),
        ("1 + 2", "no variable"),
        ("x + 9^9^9^9", "too large"),
        ("x + 1/0", "undefined"),
        ("x + " + "9" * 400, "too large"),
        ("+".join(f"x{n}" for n in range(11)), "limit of 10 variables"),
        ("x+" * 600 + "x", "limit of 1000"),
        ("x+" * 200 + "x", "deeper than"),
        ("-" * 900 + "x", "deeper than"),
        ("(" * 300 + "x" + ")" * 300, "deeper than"),
        ("sin(" * 190 + "x" + ")" * 190, "deeper than"),
        ("rosenbrok", "Did you mean 'rosenbrock'"),
        ("six hump camel", "Did you mean 'six-hump-camel'"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_but_small_arithmetic_is_refused(text, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.minimize(text)
    assert not Path("ran").exists()


def test_a_formula_at_the_limit_of_depth_has_its_derivatives():
    function = FormulaFunction("sin(" * 99 + "x" + ")" * 99)
    assert function.gradient(np.zeros(1)) == 1
    assert function.hessian(np.zeros(1)) == 0


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        ("x^2+10*y^2", "x² + 10y²"),
        ("(1-x)**2 + 100*(y-x^2)^2", "(1 − x)² + 100(y − x²)²"),
        ("x1^2 + 2*x_2^-12 - x1*x_2", "x₁² + 2x₂⁻¹² − x₁x₂"),
        ("J(theta) = max(0, 1-theta, -1)", "max(0, 1 − θ, −1)"),
        ("x*cos(0.15*pi*x)", "x·cos(0.15πx)"),
        ("1/2*x*y + 2*abs(x) + sqrt(y)", "(1/2)x·y + 2|x| + √(y)"),
        ("((x)) - -y * e^(-x^2)", "x − (−y·exp(−x²))"),
    ],
)
def test_typesetting(text, typeset):
    assert FormulaFunction(text).formula == typeset


@pytest.mark.parametrize(
    ("text", "point", "gradient", "hessian"),
    [
        ("x^3*y", (2, 3), (36, 8), [[36, 12], [12, 0]]),
        ("x^y", (1, 3), (3, 0), [[6, 1], [1, 0]]),
        ("x^1 + y^2 + x^0", (0, 0), (1, 0), [[0, 0], [0, 2]]),
        ("max(x², y) + |y|", (2, -3), (4, -1), [[2, 0], [0, 0]]),
        ("max(1, sqrt(x)) + y", (0, 0), (0, 1), [[0, 0], [0, 0]]),
    ],
)
def test_derivatives_are_exact(text, point, gradient, hessian):
    function, point = FormulaFunction(text), np.array(point, dtype=float)
    with np.errstate(all="ignore"):
        assert tuple(function.gradient(point)) == gradient
    assert function.hessian(point).tolist() == hessian


def slopes(function, point):
    steps = 1e-6 * np.eye(len(point))
    return np.array([function(point + step) - function(point - step) for step in steps]) / 2e-6


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_its_first_and_second_derivatives(name):
    function = FormulaFunction(f"{name}(x*y², x^3)" if name in ("min", "max") else f"{name}(x*y²)")
    point = np.array([0.4, 1.3])
    assert function.gradient(point) == pytest.approx(slopes(function.loss, point), abs=1e-7)
    assert function.hessian(point) == pytest.approx(slopes(function.gradient, point), abs=1e-7)


SPELLINGS = [["x1", "x_1", "x₁"], ["y"], ["theta", "θ"], ["slope"]]
LEFT_SIDE = "f(x1, y, θ, slope) = "
REFERENCES = {name: getattr(math, name, None) for name in FUNCTIONS} | {"ln": math.log, "abs": abs}


def invented(rng, point, depth):
    """A formula in one of its spellings, how tightly it binds, and its value by Python's math."""

    def operand(least):
        text, binding, value = invented(rng, point, depth - 1)
        return (text if binding >= least else f"({text})"), value

    kind = rng.choice("vvn" if depth == 0 else "v+-**/^^~fjm")
    if kind == "v":
        index = rng.randrange(len(point))
        return rng.choice(SPELLINGS[index]), 4, float(point[index])
    if kind == "n":
        text = rng.choice(["2", "3", "0.5", "1e-1", "10", "pi", "π", "e", "½"])
        return (
            text,
            4,
            {"pi": math.pi, "π": math.pi, "e": math.e, "½": 0.5}.get(text) or float(text),
        )
    if kind in "+-":
        (a, p), (b, q) = operand(0), operand(1)
        return (f"{a} + {b}", 0, p + q) if kind == "+" else (f"{a}{rng.choice('-−')}{b}", 0, p - q)
    if kind in "*/":
        (a, p), (b, q) = operand(1), operand(2)
        return (f"{a}{rng.choice('*·×')}{b}", 1, p * q) if kind == "*" else (f"{a}/{b}", 1, p / q)
    if kind == "^":
        (a, p), (b, q) = operand(4), operand(2)
        if rng.random() < 0.5:
            return f"{a}²", 3, p * p
        return f"{a}{rng.choice(['^', '**'])}{b}", 3, math.pow(p, q)
    a, p = operand(3 if kind == "~" else 0)
    if kind in "~j":
        return (f"-{a}", 2, -p) if kind == "~" else (f"3({a})", 1, 3 * p)
    if kind == "m":
        choose, (b, q) = rng.choice([min, max]), operand(0)
        return f"{choose.__name__}({a}, {b})", 4, choose(p, q)
    name = rng.choice([name for name, reference in REFERENCES.items() if reference])
    return f"{name}({a})", 4, REFERENCES[name](p)


def test_invented_formulas_agree_with_python_and_read_back_from_their_typesetting():
    rng, checked = random.Random(0), 0
    for _ in range(1000):
        point = np.array([rng.uniform(0.2, 2) for _ in SPELLINGS])
        try:
            text, _, value = invented(rng, point, rng.randint(1, 4))
        except (ValueError, ArithmeticError):
            continue
        function = FormulaFunction(f"{LEFT_SIDE}{text} + y")
        assert function.loss(point) == pytest.approx(value + point[1], rel=1e-7), text
        for again in LEFT_SIDE + function.formula, f"{function.formula} + 0(x1 + θ + slope)":
            columns = [function.symbols.index(name) for name in FormulaFunction(again).symbols]
            assert FormulaFunction(again).loss(point[columns]) == function.loss(point), text
        with np.errstate(all="ignore"):
            gradient, hessian = function.gradient(point), function.hessian(point)
            if abs(value) < 100 and np.abs(hessian).max() < 100:
                assert gradient == pytest.approx(slopes(function.loss, point), abs=1e-5), text
                assert hessian == pytest.approx(slopes(function.gradient, point), abs=1e-4), text
                checked += 1
    assert checked > 700


PIECES = [
    *"xxyyθ+-*/^(())|| .,e0129²⁻₁_π√=½{}",
    "**",
    "pi",
    "sin",
    "log(",
    "max(",
    "1e308",
    "f(x)=",
]


def test_any_text_is_refused_or_reads_back_and_descends_finitely():
    rng, accepted = random.Random(0), 0
    for _ in range(6000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 8)))
        try:
            function = FormulaFunction(text)
            again = f"f({', '.join(function.symbols)}) = {function.formula}"
            run = gdanim.minimize(text, iterations=5, lr=0.1) if accepted < 60 else None
        except gdanim.GdanimError:
            continue
        assert FormulaFunction(again).formula == function.formula, text
        assert run is None or np.isfinite(run.path).all(), text
        accepted += 1
    assert accepted > 150
