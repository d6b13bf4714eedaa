"""Sliders: their settings, the runs at their stops, and the page that they make."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from player_pages import ONE_TO_ONE, PHONE, SIZE, content_of, difference, header_of, picture
from playwright.sync_api import expect
from support import figure

import gdanim
from gdanim.descent.sliders import sliders


def made(**settings):
    gdanim.render(**{"frames": 4, "output": "a.html"} | settings)
    return content_of("a.html")


def number_after(word, text):
    return float(re.search(rf"{word} (−?[\d.]+)", text)[1].replace("−", "-"))


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("lr=0.001..0.1:5", (0.001, 0.0032, 0.01, 0.032, 0.1)),
        ("momentum=0..0.9:4", (0, 0.3, 0.6, 0.9)),
        ("ridge=0..10:5", (0, 0.01, 0.1, 1, 10)),
        ("degree=1..4", (1, 2, 3, 4)),
        ("--batch-size=1,8,full", (1, 8, "full")),
        ("hidden=2,4", ((2,), (4,))),
        ("hidden=4;8,8", ((4,), (8, 8))),
        ("init=-2..2:3", ((-2,), (0,), (2,))),
        ({"lr": np.array([0.1, 0.2])}, (0.1, 0.2)),
        ({"hidden": [[4], [8, 8]]}, ((4,), (8, 8))),
        ({"init": None}, ()),
    ],
)
def test_the_stops(given, values):
    assert sliders(given)[0].values == values


@pytest.mark.parametrize("given", ["lr=0.001..0.1", "lr=0.1..0.101", "momentum=0.9..0.999"])
def test_a_range_has_25_rising_stops(given):
    assert (np.diff(sliders(given)[0].values) > 0).sum() == 24


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--slider lr", "lr needs its values"),
        ("--slider lr=0.1", "at least two"),
        ("--slider lr=1..0.1", "goes upwards"),
        ("--slider lr=0..1", "lr: must be above 0"),
        ("--slider lr=0.1..1:1", "whole number from 2"),
        ("--slider rate=1,2", "Did you mean 'lr'"),
        ("--slider at=1,2", "can't be a slider"),
        ("--slider lr=1,2 --slider lr=3,4", "given twice"),
        ("--slider lr=1,2 --slider decay=1,2 --slider init", "past the limit of 2"),
        ("--slider lr=0.1..1:100 --slider decay=0.1..1:11", "1,100 runs, past the limit of 1,000"),
        ("--slider lr=0.001..0.01:200 --iterations 60000", "past the limit of 10,000,000"),
        ("--slider momentum=0,0.5", "--slider momentum needs --optimizer momentum"),
        ("--slider ridge=0,1", "is for data"),
        ("--slider lr=0.1,0.2 --lr 0.01 --lr 0.02", "which is what they compare"),
        ("--slider init --view loss", "needs a landscape"),
        ("--slider init=1,2,3;4,5,6", "where the sliders have --init"),
    ],
)
def test_bad_sliders_are_refused(cli, options, message):
    result = cli(f"render --function ravine {options}")
    assert result.exit_code
    assert message in result.stderr


def test_a_replay_has_nothing_to_vary(mtcars):
    with pytest.raises(gdanim.GdanimError, match="can't vary a replay"):
        gdanim.animate(gdanim.replay(mtcars.path, "mtcars", scale="standard"), slider="lr=1,2")


def test_each_stop_prints_its_own_run_and_how_it_ends():
    rates, momenta = [0.01, 0.15, 0.3], [0, 0.7]
    content = made(
        function="x^2/2 + 5y^2",
        init=(4, 1),
        optimizer="momentum",
        iterations=150,
        slider={"lr": rates, "momentum": momenta},
    )
    for scene, (rate, momentum) in zip(content["scenes"], product(rates, momenta), strict=True):
        # The heavy ball is stable while rate × curvature < 2 (1 + momentum).
        is_stable = rate * 10 < 2 * (1 + momentum)
        assert (
            ("diverged" in header_of(scene))
            == ("diverged" in scene["outcome"]["text"])
            != is_stable
        )
        point, velocity = np.array([4.0, 1]), 0
        for _ in range(int(number_after("Iteration", header_of(scene, 1)))):
            velocity = momentum * velocity + point * (1, 10)
            point = point - rate * velocity
        assert number_after("x =", header_of(scene, 1)) == pytest.approx(point[0], abs=0.01)
    assert content["sliders"][1]["texts"] == ["μ = 0", "μ = 0.7"]


def test_a_slider_starts_at_the_figure_s_own_value():
    content = made(dataset="cars", lr=0.09, view="loss", slider="lr=0.001,0.01,0.1,0.5")
    assert content["sliders"][0]["first"] == 2


def test_in_a_comparison_it_moves_the_runs_that_have_the_setting():
    settings = {"function": "ravine", "optimizer": ["gd", "momentum"], "lr": 0.05, "iterations": 9}
    scenes = made(**settings, slider="momentum=0,0.9")["scenes"]
    (gd, without), (same, fast) = (
        [number_after("=", own["texts"][-1]) for own in scene["readouts"][-2:]] for scene in scenes
    )
    assert gd == same == without != fast


def test_views_that_suit_only_some_stops_are_left_out():
    scenes = made(dataset="sine", slider="degree=1,5")["scenes"]
    losses = [gdanim.fit("sine", degree=degree).loss for degree in (1, 5)]
    assert [number_after("MSE", header_of(own)) for own in scenes] == pytest.approx(
        losses, rel=1e-3
    )


def test_a_slider_does_not_change_the_default_optimizer_too():
    alone = [gdanim.fit("sine", degree=8, ridge=ridge).optimizer.name for ridge in (1e-5, 100)]
    assert alone == ["bfgs", "gd"]
    scenes = made(dataset="sine", degree=8, slider="ridge=0.00001,100")["scenes"]
    assert all("BFGS" in header_of(own) for own in scenes)


def test_batches_are_compared_at_the_same_epoch():
    scenes = made(dataset="mtcars", epochs=5, view="loss", slider="batch_size=1,8", frames=9)[
        "scenes"
    ]
    fine, coarse = ([float(own.split()[1]) for own in scene["times"]] for scene in scenes)
    assert fine == pytest.approx(coarse, abs=0.3)
    assert fine[-1] == coarse[-1] == 5


def test_a_network_s_units_can_be_a_slider():
    content = made(dataset="xor", hidden=2, iterations=20, slider="hidden=2;3,3")
    assert content["sliders"][0]["texts"] == ["hidden units: 2", "hidden units: 3–3"]


def test_starts_lie_in_the_function_s_domain():
    (slider,) = made(
        function="x - log(x)", init=3, iterations=5, slider="init", frames=2, view="fit"
    )["sliders"]
    assert min(number_after("start", text.replace("(", "")) for text in slider["texts"]) > 0


def test_every_start_on_a_curve_is_in_view_and_they_reach_its_edges():
    settings = {"function": "x*cos(0.15*pi*x)", "iterations": 30, "view": "fit", "frames": 2}
    for picks in made(**settings, slider="init")["sliders"][0]["picks"]:
        (left, _, right, _), places = picks["area"], np.array(picks["places"])[:, 0]
        shares = (places - left) / (right - left)
        assert 0 < shares.min() < 0.1 < 0.9 < shares.max() < 1


def test_courses_have_sliders_and_other_formats_do_without(cli):
    Path("course.toml").write_text(
        '[figures.a]\nfunction = "ravine"\nframes = 2\nslider = ["lr=0.01,0.1"]\n', encoding="utf-8"
    )
    assert cli("build course.toml --jobs 1").exit_code == 0
    assert len(content_of("outputs/a.html")["scenes"]) == 2
    with pytest.warns(gdanim.GdanimWarning, match="only .html"):
        gdanim.render(function="ravine", frames=2, slider="lr=0.01,0.1", output="a.png")


def test_25_stops_keep_to_their_bytes():
    gdanim.render("mtcars", slider="lr=0.001..1.1", output="a.html")
    assert Path("a.html").stat().st_size < 600_000


@pytest.mark.system
def test_a_landscape_is_true_at_each_stop(open_page):
    window = {"xlim": (-1.5, 1.5), "ylim": (-1.2, 0.5), "aspect": "auto"}
    settings = {"dataset": "mtcars", "lr": 0.1, "view": "contour", "set": {"contour": window}}
    settings |= {"frames": 2, "size": SIZE, "readout": "iteration"}
    figure(**settings, ridge=0.1, slider="ridge=0.1,3").save("a.html")
    page = open_page("a.html", **ONE_TO_ONE)
    page.get_by_role("slider", name="ridge").fill("1")
    true, other = (figure(**settings, ridge=ridge).frame(-1) for ridge in (3, 0.1))
    assert difference(picture(page), true) < 30 < difference(picture(page), other) / 50


@pytest.mark.system
@pytest.mark.parametrize("view", ["contour,loss", "surface"])
def test_axes_hold_still_and_so_does_the_iteration(open_page, view):
    made(dataset="cars", view=view, iterations=30, slider="lr=0.01,0.4,1.9", frames=31)
    page = open_page("a.html")
    for key in ["Home", "PageDown", "PageDown"]:
        page.keyboard.press(key)
    slider, pictures = page.get_by_role("slider", name="Learning rate"), []
    for rate in ["0.01", "0.4", "1.9"]:
        expect(slider).to_have_attribute("aria-valuetext", f"α = {rate}")
        expect(page.locator(".readouts")).to_contain_text("Iteration 2 ")
        pictures.append(picture(page).astype(int))
        slider.press("ArrowRight")
    slider.press("PageDown")  # a clicker still steps the animation
    expect(page.locator(".readouts")).to_contain_text("Iteration 3 ")
    expect(page.locator("output")).to_contain_text("diverged")
    is_changed = [(own != pictures[0]).any(axis=2) for own in pictures[1:]]
    assert all(0 < own.mean() < 0.02 for own in is_changed)


@pytest.mark.system
@pytest.mark.parametrize("screen", [{}, PHONE], ids=["wide", "phone"])
def test_a_click_picks_the_start(open_page, screen, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "basins.html"
    if not path.exists():
        gdanim.render(
            function="himmelblau",
            iterations=60,
            view="contour",
            slider="init",
            frames=2,
            output=path,
        )
    page = open_page(path, **screen)
    box = page.locator("canvas").bounding_box()
    for across, up, minimum in [(0.68, 0.25, (3, 2)), (0.37, 0.72, (-3.779, -3.283))]:
        page.locator("canvas").click(position={"x": across * box["width"], "y": up * box["height"]})
        text = page.locator(".readouts").inner_text()
        assert [number_after(f"{name} =", text) for name in "xy"] == pytest.approx(
            minimum, abs=0.01
        )
