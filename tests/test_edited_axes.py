"""Labels, limits, scales and ticks that a user sets on an animation's Axes."""

import re
from datetime import date
from itertools import combinations

import imageio.v3 as iio
import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import DateFormatter, MonthLocator
from matplotlib.text import Text
from matplotlib.ticker import MultipleLocator
from pytest import approx  # noqa: PT013
from reading_figures import drawn_texts, moving, ticks
from support import figure

import gdanim
from gdanim.views import Fit, View

CARS = {"dataset": "cars", "units": "original", "iterations": 200, "frames": 5, "size": "640x360"}
RACE = {"function": "beale", "optimizer": ["gd", "adam"], "frames": 5, "size": "640x360"}
MAGENTA = (255, 0, 255)


def said(animation):
    animation.frame(0)
    return [own.text for own in drawn_texts(animation)]


@pytest.mark.parametrize(
    ("settings", "view", "keys"),
    [
        (CARS, "fit", {"xlabel": "Speed", "ylabel": "Distance $d_0$"}),
        (CARS, "fit", {"xlim": (-10, 60), "ylim": (-50, 250)}),
        (CARS, "fit", {"xscale": "log", "yscale": "log"}),
        (CARS, "loss", {"yscale": "log", "xlim": (0, 50)}),
        (CARS, "coefficients", {"ylabel": "Size", "xscale": "log"}),
        (RACE, "contour", {"xlim": (-2, 6)}),
        (RACE, "surface", {"xlim": (0, 4), "xlabel": "u"}),
    ],
)
def test_setting_a_property_gives_the_figure_that_its_key_gives(settings, view, keys):
    edited = figure(**settings, view=view, title="Mine")
    before = edited.frame(2)
    edited.axes[view].set(**keys)
    asked = figure(**settings, view=view, title="Mine", set={view: keys})
    assert (edited.frame(2) == asked.frame(2)).all()
    assert (edited.frame(2) != before).any()


@pytest.mark.parametrize("view", ["contour", "surface"])
def test_the_axes_and_what_was_added_outlast_each_new_layout(view):
    animation = figure(**RACE, view=view)
    ax = animation.axes[view]
    ax.plot(2, 1, "s", color="magenta", markersize=9, zorder=99)
    for limits in ((0, 5), (1, 3.5)):
        ax.set_xlim(limits)
        rows, columns = np.nonzero((animation.frame(0) == MAGENTA).all(axis=-1))
        assert (columns.mean(), 360 - rows.mean()) == approx(ax.transData.transform((2, 1)), abs=2)
    assert animation.axes[view] is ax


def test_a_label_keeps_its_scaling_once_and_its_own_colour():
    animation = figure(dataset="cars", view="fit", frames=2)
    ax = animation.axes["fit"]
    ax.set_xlabel("Speed", color="magenta", size=30)
    ax.set_ylabel(f"Braking {ax.get_ylabel()}")
    assert {"Speed (standardized)", "Braking dist (standardized)"} <= set(said(animation))
    assert (animation.frame(0)[-60:] == MAGENTA).all(axis=-1).any()
    ax.set(xlabel="", ylim=(-3, 3))
    assert "Speed (standardized)" not in said(animation)


@pytest.mark.parametrize("place", ["center", "left"])
def test_a_title_gets_a_line_of_its_own(place):
    animation = figure(dataset="mtcars", frames=2)
    animation.axes["loss"].set_title("Training error $L_2$", loc=place)
    animation.frame(0)
    texts = drawn_texts(animation)
    (title,) = (own for own in texts if own.text == "Training error $L_2$")
    assert title.box.width < 9.5 * title.pixels  # so it is typeset
    assert "the first 300 of 1000 iterations" in [own.text for own in texts]
    assert not any(title.box.overlaps(own.box) for own in texts if own is not title)


