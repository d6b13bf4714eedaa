"""Each table is read back from the artists, and worked again as a student would work it."""

import math
import re
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import figure, panels

import gdanim
from gdanim.descent.optimizers import OPTIMIZERS
from gdanim.figure.timeline import Moment
from gdanim.text.numerals import Numerals
from gdanim.text.rounding import Calculation, Rounded, settle

RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
PYTHON = str.maketrans({"−": "-", "·": "*", "×": "*"})
POINTS = pd.DataFrame({"x": [2, 4, 6, 7], "y": [3, 4, 7, 6]})
HOUSES = pd.DataFrame(
    {
        "area": [2104, 1600, 2400, 1416, 3000, 1985],
        "price": [399900, 329900, 369000, 232000, 539900, 299900],
    }
)
RAW = {"scale": "none", "init": "zeros", "view": "step"}


def value(text):
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"**{power[0].translate(RAISED)}", text)
    text = re.sub(r"√([\d.]+(?:\*\*-?\d+)?)", r"√(\1)", text).replace("√", "sqrt")
    text = re.sub(r"\|([^|]*)\|", r"abs(\1)", text)
    return eval(text.translate(PYTHON), {"sqrt": math.sqrt, "sign": np.sign})


def is_rounded(text, true):
    """Whether this is the true value, to the digits shown."""
    digits, _, power = re.sub(r"^10(?=[⁻⁰¹²³⁴-⁹])", "1×10", text).partition("×10")
    place = int(power.translate(RAISED) or 0) - len(digits.partition(".")[2])
    return abs(value(text) - true) <= 0.50001 * 10.0**place


def step_panel(animation):
    return next(panel for panel in panels(animation) if panel.settings.name == "step")


def texts(panel, iteration):
    return [*panel.ax.texts, *panel.moving(Moment(iteration))]


def edges(text):
    width = text.face.width(text.get_text(), text.get_fontsize())
    left = text.get_position()[0] - width / 2 * (text.get_horizontalalignment() == "center")
    return left, left + width


def printed(animation, iteration):
    """The lines from top to bottom, with each folded one joined to its result."""
    found = sorted(
        (-round(text.get_position()[1], 3), edges(text)[0], text.get_text())
        for text in texts(step_panel(animation), iteration)
    )
    lines = [" ".join(cell[2] for cell in row) for _, row in groupby(found, lambda cell: cell[0])]
    return re.sub(r"\n(?== \S)", " ", "\n".join(lines)).replace(" · ", "·").split("\n")


def results(lines):
    """Each printed result by its name, once its sum is seen to give it."""
    found = {}
    for line in lines:
        if match := re.fullmatch(r"(\S+) ← (.+) = (\S+)", line):
            assert is_rounded(match[3], value(match[2])), line
            found[match[1]] = match[3]
    return found


def matrix_equation(lines):
    rows = [line.split() for line in lines if re.fullmatch(r"(−?\d[^ ←]* ?)+", line)]
    if len(rows) == 4:  # folded
        rows = [row + result for row, result in zip(rows[:2], rows[2:], strict=True)]
    numbers = np.array([[value(cell) for cell in row] for row in rows])
    return numbers[:, :2], numbers[:, 2], [row[3] for row in rows]


def gradient_on(data, point, rows=slice(None)):
    x, y = data.to_numpy()[rows].T
    errors = point[0] + point[1] * x - y
    return 2 * np.array([errors.mean(), (errors * x).mean()])


def textbook(name, count, rate):
    """The iterates on POINTS, from the papers' equations."""
    path, (v, s, u) = [np.zeros(2)], np.zeros((3, 2))
    for t in range(1, count + 1):
        g = gradient_on(POINTS, path[-1])
        v = 0.9 * v + g
        keep = {"rmsprop": 0.99, "adam": 0.999, "adadelta": 0.9}.get(name)
        s = keep * s + (1 - keep) * g**2 if keep else s + g**2
        d = {
            "gd": g,
            "momentum": v,
            "nesterov": g + 0.9 * v,
            "adagrad": g / (s**0.5 + 1e-10),
            "rmsprop": g / (s**0.5 + 1e-8),
            "adam": 0.1 * v / (1 - 0.9**t) / ((s / (1 - 0.999**t)) ** 0.5 + 1e-8),
            "adadelta": g * ((u + 1e-6) / (s + 1e-6)) ** 0.5,
        }[name]
        u = 0.9 * u + 0.1 * d**2
        path.append(path[-1] - rate * d)
    return path


