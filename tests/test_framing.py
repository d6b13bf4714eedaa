"""A panel's limits and layers keep the lesson in view."""

import numpy as np
import pandas as pd
import pytest
from reading_figures import drawn_texts
from support import figure, panels

from gdanim.figure.landscapes.levels import HeightScale
from gdanim.rendering.web.slider_stops import SliderStops

NEWTON = {"function": "sqrt(1 + x^2)", "optimizer": "newton", "init": 1.05}
STEEP = "(e^x + e^(x+3y) + e^(x+6y) + e^(x+9y))/4 - 10.25x - 78y"


def test_a_short_run_that_runs_away_leaves_the_frame():
    assert np.abs(figure(**NEWTON, iterations=5).axes["fit"].get_xlim()).max() < 10


def test_the_heights_follow_the_user_s_window():
    ball = figure(function="x^2", init=100, set={"fit.xlim": (-2, 2)})
    assert ball.axes["fit"].get_ylim()[1] < 6
    forecast = figure(dataset="cars", units="original", set={"fit.xlim": (0, 50)})
    assert forecast.axes["fit"].get_ylim()[1] > -17.58 + 3.932 * 50


def test_one_wild_step_does_not_flatten_the_loss():
    animation = figure(function=STEEP, init=[0, 0], optimizer="newton")
    assert animation.runs[0].series("loss").max() > 1e6
    assert animation.axes["loss"].get_ylim()[1] < 100


def test_an_exponential_wall_leaves_levels_for_the_valley():
    x = np.linspace(-100, 100, 2001)
    assert (HeightScale.of(np.exp(x) - x).levels(10) < 100).sum() >= 4


def test_the_y_label_of_a_plane_names_the_response():
    animation = figure(dataset="mtcars", x=["wt", "hp"], units="original", ylabel="Economy")
    texts = str(drawn_texts(animation, -1))
    assert "Economy" in texts
    assert "mpg" not in texts


def test_unlike_predictors_each_fill_their_axis():
    x = np.random.default_rng(0).random((2, 60))
    table = pd.DataFrame({"a": 7 + 21 * x[0], "b": 10 + 29 * x[1], "c": x[0] > 0.5})
    settings = {"x": ["a", "b"], "y": "c", "model": "logistic", "units": "original", "view": "fit"}
    assert np.ptp(figure(dataset=table, **settings).axes["fit"].get_xlim()) < 25


def test_a_tangle_lies_beneath_calmer_paths():
    animation = figure(dataset="cars", batch_size=["full", 1], epochs=30, lr=0.05, view="contour")
    tangle, calm = panels(animation)[0].trails
    assert calm.curve.shown.run is animation.runs[0]
    assert tangle.piece_ends()
    assert not calm.piece_ends()


def test_a_saddle_beside_the_path_is_in_the_middle():
    ax = figure(function="x^2 - y^2", init=[1, 0.01], lr=0.1, iterations=25).axes["contour"]
    assert np.abs([np.mean(ax.get_xlim()), np.mean(ax.get_ylim())]).max() < 0.05


def test_what_a_user_adds_can_be_seen_and_passes_for_no_run():
    ax = figure(dataset="cars", theme="dark").axes["fit"]
    note, (line,), rule = ax.annotate("$x_1$", (0, 0)), ax.plot([0, 1]), ax.axvline(0)
    assert note.get_color() == ax.xaxis.label.get_color()
    assert line.get_color() == rule.get_color() == note.get_color().lower()
    assert note.get_size() == ax.get_xticklabels()[0].get_size()
    assert note.get_parse_math()


def stars_of(animation):
    return np.array([place for place, _ in panels(animation)[0].goals])


@pytest.mark.parametrize(("formula", "init"), [("", 2), (" + y^2", (2, 1))])
def test_a_deeper_minimum_in_view_gets_a_star_though_no_run_heads_there(formula, init):
    view = "contour" if formula else "fit"
    animation = figure(
        function=f"x^4 - 3x^2 + x{formula}", init=init, view=view, set=f"{view}.xlim=-2,2.5"
    )
    assert sorted(stars_of(animation)[:, 0]) == pytest.approx(sorted(np.roots([4, 0, -6, 1]))[::2])


def test_a_far_plateau_is_left_out_of_the_window():
    peaks = "3(1-x)^2*exp(-x^2-(y+1)^2) - 10(x/5-x^3-y^5)*exp(-x^2-y^2) - exp(-(x+1)^2-y^2)/3"
    low, high = figure(function=peaks, init=(0.9, -0.3)).axes["contour"].get_ylim()
    assert -4 < low < 1 < high


def test_little_of_a_curve_s_panel_is_outside_its_domain():
    low, high = figure(function="x - log(x)/2 + x^4/10", init=2).axes["fit"].get_xlim()
    assert 0.05 < -low / (high - low) < 0.2


def test_a_reader_who_picks_the_start_sees_the_next_basin():
    wells = {"function": "(x^2-1)^2 + 0.3x + (y-0.5x)^2", "init": (1.5, 1)}
    assert figure(**wells, slider="init").axes["contour"].get_xlim()[0] < -1.1


def test_a_printed_strip_keeps_only_the_views_that_it_has_room_for():
    assert list(figure(dataset="mtcars", strip=True, size="17x8cm").axes) == ["fit"]


def test_a_branch_beyond_a_pole_is_left_out():
    ax = figure(function="1/x + x", init=3).axes["fit"]
    assert 0 <= ax.get_xlim()[0] < 0.1
    assert ax.get_ylim()[0] > 1


def test_a_slice_along_one_variable_reaches_the_next_valley():
    animation = figure(function="y^2 + (x^2-1)^2", init=(1.5, 1), view="cost", parameters="x")
    assert animation.axes["cost"].get_xlim()[0] < -1


@pytest.mark.parametrize(
    "settings",
    [
        {"function": "sqrt(x)", "init": 0.1, "optimizer": "newton", "lr": "backtracking"},
        {"function": "exp(-x^2)", "init": 27.2, "iterations": 3, "set": "loss.yscale=log"},
    ],
)
def test_an_infinite_slope_or_a_vanishing_loss_gets_finite_axes(settings):
    assert all(np.isfinite(ax.axis()).all() for ax in figure(**settings).axes.values())


@pytest.mark.parametrize(("function", "is_wide"), [("x^2 + 25y^2", True), ("x^2 + y^2", False)])
def test_the_way_along_a_level_ravine_spans_half_the_figure(function, is_wide):
    animation = figure(function=function, init=(10, 1), lr=0.035)
    ax = animation.axes["contour"]
    (left, _), (right, _) = ax.transData.transform([(0, 0), (10, 1)])
    assert (right - left > ax.figure.bbox.width / 2) == is_wide


def test_the_runs_that_frame_a_start_slider_include_the_highest_start():
    animation = figure(function="(x^2-4)^2/8 + (y-x/2)^2", slider="init", iterations=20)
    stops, loss = SliderStops(animation._movie), animation.runs[0].objective.loss
    highest = loss(np.array([own["init"] for own in stops.settings])).max()
    assert max(own.run.losses[0] for own in stops.peers) == pytest.approx(highest)