def test_in_a_grid_a_title_is_one_panel_s_and_limits_are_all_s():
    animation = figure(dataset="sine", degree=[1, 3, 9], view="fit", frames=2)
    animation.axes["fit 2"].set(title="Just right", xlim=(-3, 3))
    texts = said(animation)
    assert {"degree 1", "Just right", "degree 9"} <= set(texts)
    assert "degree 3" not in texts
    assert {ax.get_xlim() for ax in animation.axes.values()} == {(-3, 3)}


def test_ticks_stay_the_user_s_and_may_hold_maths():
    animation = figure(**CARS, view="fit")
    ax = animation.axes["fit"]
    ax.set_xticks([10, 20], [r"$\pi$", r"$2\pi$"])
    ax.yaxis.set_major_locator(MultipleLocator(33))
    ax.set_ylabel("Feet")
    animation.frame(0)
    assert [own.get_parse_math() for own in ax.get_xticklabels()] == [True, True]
    assert ax.get_xticks().tolist() == [10, 20]
    assert {33, 66, 99} <= set(ax.get_yticks())


@pytest.mark.parametrize(
    ("more", "shown"),
    [
        ({"strip": True}, lambda bundle: iio.imread(bundle["image/png"]).tobytes()),
        ({"slider": "lr=0.01,0.1"}, lambda bundle: re.findall("content=.*?>", bundle["text/html"])),
    ],
)
def test_edits_show_in_layouts_of_their_own(more, shown):
    edited, plain = (figure(**CARS, **more, view="fit") for _ in range(2))
    edited.axes["fit"].set(xlim=(0, 40), xlabel="Speed")
    asked = figure(**CARS, **more, view=Fit(xlim=(0, 40), xlabel="Speed"))
    edited, asked, plain = (shown(own._repr_mimebundle_()[0]) for own in (edited, asked, plain))
    assert edited == asked != plain


def test_a_refused_edit_can_be_put_right():
    animation = figure(dataset="cars", view="fit,cost", parameters="speed", frames=2)
    before, (fit, cost) = animation.frame(0), animation.axes.values()
    fit.set_xscale("log")
    with pytest.raises(gdanim.GdanimError, match=r"'speed' reaches 0.*original"):
        animation.frame(0)
    fit.set_xscale("linear")
    cost.set_xlim(-1, 2)
    cost.set_xscale("log")
    with pytest.raises(gdanim.GdanimError, match="Call set_xlim too"):
        animation.frame(0)
    cost.set_xlim(0.1, 10)
    assert (animation.frame(0) != before).any()


@pytest.mark.parametrize("scales", [("log", "linear"), ("linear", "log"), ("log", "log")])
def test_a_line_is_true_all_along_a_log_axis(scales):
    x = np.geomspace(1, 1e4, 30)
    run = gdanim.fit(x=x, y=5 + 2 * x, lr="optimal")
    view = Fit(xscale=scales[0], yscale=scales[1])
    animation = gdanim.animate(run, view=view, units="original", frames=2)
    (panel,) = animation._movie.section.panels
    (line,) = moving(animation, panel, -1)
    drawn = panel.to_points(line.points[line.points[:, 1] > 0])
    true = panel.to_points(np.column_stack([x, 5 + 2 * x]))[15 * (scales[0] == "linear") :]
    assert np.interp(true[:, 0], *drawn.T) == approx(true[:, 1], abs=3)
    for axis in (panel.ax.xaxis, panel.ax.yaxis):
        assert approx(ticks(axis)[0]) == ticks(axis)[1]


@pytest.mark.parametrize(
    "settings",
    [{"function": "x^2"}, {"dataset": "mtcars", "x": ["wt", "hp"]}, {"dataset": "moons"}],
)
def test_only_a_curve_through_data_has_a_log_scale(settings):
    with pytest.raises(gdanim.GdanimError, match="one numeric predictor"):
        figure(**settings, view="fit", set="fit.xscale=log")


