"""The course index, in a real browser."""

import io
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect
from support import differing_pixels, gif_frames

import gdanim
from gdanim.cli import main
from gdanim.course.words import WORDS
from gdanim.text.languages import LANGUAGES

pytestmark = pytest.mark.system

NAME = '<i>a</i> & "b" #1'
TITLE = '</pre><b>it\'s</b> "bold"'
COURSE = f"""
[defaults]
dataset = "cars"
view = "fit"
size = "480x270"
frames = 8
fps = 20
pause = 0
iterations = 3
lr = 0.3
lang = "de"

[figures.'{NAME}']
title = '''{TITLE}'''
output = ["a #1.pdf", "a #1.gif"]

[figures.player]
output = ["player.gif", "player.html"]

[figures.video]
output = "video.mp4"

[figures.slides]
lang = "pt"
output = "slides.pdf"
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "course.toml").write_text(COURSE)
    arguments = ["build", str(folder / "course.toml"), "--index", "--jobs", "1"]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def _copy_of_the_course(built, _in_scratch_folder):
    shutil.copytree(built, ".", dirs_exist_ok=True)


@pytest.fixture
def visit(chromium):
    """Opens the index from a stand-in for a web server. Nothing else may be asked for."""
    contexts, problems = [], []

    def serve(route):
        address = urlsplit(route.request.url)
        file = Path(unquote(address.path[1:]))
        if address.hostname == "course.test" and file.is_file():
            route.fulfill(path=file)
        else:
            problems.append(route.request.url)
            route.abort()

    def open_page(scheme="https", **options):
        contexts.append(chromium.new_context(**options))
        contexts[-1].route("**/*", serve)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(f"{scheme}://course.test/index.html")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


def test_it_has_words_for_every_language_of_a_figure():
    assert WORDS.keys() == LANGUAGES.keys()


def test_each_figure_is_described_and_users_text_stays_text(visit, cli):
    assert cli("build course.toml --index").stdout == "index.html\n0 built, 4 up to date\n"
    page = visit(viewport={"width": 360, "height": 700})
    run = gdanim.fit("cars", iterations=3, lr=0.3)
    assert page.locator("html").get_attribute("lang") == "de"
    expect(page.locator("#slides img")).to_have_attribute("lang", "pt")
    expect(page.locator("#slides img")).to_have_attribute(
        "alt", gdanim.animate(run, view="fit", lang="pt").alt_text
    )
    expect(page.locator("#player iframe")).to_have_attribute("src", "player.html")
    expect(page.locator("#video video")).to_have_js_property("paused", True)
    expect(page.locator("b, i")).to_have_count(0)
    page.get_by_role("link", name=NAME).click()
    expect(page.locator(":target h2")).to_have_text(NAME)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_gif_pauses_and_rests_for_reduced_motion(visit):
    page = visit(reduced_motion="reduce")
    image, shows = page.locator("picture img"), "currentSrc"
    expect(image).to_have_js_property("naturalWidth", 480)
    at_rest = np.asarray(Image.open(io.BytesIO(image.screenshot())).convert("RGB"))[-270:]
    first, *_, last = gif_frames("a #1.gif")[0]
    assert differing_pixels(at_rest, last) < differing_pixels(at_rest, first)
    poster = image.evaluate("image => image.currentSrc")
    assert poster.startswith("data:")
    page.get_by_role("button", name="Abspielen").first.click()
    expect(image).to_have_js_property(shows, "https://course.test/a%20%231.gif")
    page.get_by_role("button", name="Anhalten").first.click()
    expect(image).to_have_js_property(shows, poster)


@pytest.mark.parametrize("scheme", ["https", "http"])
def test_the_copied_command_makes_the_file_that_is_offered(visit, cli, scheme):
    page = visit(scheme, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard?.writeText('')")
    page.get_by_role("button", name="Befehl kopieren").first.click()
    expect(page.get_by_role("button", name="Kopiert")).to_be_visible()
    link = page.get_by_role("link", name="GIF herunterladen").first
    expect(link).to_have_attribute("download", "")
    offered = Path(unquote(link.get_attribute("href")))
    page.goto("https://course.test/index.html")
    copied, before = page.evaluate("navigator.clipboard.readText()"), offered.read_bytes()
    offered.unlink()
    cli(shlex.split(copied)[1:])
    assert offered.read_bytes() == before


def test_a_player_s_frame_takes_the_height_that_it_asks_for(visit):
    Path("player.html").write_text("<script>parent.postMessage({gdanimHeight: 432}, '*')</script>")
    page = visit()
    page.locator("iframe").scroll_into_view_if_needed()
    expect(page.locator("iframe")).to_have_css("height", "432px")
    page.evaluate("postMessage({gdanimHeight: 5}, '*')")
    expect(page.locator("iframe")).to_have_css("height", "432px")


def test_no_picture_is_shown_over_another_command(visit, cli):
    changed = COURSE.replace("lr = 0.3", "lr = 0.2").replace('lang = "pt"', 'dataset = "none.csv"')
    Path("course.toml").write_text(changed)
    assert cli("build course.toml player slides --jobs 1").exit_code == 1  # and without --index
    page = visit()
    assert all("--lr 0.2" in command for command in page.locator("pre").all_inner_texts())
    expect(page.locator("img, video, iframe")).to_have_count(1)
    expect(page.locator("section:has(iframe)")).to_have_id("player")
    expect(page.locator("section:has(a[download])")).to_have_id("player")
    expect(page.get_by_text(WORDS["de"].not_built)).to_have_count(3)


def test_the_index_replaces_no_page_of_the_user_s(cli):
    Path("index.html").write_text("my site")
    assert "gdanim didn't write" in cli("build course.toml --index").stderr
    Path("index.html").unlink()
    Path("course.toml").write_text(COURSE.replace("player.html", "Index.html"))
    assert "both write" in cli("build course.toml --index").stderr
