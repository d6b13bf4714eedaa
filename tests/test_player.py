"""The web player in Chromium: its picture, its text and its controls."""

import re

import numpy as np
import pandas as pd
import pytest
from player_pages import ONE_TO_ONE, PHONE, PROJECTOR, SIZE, content_of, difference, picture
from playwright.sync_api import expect
from support import figure

import gdanim
from gdanim.views import VIEWS

pytestmark = pytest.mark.system

HOSTILE = "</script><b>bold</b>\"'<img src=x onerror=alert(1)>"
FIGURES = {
    "line": {"dataset": "mtcars", "view": "fit,contour,loss", "residuals": True},
    "plane": {"dataset": "mtcars", "x": ["wt", "hp"], "view": "fit,coefficients"},
    "bowl": {"dataset": "cars", "view": "surface,cost", "theme": "dark"},
    "step": {"function": "ravine", "optimizer": "momentum", "view": "contour,step"},
    "network": {"dataset": "xor", "hidden": 3, "view": "fit,network"},
    "race": {"function": "beale", "optimizer": ["gd", "adam", "momentum"], "theme": "print"},
    "density": {"x": np.arange(5000) % 71, "y": np.arange(5000) % 71 + np.arange(5000) % 37},
}


@pytest.fixture(scope="module")
def default(tmp_path_factory, mtcars):
    path = tmp_path_factory.mktemp("player") / "fit.html"
    gdanim.animate(mtcars).save(path)
    return path


def iteration(page):
    return int(re.search(r"\d+", page.get_by_role("status").inner_text())[0])


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_every_view_is_compared():
    assert set(",".join(own.get("view", "fit") for own in FIGURES.values()).split(",")) == set(
        VIEWS
    )


@pytest.mark.parametrize("name", FIGURES)
def test_the_browser_draws_what_python_draws(open_page, name):
    animation = figure(**FIGURES[name], iterations=30, at=[8], frames=3, size=SIZE)
    animation.save("a.html")
    page = open_page("a.html", **ONE_TO_ONE)
    for key, frame in [("End", 2), ("Home", 0), ("PageDown", 1)]:
        press(page, key)
        assert difference(picture(page), animation.frame(frame)) < 30
    assert difference(picture(page), animation.frame(2)) > 30
    assert page.problems == []


def test_a_turning_surface_stays_still(open_page):
    settings = {"dataset": "cars", "view": "surface", "frames": 3, "size": SIZE}
    figure(**settings, set="surface.orbit=90").save("a.html")
    assert difference(picture(open_page("a.html", **ONE_TO_ONE)), figure(**settings).frame(-1)) < 30


def test_what_a_user_adds_shows_on_both_screens(open_page, mtcars):
    animation = gdanim.animate(mtcars, frames=2, size=SIZE)
    animation.axes["loss"].axvspan(100, 150, color="#00ff00")
    animation.axes["fit"].fill_between([-1, 0], -1.5, -0.5, facecolor="none", hatch="//")
    animation.axes["fit"].text(1, 1, "note", size=30, rotation=30, style="italic")
    animation.axes["fit"].imshow([[0, 1], [2, 3]], extent=(1, 2, 1.5, 2), aspect="auto")
    animation.axes["contour"].scatter([-0.5, 0.5], [-1.2, -1.2], [300, 600], "#ff00ff")
    animation.save("a.html")
    assert difference(picture(open_page("a.html", **ONE_TO_ONE)), animation.frame(-1)) < 400
    stacked = picture(open_page("a.html", **PHONE))
    rows = [np.nonzero((stacked == own).all(axis=2))[0] for own in [(255, 0, 255), (0, 255, 0)]]
    assert 0.4 * len(stacked) < rows[0].min() < rows[0].max() < rows[1].min()


def test_the_header_prints_each_iteration_s_own_numbers(open_page, default, mtcars):
    page = open_page(default)
    for keys, reached in [
        ("PageDown", 0),  # a clicker's first press goes to the start
        ("ArrowRight PageDown ArrowDown", 3),
        ("PageUp", 2),
        ("End ArrowRight ArrowLeft", 950),
        ("Home ArrowLeft", 0),
    ]:
        press(page, keys)
        assert iteration(page) == reached
        loss = re.search(r"MSE ([\d.]+)", page.get_by_role("status").inner_text())[1]
        assert float(loss) == pytest.approx(mtcars.losses[reached], rel=1e-3)
    assert default.stat().st_size < 150_000


