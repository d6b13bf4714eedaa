"""What a figure prints agrees with what it draws, and with sums done here."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from reading_figures import (
    NUMBER,
    drawn_texts,
    header,
    moment_of,
    moving,
    number,
    polynomial,
    ticks,
)
from support import figure, panels

import gdanim
from gdanim.text.numerals import Numerals


def generated(seed):
    """Data of any size and offset, and a way to fit it."""
    random = np.random.default_rng(seed)
    x_unit, y_unit = 10.0 ** random.integers(-5, 7, 2)
    z = random.normal(size=int(random.integers(8, 80)))
    y = random.normal() * z + random.normal() * z**2 / 2 + random.normal(size=len(z)) / 3
    return {
        "x": x_unit * (z + random.choice([0, 3, 200])),
        "y": y_unit * (y + random.choice([0, -4, 1000])),
        "degree": int(random.integers(1, 4)),
        "scale": random.choice(["standard", "features", "whiten"]),
        "units": random.choice(["scaled", "original"]),
    }


def fitted_line(animation, frame):
    return moving(animation, panels(animation)[0], frame)[0].points.T


def scatter(panel):
    return next(line for line in panel.ax.lines if line.get_marker() == "o").get_xydata().T


def test_every_frame_prints_the_last_iteration_that_its_picture_has_reached(mtcars):
    animation = gdanim.animate(mtcars)
    for frame in range(len(animation)):
        counter, equation, loss, rate = header(animation, frame)
        t = int(counter.removeprefix("Iteration "))
        x, y = fitted_line(animation, frame)
        here, ahead = (np.polyval(mtcars.path[min(at, 1000)][::-1], x) for at in (t, t + 1))
        share = moment_of(animation, frame).position - t
        assert 0 <= share < 1
        assert y == approx(here + share * (ahead - here))
        assert polynomial(equation)(x) == approx(here, abs=2e-3)
        assert (number(loss.removeprefix("MSE ")), rate) == (
            approx(mtcars.losses[t], rel=5e-4),
            "α = 0.01",
        )


@pytest.mark.parametrize("seed", range(24))
def test_the_equation_the_loss_and_the_ticks_are_those_of_the_picture(seed):
    animation = figure(**generated(seed), view="fit,contour,loss", frames=60)
    fit, _, falling = panels(animation)
    data_x, data_y = scatter(fit)
    for frame in animation._movie.timeline.stops[::9] + (-1,):  # noqa: RUF005
        _, equation, loss, _ = header(animation, frame)
        x, y = fitted_line(animation, frame)
        height = np.ptp(fit.ax.get_ylim())
        is_in_view = np.abs(y - data_y.mean()) < height
        assert "  " not in equation
        if is_in_view.any():
            assert polynomial(equation)(x[is_in_view]) == approx(
                y[is_in_view], abs=0.004 * height, rel=0
            )
        printed = number(loss.removeprefix("MSE "))
        assert printed == approx(np.mean((np.interp(data_x, x, y) - data_y) ** 2), rel=0.01)
        assert printed == approx(
            falling.trails[0].curve.at(moment_of(animation, frame))[1], rel=1e-3
        )
    for axis in (own for panel in panels(animation) for own in (panel.ax.xaxis, panel.ax.yaxis)):
        places, printed = ticks(axis)
        assert len(places) > 1
        assert printed == approx(places, rel=1e-9, abs=1e-6 * np.abs(np.diff(places)).min())


@pytest.mark.parametrize("seed", range(10))
def test_a_formula_s_point_value_and_contours_are_its_own(seed):
    a, b, c, d = np.random.default_rng(seed).uniform(0.3, 3, 4).round(2).tolist()
    formula, value = [
        (f"{a}*(x-{c})^2 + {b}*y^2 + {d}", lambda x, y: a * (x - c) ** 2 + b * y**2 + d),
        (f"sin({a}*x)*cos({b}*y)", lambda x, y: np.sin(a * x) * np.cos(b * y)),
        (
            f"-{100 * c:g}/(1+(x-{d})^2+{a}*y^2)",
            lambda x, y: -100 * c / (1 + (x - d) ** 2 + a * y**2),
        ),
    ][seed % 3]
    animation = figure(function=formula, init=[-0.4, 0.6], frames=60)
    contour, _ = panels(animation)
    for frame in animation._movie.timeline.stops[::7]:
        x, y, height = map(
            number, re.findall(f"[xyf] = ({NUMBER})", " ".join(header(animation, frame)[2:]))
        )
        head = moving(animation, contour, frame)[-1].points[0]
        assert head == approx([x, y], abs=1e-3 * np.ptp(contour.ax.get_xlim()))
        assert height == approx(value(*head), rel=1e-3, abs=1e-12)
    labels = [text for text in contour.ax.texts if re.fullmatch(NUMBER, text.get_text())]
    heights = [number(text.get_text()) for text in labels]
    assert len(labels) > 2
    assert [value(*text.get_position()) for text in labels] == approx(
        heights, abs=0.02 * np.ptp(heights)
    )


def test_original_units_hold_for_the_loss_too_and_standardized_parameters_say_so(mtcars):
    animation = gdanim.animate(mtcars, units="original")
    fit, contour, loss = (panel.ax for panel in panels(animation))
    assert header(animation, -1)[1:3] == ["ŷ = 37.29 − 5.344 x", "MSE 8.698"]  # R: mean(resid^2)
    assert "minimum 8.698" in [text.get_text() for text in loss.texts]
    assert (fit.get_ylabel(), loss.get_ylabel()) == ("mpg", "MSE")
    assert contour.get_xlabel() == "intercept β₀ (standardized)"
    assert (
        min(number(text.get_text()) for text in contour.texts if text.get_text()[0].isdigit())
        > 8.698
    )


def test_a_user_s_label_does_not_hide_that_an_axis_is_standardized(mtcars):
    axes = gdanim.animate(mtcars, xlabel="Weight", set="loss.ylabel=Error").axes
    assert axes["fit"].get_xlabel() == "Weight (standardized)"
    assert axes["loss"].get_ylabel().split() == ["Error", "(standardized)"]


def test_an_equation_in_years_is_written_about_their_middle():
    years = np.arange(1990, 2020)
    animation = figure(x=years, y=(years - 2005) ** 2 / 8, degree=2, units="original")
    assert "(x − 2000)²" in header(animation, -1)[1]
    assert polynomial(header(animation, -1)[1])(years) == approx((years - 2005) ** 2 / 8, abs=0.05)


def test_geometric_convergence_is_a_straight_line_on_true_log_ticks():
    animation = figure(
        function="x^2+10*y^2", init=[10, 1], lr="optimal", iterations=100, view="loss"
    )
    (panel,) = panels(animation)
    places = panel.to_points(panel.trails[0].curve.points)
    assert np.diff(places, axis=0) == approx(np.tile(places[1] - places[0], (100, 1)))
    assert ((places >= -1e-9) & (places <= panel.size + 1e-9)).all()
    at, printed = ticks(panel.ax.yaxis)
    assert printed == approx(at, rel=1e-9, abs=0)
    assert (panel.ax.get_yscale(), printed.min()) == ("log", approx(1e-15, abs=0))


@pytest.mark.parametrize(("name", "rate"), [("gap", 0.8**2), ("gradient", 0.8), ("distance", 0.8)])
def test_convergence_plots_fall_at_the_rate_of_the_theory(name, rate):
    animation = figure(
        function="(x-1)^2+5", init=3, lr=0.1, iterations=50, view="loss", set=f"loss.y={name}"
    )
    (panel,) = panels(animation)
    values = panel.trails[0].curve.points[:, 1]
    assert values[1:] / values[:-1] == approx(rate, rel=1e-6)
    assert panel.ax.get_yscale() == "log"


def test_a_convergence_plot_ends_above_the_rounding_of_its_minimum():
    settings = {"function": "cosh(x) + 1000", "init": 1, "lr": 0.5, "iterations": 60}
    (panel,) = panels(figure(**settings, view="loss", set="loss.y=gap"))
    gaps = panel.trails[0].curve.points[5:, 1]
    seen = gaps[: np.sum(gaps > panel.ax.get_ylim()[0]) + 1]
    assert len(seen) > 10
    assert seen[1:] / seen[:-1] == approx(0.25, rel=0.1)


@pytest.mark.parametrize(
    ("function", "init", "said"),
    [
        ("x^2 - y^2 + y^4/4", (1, 1), {"minimum", "minimum −1"}),
        ("x^3 - 3x + y^2", (2, 1), {"local minimum", "local minimum −2"}),
        ("x^4 - 4x^2 + x", [[2.2], [-2.2]], {"local minimum", "lowest minimum", "minimum −5.444"}),
    ],
)
def test_a_minimum_is_called_local_where_something_is_lower(function, init, said):
    texts = drawn_texts(figure(function=function, init=init))
    assert {own.text for own in texts if "minimum" in own.text} == said


def test_the_equation_names_its_class_where_no_axis_does():
    settings = {"dataset": "penguins", "y": "sex", "model": "logistic", "view": "fit"}
    assert header(figure(**settings, x="body_mass_g"), -1)[1].startswith("p = σ(")
    two = figure(**settings, x=["body_mass_g", "bill_depth_mm"])
    assert header(two, -1)[1].startswith("P(male) = σ(")


@pytest.mark.parametrize(
    ("name", "has_unit"),
    [
        ("trip_km", True),
        ("Hours studied", True),
        ("age.years", True),
        ("wt", False),
        ("prog", False),
    ],
)
def test_a_column_that_names_its_unit_is_drawn_in_it(name, has_unit):
    table = pd.DataFrame({name: [10, 20, 30, 50], "y": [1, 3, 2, 7]})
    assert ("standardized" not in figure(dataset=table).axes["fit"].get_xlabel()) == has_unit


def test_a_still_has_no_key_to_an_exact_line_that_its_fit_covers():
    def has_key(**settings):
        texts = drawn_texts(figure(dataset="cars", view="fit", still="last", **settings))
        return "least squares" in {own.text for own in texts}

    assert has_key(iterations=20)
    assert not has_key()


def test_a_gap_is_named_local_where_something_is_lower():
    axes = figure(function="x*cos(0.15*pi*x)", init=10, view="loss", set="loss.y=gap").axes
    assert axes["loss"].get_ylabel() == "f(x) − local minimum (log scale)"


def test_the_default_loss_curve_is_on_linear_axes_that_show_the_action(mtcars):
    loss = gdanim.animate(mtcars).axes["loss"]
    assert (loss.get_xscale(), loss.get_yscale(), loss.get_xlim()) == ("linear", "linear", (0, 300))


def test_epochs_keep_the_time_of_compared_batches():
    animation = figure(dataset="mtcars", batch_size=["full", 8, 1], epochs=4, view="loss")
    (panel,) = panels(animation)
    frame = next(at for at in range(200) if moment_of(animation, at).position >= 64)
    moment = moment_of(animation, frame)
    assert number(header(animation, frame)[0].removeprefix("Epoch ")) == approx(
        moment.iteration / 32, abs=0.01
    )
    assert [trail.curve.at(moment)[0] for trail in panel.trails] == approx(
        [moment.position / 32] * 3
    )


def test_the_header_prints_the_rate_that_this_step_takes():
    animation = figure(dataset="mtcars", lr=0.2, decay=0.5, iterations=4, frames=5)
    rates = [number(header(animation, frame)[-1].split("= ")[1]) for frame in range(4)]
    assert rates == approx([0.2 / (1 + 0.5 * t) for t in range(4)], rel=5e-3)


def test_both_losses_are_drawn_and_the_best_iteration_is_marked():
    animation = figure(dataset="sine", hidden=16, validation=0.3)
    (run,), (fit, loss) = animation.runs, panels(animation)
    held_out = next(line for line in fit.ax.lines if line.get_marker() == "^").get_xydata().T
    x, y = fitted_line(animation, -1)
    printed = re.search(f"validation ({NUMBER})", header(animation, -1)[1])[1]
    assert number(printed) == approx(
        np.mean((np.interp(held_out[0], x, y) - held_out[1]) ** 2), rel=0.01
    )
    curve = loss.trails[0].curve.points
    assert curve[:, 1].argmin() == run.best_iteration
    assert f"best at {run.best_iteration}" in [text.get_text() for text in loss.ax.texts]


def test_a_race_prints_rates_that_differ():
    animation = figure(function="beale", optimizer=["gd", "adam"])
    assert header(animation, 0)[2:] == [
        f"{name}, α = {run.lr:g}"
        for name, run in zip(("gradient descent", "Adam"), animation.runs, strict=True)
    ]


def test_the_dot_is_at_the_printed_iterate_unless_the_header_says_it_has_left():
    animation = figure(dataset="mtcars", lr=0.95, iterations=4, view="contour")
    for frame in range(0, 200, 7):
        head = moving(animation, panels(animation)[0], frame)[-1].points[0]
        is_there = head == approx(animation.runs[0].path[moment_of(animation, frame).iteration])
        assert is_there == ("→" not in header(animation, frame)[0])


def test_dates_and_money_are_on_the_axes():
    days = pd.date_range("2019-03-01", periods=40, freq="MS")
    table = pd.DataFrame({"day": days, "rent": [f"${900 + 6 * n + n % 3:,}" for n in range(40)]})
    animation = figure(dataset=table, x="day", y="rent", view="fit")
    line = animation.axes["fit"].axvline(days[4].date())
    assert line.get_xydata()[0, 0] == approx(2019 + 181 / 365)
    assert {"day", "2020", "2022", "$1000"} <= {own.text for own in drawn_texts(animation)}
    animation = figure(
        dataset=table[:5], x="day", y="rent", view="fit", lang="de", set="fit.xlim=2019.1,2019.55"
    )
    assert {"Mär 2019", "Mai"} <= {own.text for own in drawn_texts(animation)}
    assert animation.axes["fit"].get_xticks()[0] == approx(2019 + 59 / 365)


def test_a_date_axis_may_reach_past_the_calendar():
    table = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=4), "y": [1, 3, 2, 5]})
    dated = {"dataset": table, "x": "day", "y": "y", "view": "fit", "iterations": 3}
    for reaching_zero in ({"fix": "intercept=0", "scale": "none"}, {"set": "fit.xlim=0,3000"}):
        animation = figure(**dated, **reaching_zero)
        assert {"1000", "2000"} <= {own.text for own in drawn_texts(animation)}
    ax = animation.axes["fit"]
    ax.set_xlim(2e7, 3e7)
    assert not len(ax.get_xticks())
    with pytest.raises(gdanim.GdanimError, match="are years"):
        panels(figure(**dated, set="fit.xlim=20200101,20200104"))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["Iteration 1", "ŷ = 0.093 + 0.427 x", "MSE 9.317", "α = 0.01"]),
        (
            {"lang": "de", "notation": "mt"},
            ["Iteration 1", "ŷ = 0,427 x + 0,093", "MQF 9,317", "α = 0,01"],
        ),
        ({"notation": "w,eta,J", "readout": "rate,iteration"}, ["Iteration 1", "η = 0.01"]),
        ({"readout": "none"}, []),
    ],
)
def test_the_header_of_a_step_that_is_done_by_hand(settings, expected):
    by_hand = {"dataset": "three-points", "scale": "none", "init": "zeros", "iterations": 1}
    assert header(figure(**by_hand, frames=2, **settings), 1) == expected


def test_alt_text_has_the_run_s_numbers(mtcars):
    assert gdanim.animate(mtcars).alt_text == (
        "Gradient descent fits mpg to wt, on 32 rows. α = 0.01: the loss starts at 1.899. "
        "At iteration 1000: MSE 0.2394, ŷ = 0.000 − 0.868 x."
    )
    assert "beginnt bei 1,899" in gdanim.animate(mtcars, lang="de").alt_text


def test_numbers_are_typeset():
    english, german = Numerals(), Numerals(",", ".")
    assert list(map(english.short, (0.01, -1.5e-9, 123456.7, -0.0))) == [
        "0.01",
        "−1.5×10⁻⁹",
        "123,457",
        "0",
    ]
    assert [german.within(value, 5e-4, 1) for value in (-1e-4, 12.3456, 5e7)] == [
        "0,000",
        "12,346",
        "5,0×10⁷",
    ]
    assert list(map(english.significant, (2, 999.96, 1e-7))) == ["2.000", "1000", "1.000×10⁻⁷"]
    assert list(map(english.percent, (0.001, 0.999, 1))) == ["1%", "99%", "100%"]


def test_a_short_run_s_header_says_when_a_step_is_under_way():
    animation = figure(dataset="mtcars", lr=0.3, iterations=4)
    said = set()
    for frame in range(len(animation)):
        position = moment_of(animation, frame).position
        numbers = [int(own) for own in re.findall(r"\d+", header(animation, frame)[0])]
        assert numbers == sorted({math.floor(position), math.ceil(position)})
        said.add(len(numbers))
    assert said == {1, 2}


def test_a_named_rate_is_printed_for_each_optimizer_that_it_differs_for():
    animation = figure(function="x^2 + 30y^2", optimizer=["gd", "momentum"], lr="optimal")
    printed = re.findall(f"α = ({NUMBER})", " ".join(header(animation, 0)))
    assert list(map(number, printed)) == approx([run.lr for run in animation.runs], rel=0.01)


def test_a_grid_of_landscapes_beside_original_units_says_that_it_is_standardized():
    animation = figure(dataset="cars", lr=[0.1, 0.3], facet=True, view="contour", units="original")
    assert animation.axes["contour"].get_ylabel() == "slope β₁ (standardized)"


@pytest.mark.parametrize("ridge", [0.3, [0, 0.3]])
def test_a_penalty_that_is_converted_with_its_loss_says_where_it_was_taken(ridge):
    animation = figure(dataset="cars", degree=5, ridge=ridge, units="original", view="fit")
    assert "(on standardized data)" in " ".join(header(animation, 0))
    assert len({run.path[0].tobytes() for run in animation.runs}) == 1


def test_an_overfitting_run_leaves_its_best_curve_behind():
    animation = figure(dataset="sine", hidden=(32, 32), validation=0.3, iterations=6000)
    (run,), (fit, loss) = animation.runs, panels(animation)
    (first,), (_, best) = (
        [own for own in moving(animation, fit, frame) if own.pen] for frame in (0, -1)
    )
    x, y = next(line for line in fit.ax.lines if line.get_marker() == "^").get_xydata().T
    least = run.series("validation_loss")[run.best_iteration] * fit.quantities.loss_factor
    assert np.mean((np.interp(x, *best.points.T) - y) ** 2) == approx(least, rel=0.01)
    assert first is not best
    assert loss.ax.get_xscale() == "log"


def test_the_first_of_a_few_steps_is_in_view():
    table = pd.DataFrame({"hours": [1, 2, 4, 5], "score": [52, 58, 71, 79]})
    animation = figure(dataset=table, scale="none", init="zeros", lr=0.02, iterations=4)
    assert animation.axes["fit"].get_ylim()[0] < 0


def test_a_shared_rate_that_decays_is_named_as_the_first():
    animation = figure(function="x^2", lr=0.1, decay=[0, 0.3], iterations=9)
    assert "α₀ = 0.1" in header(animation, -1)


@pytest.mark.parametrize(("start", "is_modified"), [([0.3, 0.1], True), ([2, 2], False)])
def test_a_modified_hessian_is_the_book_s_and_is_named(start, is_modified):
    settings = {"optimizer": "newton", "lr": "backtracking", "init": start}
    animation = figure(function="x^4+y^4-4x*y", **settings)
    values, axes = np.linalg.eigh(np.diag(12 * np.square(start)) - 4 * np.eye(2)[::-1])
    assert animation.runs[0].step(0).hessian == approx(axes * np.abs(values) @ axes.T)
    assert ("H modified" in " ".join(header(animation, 0))) == is_modified


def test_a_variable_a_millionth_of_another_s_size_keeps_its_digits_and_its_axis():
    animation = figure(function="(x-10^6)^2+(y-2e-6)^2+(x*y-2)^2", init=[1, 1], optimizer="bfgs")
    assert np.ptp(animation.axes["contour"].get_ylim()) < 10
    y = animation.runs[0].path[moment_of(animation, 100).iteration, 1]
    printed = re.search(f"y = ({NUMBER})", " ".join(header(animation, 100)))[1]
    assert number(printed) == approx(y, abs=1e-3)
    assert abs(y - round(y)) > 0.01


def test_a_bowl_of_three_variables_shows_its_flattest_and_steepest():
    ax = figure(function="x^2 + 10y^2 + 100z^2").axes["contour"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x", "z")


def test_lopsided_classes_print_the_accuracy_of_always_naming_the_commoner():
    table = pd.DataFrame({"x": range(50), "fraud": ["no"] * 44 + ["yes", "no", "yes"] * 2})
    assert "always “no”: 92.0%" in header(figure(dataset=table, model="logistic", iterations=5), 0)


def test_a_curve_that_keeps_another_run_s_time_is_drawn_to_its_end():
    x = np.linspace(0, 1, 2996)  # 60 steps at a pace of 12/188 round to just past the end
    animation = figure(x=x, y=x**2, batch_size=[256, 16], epochs=5, view="loss", frames=2)
    section, last = animation._movie.section, moment_of(animation, -1)
    pieces = sum(len(trail.piece_ends()) for trail in section.panels[0].trails)
    assert section.finished_count(last) == pieces


def test_rounding_is_not_printed_as_a_loss():
    # Newton's first step from 0.5 ends at 0, exactly: 0.5 − (−1.5) / (−3).
    newton = figure(function="x^4 - 3x^2 + x", optimizer="newton", init=0.5, iterations=1)
    assert "f ≈ 0" in header(newton, -1)
    on_a_line = figure(x=[0.1, 0.2, 0.7], y=[0.4, 0.7, 2.2], optimizer="newton", iterations=1)
    assert "MSE ≈ 0" in header(on_a_line, -1)
    truly_small = figure(function="x^2", init=1, lr=0.25, iterations=60)
    assert "f = 7.523×10⁻³⁷" in header(truly_small, -1)  # 0.5¹²⁰


def long_named(*names):
    columns = np.random.default_rng(0).normal(size=(len(names) + 1, 30))
    table = pd.DataFrame(dict(zip([*names, "y"], columns, strict=True)))
    return {"dataset": table, "x": list(names), "iterations": 2}


@pytest.mark.parametrize(
    ("names", "printed"),
    [
        (["Advertising budget, television", "Advertising budget, radio"], ["television", "radio"]),
        (["mean radius", "mean concave points"], ["mean radius", "mean concave points"]),
        (["advertisingbudgetfortelevision", "advertisingbudgetforradio"], []),
        (["sepal_length_in_centimetres", "sepal_width_in_cm"], ["width_in_cm"]),
    ],
)
def test_long_names_stay_apart_in_an_equation(names, printed):
    equation = header(figure(**long_named(*names), units="original", size="1920x500"), 0)[1]
    terms = re.split(rf" [+−] {NUMBER} ", equation)[1:]
    assert len(set(terms)) == 2
    assert set(printed) <= set(terms)


def test_a_long_equation_is_printed_where_it_is_asked_for():
    assert "ŷ" not in "".join(header(figure(**long_named(*"abcde")), 0))
    (equation,) = header(figure(**long_named(*"abcde"), readout="equation"), 0)
    assert re.findall(r"\d ([a-e])\b", equation) == list("abcde")
    with pytest.warns(gdanim.GdanimWarning, match="up to 7 terms"):
        figure(**long_named(*"abcdefg"), readout="equation")


@pytest.mark.parametrize(("unit", "is_scientific"), [(1e4, False), (1e6, True)])
def test_large_losses_keep_one_form(unit, is_scientific):
    x = np.arange(20)
    y = unit * (x / 6 + np.sin(x) / 100)
    animation = figure(x=x, y=y, units="original", readout="loss")
    (first,), (last,) = header(animation, 0), header(animation, -1)
    assert ("×" in first, "×" in last) == (is_scientific,) * 2
    assert number(last.split()[1]) == approx(animation.runs[0].loss * y.var(ddof=1), rel=1e-3)


def test_a_course_may_name_the_momentum():
    settings = {"optimizer": "momentum", "notation": "x,eta,f,beta", "view": "contour,step"}
    said = " ".join(own.text for own in drawn_texts(figure(function="ravine", **settings)))
    assert "β = 0.9" in said
    assert "μ" not in said


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"degree": 2}, ["α = 0.01 (on standardized data)"]),
        ({"degree": [1, 2]}, ["α = 0.01 (on standardized data)"]),
        ({"degree": [1, 5]}, []),  # one is whitened
        ({"scale": "none", "lr": 1e-5}, []),
    ],
)
def test_beside_the_file_s_units_a_rate_says_what_it_was_used_on(settings, said):
    animation = figure(**{"dataset": "cars", "lr": 0.01, "validation": 0.2} | settings)
    assert [own for own in header(animation, 0) if "(on " in own] == said


def test_the_powers_of_a_long_name_are_named_as_in_the_equation():
    table = pd.DataFrame({"Minutes since pouring": range(9), "y": np.exp(-np.arange(9) / 3)})
    texts = drawn_texts(figure(dataset=table, degree=3, view="coefficients"))
    assert {"x", "x²", "x³"} <= {own.text for own in texts}
