"""View options, real Axes, drawing in a user's own figure, themes and fonts."""

import shutil
import threading
import warnings
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager
from pytest import approx  # noqa: PT013
from reading_figures import drawn_texts
from support import SMALL, figure, lacking

import gdanim
from gdanim import progress
from gdanim.figure.styling.themes import THEMES
from gdanim.text.languages import LANGUAGES, WORDS
from gdanim.text.markup import Markup, typed
from gdanim.views import Contour, Loss, View

MAGENTA = (255, 0, 255)


def test_a_key_means_the_same_as_text_as_a_table_and_as_an_object(mtcars):
    frames = [
        gdanim.animate(mtcars, **SMALL, **settings).frame(9)
        for settings in (
            {
                "view": "contour,loss",
                "set": ["contour.xlim=-1,4", "contour.levels=5", "loss.y=gap"],
            },
            {
                "view": "contour,loss",
                "set": {"contour": {"xlim": [-1, 4], "levels": 5}, "loss.y": "gap"},
            },
            {"view": [Contour(xlim=(-1, 4), levels=5), Loss(y="gap")]},
            {"view": "contour,loss"},
        )
    ]
    assert [(frame == frames[0]).all() for frame in frames] == [True, True, True, False]


def test_options_reach_the_axes(mtcars):
    contour = Contour(xlim=(-1, 4), ylim=(-2, 1), levels=[0.5, 2], title="Mine", colormap="gray")
    axes = gdanim.animate(
        mtcars, view=[contour, Loss(xscale="log", yscale="log"), Loss(y="gradient")]
    ).axes
    assert list(axes) == ["contour", "loss", "loss 2"]
    assert (axes["contour"].get_xlim(), axes["contour"].get_ylim()) == ((-1, 4), (-2, 1))
    assert list(axes["contour"].collections[-1].levels) == [0.5, 2]
    assert axes["contour"].get_title("left") == "Mine"
    assert (axes["loss"].get_xscale(), axes["loss"].get_yscale()) == ("log", "log")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--set contour.xlin=0,1", "Did you mean 'xlim'"),
        ("--set contur.xlim=0,1", "Did you mean 'contour'"),
        ("--set contour.xlim=1,0", "the lower first"),
        ("--set contour.colormap=viridiz", "Did you mean 'viridis'"),
        ("--set contour.levels=5000", "to 100"),
        ("--set xlim=0,1", "must name a view and a key"),
        ("--set loss.y=gap --set loss.y=loss", "given twice"),
        ("--view fit --set loss.y=gap", "needs the loss view"),
        ("--set loss.yscale=log --set loss.ylim=0,1", "above 0"),
        ("--hidden 3 --set loss.y=gap", "none is known"),
        ("--view loss --parameters intercept,wt", "needs the contour"),
        ("--title '$\\nope$'", "cannot typeset"),
        ("--notation w,eta", "three symbols"),
        ("--size 8cmx6in", "one unit"),
        ("--still 5000 -o a.png", "past the last iteration"),
    ],
)
def test_a_mistake_in_the_figure_gets_a_short_message(cli, options, cause):
    result = cli(f"render --dataset mtcars {options}")
    assert (result.exit_code, list(Path().iterdir())) == (1, [])
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_view_checks_its_options_as_it_is_made():
    with pytest.raises(gdanim.GdanimError, match=r"`y`.*Did you mean 'gap'"):
        Loss(y="gaps")


def test_what_is_added_to_the_axes_shows_in_data_coordinates_even_after_a_first_frame(mtcars):
    animation = gdanim.animate(mtcars)
    assert not (animation.frame(5) == MAGENTA).all(axis=-1).any()
    ax = animation.axes["loss"]
    ax.axvline(100, color="magenta")
    columns = np.nonzero((animation.frame(5) == MAGENTA).all(axis=-1))[1]
    assert columns.mean() == approx(ax.bbox.x0 + ax.bbox.width * 100 / ax.get_xlim()[1], abs=1.5)


