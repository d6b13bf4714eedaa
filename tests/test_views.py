"""What the panels hold, as values."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from reading_figures import drawn_texts, header, moment_of, moving
from support import SMALL, figure, panels

import gdanim
from gdanim.figure.timeline import Moment
from gdanim.views import VIEWS

BY_HAND = {"dataset": "three-points", "scale": "none", "init": "zeros"}


def at(panel, iteration):
    return list(panel.moving(Moment(iteration)))


def levels(ax):
    return ax.collections[-1].levels


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "settings", [{}, {"lr": [0.1, 3]}, {"lr": [0.1, 3], "facet": True}], ids=str
)
def test_every_view_moves_for_one_run_or_several(view, settings):
    animation = figure(dataset="mtcars", view=view, readout="none", **SMALL, **settings)
    assert (animation.frame(0) != animation.frame(20)).any()


def test_the_three_views_show_one_iteration(mtcars):
    fit, contour, loss = panels(gdanim.animate(mtcars))
    intercept, slope = mtcars.path[100]
    x, y = at(fit, 100)[0].points.T
    assert y == approx(intercept + slope * x)
    assert at(contour, 100)[-1].points[0] == approx([intercept, slope])
    assert at(loss, 100)[-1].points[0] == approx([100, mtcars.losses[100]])
    across, up = contour.ax.viewLim.size / contour.size
    assert across == approx(up)


def test_the_exact_solution_is_drawn_and_named(mtcars):
    ax = gdanim.animate(mtcars, units="original").axes["fit"]
    x, y = next(line for line in ax.lines if line.is_dashed()).get_xydata().T
    assert y == approx(37.28512616734 - 5.34447157272 * x)
    assert [text.get_text() for text in ax.texts] == ["least squares"]
    assert not gdanim.animate(mtcars, set="fit.exact=false").axes["fit"].texts


def test_residuals_join_each_point_to_the_line():
    (fit,) = panels(figure(**BY_HAND, view="fit", residuals=True))
    ends = at(fit, 0)[-2].points.reshape(3, 3, 2)[:, :2]
    assert ends.tolist() == [[[2, 3], [2, 0]], [[4, 4], [4, 0]], [[6, 7], [6, 0]]]


def test_the_highlighted_points_are_those_that_make_the_step():
    animation = figure(dataset="mtcars", batch_size=4, lr=0.01, view="fit")
    (run,), (fit,) = animation.runs, panels(animation)
    x, y = at(fit, 5)[-1].points.T
    errors = run.path[5, 0] + run.path[5, 1] * x - y
    assert run.path[6] - run.path[5] == approx(
        -0.02 * np.array([errors.mean(), (errors * x).mean()])
    )


def test_each_group_has_its_line():
    table = pd.DataFrame({"x": [1, 2, 4, 1, 3, 5], "g": list("aaabbb"), "y": [3, 5, 9, 13, 17, 21]})
    (fit,) = panels(figure(dataset=table, x=["x", "g"], y="y", view="fit", optimizer="newton"))
    for line, intercept in zip(at(fit, 1), (1, 11), strict=True):
        assert line.points[:, 1] == approx(intercept + 2 * line.points[:, 0])
    assert {"g: a", "g: b"} <= {text.get_text() for text in fit.ax.texts}


def test_many_predictors_show_predicted_against_observed():
    animation = figure(
        dataset="mtcars",
        x=["wt", "qsec", "am"],
        view="fit,contour,coefficients",
        parameters="AM,wt",
    )
    (run,), (fit, contour, coefficients) = animation.runs, panels(animation)
    observed, predicted = at(fit, 50)[0].points.T
    assert np.mean((observed - predicted) ** 2) == approx(run.losses[50])
    assert contour.ax.get_xlabel() == "β₃: am"
    assert [key.text for key in contour.keys] == ["other parameters at their best"]
    assert [head.points[0, 1] for head in at(coefficients, 50)[4:]] == approx(run.path[50])


def test_the_cost_view_has_the_loss_and_its_tangent():
    animation = figure(**BY_HAND, fix="intercept=0", iterations=5)
    cost = animation.axes["cost"]
    w, loss = cost.lines[0].get_xydata().T
    assert loss == approx(np.mean((np.outer(w, [2, 4, 6]) - [3, 4, 7]) ** 2, axis=1))
    tangents = [
        own.points[:2] for own in at(panels(animation)[1], 0) if own.pen and len(own.points) > 1
    ]
    assert any(
        np.polyfit(*own.T, 1) == approx([-128 / 3, 74 / 3]) for own in tangents if np.ptp(own[:, 0])
    )


def test_a_penalty_moves_the_minimum_from_the_one_that_is_marked_as_unpenalized():
    ax = figure(dataset="mtcars", ridge=1, view="contour").axes["contour"]
    marks = {line.get_marker(): line.get_xydata()[0] for line in ax.lines}
    assert marks["P"] == approx([0, -0.8676594], abs=1e-6)
    assert marks["*"] == approx([0, -0.8676594 * 31 / 63], abs=1e-6)
    assert "no penalty" in [text.get_text() for text in ax.texts]


def test_a_lasso_s_zeros_are_named():
    animation = figure(dataset="mtcars", x=["wt", "hp", "qsec"], lasso=0.8, view="coefficients")
    (run,), first = animation.runs, {own.text for own in drawn_texts(animation, 0)}
    assert {"qsec", "wt"} <= first
    assert " = 0" not in first
    texts = drawn_texts(animation)
    (name,) = (own for own in texts if own.text == "qsec")
    zeros = [own for own in texts if own.text == " = 0"]
    assert len(zeros) == (run.path[-1, 1:] == 0).sum()
    assert any(own.box.padded(3).overlaps(name.box) for own in zeros)


def test_the_principal_plane_says_how_much_of_the_paths_it_holds():
    animation = figure(dataset="xor", hidden=4, iterations=200, view="contour")
    variances = np.linalg.eigvalsh(np.cov(animation.runs[0].path.T))
    share = variances[-2:].sum() / variances.sum()
    assert (
        panels(animation)[0].keys[0].text
        == f"this plane holds {min(share, 0.99):.0%} of the path’s variance"
    )


def test_a_diverging_run_leaves_and_never_sets_the_limits():
    limits = []
    for rate in (1.2, 1e9):
        animation = figure(dataset="mtcars", lr=[0.1, rate])
        limits.append([panel.ax.get_ylim() for panel in panels(animation)])
        assert any(own.text.endswith(": diverged") for own in drawn_texts(animation))
    assert limits[0] == limits[1]


def test_runs_that_fall_for_ever_leave_the_saddle_in_view():
    ax = figure(function="x^2-y^2", optimizer=["gd", "momentum", "adam"]).axes["contour"]
    assert np.abs(ax.viewLim.get_points()).max() < 6
    assert ax.viewLim.contains(0, 0)


def test_contours_show_the_hills_as_well_as_the_valleys():
    ax = figure(function="sin(-2*x)*cos(1.5*y)").axes["contour"]
    assert min((levels(ax) > 0.1).sum(), (levels(ax) < -0.1).sum()) >= 3
    assert ax.viewLim.contains(-np.pi / 4, 0)


def test_the_window_of_a_curve_holds_the_valleys_beside_the_path():
    ax = figure(function="x*cos(0.15*pi*x)", init=10).axes["fit"]
    assert ax.viewLim.contains(-1.83, -1.2)
    assert ax.viewLim.contains(20.2, -20.1)


def test_the_fit_panel_holds_a_line_that_never_reaches_the_data():
    x = np.linspace(24, 73, 8)
    animation = figure(x=x, y=100 + 0.8 * x, scale="none", lr=1e-7, iterations=100)
    fit = panels(animation)[0]
    assert fit.holds(at(fit, 100)[0].points[4])
    assert fit.holds(np.array([73, 158.4]))


def test_scalings_get_a_landscape_each_and_facets_share_their_limits():
    valley, bowl, loss = panels(figure(dataset="mtcars", scale=["none", "features"]))
    assert [len(panel.runs) for panel in (valley, bowl, loss)] == [1, 1, 2]
    left, right = panels(figure(dataset="mtcars", lr=[0.01, 0.9], view="contour", facet=True))
    assert left.ax.viewLim.get_points() == approx(right.ax.viewLim.get_points())


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({"optimizer": ["gd", "adam"], "lr": 0.1, "batch_size": 8}, ["gradient descent", "Adam"]),
        ({"seed": [3, 4]}, ["seed 3", "seed 4"]),
        ({"optimizer": "momentum", "momentum": [0.5, 0.9], "lang": "de"}, ["μ = 0,5", "μ = 0,9"]),
        ({"ridge": [0.1, 0], "lasso": [0, 0.1]}, ["ridge λ = 0.1", "lasso λ = 0.1"]),
        ({"ridge": [0, 1]}, ["no penalty", "ridge λ = 1"]),
        ({"lr": [0.1, 0.2], "label": ["one", "two"]}, ["one", "two"]),
    ],
)
def test_runs_are_named_by_what_differs(settings, labels):
    assert set(labels) <= {own.text for own in drawn_texts(figure(dataset="mtcars", **settings))}


def test_a_replay_is_compared_with_a_run(mtcars):
    mine = gdanim.replay(mtcars.path[::2], "mtcars", label="my loop")
    assert {"α = 0.01", "my loop"} <= {
        own.text for own in drawn_texts(gdanim.animate([mtcars, mine]))
    }


def test_a_view_that_names_no_runs_gets_a_legend():
    animation = figure(dataset="mtcars", lr=[0.1, 0.2], view="coefficients")
    assert header(animation, 0)[1:] == ["α = 0.1", "α = 0.2"]


def test_a_crowded_scatter_shows_its_density():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    opacity = figure(x=x, y=x + noise, view="fit").axes["fit"].images[0].get_array()[..., 3]
    assert len(np.unique(opacity)) > 8
    assert opacity[opacity > 0].min() > 0.15


def test_a_long_path_keeps_its_extremes_and_a_frame_draws_a_short_piece_of_it():
    animation = figure(dataset="mtcars", batch_size=1, lr=0.05, iterations=20_000, view="contour")
    (contour,), path = panels(animation), animation.runs[0].path
    points = contour.trails[0].curve.points
    assert len(points) < 3000
    assert (points.min(axis=0) == path.min(axis=0)).all()
    assert max(len(moving(animation, contour, frame)[0].points) for frame in range(0, 200, 9)) < 30


def test_a_coarse_grid_is_refined_to_the_true_loss(monkeypatch):
    settings = {
        "dataset": "mtcars",
        "y": "am",
        "model": "logistic",
        "view": "contour",
        "set": "contour.levels=0.5,1",
    }
    monkeypatch.setattr("gdanim.figure.landscapes.landscape._GRID_WORK", 1)
    animation = figure(**settings)
    lines = animation.axes["contour"].collections[-1]
    for level, path in zip(lines.levels, lines.get_paths(), strict=True):
        assert animation.runs[0].objective.loss(path.vertices) == approx(level, rel=0.02)


def test_a_still_shows_a_few_earlier_lines(mtcars):
    animation = gdanim.animate(mtcars, view="fit")
    with animation._movie.still() as chart:
        (moment,) = chart.moments
    assert 4 <= len(moment.traces) <= 6
    assert (moment.traces[0], moment.iteration) == (0, moment_of(animation, -1).iteration)


def test_a_residual_s_square_is_square_on_the_screen():
    (fit,) = panels(figure(**BY_HAND, view="fit", residuals=True))
    corners = np.array([square.pixels(None)[:4] for square in at(fit, 0)[:3]])
    widths, heights = np.ptp(corners, axis=1).T
    assert widths == approx(heights)
    assert heights / heights[0] == approx(np.array([3, 4, 7]) / 3)
    assert fit.keys[2].text == "MSE: the mean of 3 squares"


def test_a_cropped_time_axis_says_how_much_it_shows():
    animation = figure(dataset="mtcars")
    end = animation.axes["loss"].get_xlim()[1]
    assert f"the first {end:.0f} of 1000 iterations" in {own.text for own in drawn_texts(animation)}


def test_the_time_axes_of_one_figure_agree():
    axes = figure(dataset="mtcars", x=["wt", "qsec"], lr=0.05).axes
    assert axes["loss"].get_xlim() == axes["coefficients"].get_xlim() < (0, 1000)


def test_a_run_that_stalls_is_seen_to_lie_above_the_minimum():
    years = {
        "year": range(1900, 2001, 10),
        "people": [76, 92, 106, 123, 132, 151, 179, 203, 227, 249, 281],
    }
    ax = figure(dataset=pd.DataFrame(years), scale="none").axes["loss"]
    assert (ax.get_yscale(), ax.get_xlim()) == ("log", (0, 1000))


def test_the_step_that_leaves_the_domain_is_drawn():
    animation = figure(function="x - log(x)", init=3, optimizer="newton")
    (panel,) = panels(animation)
    # Newton's step on x − log x leads to 2x − x².
    crosses = [own for own in at(panel, 0) if getattr(own.marker, "shape", "") == "X"]
    assert [own.points[-1, 0] for own in crosses] == approx([-3])
    (word,) = (own for own in drawn_texts(animation) if own.text == "undefined")
    assert panel.ax.transData.inverted().transform(word.box.p1)[0] < 0


def test_a_landscape_says_where_its_function_has_no_value():
    animation = figure(function="x*sqrt(4 - x^2 - y^2)", init=[0.2, 1], view="contour")
    (word,) = (own for own in drawn_texts(animation) if own.text == "undefined")
    corners = animation.axes["contour"].transData.inverted().transform(word.box.corners())
    assert np.hypot(*corners.T).min() > 2


@pytest.mark.parametrize(
    ("name", "label"), [("Mass (kg)", "Mass (kg)"), ("sqrt(mass)", "sqrt(mass) (standardized)")]
)
def test_a_column_that_names_its_unit_is_drawn_in_it(name, label):
    ax = figure(dataset=pd.DataFrame({name: [50, 60, 90], "y": [1, 3, 4]})).axes["fit"]
    assert ax.get_xlabel() == label
    assert (ax.get_xlim()[1] > 90) == (label == name)


def test_the_area_of_a_marker_counts_the_equal_rows_under_it():
    animation = figure(x=[1] * 4 + [2] * 9 + [3], y=[5] * 4 + [1] * 9 + [2], units="original")
    marked = [line for line in animation.axes["fit"].lines if line.get_marker() == "o"]
    areas = {line.get_xdata()[0]: line.get_markersize() ** 2 for line in marked}
    assert [areas[1] / areas[3], areas[2] / areas[3]] == approx([4, 9])
