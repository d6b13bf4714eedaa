"""The arrows, trials, angles and quadratic models that explain a step, read from the artists."""

from itertools import pairwise

import numpy as np
import pytest
from support import figure, panels

from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import Arrow, Stroke
from gdanim.figure.timeline import Moment

BOWL = {"function": "x^2 + 10*y^2", "init": (10, 1)}


def lead(**settings):
    animation = figure(**settings)
    return panels(animation)[0], animation.runs[0]


def marks(panel, moment, kind=Stroke):
    return [own for update in panel.updates for own in update(moment) if isinstance(own, kind)]


def marked(panel, moment, shape):
    return [own for own in marks(panel, moment) if own.marker and own.marker.shape == shape][-1]


def line(panel, moment):
    return next(own for own in marks(panel, moment) if own.pen and type(own) is Stroke).points


def test_momentum_and_gradient_add_up_to_the_step_and_the_inset_is_to_scale():
    panel, run = lead(**BOWL, optimizer="momentum", lr=0.01, iterations=8, view="contour,step")
    before, here, after = run.path[2:5]
    arrows = [arrow.points for arrow in marks(panel, Moment(3.5), Arrow)]
    assert arrows[0] == pytest.approx(np.array([here, after]))
    assert arrows[1] == pytest.approx(np.array([here, here + 0.9 * (here - before)]))
    assert arrows[2] == pytest.approx(np.array([after + 0.01 * here * (2, 20), after]))
    (zoom,) = (float(text.get_text()[1:]) for text in marks(panel, Moment(3.5), LiveText))
    for arrow, enlarged in zip(arrows[:3], arrows[3:], strict=True):
        assert np.diff(enlarged, axis=0) == pytest.approx(
            zoom * np.diff(panel.to_points(arrow), axis=0)
        )


def test_the_lasso_has_an_arrow_of_its_own():
    panel, _ = lead(dataset="mtcars", lasso=0.2, lr=0.1, iterations=3, view="contour,step")
    whole, gradient, lasso = (arrow.points for arrow in marks(panel, Moment(0), Arrow)[:3])
    assert [*gradient, lasso[1]] == pytest.approx(np.array([whole[0], lasso[0], whole[1]]))
    assert np.abs(lasso[1] - lasso[0]) == pytest.approx([0, 0.02])


def test_right_angles_are_marked_only_where_they_look_right():
    panel, run = lead(**BOWL, lr="exact", iterations=4)
    signs = line(panel, Moment(4)).reshape(-1, 4, 2)[:, :3]
    assert signs[:, 0] + signs[:, 2] - signs[:, 1] == pytest.approx(run.path[1:4])
    assert len(line(panel, Moment(1.9))) == 4
    stretched, _ = lead(**BOWL, lr="exact", set={"contour": {"xlim": (-1, 11), "ylim": (-1, 1.2)}})
    assert not [own for own in marks(stretched, Moment(4)) if own.pen]


@pytest.mark.parametrize("moment", [Moment(0.5), Moment(12, traces=(0, 1))])
def test_a_frame_and_a_still_show_the_trials_where_they_fell(moment):
    panel, _ = lead(**BOWL, lr="backtracking", iterations=12)
    refused = marked(panel, moment, "X").points[:3]
    assert refused.tolist() == [[-10, -19], [0, -9], [5, -4]]
    assert all(map(panel.holds, refused[1:]))
    assert marked(panel, moment, "o").points[0].tolist() == [7.5, -1.5]
    labels = [text.get_text() for text in marks(panel, moment, LiveText)]
    assert labels == ["α = 0.125", "α = 0.25", "α = 0.5"]


def test_a_trial_above_the_curve_s_panel_is_pinned_to_its_top():
    panel, _ = lead(
        function="x^4", init=1, lr="backtracking", set=["fit.xlim=-4,2", "fit.ylim=0,9"]
    )
    assert panel.holds(marked(panel, Moment(0), "X").points[0])
    assert "α = 1 ↑" in [text.get_text() for text in marks(panel, Moment(0), LiveText)]


def test_the_tangent_has_the_slope_that_sets_the_step():
    panel, _ = lead(function="x^2", init=3, lr=0.1, iterations=5)
    run, rise = np.diff(line(panel, Moment(1))[:2], axis=0)[0]
    assert rise / run == pytest.approx(4.8)
    (arrow,) = marks(panel, Moment(1), Arrow)
    assert arrow.points[:, 0] == pytest.approx([2.4, 2.4 - 0.48])


def test_newton_jumps_to_the_vertex_of_the_taylor_parabola():
    panel, run = lead(function="x^4", init=3, optimizer="newton", iterations=4)
    x, y = line(panel, Moment(0))[:-1].T
    assert y == pytest.approx(81 + 108 * (x - 3) + 54 * (x - 3) ** 2)
    assert marked(panel, Moment(0), "P").points == pytest.approx(np.array([[run.path[1, 0], 27]]))
    assert x.min() < 2 < 3 < x.max()


@pytest.mark.parametrize("start", [(1.5, 1), (0.3, 1)])
def test_the_ellipse_or_hyperbola_is_a_contour_of_the_taylor_model(start):
    panel, run = lead(function="x^4 - 2*x^2 + y^2", init=start, optimizer="newton")
    points, (x, y) = line(panel, Moment(0)), start
    offsets = points[np.isfinite(points).all(axis=1)] - start
    rises = offsets @ (4 * x**3 - 4 * x, 2 * y) + offsets**2 @ (6 * x**2 - 2, 1)
    assert rises == pytest.approx(0, abs=1e-8)
    assert all((a != b).any() for a, b in pairwise(offsets))
    assert marked(panel, Moment(0), "P").points[0] == pytest.approx(run.path[1])


@pytest.mark.parametrize(
    ("function", "start", "name"),
    [("cos(x)", 0.9, "maximum"), ("x^4 - 2*x^2 + y^2", (0.3, 1), "saddle point")],
)
def test_where_newton_stops_short_of_a_minimum_is_named_and_has_no_star(function, start, name):
    panel, run = lead(function=function, init=start, optimizer="newton")
    assert name in [text.get_text() for text in panel.ax.texts]
    stars = [x for own in panel.ax.lines if own.get_marker() == "*" for x in own.get_xdata()]
    assert min(abs(x - run.path[-1, 0]) for x in stars) > 0.5


@pytest.mark.parametrize(
    "settings",
    [
        {"function": "100(y-x^2)^2 + (1-x)^2", "init": (-1.2, 1), "size": "500x400"},
        {"function": "-log(1-x-y) - log(x) - log(y)", "init": (0.8, 0.05), "size": "6x6cm"},
    ],
)
def test_the_rate_taken_is_labelled_first_and_each_label_is_nearest_its_own_trial(settings):
    panel, run = lead(**settings, lr="backtracking", iterations=3, view="contour")
    step, labels = run.step(0), marks(panel, Moment(0), LiveText)
    rates = np.array([*step.trials, step.rate])
    spots = panel.to_points(run.path[0] - np.outer(rates, step.gradient))
    printed = [float(label.content.split()[-1]) for label in labels]
    assert printed[0] == pytest.approx(step.rate, rel=5e-3)
    for label, rate in zip(labels[1:], printed[1:], strict=True):
        left, bottom = label.get_position()
        ends = [(left, bottom), (left + label.face.width(label.content, label.get_size()), bottom)]
        gaps = np.linalg.norm(spots[:, np.newaxis] - np.linspace(*ends), axis=2).min(axis=1)
        assert rates[gaps.argmin()] == pytest.approx(rate, rel=5e-3)