def test_the_first_step_on_three_points_is_the_one_done_by_hand():
    animation = figure(dataset="three-points", iterations=5, **RAW | {"view": "fit,contour,step"})
    assert printed(animation, 0) == [
        "Step 0 → 1",
        "β ← β − α·∇L",
        "β₀ ← 0 − 0.01·(−9.333) = 0.09333",
        "β₁ ← 0 − 0.01·(−42.67) = 0.4267",
        "L = MSE, ∇L = (2/n)·Σ (ŷ − y)·(1, x)",
    ]


@pytest.mark.parametrize(
    "problem",
    [{"loss": "sse"}, {"loss": "half-mse"}, {"model": "logistic"}, {"fix": "intercept=0"}],
)
def test_the_gradient_of_a_line_follows_its_printed_formula(problem):
    x, y = np.array([2, 4, 6, 7]), np.array([0, 1, 0, 1])
    lines = printed(figure(dataset=pd.DataFrame({"x": x, "y": y}), lr=0.01, **problem, **RAW), 0)
    factor, fitted = re.search(r"= (\S+)·Σ \((.) − y\)·(?:x|\(1, x\))$", lines[-1]).groups()
    errors = {"ŷ": 0, "p": 0.5}[fitted] - y
    slope = re.search(r"·\((\S+)\) =", lines[-2])[1]
    assert is_rounded(slope, value(factor.replace("n", "4")) * errors @ x)


@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if name not in ("newton", "bfgs")])
def test_every_line_holds_and_leads_where_the_textbook_does(name):
    animation = figure(dataset=POINTS, optimizer=name, lr=0.01, iterations=30, **RAW)
    path = textbook(name, 30, 0.01)
    for t in range(30):
        found = results(printed(animation, t))
        assert len(found) == 2 * len(OPTIMIZERS[name].rule)
        assert is_rounded(found["β₀"], path[t + 1][0])
        assert is_rounded(found["β₁"], path[t + 1][1])


def test_the_symbols_are_the_formula_that_the_numbers_follow():
    animation = figure(
        dataset=POINTS, optimizer="nesterov", lr=0.01, iterations=3, notation="w,eta,J", **RAW
    )
    lines = printed(animation, 1)
    assert [lines[1], lines[4]] == ["v ← μ·v + ∇J", "w ← w − η·(∇J + μ·v)"]
    assert re.fullmatch(r"w₁ ← [\d.]+ − 0.01·\([\d.]+ \+ 0.9·\(−[\d.]+\)\) = [\d.]+", lines[6])


def test_adam_gives_up_the_letters_that_the_parameters_have():
    lines = printed(figure(dataset="mtcars", optimizer="adam", iterations=2, view="step"), 0)
    assert "u ← ρ₁·u + (1 − ρ₁)·∇L" in lines


def test_the_rate_decays_and_the_gradient_is_the_batch_s():
    animation = figure(dataset=POINTS, lr=0.01, decay=0.5, batch_size=3, iterations=6, **RAW)
    (run,) = animation.runs
    for t in range(6):
        lines = printed(animation, t)
        assert is_rounded(results(lines)["α"], 0.01 / (1 + 0.5 * t))
        rate, slope = re.search(r"β₁ ← \S+ − (\S+)·\(?([^)\s]+)", "\n".join(lines)).groups()
        assert is_rounded(rate, 0.01 / (1 + 0.5 * t))
        assert is_rounded(slope, gradient_on(POINTS, run.path[t], run.batch(t))[1])
        assert f"∇L on this batch: {3 if t % 2 == 0 else 1} of 4 rows" in lines


@pytest.mark.parametrize("optimizer", ["newton", "bfgs"])
def test_the_printed_matrix_solves_for_the_printed_direction(optimizer):
    animation = figure(function="rosenbrock", optimizer=optimizer, view="contour,step")
    (run,) = animation.runs
    for t in range(run.iterations):
        lines, (x, y) = printed(animation, t), run.path[t]
        matrix, gradient, direction = matrix_equation(lines)
        assert all(map(is_rounded, direction, np.linalg.solve(matrix, gradient)))
        assert is_rounded(results(lines)["y"], run.path[t + 1, 1])
        if optimizer == "newton":
            true = [[1200 * x**2 - 400 * y + 2, -400 * x], [-400 * x, 200]]
            assert matrix == pytest.approx(np.array(true), rel=1e-3)


