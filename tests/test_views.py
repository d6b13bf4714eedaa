"""What the panels hold, as values."""

import itertools
import warnings

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from pytest import approx  # noqa: PT013
from support import GALLERY, SMALL, figure, lacking, panels

import gdanim
from gdanim.timeline import Moment
from gdanim.views import VIEWS, terrain
from gdanim.views.languages import LANGUAGES
from gdanim.views.notations import NOTATIONS
from gdanim.views.numerals import Numerals
from gdanim.views.themes import THEMES
from gdanim.views.trail import outline

BY_HAND = {"dataset": "three-points", "scale": "none", "init": "zeros"}
RANDOM = np.random.default_rng(0).normal(size=(3, 40))
AWKWARD = {
    "prices": {
        "x": 2000 + 600 * RANDOM[0],
        "y": 4e5 + 9e4 * (RANDOM[0] + RANDOM[1]),
        "scale": "none",
    },
    "years": {"x": np.arange(1985, 2025), "y": RANDOM[0], "scale": "none", "lang": "de"},
    "extremes": {"x": 1e-9 * RANDOM[0], "y": 1e12 + 1e3 * RANDOM[1], "units": "original"},
    "perfect": {"x": RANDOM[0], "y": 2 * RANDOM[0], "lr": "optimal"},
    "separable": {
        "dataset": "mtcars",
        "x": ["wt", "qsec"],
        "y": "am",
        "model": "logistic",
        "view": "fit,surface",
    },
    "diverging": {"dataset": "mtcars", "lr": 40},
    "long words": {
        "dataset": "mtcars",
        "title": "word " * 30,
        "xlabel": "w" * 99,
        "size": "500x700",
    },
    "all views": {"dataset": "mtcars", "view": list(VIEWS), "optimizer": "adam", "lang": "pt"},
}


def moving(panel, iteration):
    return list(panel.moving(Moment.at(iteration)))


def caption(animation, frame):
    return animation._film.captions()[frame]


def drawn_texts(animation, monkeypatch):
    """Every label of the last frame, with the box that it takes."""
    boxes = []
    for kind in (Text, gdanim.views.lettering.LiveText):

        def record(text, renderer, draw=kind.draw):
            draw(text, renderer)
            if text.get_visible() and text.get_text().strip():
                boxes.append(
                    (
                        text.get_text(),
                        text.get_window_extent(renderer).frozen(),
                        text.get_rotation(),
                    )
                )

        monkeypatch.setattr(kind, "draw", record)
    film = animation._film
    with film.style.applied(), film.picture.posed(film.timeline.moments[-1:]) as whole:
        FigureCanvasAgg(whole).draw()
    return boxes


@pytest.mark.parametrize("name", [*GALLERY, *AWKWARD])
def test_no_label_is_clipped_or_collides_or_covers_data(name, monkeypatch):
    animation = figure(**(GALLERY | AWKWARD)[name])
    width, height = animation.size
    texts = drawn_texts(animation, monkeypatch)
    # The upright box of slanted text is mostly empty.
    boxes = [(text, box.padded(-3)) for text, box, angle in texts if angle % 90 == 0]
    assert len(boxes) > 10
    plots = [panel.ax.bbox for panel in panels(animation) if hasattr(panel, "box")]
    for text, box in boxes:
        assert 0 <= box.x0 <= width >= box.x1, text
        assert 0 <= box.y0 <= height >= box.y1, text
        assert not box.count_overlaps(plots), text
    for (one, box), (other, other_box) in itertools.combinations(boxes, 2):
        assert not box.overlaps(other_box), (one, other)


@pytest.mark.parametrize(
    "name", ["mtcars", "batches", "one-step", "saddle", "local-minima", "logistic"]
)
def test_a_frame_is_the_same_however_it_is_reached(name):
    settings = GALLERY[name] | SMALL
    film = figure(**settings)._film
    with film.style.applied():
        in_order = [frame.pixels.copy() for frame in film.frames()]
        for index in (31, 17, 0, 39):
            assert (film.pixels(index).ravel() == in_order[index]).all()
            with film.picture.posed([film.timeline.moments[index]]) as whole:
                canvas = FigureCanvasAgg(whole)
                canvas.draw()
            assert (
                np.asarray(canvas.buffer_rgba()).view(np.uint32).ravel() == in_order[index]
            ).all()
    first = figure(**settings).frame(-9)
    assert (first == in_order[31].view(np.uint8).reshape(200, 480, 4)[..., :3]).all()


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "settings", [{}, {"lr": [0.1, 3]}, {"lr": [0.1, 3], "facet": True}], ids=str
)
def test_every_view_moves_for_one_run_or_several(view, settings):
    animation = figure(dataset="mtcars", view=view, **SMALL, **settings)
    below_header = [animation.frame(index)[70:] for index in (0, 20)]
    assert (below_header[0] != below_header[1]).any()
    assert len(panels(animation)) == (
        2 if settings and (view == "step" or "facet" in settings) else 1
    )