def test_what_is_added_lies_above_a_field_that_moves():
    animation = figure(dataset="xor", view="fit", iterations=20, frames=21)
    animation.axes["fit"].axhline(0, color="magenta", linewidth=4)
    assert (animation.frame(10) == MAGENTA).all(axis=-1).sum() > 1000


@pytest.mark.parametrize("view", ["fit", "contour", "loss", "coefficients", "cost"])
def test_a_view_goes_into_a_user_s_figure_with_their_fonts_and_layout(mtcars, view):
    with mpl.rc_context({"font.family": "serif", "font.size": 7}):
        own = Figure(layout="constrained")
        ax, other = own.subplots(1, 2)
        position = ax.get_position(original=True).bounds
        assert gdanim.draw(mtcars, view, ax=ax, at=50) is ax
        assert ax.get_position(original=True).bounds == position
        FigureCanvasAgg(own).draw()
    assert (ax.xaxis.label.get_family(), ax.xaxis.label.get_size()) == (["serif"], 7)
    assert own.axes == [ax, other]
    assert any(
        mpl.colors.same_color(line.get_markerfacecolor(), line.get_color()) for line in ax.lines
    )


def test_draw_shows_the_iteration_asked_for_as_ordinary_lines(mtcars):
    ax = gdanim.draw(mtcars, "contour", ax=Figure().subplots(), at=50)
    assert ax.lines[-1].get_xydata()[0] == approx(mtcars.path[50])
    with pytest.raises(gdanim.GdanimError, match="past the last"):
        gdanim.draw(mtcars, "fit", ax=Figure().subplots(), at=1001)
    with pytest.raises(gdanim.GdanimError, match="need 2 panels"):
        gdanim.draw(gdanim.compare("cars", ridge=[1, 2]), "contour", ax=Figure().subplots())


@dataclass(frozen=True)
class Dot(View):
    colour: str = "magenta"

    def draw(self, ax, panel):
        (dot,) = ax.plot([], [], "s", color=self.colour, markersize=12)
        ax.set(xlim=(-1, 11), ylim=(-1, 1), ylabel="Mine")
        return lambda moment: [dot.set_data([moment.position], [0]) or dot]


def test_a_user_s_own_view_moves_and_leaves_nothing_behind():
    animation = gdanim.animate(
        gdanim.fit("cars", iterations=10), view=["fit", Dot(xlabel="Time")], frames=11
    )
    for frame in (0, 7, 10):
        columns = np.nonzero((animation.frame(frame) == MAGENTA).all(axis=-1))[1]
        assert np.ptp(columns) < 25
        assert columns.mean() == approx(
            animation.axes["dot"].transData.transform((frame, 0))[0], abs=1.5
        )
    assert {"Time", "Mine"} <= {own.text for own in drawn_texts(animation)}


def test_the_caller_s_settings_neither_matter_nor_change_in_any_thread(mtcars):
    plain = gdanim.animate(mtcars, theme="dark", **SMALL).frame(9)
    hostile = {
        "text.usetex": True,
        "axes.facecolor": "red",
        "path.sketch": (9, 9, 9),
        "font.size": 40,
    }
    seen = []

    def look_from_another_thread(*_):
        thread = threading.Thread(
            target=lambda: seen.append(
                dict(mpl.rcParams.copy()) | {key: mpl.rcParams[key] for key in hostile}
            )
        )
        thread.start()
        thread.join()

    with mpl.rc_context(hostile), progress.reporting_to(look_from_another_thread):
        look_from_another_thread()
        animation = gdanim.animate(mtcars, theme="dark", **SMALL)
        animation.save("a.gif", "a.pdf")
        assert (animation.frame(9) == plain).all()
    assert len(seen) > 40
    assert all(own == seen[0] for own in seen)