def test_newton_in_one_variable_divides_and_says_where_it_climbs():
    lines = printed(figure(function="x^3 - 3*x", init=-2, optimizer="newton", view="step"), 0)
    assert lines[2:] == [
        "d ← 9 / (−12) = −0.75",
        "x ← x − α·d",
        "x ← −2 − 1·(−0.75) = −1.25",
        "the model has no minimum to head for",
    ]


def test_backtracking_lists_the_rates_that_it_refused():
    lines = printed(figure(function="x^2+10*y^2", init=(10, 1), lr="backtracking", view="step"), 0)
    assert lines[2:] == [
        "x ← 10 − 0.125·20 = 7.5",
        "y ← 1 − 0.125·20 = −1.5",
        "refused: α = 1, 0.5, 0.25",
        "f must fall by 10% of what its slope promises",
        "α = 0.25: Δf = 75 > −20",  # f(5, −4) − f(10, 1), and 0.1 · 0.25 · ‖(20, 20)‖²
        "α = 0.125: Δf = −31.2 ≤ −10",
    ]


def test_lasso_shrinks_the_slope_to_zero_and_spares_the_intercept():
    animation = figure(dataset="mtcars", lasso=2.5, lr=0.1, iterations=30, view="step")
    for t in range(30):
        found = results(lines := printed(animation, t))
        assert is_rounded(found["β₁"], animation.runs[0].path[t + 1, 1])
    assert re.search(r"− 0, 0\) = \S+\nβ₁ ← .* − 0.25, 0\) = 0\n", "\n".join(lines))


@dataclass
class Signum(gdanim.Optimizer):
    keep: float = 0.8
    rule = (
        "{m} ← {keep}·{m} + (1 − {keep})·{gradient}",
        "{parameters} ← {parameters} − {rate}·sign({m})",
    )

    def step(self, objective, point, rate, previous):
        gradient = objective.gradient(point)
        mean = self.keep * previous.parts.get("m", 0) + (1 - self.keep) * gradient
        return gdanim.Step(gradient, np.sign(mean), rate, parts={"m": mean})


class Wordy(Signum):
    rule = ("{m} ← the mean of {gradient}s [so far]", "{parameters} ← {parameters} + {rate}·{d}")


def test_a_user_s_own_rule_is_worked_out():
    animation = figure(dataset=POINTS, optimizer=Signum(), lr=0.1, iterations=4, **RAW)
    found = results(printed(animation, 2))
    assert list(found) == ["m₀", "m₁", "β₀", "β₁"]
    assert found["β₁"] == "0.3"


def test_a_rule_in_words_is_printed_and_a_wrong_one_gets_no_numbers():
    lines = printed(figure(dataset=POINTS, optimizer=Wordy(), lr=0.1, iterations=4, **RAW), 2)
    assert lines[1] == "m ← the mean of ∇Ls [so far]"
    assert lines[-2] == "β ← β + α·d"


@pytest.mark.parametrize("norm", ["‖{gradient}‖", "|{gradient}|"])
def test_a_norm_is_not_worked_out_from_one_parameter(norm):
    class Normalized(gdanim.Optimizer):
        rule = (f"{{parameters}} ← {{parameters}} − {{rate}}·{{gradient}}/{norm}",)

        def step(self, objective, point, rate, previous):
            gradient = objective.gradient(point)
            return gdanim.Step(gradient, gradient / np.linalg.norm(gradient), rate)

    lines = printed(figure(dataset=POINTS, optimizer=Normalized(), lr=0.1, iterations=4, **RAW), 2)
    assert [line[:5] for line in lines if "←" in line] == ["β ← β"]


