"""The fit view of classes, read back from its artists and its pixels."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from reading_figures import drawn_texts, header, moment_of, moving
from support import ROOT, figure, panels

import gdanim
from gdanim.figure.artists.class_shading import shades
from gdanim.figure.artists.field import Grid, Shapes

QUICK = {"view": "fit", "size": "640x480", "frames": 40, "iterations": 60}
BILLS = ["bill_length_mm", "bill_depth_mm"]
SPECIES = {"dataset": "penguins", "y": "species"}
SEX = {"dataset": "penguins", "y": "sex"}


def markers(animation, frame=-1):
    (panel,) = panels(animation)
    return [own for own in moving(animation, panel, frame) if getattr(own, "marker", None)]


def rings(animation, frame):
    return np.vstack([own.points for own in markers(animation, frame) if own.marker.face is None])


def lines(animation, frame=-1):
    """Each boundary's pen and its points in view."""
    (panel,) = panels(animation)
    (shapes,) = (o for o in moving(animation, panel, frame) if type(o) is Shapes and o.zorder > 1)
    low, high = panel.ax.viewLim.get_points()
    return [(pen, at[((at > low) & (at < high)).all(axis=1)]) for pen, at in shapes.shapes]


def in_original_units(run, point=None):
    return run.objective.original_units(run.path[-1] if point is None else point)


@pytest.mark.parametrize(
    "settings",
    [
        {"dataset": "moons"},
        {"dataset": "circles", "degree": 2, "validation": 0.25},
        {"dataset": "spirals", "hidden": (6, 6)},
        SPECIES | {"x": BILLS},
        SPECIES | {"x": "bill_length_mm"},
        SPECIES | {"x": [*BILLS, "sex"], "validation": 0.2},
        SEX | {"x": "body_mass_g"},
        SEX | {"x": ["body_mass_g", "species"]},
        SEX | {"x": [*BILLS, "body_mass_g"]},
    ],
)
def test_the_ringed_rows_agree_with_the_printed_accuracy(settings):
    animation = figure(**QUICK, **settings)
    objective = animation.runs[0].objective
    counts = [len(own.y) for own in (objective.data, objective.validation) if own]
    for frame in (0, 1, 7, 20, -1):
        (line,) = (text for text in header(animation, frame) if "accuracy" in text)
        printed = np.array(re.findall(r"([\d.]+)%", line), dtype=float) / 100
        wrong = len(rings(animation, frame))
        assert wrong == pytest.approx((1 - printed) @ counts, abs=0.01 * sum(counts))
        at = np.array([moment_of(animation, frame).iteration])
        names = ("accuracy", "validation_accuracy")[: len(counts)]
        exact = np.ravel([animation.runs[0].series(name, at) for name in names])
        assert wrong == round((1 - exact) @ counts)


def test_the_rings_are_on_the_wrong_side_of_a_boundary_at_even_odds():
    animation = figure(**QUICK, dataset="moons", units="original")
    (run,), data = animation.runs, animation.runs[0].objective.data
    (_, exact), (_, last) = lines(animation)
    for points, point in ((exact, run.target), (last, run.path[-1])):
        intercept, *slopes = in_original_units(run, point)
        assert len(points) > 50
        assert intercept + points @ slopes == pytest.approx(0, abs=1e-9)
    wrong = data.x[(intercept + data.x @ slopes > 0) != data.y]
    assert sorted(map(tuple, rings(animation, -1))) == sorted(map(tuple, wrong))
    assert len(lines(figure(**QUICK, dataset="moons", set="fit.exact=false"))) == 1


def test_each_pixel_has_the_shade_of_its_likeliest_class_and_chance():
    animation = figure(**QUICK, **SPECIES, x=BILLS, set="fit.exact=false")
    (panel,), pixels = panels(animation), animation.frame(-1)
    (left, bottom), (right, top) = panel.ax.bbox.get_points().astype(int)
    places = np.mgrid[left + 4 : right - 4 : 7, bottom + 4 : top - 4 : 7].reshape(2, -1).T
    x = panel.ax.transData.inverted().transform(places + 0.5)
    coefficients = in_original_units(animation.runs[0]).reshape(3, 3)
    odds = np.exp(coefficients[:, 0] + x @ coefficients[:, 1:].T)
    bands = np.searchsorted([0.5, 0.7, 0.9], odds.max(axis=1) / odds.sum(axis=1))
    wanted = np.array(shades(panel.style, 3))[odds.argmax(axis=1), bands]
    seen = [to_hex(colour[:3] / 255) for colour in pixels[-1 - places[:, 1], places[:, 0]]]
    assert len(set(wanted)) >= 10
    assert (seen == wanted).mean() > 0.8  # the rest are under points and lines


def test_classes_are_named_and_differ_in_shape_and_held_out_rows_are_hollow():
    animation = figure(**QUICK, **SPECIES, x=BILLS, validation=0.3, theme="print")
    objective = animation.runs[0].objective
    texts = {own.text for own in drawn_texts(animation)}
    assert texts >= {"species:", "Adelie", "Chinstrap", "Gentoo", "validation", "misclassified"}
    for data, is_hollow in ((objective.data, False), (objective.validation, True)):
        drawn = {
            own.marker.shape: len(own.points)
            for own in markers(animation)
            if own.marker.face and (own.marker.face == "#ffffff") == is_hollow
        }
        assert sorted(drawn.values()) == sorted(np.bincount(data.y.astype(int)))


