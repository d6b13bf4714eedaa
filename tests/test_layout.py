"""No text is clipped or collides, whatever the views, size, runs and labels."""

import itertools
import os

import numpy as np
import pandas as pd
import pytest
from reading_figures import drawn_texts, moving
from support import GALLERY, figure, panels

import gdanim
from gdanim.figure.artists.live_text import LiveText
from gdanim.rendering.painter import Canvas

LONG = "Average weekly study time outside of class (hours)"
RANDOM = np.random.default_rng(0).normal(size=(4, 40))
TABLE = pd.DataFrame(
    {
        LONG: 2000 + 600 * RANDOM[0],
        "b": 1e-9 * RANDOM[1],
        "far": 1e12 + 1e3 * (RANDOM[0] + RANDOM[2]),
        "Sale price of the dwelling": [
            f"${4e5 + 9e4 * value:,.0f}" for value in RANDOM[0] + RANDOM[3]
        ],
        "kind": np.where(RANDOM[0] + RANDOM[2] > 0, "detached house", "flat"),
    }
)
PRICE = {"dataset": TABLE, "y": "Sale price of the dwelling"}
SUBJECTS = [
    ({"dataset": "mtcars"}, "fit contour loss coefficients cost surface step"),
    (PRICE | {"x": LONG, "scale": "none"}, "fit contour loss cost surface"),
    (PRICE | {"x": [LONG, "kind"], "validation": 0.25}, "fit coefficients loss contour"),
    (PRICE | {"x": [LONG, "b", "far"], "lasso": 0.1}, "fit coefficients loss step"),
    ({"dataset": TABLE, "x": "b", "y": "far", "units": "original"}, "fit loss"),
    ({"dataset": TABLE, "x": [LONG, "b"], "y": "kind", "model": "logistic"}, "fit contour loss"),
    ({"dataset": "xor", "hidden": 4}, "fit network loss contour"),
    ({"function": "beale"}, "contour surface loss step"),
    ({"function": "x*cos(0.15*pi*x) + sin(3*x)/7 - exp(-(x-2)^2)", "init": 10}, "fit loss"),
]
RUNS = [
    {},
    {},
    {"optimizer": ["gd", "adam"]},
    {"optimizer": ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]},
    {"decay": [0, 0.1, 1], "label": [LONG, "$\\eta_t = \\eta / (1 + t)$", "c"]},
    {"decay": [0, 0.1, 1], "facet": True},
]
SIZES = [
    None,
    None,
    "1920x1080",
    "3840x2160",
    "780x1690",
    "800x800",
    "1500x500",
    "640x480",
    "16x9cm",
]


def swept(seed):
    random = np.random.default_rng(seed)

    def pick(options):
        return options[random.integers(len(options))]

    subject, views = pick(SUBJECTS)
    runs = pick(RUNS)
    chosen = random.permutation(views.split())[
        : random.integers(1, 3 if "facet" in runs else 5)
    ].tolist()
    return (
        subject
        | runs
        | {
            "view": [
                view for view in chosen if view != "step" or len(runs.get("optimizer", ())) < 3
            ]
            or None,
            "iterations": pick([8, 150]),
            "size": pick(SIZES),
            "lang": pick(["en", "de", "pt"]),
            "theme": pick(["bw", "print"]),
            "title": pick(["", "", "A title", LONG * 3]),
            "xlabel": pick(["", "", LONG * 2]) * bool(set(chosen) - {"step", "network"}),
            "frames": 40,
        }
    )


def assert_legible(animation):
    width, height = animation.size
    for frame in (len(animation) // 3, -1):
        texts = drawn_texts(animation, frame)
        assert len(texts) > 3
        for own in texts:
            inner = own.box.padded(-0.15 * own.pixels)
            assert 0 <= inner.x0 <= inner.x1 <= width, own.text
            assert 0 <= inner.y0 <= inner.y1 <= height, own.text
        # The upright box of slanted text is mostly empty.
        upright = [own for own in texts if own.angle % 90 == 0]
        for one, other in itertools.combinations(upright, 2):
            boxes = (own.box.padded(-0.22 * own.pixels) for own in (one, other))
            assert not next(boxes).overlaps(next(boxes)), (one.text, other.text)


@pytest.mark.parametrize("seed", range(30 * int(os.environ.get("FUZZ", "1"))))
def test_no_text_is_clipped_or_collides(seed):
    assert_legible(figure(**swept(seed)))


@pytest.mark.parametrize("name", GALLERY)
def test_the_gallery_can_be_read_from_the_back_row(name):
    animation = figure(
        **GALLERY[name] | {"slider": None} if "slider" in GALLERY[name] else GALLERY[name]
    )
    assert_legible(animation)
    assert min(own.pixels for own in drawn_texts(animation)) >= 0.02 * animation.size[1]


def test_the_default_figure_is_a_slide_with_the_main_panel_largest(mtcars):
    animation = gdanim.animate(mtcars)
    assert animation.size[0] / animation.size[1] == 16 / 9
    fit, *others = (panel.size.prod() for panel in panels(animation))
    assert fit > 2 * max(others)


@pytest.mark.parametrize("size", ["1280x720", "780x1690", "900x900", "3840x2160", "1500x500"])
@pytest.mark.parametrize(
    "view", ["fit", "fit,loss", "fit,contour,loss", "fit,contour,loss,coefficients"]
)
def test_no_panel_is_a_sliver(mtcars, view, size):
    shapes = [
        panel.size[0] / panel.size[1]
        for panel in panels(gdanim.animate(mtcars, view=view, size=size))
    ]
    assert 0.55 < min(shapes) <= max(shapes) < 4.2


def test_the_names_of_runs_neither_collide_nor_jump():
    optimizers = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
    animation = figure(function="beale", optimizer=optimizers, view="contour")
    (panel,), renderer = panels(animation), Canvas(animation._movie.chart).renderer
    centres = []
    for frame in range(len(animation) // 5, len(animation)):
        names = [
            artist for artist in moving(animation, panel, frame) if isinstance(artist, LiveText)
        ]
        boxes = [name.get_window_extent(renderer).padded(-6) for name in names]
        assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2)), (
            frame
        )
        centres.append([name.get_position() for name in names])
    assert [name.get_text() for name in names][::5] == ["gradient descent", "Adam"]
    assert np.abs(np.diff(centres, axis=0)).max() < 0.8 * panel.style.em


def test_panels_side_by_side_explain_each_mark_once():
    animation = figure(dataset="sine", degree=[1, 3, 9], validation=0.3, size="768x432")
    said = [key.text for panel in panels(animation)[:3] for key in panel.keys]
    assert said.count("training") == said.count("validation") == 1
    assert "…" not in panels(animation)[-1].ax.get_ylabel()