@pytest.mark.parametrize(
    "limits",
    [
        "2019-01-01,2021-07-02T12:00",
        (date(2019, 1, 1), pd.Timestamp("2021-07-02 12:00")),
        (np.datetime64("2019-01"), 2021.5),
    ],
)
def test_limits_may_be_dates(limits):
    assert Fit(xlim=limits).xlim == approx((2019, 2021.5))


def test_matplotlib_s_date_ticks_name_the_true_dates():
    days = pd.date_range("2021-01-01", periods=20, freq="MS")
    table = pd.DataFrame({"day": days, "rent": np.arange(20) ** 1.1})
    animation = figure(dataset=table, view="fit", frames=2)
    axis = animation.axes["fit"].xaxis
    axis.set_major_locator(MonthLocator([1, 7]))
    axis.set_major_formatter(DateFormatter("%m/%y"))
    assert [own for own in said(animation) if "/" in own] == ["01/21", "07/21", "01/22", "07/22"]
    assert axis.get_majorticklocs() == approx([2021, 2021.5, 2022, 2022.5], abs=0.01)


@pytest.mark.parametrize(
    "edit",
    [
        lambda ax: ax.yaxis.set_major_formatter("{x:.0f} feet or so"),
        lambda ax: ax.set_xticks([10, 20], ["rather slow", "rather fast"], rotation=60),
        lambda ax: ax.legend(["a line of my own"], loc="upper left", bbox_to_anchor=(1, 1)),
        lambda ax: ax.twinx().set(ylabel="Metres", ylim=(0, 3000)),
        lambda ax: ax.secondary_xaxis("top").set_xlabel("Again"),
    ],
)
def test_what_stands_beside_the_axes_gets_room(edit):
    animation = figure(**CARS, view="fit,loss")
    edit(animation.axes["fit"])
    animation.frame(0)
    boxes = [own.box.padded(-1) for own in drawn_texts(animation)]
    assert all(0 <= box.x0 < box.x1 <= 640 and 0 <= box.y0 < box.y1 <= 360 for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert max(box.x1 for box in boxes if box.x0 < 330 and box.y1 < 300) < (
        animation.axes["loss"].bbox.x0
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda ax: ax.grid(color="magenta", linewidth=3),
        lambda ax: ax.spines["left"].set(color="magenta", linewidth=3),
        lambda ax: ax.tick_params(color="magenta", width=4),
        lambda ax: ax.set_title("(b)", loc="right", color="magenta", size=25),
    ],
)
def test_styles_show_in_each_column_of_a_strip(edit):
    animation = figure(dataset="cars", view="fit", strip=True, at=[0, 9], frames=2)
    edit(animation.axes["fit"])
    animation.save("a.png")
    is_magenta = (iio.imread("a.png")[..., :3] == MAGENTA).all(axis=-1)
    assert all(half.any() for half in np.array_split(is_magenta, 2, axis=1))


def test_an_annotation_points_at_its_place_on_each_surface_of_a_strip():
    animation = figure(function="beale", view="surface", strip=True, at=[0, 9], frames=2)
    ax = animation.axes["surface"]
    ax.plot(2, -1, "s", color="magenta", markersize=16, zorder=98)
    ax.annotate("■", (2, -1), color="lime", size=7, ha="center", va="center", zorder=99)
    animation.save("a.png")
    for half in np.array_split(iio.imread("a.png")[..., :3], 2, axis=1):
        square, mark = (np.argwhere((half == own).all(axis=-1)) for own in (MAGENTA, (0, 255, 0)))
        assert mark.mean(axis=0) == approx(square.mean(axis=0), abs=4)


def test_a_strip_says_that_it_leaves_twin_axes_out():
    animation = figure(**CARS, view="fit", strip=True)
    animation.axes["fit"].twinx()
    with pytest.warns(gdanim.GdanimWarning, match="left out of a strip") as caught:
        animation.save("a.png")
    assert caught[0].filename == __file__


