"""The player inside other pages, in Chromium and Firefox: the manual's iframe, decks, notebooks."""

import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from player_pages import PHONE, PROJECTOR, SIZE, deck, decoded, difference, picture, snippet
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from support import figure, program, wait_until

pytestmark = pytest.mark.system

PLAYER = "document.querySelector('gdanim-figure')?.shadowRoot"
HEADER = f"{PLAYER}?.querySelector('.readouts').textContent ?? ''"


@pytest.fixture
def short():
    animation = figure(dataset="mtcars", lr=0.2, iterations=2, frames=9, size=SIZE)
    animation.save("fit.html")
    return animation


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 1100)
        yield driver


@pytest.mark.parametrize("screen", [PHONE, {}], ids=["phone", "wide"])
def test_the_manual_s_iframe_takes_the_figure_s_height(open_page, short, screen):
    Path("page.html").write_text(f'<!doctype html><body style="margin:0">{snippet(0)}')
    page = open_page("page.html", **screen)
    frame = page.frames[1]
    canvas = "document.querySelector('gdanim-figure')?.shadowRoot?.querySelector('canvas')"
    frame.wait_for_function(f"{canvas}?.offsetWidth > innerWidth - 3")
    frame.wait_for_function("document.documentElement.scrollHeight === innerHeight")
    spare = (
        page.locator("iframe").bounding_box()["height"]
        - frame.locator("canvas").bounding_box()["height"]
    )
    assert 60 < spare < 130
    assert page.locator("iframe").get_attribute("title")


def click_through(press, slide, header):
    """With nothing but a clicker: onto the player's slide, through its steps, and on."""
    press("PageDown")
    wait_until(lambda: slide() == 1 and header().startswith("Iteration"))
    for iteration in range(3):
        press("PageDown")
        wait_until(lambda: header().startswith(f"Iteration {iteration}"))  # noqa: B023
        assert slide() == 1
    press("PageDown")
    wait_until(lambda: slide() == 2)
    press("PageUp")
    wait_until(lambda: slide() == 1)


@pytest.mark.parametrize("is_framed", [True, False], ids=["iframe", "notebook output"])
def test_a_clicker_goes_through_a_deck(open_page, short, is_framed):
    slide = snippet(1) if is_framed else short._repr_mimebundle_()[0]["text/html"]
    page = open_page(deck(slide), **PROJECTOR)
    page.wait_for_function("Reveal.isReady()")
    frame = page.frames[-1]
    frame.locator("canvas[aria-label]").wait_for(state="attached")

    def slide_number():
        return page.evaluate("Reveal.getIndices().h")

    def press(key):
        page.keyboard.press(key)
        if is_framed:
            wait_until(lambda: slide_number() != 1 or frame.evaluate("document.hasFocus()"))

    click_through(press, slide_number, lambda: frame.evaluate(HEADER))
    # The deck enlarges its slides, and the picture is drawn for that size.
    frame.wait_for_function(f"{PLAYER}.querySelector('canvas').width > 1200")


def test_a_deck_that_opens_on_a_lazy_player_gives_it_the_keys(open_page, short):
    name = Path(deck(snippet(1).replace("src=", "data-src=")))
    name.write_text(name.read_text().replace("<section>Before</section>", ""))
    page = open_page(name)
    page.frame_locator("iframe").locator("canvas[aria-label]").wait_for()
    page.frames[1].wait_for_function("document.hasFocus()")
    page.keyboard.press("PageDown")
    page.frames[1].wait_for_function(f"({HEADER}).startsWith('Iteration 0')")


def test_a_clicker_goes_through_a_deck_in_firefox(firefox, short):
    firefox.get(Path(deck(snippet(1))).absolute().as_uri())
    wait_until(lambda: firefox.execute_script("return Reveal.isReady()"))

    def in_frame(script):
        firefox.switch_to.frame(0)
        try:
            return firefox.execute_script(f"return {script}")
        finally:
            firefox.switch_to.default_content()

    def slide():
        return firefox.execute_script("return Reveal.getIndices().h")

    def press(key):
        ActionChains(firefox).send_keys(
            {"PageDown": Keys.PAGE_DOWN, "PageUp": Keys.PAGE_UP}[key]
        ).perform()

    wait_until(lambda: in_frame(HEADER))
    click_through(press, slide, lambda: in_frame(HEADER))


def test_firefox_draws_what_python_draws_and_space_presses_no_button(firefox, short):
    firefox.get(Path("fit.html").absolute().as_uri())
    wait_until(lambda: firefox.execute_script(f"return {HEADER}"))
    ActionChains(firefox).send_keys(
        Keys.END, Keys.TAB * 6, Keys.SPACE, Keys.SPACE, Keys.END
    ).perform()
    assert firefox.execute_script(f"return {PLAYER}.activeElement.title") == "Full screen"
    assert firefox.execute_script("return document.fullscreenElement") is None
    shown = decoded(firefox.execute_script(f"return {PLAYER}.querySelector('canvas').toDataURL()"))
    assert difference(shown, short.frame(-1)) < 30


def test_an_executed_notebook_plays_after_nbconvert(open_page):
    cells = [
        "import gdanim\nrun = gdanim.fit('mtcars', iterations=5)\nrun",
        "gdanim.animate(run, frames=6)",
        "gdanim.animate(run, frames=6, view='fit', lang='pt', slider={'lr': [0.01, 0.5]})",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    NotebookClient(notebook, kernel_name="python3").execute(env=os.environ | {"PATH": path})
    assert set(notebook.cells[1].outputs[-1].data) == {"text/html", "image/png", "text/plain"}
    Path("notebook.html").write_text(HTMLExporter().from_notebook_node(notebook)[0], "utf-8")

    page = open_page("notebook.html")
    expect(page.locator("table")).to_contain_text("-5.344472")
    first, second = page.locator("gdanim-figure").all()
    for key in ["ArrowRight", "ArrowRight"]:
        second.press(key)
    second.get_by_role("slider", name="Taxa de aprendizado").fill("1")
    expect(second.locator(".readouts")).to_contain_text("Iteração 1 ŷ = 0,000 − 0,832 x")
    expect(first.locator(".readouts")).to_contain_text("Iteration 5 ")
    assert first.bounding_box()["width"] == 896
    assert picture(first).std() > 10
