"""The HTML player and notebooks, in a real browser."""

import base64
import os
import sys
from pathlib import Path

import imageio.v3 as iio
import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect, sync_playwright
from support import differing_pixels, figure, program

import gdanim

HOSTILE = "</script><b>bold</b>\"'<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file. Whatever else the page asks for is refused and counted in `page.problems`."""
    contexts = []

    def open_page(name, **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.problems = []
        page.on("pageerror", lambda error: page.problems.append(error))
        address = Path(name).absolute().as_uri()
        page.route(
            lambda url: url != address,
            lambda route: page.problems.append(route.request.url) or route.abort(),
        )
        page.goto(address)
        page.locator("output").first.wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="module")
def default(tmp_path_factory, mtcars):
    animation, path = gdanim.animate(mtcars), tmp_path_factory.mktemp("player") / "fit.html"
    animation.save(path)
    return animation, path


def shown(page):
    address = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    return iio.imread(base64.b64decode(address.split(",")[1]))[..., :3]


def test_keys_step_from_one_recorded_iteration_to_the_next(visit, default):
    animation, path = default
    page, stops = visit(path), animation._film.timeline.stops
    for keys, stop, iteration in [
        ("ArrowRight PageDown ArrowRight", 3, 3),
        ("PageUp", 2, 2),
        ("End ArrowRight ArrowLeft", 36, 950),
        ("Home ArrowLeft", 0, 0),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(page.locator("output")).to_contain_text(f"Iteration: {iteration} ·")
        assert differing_pixels(shown(page), animation.frame(stops[stop])) == 0
        assert differing_pixels(shown(page), animation.frame(stops[stop + 1])) > 20
    assert page.problems == []
    assert path.stat().st_size < 1_000_000


def test_the_scrubber_and_the_buttons(visit, default):
    animation, path = default
    page = visit(path)
    page.get_by_role("slider").fill("77")
    assert differing_pixels(shown(page), animation.frame(77)) == 0
    page.get_by_role("button", name="Next iteration").click()
    expect(page.locator("output")).to_contain_text("Iteration: 60 ·")
    expect(page.get_by_role("img", name=animation.alt_text)).to_be_visible()


def test_it_plays_at_the_chosen_speed_unless_motion_is_reduced(visit, default):
    expect(visit(default[1], reduced_motion="no-preference").get_by_label("Pause")).to_be_visible()
    page = visit(default[1])
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.clock.run_for(1000)
    expect(page.get_by_role("slider")).to_have_value("0")
    page.get_by_label("Speed").select_option("2")
    page.locator("canvas").click()
    page.clock.run_for(1000)
    page.keyboard.press(" ")
    page.clock.run_for(1000)
    assert 46 <= int(page.get_by_role("slider").input_value()) <= 50


@pytest.mark.parametrize("size", [(360, 640), (1600, 300)])
def test_it_fits_its_container(visit, default, size):
    page = visit(default[1], viewport={"width": size[0], "height": size[1]})
    root = "document.documentElement"
    assert tuple(page.evaluate(f"[{root}.scrollWidth, {root}.scrollHeight]")) == size


def test_user_text_stays_text_and_the_words_are_translated(visit):
    table = pd.DataFrame({HOSTILE: [1, 2, 4], "y": [2, 5, 6]})
    figure(dataset=table, title=HOSTILE, lang="de", frames=5, iterations=4).save("a.html")
    page = visit("a.html")
    assert page.title() == HOSTILE
    assert HOSTILE in page.locator("canvas").get_attribute("aria-label")
    assert page.locator("b, img").count() == 0
    expect(page.get_by_label("Abspielen")).to_be_visible()
    assert page.problems == []


@pytest.fixture(scope="module")
def executed_notebook():
    cells = [
        "import gdanim\nrun = gdanim.fit('mtcars', iterations=5)\nrun",
        "gdanim.animate(run, frames=6)",
        "gdanim.animate(run, frames=6, view='fit', lang='pt')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return NotebookClient(notebook, kernel_name="python3").execute(env=os.environ | {"PATH": path})


def test_an_executed_notebook_plays_after_nbconvert(executed_notebook, visit):
    offered = executed_notebook.cells[1].outputs[-1].data
    assert set(offered) == {"text/html", "image/png", "text/plain"}
    html, _ = HTMLExporter().from_notebook_node(executed_notebook)
    Path("notebook.html").write_text(html, encoding="utf-8")
    page = visit("notebook.html")
    expect(page.locator("table")).to_contain_text("-5.344472")
    first, second = page.locator("gdanim-player").all()
    second.press("ArrowRight")
    expect(second.locator("output")).to_contain_text("Iteração: 1 ·")
    expect(first.locator("output")).to_contain_text("Iteration: 0 ·")