def test_a_sample_of_many_rows_keeps_a_rare_class_and_says_so():
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    table = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": np.arange(len(x)) < 5})
    run = gdanim.fit(table, x=["a", "b"], y="y", model="logistic", iterations=5)
    animation = gdanim.animate(run, view="fit")
    counts = [len(own.points) for own in markers(animation) if own.marker.face]
    assert min(counts) >= 3
    assert f"{sum(counts)} of 20,000 rows" in {own.text for own in drawn_texts(animation)}


def test_runs_of_one_model_share_a_panel_and_other_models_get_their_own():
    shared = figure(**QUICK, dataset="moons", lr=[0.1, 1])
    assert len({pen.colour for pen, _ in lines(shared)[1:]}) == 2
    for differing in ({"degree": [1, 3]}, {"degree": 4, "ridge": [0, 0.01]}):
        animation = figure(dataset="moons", iterations=20, **differing)
        assert [len(panel.runs) for panel in panels(animation)][:2] == [1, 1]
        assert {name[:3] for name in animation.axes} >= {"fit"}


@pytest.mark.parametrize("settings", [SPECIES, SEX | {"hidden": 3}])
def test_one_predictor_s_axis_spans_its_data(settings):
    (panel,) = panels(figure(**QUICK, **settings, x="flipper_length_mm"))
    assert 160 < panel.ax.get_xlim()[0] < 172


def test_like_rows_on_one_predictor_do_not_hide_each_other():
    animation = figure(**QUICK, **SEX, x="flipper_length_mm")
    places = np.vstack([own.points for own in markers(animation) if own.marker.face])
    assert len(np.unique(places, axis=0)) == len(animation.runs[0].objective.data.y)


@pytest.mark.parametrize("hidden", [(6,), (4, 4)])
def test_a_relu_network_s_curve_is_straight_between_its_marked_kinks(hidden):
    animation = figure(**QUICK, dataset="sine", hidden=hidden, activation="relu")
    *_, curve, kinks = moving(animation, panels(animation)[0], -1)
    corners = np.vstack([curve.points[0], kinks.points, curve.points[-1]])
    x, y = corners[np.argsort(corners[:, 0])].T
    assert len(kinks.points) >= 3
    assert np.interp(curve.points[:, 0], x, y) == pytest.approx(curve.points[:, 1], abs=0.01)


def test_a_caller_s_axes_get_a_legend_and_keep_their_own_lines_in_sight():
    ax = Figure().subplots()
    gdanim.draw(gdanim.fit(**SPECIES, x=BILLS, iterations=20), "fit", ax=ax)
    assert "Gentoo" in [text.get_text() for text in ax.get_legend().get_texts()]
    assert min(own.zorder for own in ax.artists) < ax.axvline(45).zorder


def test_outlines_close_within_each_rectangle_and_survive_values_that_are_not_finite():
    grid = Grid(np.array([[(0, 0), (1, 1)], [(2, 0), (3, 2)]], dtype=float), 5, 5)
    values = np.stack([grid.shares[..., 0] - 0.6, np.full((5, 5), np.inf)])
    (outline,) = grid.areas(values, [0])
    loops = np.split(outline, np.flatnonzero(np.isnan(outline[:, 0])))
    areas = [np.nansum(own[:-1, 0] * own[1:, 1] - own[1:, 0] * own[:-1, 1]) / 2 for own in loops]
    assert areas == pytest.approx([0.4, 2])
    assert not len(grid.areas(np.full_like(values, np.nan), [0])[0])


def test_a_caller_s_figure_gets_each_legend_once():
    axes = Figure().subplots(1, 3)
    for ax, share in zip(axes, [0, 0, 0.3], strict=True):
        gdanim.draw(gdanim.fit("moons", validation=share, iterations=5), "fit", ax=ax)
    assert [bool(ax.get_legend()) for ax in axes] == [True, False, True]


def test_xor_has_no_exact_boundary():
    animation = figure(x=[[0, 0], [0, 1], [1, 0], [1, 1]], y=[0, 1, 1, 0], model="logistic")
    assert "exact solution" not in [own.text for own in drawn_texts(animation)]


def test_residuals_go_only_to_the_panels_that_can_have_them():
    animation = figure(dataset="mtcars", y="cyl", model=["linear", "logistic"], residuals=True)
    assert [own.text for own in drawn_texts(animation)].count("residual") == 1


@pytest.mark.parametrize(("y", "columns"), [("sex", [1]), ("species", [0, 1, 2])])
def test_a_category_alone_has_bars_that_end_at_each_group_s_shares(y, columns):
    rows = pd.read_csv(ROOT / "gdanim/data/samples/penguins.csv").dropna(subset=y)
    shares = pd.crosstab(rows.island, rows[y], normalize="index").to_numpy()
    animation = figure(dataset=rows, x="island", y=y, model="logistic", view="fit", lr=2)
    (panel,) = panels(animation)
    bars = [own.points[1::4] for own in moving(animation, panel, -1) if own.pen]
    assert np.round(bars)[..., 0].tolist() == [[0, 1, 2]] * len(columns)
    assert pytest.approx(shares[:, columns], abs=2e-3) == np.array(bars)[..., 1].T
    texts = {own.text for own in drawn_texts(animation)}
    assert {"Biscoe", "Dream", "Torgersen", "observed share"} <= texts


def test_the_jitter_of_rows_is_unrelated_to_data_from_a_common_seed():
    x = np.random.default_rng(0).random(200)
    animation = figure(x=x, y=np.arange(200) % 2, model="logistic", **QUICK)
    points = markers(animation)[0].points
    assert abs(np.corrcoef(points.T)[0, 1]) < 0.3