@pytest.mark.parametrize("name", THEMES)
def test_every_theme_colours_the_paper_and_the_line_and_orders_its_heights(name, mtcars):
    frame = gdanim.animate(mtcars, theme=name, view="fit", **SMALL).frame(0)
    colours = {
        mpl.colors.to_hex(rgb / 255).upper() for rgb in np.unique(frame.reshape(-1, 3), axis=0)
    }
    assert mpl.colors.to_hex(frame[0, 0] / 255).upper() == THEMES[name].paper
    assert THEMES[name].colours[0] in colours
    lightness = mpl.colors.to_rgba_array(THEMES[name].heights)[:, :3] @ (0.2126, 0.7152, 0.0722)
    assert (np.diff(lightness) > 0.04).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"function": "beale", "optimizer": ["gd", "adam"], "view": "contour,surface,loss"},
        {
            "dataset": "sine",
            "degree": 3,
            "validation": 0.3,
            "view": "fit,loss,coefficients,cost,step",
        },
        {"dataset": "xor", "hidden": 3, "iterations": 30},
    ],
    ids=str,
)
def test_the_print_theme_is_all_grey(settings):
    frame = figure(**settings, theme="print", frames=40).frame(-1)
    assert (frame == frame[..., :1]).all()


def test_a_style_file_sets_colours_and_fonts_but_not_the_size(mtcars):
    style = Path("own.mplstyle")
    style.write_text("figure.facecolor: fff8e1\nfigure.dpi: 9\ntext.usetex: True")
    frame = gdanim.animate(mtcars, theme=style, **SMALL).frame(0)
    assert (frame.shape, frame[0, 0].tolist()) == ((200, 480, 3), [255, 248, 225])
    style.write_text("axes.facecolor: no colour")
    with pytest.raises(gdanim.GdanimError, match="not a valid style"):
        gdanim.animate(mtcars, theme=style)


def test_two_themes_in_one_process_share_no_glyphs(mtcars):
    headers = []
    for name in ("DejaVu Serif", "STIXGeneral", "DejaVu Serif"):
        Path("own.mplstyle").write_text(f"font.family: serif\nfont.serif: {name}")
        headers.append(gdanim.animate(mtcars, theme="own.mplstyle").frame(0)[:40, :120])
    assert [(own == headers[0]).all() for own in headers] == [True, False, True]


def test_a_font_that_was_installed_since_matplotlib_listed_them_is_found(
    mtcars, monkeypatch, tmp_path
):
    with TTFont(shutil.copy(findfont("DejaVu Serif"), "copy.ttf")) as font:
        for record in font["name"].names:
            record.string = str(record).replace("DejaVu", "Newcomer")
        font.save(tmp_path / "new.ttf")
    Path("copy.ttf").unlink()
    monkeypatch.setattr("matplotlib.font_manager.X11FontDirectories", [str(tmp_path)])
    monkeypatch.setattr(fontManager, "ttflist", list(fontManager.ttflist))
    Path("own.mplstyle").write_text("font.family: Newcomer Serif")
    with warnings.catch_warnings(action="error"):
        ax = gdanim.animate(mtcars, theme="own.mplstyle").axes["fit"]
    assert ax.xaxis.label.get_family()[0] == "Newcomer Serif"


def test_other_scripts_use_an_installed_font(mtcars):
    with warnings.catch_warnings(record=True, action="always") as caught:
        one, other = (
            gdanim.animate(mtcars, title=title, **SMALL).frame(0) for title in ("身長", "体重")
        )
    if caught:
        lacking("a Chinese font")
    assert (one != other).any()


def test_a_character_that_no_font_has_gets_one_notice(mtcars):
    with pytest.warns(gdanim.GdanimWarning, match="no installed font") as caught:
        gdanim.animate(mtcars, title="\U00016a40", **SMALL).save("a.gif", "a.pdf")
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("text", "is_maths"),
    [
        ("$x_1$", True),
        ("rate $\\eta$, from $5", True),
        ("from $5 to $6", False),
        ("$ x$ and $y $", False),
        ("$x$2", False),
        ("US$", False),
    ],
)
def test_maths_follows_pandoc_s_rule(text, is_maths):
    assert isinstance(typed(text), Markup) == is_maths