def test_the_three_views_show_one_iteration(mtcars):
    fit, contour, loss = panels(gdanim.animate(mtcars))
    intercept, slope = mtcars.path[100]
    x, y = moving(fit, 100)[0].points.T
    assert y == approx(intercept + slope * x)
    assert moving(contour, 100)[-1].points[0] == approx([intercept, slope])
    assert moving(loss, 100)[-1].points[0] == approx([np.log(101), mtcars.losses[100]])
    assert fit.ax.get_xlabel() == "wt (standardized)"
    assert (loss.x.place(10) - loss.x.low) / loss.x.span > 0.3
    assert contour.x.span / contour.box.width == approx(contour.y.span / contour.box.height)


def test_original_units_show_the_file_s_own_numbers(mtcars):
    animation = gdanim.animate(mtcars, view="fit", units="original", xlabel="Weight")
    (fit,) = panels(animation)
    x, y = moving(fit, 1000)[0].points.T
    assert y == approx(37.28512616734 - 5.34447157272 * x)
    assert fit.ax.artists[0].points[0] == approx([2.62, 21])
    assert (fit.ax.get_xlabel(), fit.ax.get_ylabel()) == ("Weight", "mpg")
    assert "ŷ = 37.285 − 5.344 x" in caption(animation, 199)


@pytest.mark.parametrize(
    ("look", "expected"),
    [
        ({}, "Iteration: 1 · ŷ = 0.093 + 0.427 x · Loss: 9.317 · α = 0.01"),
        (
            {"lang": "de", "notation": "mt"},
            "Iteration: 1 · ŷ = 0,427 x + 0,093 · Verlust: 9,317 · α = 0,01",
        ),
        ({"lang": "pt"}, "Iteração: 1 · ŷ = 0,093 + 0,427 x · Perda: 9,317 · α = 0,01"),
    ],
)
def test_the_header_prints_the_iteration_s_own_numbers(look, expected):
    assert caption(figure(**BY_HAND, iterations=1, frames=2, **look), 1) == expected


def test_standardized_numbers_beside_column_names_say_so():
    table = pd.DataFrame({"Study time (hours/week)": RANDOM[0], "sleep": RANDOM[1], "y": RANDOM[2]})
    scaled, original = (
        figure(dataset=table, x=[1, 2], units=units) for units in ("scaled", "original")
    )
    assert "Study time + 0.041 sleep (standardized)" in caption(scaled, 0)
    assert "standardized" not in caption(original, 0)
    assert panels(original)[1].ax.get_ylabel() == "Coefficient (standardized)"


def test_the_step_can_be_checked_by_hand():
    contour, step = panels(figure(**BY_HAND, view="contour,step"))
    assert [text.get_text() for text in moving(step, 1)] == [
        *("Step 0 → 1", "0", "0", "−9.33333", "−42.6667", "0.01", "0.01"),
        *("0.0933333", "0.426667", "0.0933333", "0.426667"),
    ]
    arrow = moving(contour, 1)[-1]
    tip = (arrow.get_transform() - contour.ax.transData).transform(arrow.get_xy()[3])
    assert tip == approx([0.093333, 0.426667], abs=1e-6)


def test_residuals_join_each_point_to_the_line():
    (fit,) = panels(figure(**BY_HAND, view="fit", residuals=True))
    ends = moving(fit, 0)[0].points.reshape(3, 3, 2)[:, :2]
    assert ends.tolist() == [[[2, 3], [2, 0]], [[4, 4], [4, 0]], [[6, 7], [6, 0]]]


def test_the_last_residuals_end_inside_the_panel(mtcars):
    (fit,) = panels(gdanim.animate(mtcars, view="fit", residuals=True))
    assert np.nanmin(moving(fit, 1000)[0].points[:, 1]) > fit.ax.get_ylim()[0]


