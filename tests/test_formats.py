"""Written files, decoded again."""

import html
import json
import re
import subprocess
import tracemalloc
from pathlib import Path
from xml.etree import ElementTree

import imageio.v3 as iio
import imageio_ffmpeg
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader
from support import ROOT, SMALL, differing_pixels, figure, files_here, gif_frames, program

import gdanim
from gdanim.errors import InapplicableError
from gdanim.export import FORMATS
from gdanim.rendering.painter import Canvas, Painter
from gdanim.views import VIEWS, Contour, Surface, View

LUMA = (0.2126, 0.7152, 0.0722)
SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "</script><b>&\"'$5"
# Between them, they have every view and every kind of thing that moves.
SCENES = {
    "default": {"dataset": "mtcars", "residuals": True},
    "race": {"function": "beale", "optimizer": ["adam", "momentum"], "theme": "print"},
    "epochs": {"dataset": "cars", "batch_size": [4, 16], "epochs": 9, "readout": "iteration,loss"},
    "step": {"dataset": "cars", "view": "step,cost,coefficients", "iterations": 30},
    "network": {"dataset": "xor", "hidden": "3", "view": "fit,network", "iterations": 30},
    "orbit": {"function": "himmelblau", "view": [Surface(orbit=60)], "theme": "dark"},
}


def mp4_frames(path):
    """Each frame as RGB, and what ffmpeg says of the file."""
    options = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-fps_mode", "passthrough", "-"]
    decode = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", Path(path).absolute(), *options]
    result = subprocess.run(decode, capture_output=True, check=True)
    report = result.stderr.decode(errors="replace")
    width, height = map(int, re.search(r"Video: h264.* (\d+)x(\d+)", report).groups())
    return np.frombuffer(result.stdout, np.uint8).reshape(-1, height, width, 3), report


def pdf_page(path, number, size):
    scale = ["-scale-to-x", str(size[0]), "-scale-to-y", str(size[1])]
    only = ["-f", str(number), "-singlefile"]
    subprocess.run([program("pdftoppm"), "-png", *scale, *only, path, "page"], check=True)
    return iio.imread("page.png")


def svg_texts(path):
    """Text is drawn as outlines, each after a comment that holds it."""
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    comments = ElementTree.parse(path, parser).iter(ElementTree.Comment)
    return [html.unescape(comment.text.strip()) for comment in comments]


def blurred(image):
    return np.asarray(Image.fromarray(image).reduce(8))


def decibels(one, other):
    return 10 * np.log10(255**2 / np.square((one - other.astype(float)) @ LUMA).mean())


def test_the_scenes_have_every_view():
    listed = [own.get("view", "fit,contour,loss") for own in SCENES.values()]
    assert {"surface", *",".join(own for own in listed if isinstance(own, str)).split(",")} == {
        *VIEWS
    }


@pytest.mark.parametrize("scene", SCENES)
def test_a_frame_is_the_same_however_it_is_reached_and_in_every_format(scene):
    animation = figure(**SCENES[scene], size="640x360", frames=24, pause=0)
    movie = animation._movie
    forwards = [animation.frame(index) for index in range(24)]
    for index in (22, 3, 17, 0, 9):
        assert (animation.frame(index) == forwards[index]).all()
        with movie.chart.showing([movie.timeline.moments[index]]):
            movie.chart.draw((afresh := Canvas(movie.chart)).renderer)
        assert (np.asarray(afresh.renderer.buffer_rgba())[..., :3] == forwards[index]).all()

    animation.save("a.gif", "a.mp4")
    gif, video = gif_frames("a.gif")[0], mp4_frames("a.mp4")[0]
    for drawn, from_gif, from_video in zip(forwards, gif, video, strict=True):
        assert differing_pixels(from_gif, drawn) <= 5
        assert min(decibels(from_gif, drawn), decibels(from_video, drawn)) > 38


def test_what_moves_across_the_header_leaves_it_whole(mtcars):
    class Sweep(View):
        name = "sweep"

        def draw(self, ax, panel):
            (line,) = ax.plot([], [], lw=9, transform=ax.figure.transFigure, clip_on=False)
            return lambda moment: line.set_data([moment.progress] * 2, [0, 1]) or [line]

    played, skipped = (gdanim.animate(mtcars, view=[Sweep()], **SMALL) for _ in range(2))
    for index in range(len(played)):
        played.frame(index)
    assert (played.frame(-1) == skipped.frame(-1)).all()


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_is_repeatable_and_records_its_settings_without_folders(suffix, tmp_path):
    (data := tmp_path / "secret-folder" / "marks.csv").parent.mkdir()
    data.write_text("x,y\n1,2\n2,5\n4,6\n")
    for name in ("one", "two"):
        gdanim.render(data, lr=0.0625, iterations=3, output=name + suffix.upper(), **SMALL)
    content = Path("one" + suffix.upper()).read_bytes()
    assert content == Path("two" + suffix.upper()).read_bytes()
    if suffix == ".pdf":
        content = PdfReader("one.PDF").metadata["/Keywords"].encode()
    assert b"marks.csv" in content
    assert b"0.0625" in content
    assert b"secret-folder" not in content