@pytest.mark.parametrize("name", ["cost_$ and price_$", "$x$", "_hidden", "Größe", r"$\bad{$"])
def test_a_column_s_name_is_never_maths(name):
    table = pd.DataFrame({name: [1, 2, 4], "y": [2, 5, 6]})
    animation = figure(dataset=table, scale="none", view="fit,coefficients", ylabel="$y_i$")
    assert [own.text for own in drawn_texts(animation)].count(name) == 2
    labels = animation.axes["fit"].xaxis.label, animation.axes["fit"].yaxis.label
    assert [label.get_parse_math() for label in labels] == [False, True]


def test_the_font_size_is_that_of_the_axis_labels(mtcars):
    animation = gdanim.animate(mtcars, view="fit", size="8.5x6cm", font_size=9)
    assert animation.size == (1004, 709)
    assert animation.axes["fit"].xaxis.label.get_size() == 9


def test_every_language_has_every_word_with_the_same_gaps():
    for key, phrases in WORDS.items():
        assert len(phrases) == len(LANGUAGES), key
        assert len({phrase.count("{") for phrase in phrases}) == 1, key


@pytest.mark.parametrize(
    ("notation", "symbol"), [("beta", "β₁"), ("theta", "θ₁"), ("wb", "w"), ("lambda,eta,J", "λ₁")]
)
def test_a_notation_names_the_axes(notation, symbol, mtcars):
    assert (
        gdanim.animate(mtcars, notation=notation).axes["contour"].get_ylabel() == f"slope {symbol}"
    )


def test_what_moves_follows_limits_that_change_after_a_frame_was_drawn(mtcars):
    changed, fresh = (gdanim.animate(mtcars, view="fit", size="480x270") for _ in range(2))
    before = changed.frame(50)
    for animation in (changed, fresh):
        animation.axes["fit"].set_ylim(-5, 5)
    assert (changed.frame(50) == fresh.frame(50)).all()
    assert (changed.frame(50) != before).any()


def test_a_users_legend_names_the_runs():
    runs = gdanim.compare("cars", lr=[0.01, 0.1], label=["from $5 to $6", "$a_1$"])
    animation = gdanim.animate(runs, view="loss", **SMALL)
    animation.axes["loss"].set_xlabel("Steps")
    animation.frame(0)
    for ax in (animation.axes["loss"], gdanim.draw(runs, "loss", ax=Figure().subplots())):
        legend = ax.legend()
        assert [own.get_text() for own in legend.get_texts()] == [r"from \$5 to \$6", "$a_1$"]
        assert len({line.get_color() for line in legend.findobj(mpl.lines.Line2D)}) == 2


@pytest.mark.parametrize("is_before", [True, False])
def test_a_users_title_stands_above_the_keys(is_before):
    ax = Figure().subplots()
    ax.set_title("Mine" * is_before)
    gdanim.draw(gdanim.fit("cars", validation=0.3), "fit", ax=ax)
    title = ax.title if is_before else ax.set_title("Mine")
    FigureCanvasAgg(ax.figure).draw()
    key = next(text for text in ax.texts if text.get_text() == "validation")
    assert title.get_window_extent().y0 > key.get_window_extent().y1


def test_autoscaling_after_drawing_finds_the_curve(mtcars):
    ax = gdanim.draw(mtcars, "loss", ax=Figure().subplots())
    ax.set_yscale("log")
    ax.autoscale()
    assert 0.01 < ax.get_ylim()[0] <= mtcars.loss


def test_a_users_points_lie_over_the_shading_of_classes():
    animation = figure(dataset="moons", view="fit", iterations=5, **SMALL)
    animation.axes["fit"].scatter([0], [0], s=900, color="#ff00ff")
    assert (animation.frame(1) == MAGENTA).all(axis=-1).sum() > 50