def test_the_highlighted_points_are_those_that_made_the_step():
    animation = figure(dataset="mtcars", batch_size=4, view="fit")
    (run,), (fit,) = animation.runs, panels(animation)
    x, y = moving(fit, 6)[-1].points.T
    errors = run.path[5, 0] + run.path[5, 1] * x - y
    assert run.path[6] - run.path[5] == approx(
        -0.02 * np.array([errors.mean(), (errors * x).mean()])
    )


@pytest.mark.parametrize("units", ["scaled", "original"])
def test_the_boundary_is_where_both_classes_are_equally_likely(units):
    animation = figure(**GALLERY["logistic"], units=units)
    (run,), fit = animation.runs, panels(animation)[0]
    intercept, *slopes = (run.parameters if units == "scaled" else run.original_units).values()
    assert moving(fit, 1000)[-1].points @ slopes == approx(-intercept)


def test_many_predictors_show_predicted_against_observed():
    animation = figure(
        dataset="mtcars",
        x=["wt", "qsec", "am"],
        view="fit,contour,coefficients",
        parameters="AM,wt",
    )
    (run,), (fit, contour, coefficients) = animation.runs, panels(animation)
    observed, predicted = moving(fit, 50)[0].points.T
    assert np.mean((observed - predicted) ** 2) == approx(run.losses[50])
    assert contour.ax.get_xlabel() == "β₃ (am)"
    assert terrain.key(contour) == "other parameters at their best"
    assert [head.points[0, 1] for head in moving(coefficients, 50)[4:]] == approx(run.path[50])


def test_a_diverging_run_leaves_the_frame_and_never_sets_the_limits():
    limits = []
    for rate in (1.2, 1e9):
        animation = figure(dataset="mtcars", lr=[0.1, rate])
        limits.append([panel.ax.get_ylim() for panel in panels(animation)])
        contour = panels(animation)[1]
        assert not contour.ax.viewLim.contains(*moving(contour, 1000)[2].points[0])
        assert "diverged" in animation.alt_text
    assert limits[0] == limits[1]


def test_the_legend_names_only_what_differs_and_styles_differ():
    actors = figure(
        dataset="mtcars", optimizer=["gd", "adam"], lr=0.1, batch_size=8
    )._film.style.actors
    assert [actor.label for actor in actors] == ["gradient descent", "Adam"]
    assert actors[0].colour != actors[1].colour
    assert actors[0].dashes != actors[1].dashes


def test_scalings_get_a_panel_each_and_facets_share_their_limits():
    valley, bowl, loss = panels(figure(dataset="mtcars", scale=["none", "features"]))
    assert [len(panel.actors) for panel in (valley, bowl, loss)] == [1, 1, 2]
    left, right = panels(figure(dataset="mtcars", lr=[0.01, 0.9], view="contour", facet=True))
    assert left.ax.get_xlim() == approx(right.ax.get_xlim())


def test_a_replay_is_compared_with_a_run(mtcars):
    mine = gdanim.replay(mtcars.path[::2], "mtcars", label="my loop")
    animation = gdanim.animate([mtcars, mine])
    assert [actor.label for actor in animation._film.style.actors] == ["α = 0.01", "my loop"]
    assert len(panels(animation)) == 3


def test_a_crowded_scatter_shows_its_density():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    (fit,) = panels(figure(x=x, y=x + noise, view="fit"))
    opacity = fit.ax.images[0].get_array()[..., 3]
    assert len(np.unique(opacity)) > 8
    assert opacity[opacity > 0].min() > 0.15


def test_a_long_path_keeps_its_extremes_in_few_points():
    x = np.linspace(0, 1, 1_000_000)
    y = np.cos(np.pi * np.arange(len(x))) * (1 - x)
    y[777_777] = 5
    rows = outline(x, y)
    assert len(rows) < 3000
    assert {0, 1, 2, 777_777, 999_999} <= set(rows)
    assert (np.diff(np.sign(y[rows])) != 0).mean() > 0.3


def test_a_frame_draws_a_bounded_piece_of_a_long_path():
    (contour,) = panels(figure(dataset="mtcars", batch_size=1, iterations=20_000, view="contour"))
    assert max(len(moving(contour, t)[0].points) for t in range(0, 20_001, 500)) <= 17


def test_a_coarse_grid_is_refined_to_the_true_loss(monkeypatch):
    (contour,) = panels(figure(dataset="mtcars", y="am", model="logistic", view="contour"))
    arguments = (contour.objective, (0, 1), contour.x, contour.y, 90)
    exact = terrain.heights(*arguments)[2]
    monkeypatch.setattr(contour.objective, "cost", 10**6)
    assert terrain.heights(*arguments)[2] == approx(exact, abs=0.002 * np.ptp(exact))