@pytest.mark.parametrize(("fps", "pause"), [(25, 2), (30, 0), (7, 0.5)])
def test_a_gif_has_the_size_duration_and_content_asked_for(mtcars, fps, pause):
    animation = gdanim.animate(mtcars, size="601x233", frames=42, fps=fps, pause=pause)
    animation.save("a.gif")
    frames, durations = gif_frames("a.gif")
    assert len(frames) == 42
    assert sum(durations) == pytest.approx(1000 * (42 / fps + pause), abs=5)
    assert durations[-1] >= 1000 * pause
    for index, frame in enumerate(frames):
        drawn = animation.frame(index)
        assert differing_pixels(frame, drawn) == 0
        assert (frame[(drawn == 255).all(axis=-1)] == 255).all()
    with Image.open("a.gif") as gif:
        assert (gif.size, gif.info["loop"]) == ((601, 233), 0)
        assert json.loads(gif.info["comment"])["figure"]["frames"] == 42


def test_nothing_flickers_in_a_gif(mtcars):
    animation = gdanim.animate(mtcars, **SMALL)
    animation.save("a.gif")
    drawn = np.array([animation.frame(index) for index in range(len(animation))])
    is_still = (drawn == drawn[0]).all(axis=(0, 3))
    decoded = np.array(gif_frames("a.gif")[0])
    assert (decoded[:, is_still] == decoded[0, is_still]).all()


def test_a_gif_can_play_once(mtcars):
    gdanim.animate(mtcars, no_loop=True, **SMALL).save("a.gif")
    with Image.open("a.gif") as gif:
        assert "loop" not in gif.info


def test_a_gif_shows_a_smooth_gradient_without_bands(mtcars):
    animation = gdanim.animate(mtcars, view="fit", size="800x450", frames=2)
    ax = animation.axes["fit"]
    ax.imshow([np.arange(256)], cmap="Blues", extent=ax.axis(), aspect="auto", zorder=9)
    animation.save("a.gif")
    across = np.s_[60, 100:700]
    assert differing_pixels(gif_frames("a.gif")[0][0][across], animation.frame(0)[across], 3) == 0


def test_the_default_figure_is_small(mtcars):
    animation = gdanim.animate(mtcars)
    animation.save("a.gif", "a.svg", "a.pdf")
    assert animation.size[0] * 9 == animation.size[1] * 16
    for name, most in {"a.gif": 450_000, "a.svg": 130_000, "a.pdf": 250_000}.items():
        assert Path(name).stat().st_size < most


def test_memory_is_flat_in_the_frames(mtcars):
    def peak(frames):
        animation = gdanim.animate(mtcars, view="fit", readout="none", frames=frames, pause=0)
        tracemalloc.start()
        try:
            animation.save("a.gif", "a.mp4")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(120) < peak(20) + 5e6  # keeping the frames would take 45 MB or more


def test_an_mp4_has_the_size_duration_and_colours_asked_for(mtcars):
    animation = gdanim.animate(mtcars, view="fit", size="1000x1080", frames=38, fps=30, pause=0.4)
    animation.save("-a b.mp4")
    decoded, report = mp4_frames("-a b.mp4")
    assert len(decoded) == 50
    assert re.search(r"h264 .* yuv420p\(tv, bt709.* 1000x1080.* 30 fps", report)
    assert "Duration: 00:00:01.67" in report
    content = Path("-a b.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    for index in (0, 15, 37, 49):
        frame, drawn = decoded[index], animation.frame(min(index, 37))
        red = (drawn == (203, 24, 29)).all(axis=-1)
        assert np.median(frame[red], axis=0) == pytest.approx([203, 24, 29], abs=10)
        assert np.median(frame[(drawn == 255).all(axis=-1)]) >= 253
        assert decibels(frame, drawn) > 43


def test_a_long_pause_costs_few_frames(mtcars):
    animation = gdanim.animate(mtcars, size="320x180", frames=60, fps=120, pause=600)
    animation.save("a.mp4")
    decoded, report = mp4_frames("a.mp4")
    assert re.search(r"Duration: 00:10:00.(49|50)", report)
    assert len(decoded) < 500
    assert decibels(decoded[-1], animation.frame(-1)) > 38


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": "4096x2320"}, "4096x2320 pixels. Lower `size`"),
        ({"size": "20x20in"}, "6000x6000 pixels. Lower `size`"),
        ({"size": "3840x2160", "fps": 31}, "at more than 30 fps"),
        ({"size": "641x360"}, "even width and height"),
    ],
)
def test_an_mp4_that_would_not_play_is_refused_before_the_data_are_read(settings, message):
    with pytest.raises(gdanim.GdanimError, match=message):
        gdanim.render("absent.csv", output="a.mp4", **settings)