def test_it_rests_only_on_whole_iterations(open_page):
    animation = figure(dataset="mtcars", lr=0.2, iterations=3, frames=31, size=SIZE, view="fit")
    animation.save("a.html")
    stops = content_of("a.html")["steps"]
    page = open_page("a.html", **ONE_TO_ONE)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    scrubber = page.get_by_role("slider", name="Iteration")
    expect(scrubber).to_have_attribute("max", "3")
    for milliseconds in (200, 290, 330):
        press(page, "Space")
        page.clock.run_for(milliseconds)
        press(page, "Space")
        assert difference(picture(page), animation.frame(stops[iteration(page)])) < 30
    scrubber.fill("1")
    press(page, "ArrowUp")
    assert iteration(page) == 2
    expect(scrubber).to_have_attribute("aria-valuetext", "Iteration 2")


def test_it_plays_at_the_chosen_speed_unless_motion_is_reduced(open_page, default):
    playing = open_page(default, reduced_motion="no-preference")
    expect(playing.get_by_label("Pause")).to_be_visible()
    press(playing, "PageDown")
    expect(playing.get_by_label("Play")).to_be_visible()
    assert iteration(playing) == 0

    page = open_page(default)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.clock.run_for(1000)
    assert iteration(page) == 1000
    page.get_by_label("Speed").select_option("2")
    page.locator("canvas").click()
    page.clock.run_for(2000)
    assert iteration(page) in {
        int(own.split()[1]) for own in content_of(default)["scenes"][0]["times"][97:102]
    }


def test_every_stop_of_the_focus_is_named_and_space_plays_from_each(open_page, default):
    page = open_page(default, **PHONE)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    for role, name in [
        *[("button", name) for name in ("Previous iteration", "Play", "Next iteration")],
        ("slider", "Iteration"),
        ("combobox", "Speed"),
        ("button", "Full screen"),
    ]:
        press(page, "Tab")
        control = page.get_by_role(role, name=name, exact=True)
        expect(control).to_be_focused()
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        press(page, "Space")
        expect(page.get_by_label("Pause")).to_be_visible()
        press(page, "Space")
        assert iteration(page) == 0


def test_full_screen(open_page, default):
    page = open_page(default)
    page.get_by_label("Full screen").click()
    page.wait_for_function("document.fullscreenElement?.localName === 'gdanim-figure'")


def test_it_fills_a_projector_and_fits_any_window(open_page, default):
    page = open_page(default, **PROJECTOR, device_scale_factor=2)
    width = page.locator("canvas").bounding_box()["width"]
    assert width > 0.92 * 1920
    assert picture(page).shape[1] == pytest.approx(2 * width, abs=1)
    root = "document.documentElement"
    for size in [[1920, 1080], [1600, 300], [800, 1200]]:
        page.set_viewport_size(dict(zip(["width", "height"], size, strict=True)))
        page.wait_for_function(
            f"`${{[{root}.scrollWidth, {root}.scrollHeight]}}` === `${{{size}}}`"
        )


def test_a_phone_stacks_the_panels_and_shows_every_run_s_numbers(open_page):
    rules = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
    runs = gdanim.compare(function="ravine", optimizer=rules, lr=0.05, iterations=20)
    gdanim.animate(runs, frames=3).save("a.html")
    page, content = open_page("a.html", **PHONE), content_of("a.html")
    box, (width, _) = (
        page.locator("canvas").bounding_box(),
        content["scenes"][0]["recordings"][1]["size"],
    )
    assert box["height"] > box["width"] == 390
    assert content["em"] * 390 / width > 14
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for run, readout in zip(runs, page.locator(".readout").all()[-6:], strict=True):
        expect(readout).to_be_in_viewport(ratio=1)
        expect(readout).to_have_css("font-size", "15px")
        assert float(readout.inner_text().split("= ")[-1]) == pytest.approx(run.loss, rel=1e-3)


def test_user_text_stays_text_and_the_words_are_translated(open_page):
    table = pd.DataFrame({HOSTILE: [1, 2, 4], "y": [2, 5, 6]})
    labels = [HOSTILE, r"from $5 to $\alpha_1$"]
    figure(dataset=table, lr=[0.1, 0.2], label=labels, title=HOSTILE, lang="de", frames=2).save(
        "a.html"
    )
    page = open_page("a.html")
    assert page.title() == page.get_by_role("heading").inner_text() == HOSTILE
    assert HOSTILE in page.locator("canvas").get_attribute("aria-label")
    expect(page.get_by_role("status")).to_contain_text(f"{HOSTILE}: MQF 0,")
    expect(page.get_by_role("status")).to_contain_text("from $5 to : MQF")
    expect(page.get_by_role("img", name=r"\alpha_1", exact=True)).to_be_visible()
    assert page.locator("b, img").count() == 0
    expect(page.get_by_label("Abspielen")).to_be_visible()
    assert page.problems == []