@pytest.mark.parametrize("name", THEMES)
def test_every_theme_colours_the_paper_and_the_line(name, mtcars):
    frame = gdanim.animate(mtcars, theme=name, view="fit").frame(0)
    colours = {
        mpl.colors.to_hex(rgb / 255).upper() for rgb in np.unique(frame.reshape(-1, 3), axis=0)
    }
    assert mpl.colors.to_hex(frame[0, 0] / 255).upper() == THEMES[name].paper
    assert THEMES[name].colours[0] in colours


def test_the_print_theme_is_all_grey():
    frame = figure(**GALLERY["race"], theme="print").frame(-1)
    assert (frame == frame[..., :1]).all()


def test_a_style_file_sets_colours_but_not_the_size(mtcars, tmp_path):
    style = tmp_path / "own.mplstyle"
    style.write_text(
        "figure.facecolor: fff8e1\nfigure.dpi: 9\ntext.usetex: True\nfont.family: serif"
    )
    frame = gdanim.animate(mtcars, theme=style, **SMALL).frame(0)
    assert (frame.shape, frame[0, 0].tolist()) == ((200, 480, 3), [255, 248, 225])
    style.write_text("axes.facecolor: no colour")
    with pytest.raises(gdanim.GdanimError, match="not a valid style"):
        gdanim.animate(mtcars, theme=style)


@pytest.mark.parametrize("name", LANGUAGES)
def test_every_language_has_every_word(name):
    words, english = LANGUAGES[name].words, LANGUAGES["en"].words
    assert {key: text.count("{") for key, text in words.items()} == {
        key: text.count("{") for key, text in english.items()
    }


@pytest.mark.parametrize("name", NOTATIONS)
def test_every_notation_names_the_axes(name, mtcars):
    (contour,) = panels(gdanim.animate(mtcars, view="contour", notation=name))
    expected = {"beta": "β₁", "theta": "θ₁", "wb": "w", "mt": "m"}[name]
    assert contour.ax.get_ylabel() == f"{expected} (slope)"


def test_numbers_are_typeset():
    english, german = Numerals("."), Numerals(",")
    assert [english.short(value) for value in (0.01, -1.5e-9, 123456.7, -0.0)] == [
        *("0.01", "−1.5×10⁻⁹", "123457", "0"),
    ]
    assert [german.steady(value, 1) for value in (-0.0001, 12.3456, 5e7)] == [
        *("0,000", "12,346", "5,0×10⁷"),
    ]
    assert [english.significant(value) for value in (2, 999.96, 1e-7)] == [
        "2.000",
        "1000",
        "1.000×10⁻⁷",
    ]


@pytest.mark.parametrize("name", ["cost_$ and price_$", "_hidden", "Größe", r"$\bad{"])
def test_column_names_are_drawn_as_typed(name, monkeypatch):
    table = pd.DataFrame({name: RANDOM[0], "y": RANDOM[1]})
    animation = figure(dataset=table, scale="none", view="fit,coefficients")
    assert [text for text, _, _ in drawn_texts(animation, monkeypatch)].count(name) == 2


def test_other_scripts_use_an_installed_font(mtcars):
    with warnings.catch_warnings(record=True, action="always") as caught:
        one, other = (
            gdanim.animate(mtcars, title=title, **SMALL).frame(0) for title in ("身長", "体重")
        )
    if caught:
        lacking("a Chinese font")
    assert (one != other).any()


def test_a_character_that_no_font_has_gets_one_notice(mtcars):
    with pytest.warns(gdanim.GdanimWarning, match="no font") as caught:
        gdanim.animate(mtcars, title="\U00016a40", **SMALL).save("a.gif", "a.pdf")
    assert len(caught) == 1


def test_the_caller_s_settings_neither_matter_nor_change(mtcars):
    plain = gdanim.animate(mtcars, **SMALL).frame(9)
    hostile = {
        "text.usetex": True,
        "savefig.bbox": "tight",
        "axes.facecolor": "red",
        "path.snap": False,
    }
    with mpl.rc_context(hostile):
        assert (gdanim.animate(mtcars, **SMALL).frame(9) == plain).all()
        assert {key: mpl.rcParams[key] for key in hostile} == hostile