@pytest.mark.parametrize(
    ("name", "value", "outputs"),
    [
        ("still", 0, ["a.gif", "a.mp4", "a.html"]),
        ("no_loop", True, ["a.mp4", "a.png", "a.pdf"]),
        ("strip", True, ["a.gif", "a.html"]),
    ],
)
def test_a_setting_that_no_output_can_use_is_refused(name, value, outputs):
    with pytest.raises(InapplicableError, match=f"^`{name}` needs a ") as caught:
        gdanim.render("mtcars", output=outputs, **{name: value})
    assert caught.value.names == (name,)


def test_a_physical_size_is_exact(mtcars):
    animation = gdanim.animate(mtcars, view="fit", size="8.5x6cm", still=7, frames=2, pause=0)
    animation.save("a.pdf", "a.svg", "a.png", "a.mp4")
    points = pytest.approx([8.5 / 2.54 * 72, 6 / 2.54 * 72], abs=1e-4)
    (page,) = PdfReader("a.pdf").pages
    assert [page.mediabox.width, page.mediabox.height] == points
    svg = ElementTree.parse("a.svg").getroot()
    assert [float(svg.get(side).removesuffix("pt")) for side in ("width", "height")] == points
    with Image.open("a.png") as still:
        assert still.size == (1004, 709)
        assert still.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert decibels(mp4_frames("a.mp4")[0][1], animation.frame(1)[:708]) > 43
    assert "Iteration 7" in page.extract_text()
    assert "Iteration 7" in svg_texts("a.svg")


def test_several_outputs_share_one_drawing_pass(mtcars, monkeypatch):
    painted = []
    paint = Painter.paint
    monkeypatch.setattr(Painter, "paint", lambda *given: painted.append(1) or paint(*given))
    gdanim.animate(mtcars, size="480x200", frames=80).save("a.gif", "c/d.mp4")
    assert 80 <= len(painted) < 100
    assert files_here() == ["a.gif", "c/d.mp4"]


def test_a_pdf_has_a_vector_page_with_text_for_each_recorded_iteration():
    gdanim.render("mtcars", at="1,5,100", title=r"$\sum_i x_i^2$", output="a.pdf")
    document = PdfReader("a.pdf", strict=True)
    texts = [page.extract_text() for page in document.pages]
    assert re.findall(r"Iteration (\d+)", "\n".join(texts)) == ["0", "1", "5", "100", "1000"]
    assert all("wt (standardized)" in text for text in texts)
    assert not document.pages[0].images
    assert len({page["/Contents"][0].idnum for page in document.pages}) == 1
    fonts = document.pages[0]["/Resources"]["/Font"].values()
    assert {font.get_object()["/Subtype"] for font in fonts} == {"/Type0"}
    assert document.pdf_header == "%PDF-1.4"  # the first with transparency


@pytest.mark.parametrize("scene", SCENES)
def test_a_page_and_a_still_look_like_their_frame(scene):
    animation = figure(**SCENES[scene], size="960x540", still="last", frames=12)
    animation.save("a.pdf", "a.png")
    last = animation.frame(-1)
    assert (iio.imread("a.png") == last).all()
    page = blurred(pdf_page("a.pdf", 1, animation.size))
    assert differing_pixels(page, blurred(last)) < 12
    assert differing_pixels(page, blurred(animation.frame(0))) > 24


@pytest.mark.system
def test_an_svg_looks_like_its_frame_and_needs_no_font(chromium):
    animation = figure(**SCENES["race"], title=r"$\eta_t$", size="1280x720", still="last")
    animation.save("a.svg")
    root = ElementTree.parse("a.svg").getroot()
    assert root.find(f"{SVG}title").text == animation.alt_text
    assert root.find(f".//{SVG}text") is None
    page = chromium.new_page(viewport={"width": 1280, "height": 720})
    page.goto(Path("a.svg").absolute().as_uri())
    shown = iio.imread(page.screenshot())[..., :3]
    assert differing_pixels(blurred(shown), blurred(animation.frame(-1))) < 12