def test_a_view_of_one_s_own_may_write_maths():
    class Score(View):
        def draw(self, ax, panel):
            text = ax.text(0.5, 0.5, "")
            return lambda moment: [text.set_text(f"$R^2$ at {moment.iteration}") or text]

    (text,) = figure(**CARS, view=Score()).axes["score"].texts
    assert text.get_parse_math()


def test_taking_a_title_back_restores_the_panel_s_own():
    animation = figure(dataset="sine", degree=[1, 3], view="fit", frames=2)
    before = animation.frame(0)
    for title in ("Too stiff", ""):
        animation.axes["fit"].set_title(title)
        assert (animation.frame(0) == before).all() == (not title)


def test_the_log_ticks_of_an_inset_are_typeset():
    animation = figure(**CARS, view="fit")
    inset = animation.axes["fit"].inset_axes((0.1, 0.6, 0.3, 0.3))
    inset.semilogy([1, 1000])
    animation.frame(0)
    assert {own.get_parse_math() for own in inset.get_yticklabels()} == {True}


def test_names_of_coefficients_stand_where_their_curves_leave():
    animation = figure(dataset="cars", view="coefficients", frames=2)
    ax = animation.axes["coefficients"]
    ax.set_xlim(0, 20)
    animation.frame(0)
    (name,) = (own.box for own in drawn_texts(animation) if own.text == "intercept")
    end = ax.transData.transform((20, animation.runs[0].path[20, 0]))
    assert name.y0 < end[1] < name.y1


def test_labels_follow_axes_that_an_aspect_has_shrunk():
    animation = figure(dataset="mtcars", frames=2)
    ax = animation.axes["fit"]
    ax.set_aspect(0.4)
    animation.frame(0)
    texts = {own.text: own.box for own in drawn_texts(animation)}
    assert ax.bbox.height / ax.bbox.width == approx(
        0.4 * np.ptp(ax.get_ylim()) / np.ptp(ax.get_xlim())
    )
    assert texts["mpg (standardized)"].intervaly.mean() == approx(ax.bbox.intervaly.mean(), abs=4)
    assert ax.bbox.contains(*texts["least squares"].min)


def test_an_aspect_that_leaves_no_room_is_refused():
    animation = figure(function="x^2 + y^2", init=(1e30, 1), frames=2)
    animation.axes["loss"].set_aspect(1e-9)
    with pytest.raises(gdanim.GdanimError, match="too small to draw in"):
        animation.frame(0)


def test_a_colour_bar_keeps_its_room_in_a_new_layout():
    animation = figure(dataset="mtcars", frames=2)
    ax = animation.axes["fit"]
    bar = ax.figure.colorbar(ax.scatter([0, 1], [0, 1], c=[1, 2]), ax=ax)
    ax.set_xlabel("Weight")
    animation.frame(0)
    assert ax.bbox.x1 < bar.ax.bbox.x0


def test_a_suptitle_is_the_figure_s_title():
    edited, titled = (figure(dataset="cars", frames=2, **own) for own in ({}, {"title": "Brakes"}))
    edited.axes["fit"].figure.suptitle("Brakes")
    assert (edited.frame(1) == titled.frame(1)).all()
    assert not edited._movie.has_figure_additions


@pytest.mark.parametrize("label", ["Adam", "start"])
def test_the_figure_s_labels_make_way_for_a_user_s_text(label):
    animation = figure(**RACE, view="contour")
    (box,) = (own.box for own in drawn_texts(animation) if own.text == label)
    ax = animation.axes["contour"]
    ax.annotate("my own words", (3, 0.5), ax.transData.inverted().transform(box.min), arrowprops={})
    animation.frame(-1)
    layout, boxes = animation._movie, {own.text: own.box for own in drawn_texts(animation)}
    assert label in boxes
    (mine,) = (own for own in ax.texts if own.get_text() == "my own words")
    assert not Text.get_window_extent(mine).overlaps(boxes[label].padded(-2))
    animation.frame(0)
    assert animation._movie is layout
