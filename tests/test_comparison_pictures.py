"""Figures of several runs: who is who, who is ahead, and what their panels share."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from reading_figures import drawn_texts, header, moving, ticks
from support import figure, panels

import gdanim
from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.timeline import Moment

RATES = {"dataset": "mtcars", "lr": [0.01, 0.3, 0.9, 1.05], "iterations": 15}
SIX = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
BANANA = {"function": "(1.5-x)^2 + 20(y-x^2)^2", "init": [-1.5, 2]}


def said(animation, frame=-1):
    return [own.text for own in drawn_texts(animation, frame)]


def test_rates_on_one_line_get_a_landscape_each():
    assert list(figure(**RATES).axes) == ["contour", "contour 2", "contour 3", "contour 4", "loss"]
    assert list(figure(**RATES, view="contour").axes) == ["contour"]
    assert "fit" in figure(**RATES, residuals=True).axes
    assert list(figure(function="beale", lr=[0.001, 0.01]).axes) == ["contour", "loss"]


def test_the_first_swings_along_one_line_are_numbered_at_their_iterates():
    animation = figure(dataset="mtcars", lr=0.85, iterations=15, view="contour")
    (panel,), (run,) = panels(animation), animation.runs
    numbers = [own for own in moving(animation, panel, -1) if isinstance(own, LiveText)]
    assert [own.content for own in numbers][:2] == ["1", "2"]
    for number, spot in zip(numbers, panel.to_points(run.path[1:]), strict=False):
        assert np.hypot(*(number.get_position() - spot)) < 2 * panel.style.em
    assert not [own for own in moving(animation, panel, 0) if isinstance(own, LiveText)]


def test_swings_are_arcs_between_the_true_iterates_and_say_so():
    animation = figure(dataset="mtcars", lr=0.85, iterations=15, view="contour")
    (panel,), (run,) = panels(animation), animation.runs
    (arcs,) = (own for own in moving(animation, panel, -1) if len(getattr(own, "points", ())) > 100)
    assert arcs.points[::16] == approx(run.path)
    assert np.hypot(*(arcs.points[8] - run.path[:2].mean(axis=0))) > 0.05
    assert "steps bent for clarity" in said(animation)
    assert "steps bent for clarity" not in said(figure(dataset="mtcars", lr=0.3, view="contour"))


def test_a_run_that_has_left_doesn_t_cross_the_panel_again():
    animation = figure(dataset="mtcars", lr=[0.1, 1.05], iterations=100, view="contour")
    (panel,) = panels(animation)
    (gone,) = (trail for trail in panel.trails if trail.curve.shown.leaves)
    assert not any(gone.head(Moment(position)) for position in np.linspace(40, 41, 50))


def test_the_loss_takes_the_gap_in_a_grid_of_five():
    axes = figure(**BANANA, optimizer=SIX[:5], theme="print", iterations=50).axes
    loss, above = axes["loss"].bbox, axes["contour 3"].bbox
    assert above.x0 < loss.x0 < above.x1
    assert loss.y1 < above.y0


def test_newton_beside_plain_descent_is_a_convergence_plot():
    ax = figure(function="cosh(x) + y^2", init=[2, 1], optimizer=["gd", "newton"]).axes["loss"]
    assert ax.get_ylabel() == "f(x, y) − minimum (log scale)"


def test_a_path_under_another_is_wider():
    (panel,) = panels(figure(dataset="mtcars", lr=[0.1, 0.2], view="contour"))
    lower, upper = (trail.whole(Moment(1000)).pen for trail in panel.trails)
    assert lower.width > 1.5 * upper.width
    assert not upper.halo


def test_a_grid_labels_its_axes_once_and_keeps_them_together():
    long = "Average weekly study time outside of class (hours)"
    animation = figure(dataset="sine", degree=[1, 3, 9], view="fit", xlabel=long, size="1200x400")
    texts = said(animation)
    assert texts.count(f"{long} (standardized)") == texts.count("y (standardized)") == 1
    first, *others = animation.axes.values()
    assert {round(ax.bbox.width) for ax in others} == {round(first.bbox.width)}
    others[-1].set_ylim(-5, 5)
    assert first.get_ylim() == (-5, 5)


def test_panels_with_other_limits_keep_their_own_ticks():
    animation = figure(dataset="cars", scale=["none", "standard"], view="contour")
    for ax in animation.axes.values():
        assert ax.get_yticklabels()
        assert approx(ticks(ax.yaxis)[0]) == ticks(ax.yaxis)[1]


def test_a_strip_has_one_legend():
    animation = figure(dataset="moons", view="fit", strip=True, iterations=50)
    with animation._movie.style.applied(), animation._movie.still() as chart:
        texts = [own.get_text() for ax in chart.figure.axes for own in ax.texts]
    assert len(chart.sections) == 4
    assert texts.count("misclassified") == 1


def test_a_race_s_curves_are_named_in_the_order_of_their_losses():
    animation = figure(function="beale", optimizer=SIX, iterations=400)
    early, last = (moving(animation, panels(animation)[1], frame) for frame in (50, -1))
    assert not [own for own in early if isinstance(own, LiveText)]
    names = {own.content: own.get_position()[1] for own in last if isinstance(own, LiveText)}
    runs = sorted(animation._movie.scene.context.runs, key=lambda shown: shown.run.loss)
    heights = [names[shown.label] for shown in runs]
    assert heights == sorted(heights)


def test_a_saddle_that_holds_a_run_up_is_marked_where_it_is():
    formula = {"function": "(x-1)^2 + (y-2)^4 - 2(y-2)^2", "lr": 0.05, "iterations": 200}
    ax = figure(**formula, init=[-1, 2.001]).axes["contour"]
    (label,) = (own for own in ax.texts if own.get_text() == "saddle point")
    assert label.xy == approx((1, 2))
    assert "saddle point" not in said(figure(**formula, init=[-1, 3.5]))


def test_a_run_that_is_still_in_view_is_not_called_unbounded():
    race = {"function": "x^2 - y^2", "init": [1.5, 0.001], "lr": 0.05, "iterations": 60}
    texts = said(figure(**race, optimizer=["gd", "momentum"]))
    assert {"gradient descent", "momentum: unbounded"} <= set(texts)


def test_a_name_stays_where_its_run_left():
    animation = figure(function="0.1x^2 + 2y^2", init=[-5, -2], lr=[0.4, 0.6], iterations=20)
    panel = panels(animation)[0]
    names = (own for own in moving(animation, panel, -1) if isinstance(own, LiveText))
    (name,) = (own for own in names if "diverged" in own.content)
    path = animation.runs[1].path
    last = max(row for row, point in enumerate(path) if panel.holds(point))
    assert abs(name.get_position()[0] - panel.to_points(path[last])[0]) < 7 * panel.style.em


def test_a_momentum_that_only_one_run_has_is_printed():
    animation = figure(function="ravine", optimizer=["gd", "momentum"], momentum=0.6, lr=0.1)
    assert header(animation, 0)[-1] == "μ = 0.6"


def test_in_greys_the_header_says_whose_each_dash_is():
    settings = {"function": "beale", "lr": [0.001, 0.01]}
    assert header(figure(**settings, theme="print"), 0)[-2:] == ["α = 0.001", "α = 0.01"]
    assert "α = 0.01" not in header(figure(**settings), 0)


def test_rivals_run_equally_long():
    runs = gdanim.compare(**BANANA, optimizer=["gd", "momentum", "rmsprop"])
    assert {run.iterations for run in runs} == {1000}


def test_a_default_rate_is_stable_at_the_minimum():
    (run,) = gdanim.compare(**BANANA)
    assert run.lr < 2 / np.linalg.eigvalsh([[2 + 160 * 1.5**2, -120], [-120, 40]]).max()


def test_a_stuck_run_is_drawn_at_its_own_heights():
    """On the profile it would seem to climb, since its intercept is far from the best."""
    random = np.random.default_rng(0)
    age = random.uniform(1, 15, 80)
    miles = 12_000 * age + random.normal(0, 20_000, 80)
    price = 30_000 - 800 * age - 0.08 * miles + random.normal(0, 1500, 80)
    table = {"age": age, "miles": miles, "price": price}
    animation = figure(
        dataset=pd.DataFrame(table), x=["age", "miles"], y="price", scale=["none", "standard"]
    )
    ax, run = animation.axes["contour"], animation.runs[0]
    (lines,) = (own for own in ax.collections if hasattr(own, "levels"))

    def levels_around(point):
        """The heights of the two contours that lie nearest to a point."""
        gaps = [
            np.hypot(*(ax.transData.transform(path.vertices) - ax.transData.transform(point)).T)
            for path in lines.get_paths()
        ]
        return np.sort(lines.levels[np.argsort([own.min(initial=np.inf) for own in gaps])[:2]])

    for row in (0, -1):
        low, high = levels_around(run.path[row, 1:])
        assert 0.7 * low < run.losses[row] < 1.4 * high


@pytest.mark.parametrize("size", ["8.5x6cm", "12x6cm"])
def test_a_book_s_header_keeps_to_one_line(size):
    settings = {"function": "(x1^2+10x2^2)/2", "init": [10, 1], "lr": "exact", "size": size}
    texts = figure(**settings)._movie.section.header.moving(Moment(0))
    assert len({own.get_position()[1] for own in texts}) == 1
    assert [own.get_text() for own in texts][-1] == "f = 55.00"
    assert len(header(figure(**settings, readout="iteration,equation,loss,rate"), 0)) == 4


def test_a_book_s_figure_has_only_the_default_views_that_it_has_room_for():
    assert list(figure(dataset="mtcars", size="8.5x6cm").axes) == ["fit"]
    assert list(figure(dataset="mtcars", size="16x9cm").axes) == ["fit", "contour", "loss"]
    assert list(figure(dataset="mtcars", size="8.5x6cm", view="fit,loss").axes) == ["fit", "loss"]


def test_a_minimum_that_several_reach_has_the_colour_of_none():
    animation = figure(function="x^2 + 4y^2", optimizer=["gd", "adam"], view="contour")
    (panel,) = panels(animation)
    star = moving(animation, panel, -1)[-1].marker
    assert star.shape == "*"
    assert star.face not in [shown.colour for shown in panel.runs]


def test_names_too_long_for_their_paths_go_in_a_legend():
    long = "The rate that we chose in last week's exercise class"
    animation = figure(function="beale", lr=[0.001, 0.01], label=[long, "b"])
    assert long in header(animation, 0)
    assert sum(long in text for text in said(animation)) == 1


def test_the_landscapes_of_a_grid_have_one_size_window_and_set_of_levels():
    axes = figure(
        dataset="mtcars", optimizer=SIX[:4], iterations=30, view="contour", facet=True
    ).axes
    looks = {
        (round(ax.bbox.width), ax.get_xlim(), tuple(ax.collections[-1].levels))
        for ax in axes.values()
    }
    assert len(looks) == 1


def test_networks_side_by_side_keep_their_own_legends():
    both = {"dataset": "xor", "hidden": 3, "activation": ["tanh", "relu"], "iterations": 20}
    assert {"−1", "high"} <= set(said(figure(**both, view="network")))


def test_numbered_swings_leave_one_panel_its_heights():
    axes = figure(dataset="mtcars", lr=[0.8, 0.9, 0.95], iterations=20).axes
    assert any(own.get_text()[0].isdigit() for own in axes["contour"].texts)


def test_a_view_that_an_option_needs_stays_on_a_small_page():
    batches = {"dataset": "mtcars", "batch_size": ["full", 4], "epochs": 5, "size": "8.5x6cm"}
    assert "fit" not in figure(**batches).axes
    assert "fit" in figure(**batches, residuals=True).axes


def test_a_race_lasts_until_one_has_arrived():
    race = {"function": "(1-x)^2+10(y-x^2)^2", "init": [-1, 1], "optimizer": ["gd", "adadelta"]}
    first, second = gdanim.compare(**race)
    assert first.status == "converged"
    assert first.iterations == second.iterations > 1000


def test_a_default_rate_doesn_t_fling_the_run_up_the_wall():
    (run,) = gdanim.compare(function="(1-x)^2 + 20(y-x^2)^2", init=[-1.5, 2])
    assert run.losses.max() <= 3 * run.losses[0]


def test_a_run_whose_intercept_is_stuck_is_drawn_on_the_slice_at_that_intercept():
    random = np.random.default_rng(1)
    table = pd.DataFrame({"tv": random.uniform(0, 300, 200), "radio": random.uniform(0, 50, 200)})
    table["sales"] = 3 + 0.045 * table.tv + 0.19 * table.radio + random.normal(0, 1.5, 200)
    animation = figure(dataset=table, x=["tv", "radio"], y="sales", scale=["none", "standard"])
    intercept = animation.runs[0].path[-1, 0]
    assert f"contours at intercept {intercept:.2g}" in said(animation)
    (label,) = (
        own for own in animation.axes["contour"].texts if own.get_text() == "lowest in this slice"
    )
    assert label.xy == approx(np.linalg.lstsq(table[["tv", "radio"]], table.sales - intercept)[0])


def test_a_dot_that_runs_share_has_the_colour_of_none():
    animation = figure(dataset="mtcars", lr=[0.01, 0.3, 0.4], iterations=30, view="loss")
    (panel,) = panels(animation)
    dots = [own for own in moving(animation, panel, -1) if len(getattr(own, "points", ())) == 1]
    slow, *_, on_top = sorted(dots, key=lambda own: -round(own.points[0, 1], 4))
    assert slow.marker.face == panel.runs[0].colour
    assert on_top.marker.face == panel.style.muted


def test_many_runs_with_titled_panels_are_not_named_again():
    animation = figure(dataset="xor", hidden=2, optimizer=SIX, iterations=20, view="loss,network")
    assert said(animation).count("RMSProp") == 1


def test_an_optimizer_that_only_some_runs_have_is_named():
    animation = figure(dataset="xor", hidden=["none", [2]], iterations=5, view="fit")
    assert "hidden units: 2, Adam, α = 0.03" in header(animation, 0)


def test_a_run_that_ends_before_the_others_dates_its_numbers():
    animation = figure(dataset="xor", hidden=4, iterations=[50, 200], view="fit", facet=True)
    assert sum(own.text.endswith("(at iteration 50)") for own in drawn_texts(animation)) == 1
    assert not [own for own in drawn_texts(animation, 0) if "at iteration" in own.text]


@pytest.mark.parametrize("view", ["loss", "contour,loss"])
def test_functions_of_different_variables_each_have_their_own_minimum(view):
    functions = ["x^4 - x^2 + 9y^2", "x^4 - x^2 + y^2 + z^2"]
    animation = figure(function=functions, view=view, set="loss.y=gap")
    assert " − minimum" in animation.axes["loss"].get_ylabel()


def test_a_curve_beside_a_network_shows_their_losses_and_says_which_stops_first():
    animation = figure(dataset="cars", hidden=["none", [4]])
    assert list(animation.axes) == ["fit", "loss"]
    assert "hidden units: 4, Adam, α = 0.03, 500 iterations" in header(animation, -1)


def test_a_run_s_length_never_stands_alone_beside_the_counter():
    animation = figure(dataset="xor", hidden=["none", [4]], optimizer="adam", view="fit")
    assert header(animation, -1) == ["Iteration 1000", "Adam"]
    assert any(own.text.endswith("(at iteration 500)") for own in drawn_texts(animation))