@pytest.mark.parametrize(
    "settings",
    [
        {"dataset": HOUSES, "lr": 1e-7, "iterations": 40, **RAW},
        {"dataset": HOUSES, "lr": 0.01, **RAW},
        {"function": "0.1*(x-1e9)^2", "init": 1e9 + 3, "lr": 1, "iterations": 40, "view": "step"},
        {"function": "x^2+y^4", "init": (1e-9, 3e-4), "lr": 0.49, "iterations": 40, "view": "step"},
        {"dataset": "mtcars", "optimizer": "adam", "iterations": 400, "view": "fit,step"},
    ],
)
def test_huge_tiny_and_cancelling_numbers_hold_and_keep_their_places(settings):
    animation = figure(**settings)
    panel, (run,), arrows = step_panel(animation), animation.runs, set()
    for t in range(0, run.iterations, 1 + run.iterations // 40):
        assert is_rounded(list(results(printed(animation, t)).values())[-1], run.path[t + 1, -1])
        own = sorted(texts(panel, t), key=lambda text: (text.get_position()[1], edges(text)))
        assert all(edges(text)[0] > -2 and edges(text)[1] < panel.size[0] + 2 for text in own)
        for left, right in pairwise(own):
            if left.get_position()[1] == right.get_position()[1]:
                assert edges(left)[1] <= edges(right)[0] + 0.01
        arrows.add(tuple(text.get_position() for text in own if text.get_text() in "←−·="))
    assert len(arrows) == 1


def test_the_table_agrees_with_the_header_in_every_frame():
    animation = figure(dataset="three-points", iterations=5, frames=40, **RAW)
    movie = animation._movie
    for moment in movie.timeline.moments:
        header = " ".join(text.get_text() for text in movie.section.header.moving(moment))
        cells = printed(animation, moment.position)[3].split()
        slope = value(cells[2 if moment.iteration < 5 else -1])
        assert is_rounded(re.search(r"([\d.]+) x", header)[1], slope)


def test_each_of_the_first_steps_has_time_to_be_read():
    moments = figure(dataset="mtcars", view="fit,contour,step")._movie.timeline.moments
    assert min(sum(moment.iteration == t for moment in moments) for t in range(5)) >= 10


def test_standardized_numbers_say_so():
    assert "in standardized units" in printed(
        figure(dataset="mtcars", units="original", iterations=2, view="step"), 0
    )


def test_parameters_chooses_among_many():
    settings = {"x": ["wt", "hp", "qsec"], "parameters": "qsec,intercept", "iterations": 2}
    animation = figure(dataset="mtcars", view="step", **settings)
    found = results(lines := printed(animation, 0))
    assert list(found) == ["β₃", "β₀"]
    assert is_rounded(found["β₃"], animation.runs[0].path[1, 3])
    assert lines[-1].startswith("2 of 4 parameters")


def test_a_run_without_steps_states_its_rule():
    lines = printed(figure(function="log(x)", init=1, lr=5, view="step"), 0)
    assert lines == ["No steps were taken", "x ← x − α·f\N{HAIR SPACE}′(x)"]


def test_what_the_view_cannot_show_is_refused():
    replayed = gdanim.replay([[1.0], [0.5]], function="x^2")
    with pytest.raises(gdanim.GdanimError, match="a replay doesn't have"):
        gdanim.animate(replayed, view="step")
    with pytest.raises(gdanim.GdanimError, match="has no axes"):
        figure(dataset="mtcars", view="step", set="step.xlim=0,1")


sizes = st.builds(lambda own, power: own * 10.0**power, st.floats(-10, 10), st.integers(-12, 12))


@given(sizes, sizes, st.floats(0.9, 1.1) | sizes)
def test_any_difference_holds_to_the_digits_shown(old, rate, share):
    slope = old * share / (rate or 1)
    if not all(1e-100 < abs(own) < 1e100 for own in (old, rate, slope)):
        return
    terms, new = [Rounded.of(own) for own in (old, rate, slope)], Rounded.of(old - rate * slope)
    settle([Calculation(terms, lambda own: own[0] - own[1] * own[2], new)])
    a, b, c, result = (own.text(Numerals()) for own in (*terms, new))
    assert is_rounded(result, value(f"{a} − ({b})·({c})")) or abs(value(result)) < 1e-11 * abs(old)
    assert is_rounded(result, new.value) or result == "0"


def test_a_parameter_that_has_reached_zero_shows_no_rounding():
    settings = {"optimizer": "nesterov", "lr": 0.04, "momentum": 0.67, "iterations": 8}
    animation = figure(function="(x^2+25y^2)/2", init=[5, 1], view="step", **settings)
    assert not any("×10" in line for line in printed(animation, 7))


def test_a_long_rule_keeps_the_digits_of_its_result():
    settings = {"optimizer": "adam", "lr": 0.5, "iterations": 6, "view": "step"}
    animation = figure(function="0.1x^2+2y^2", init=[-5, -2], **settings)
    assert abs(float(results(printed(animation, 5))["y"]) - animation.runs[0].path[6, 1]) < 5e-4