def test_a_pdf_has_no_seams_between_contour_bands(mtcars):
    animation = gdanim.animate(mtcars, view=[Contour(colormap="Dark2")], still=0, frames=2)
    ax = animation.axes["contour"]
    for artist in [*ax.collections[1:], *ax.lines, *ax.texts]:
        artist.set_visible(False)
    animation.save("a.pdf")
    (left, bottom), (right, top) = ax.bbox.get_points().astype(int)
    height = animation.size[1]
    inside = np.s_[height - top + 90 : height - bottom - 5, left + 5 : right - 5]
    palest = animation.frame(0)[inside].sum(axis=-1).max()
    assert pdf_page("a.pdf", 1, animation.size)[inside].sum(axis=-1).max() <= palest + 3


@pytest.mark.parametrize("strip", [False, True])
def test_what_a_user_adds_shows_in_every_format(mtcars, strip):
    def greens(image):
        return np.sum(np.abs(image.astype(int) - (0, 255, 0)).max(axis=-1) < 70)

    animation = gdanim.animate(mtcars, view="fit,loss", strip=strip, frames=2, pause=0)
    assert greens(animation.frame(0)) == 0
    animation.axes["loss"].axvline(100, color="#00ff00", lw=6)
    animation.axes["fit"].set_title("mine")
    animation.axes["fit"].annotate("look", (0, 1))
    animation.save("a.gif", "a.mp4", "a.pdf", "a.png", "a.svg")
    pictures = [gif_frames("a.gif")[0][1], mp4_frames("a.mp4")[0][1], iio.imread("a.png")]
    assert min(map(greens, [*pictures, pdf_page("a.pdf", 2, animation.size)])) > 500
    copies = 4 if strip else 1
    assert Path("a.svg").read_text(encoding="utf-8").count("#00ff00") == copies
    assert svg_texts("a.svg").count("look") == svg_texts("a.svg").count("mine") == copies


def test_vector_files_stay_small_for_a_million_points():
    x, noise = np.random.default_rng(0).normal(size=(2, 1_000_000))
    figure(x=x, y=x + noise).save("a.pdf", "a.svg")
    assert max(Path(name).stat().st_size for name in files_here()) < 600_000


def test_the_documented_beamer_recipe_compiles():
    page = (ROOT / "docs/formats.md").read_text(encoding="utf-8")
    Path("talk.tex").write_text(re.search(r"```latex\n(.*?)```", page, re.DOTALL)[1])
    gdanim.render("mtcars", at="1,2,10,100", title="50% of $x_1 & #2", output="fit.pdf")
    latex = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "talk.tex"]
    subprocess.run(latex, check=True, capture_output=True)
    text = subprocess.check_output([program("pdftotext"), "talk.pdf", "-"], encoding="utf-8")
    assert re.findall(r"Iteration (\d+)", text) == ["0", "1", "2", "10", "100", "1000"]


def test_a_still_is_the_last_state_with_fading_traces(mtcars):
    animation = gdanim.animate(mtcars, view="fit")
    animation.save("a.png")
    still, first, last = iio.imread("a.png"), animation.frame(0), animation.frame(-1)
    assert (still[:36] == last[:36]).all()
    first_line = (first == (203, 24, 29)).all(axis=-1) & (last == 255).all(axis=-1)
    first_line[:36] = False
    assert 160 < np.median(still[first_line][:, 1]) < 250
    assert iio.immeta("a.png")["Description"] == animation.alt_text


def test_a_strip_shows_the_chosen_iterations_side_by_side():
    gdanim.render("mtcars", at=[1, 10, 100], view="fit", strip=True, output=["a.svg", "a.png"])
    named = [text for text in svg_texts("a.svg") if text.startswith("Iteration ")]
    assert named == ["Iteration 1", "Iteration 10", "Iteration 100"]
    height, width, _ = iio.imread("a.png").shape
    assert width > 2.5 * height


def test_a_pdf_is_the_strip_unless_another_file_is():
    animation = figure(dataset="cars", at=[1, 10], view="fit", strip=True, size="16x5cm")
    animation.save("strip.pdf")
    animation.save("pages.pdf", "strip.svg")
    (page,) = PdfReader("strip.pdf").pages
    assert re.findall(r"Iteration (\d+)", page.extract_text()) == ["1", "10"]
    assert round(page.mediabox.width / 72 * 2.54, 2) == 16
    assert len(PdfReader("pages.pdf").pages) == 4


def test_user_text_stays_text_in_svg():
    table = pd.DataFrame({HOSTILE: [1, 2, 4], "y\x01": [2, 5, 6]})
    figure(dataset=table, scale="none", title=HOSTILE).save("a.svg")
    assert svg_texts("a.svg").count(HOSTILE) == 2
