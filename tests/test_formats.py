"""Written files, decoded again."""

import json
import re
import subprocess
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
from gdanim.export import FORMATS
from gdanim.rendering.painter import Painter

HOSTILE = "</script><b>&\"'$x$"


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


def test_the_small_gif_is_small(mtcars):
    gdanim.animate(mtcars, view="fit", size="480x480", frames=100, fps=10, pause=0).save("a.gif")
    assert Path("a.gif").stat().st_size <= 130_000


def test_an_mp4_has_the_size_duration_and_colours_asked_for(mtcars):
    animation = gdanim.animate(mtcars, view="fit", size="1000x1080", frames=38, fps=30, pause=0.4)
    animation.save("-a b.mp4")
    path = Path("-a b.mp4").absolute()
    decode = [
        imageio_ffmpeg.get_ffmpeg_exe(),
        "-i",
        path,
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    ]
    result = subprocess.run(decode, capture_output=True, check=True)
    decoded = np.frombuffer(result.stdout, np.uint8).reshape(50, 1080, 1000, 3)
    assert re.search(rb"h264 .* yuv420p\(tv, bt709.* 1000x1080.* 30 fps", result.stderr)
    assert b"Duration: 00:00:01.67" in result.stderr
    content = path.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    for index in (0, 15, 37):
        frame, drawn = decoded[index], animation.frame(index)
        red = (drawn == (203, 24, 29)).all(axis=-1)
        assert np.median(frame[red], axis=0) == pytest.approx([203, 24, 29], abs=10)
        assert np.median(frame[(drawn == 255).all(axis=-1)]) >= 253
        luma = (0.2126, 0.7152, 0.0722)
        assert np.abs(frame @ luma - drawn @ luma).max() < 40  # sharp, and no ghosts
    assert differing_pixels(decoded[-1], decoded[37], by=20) == 0


def test_several_outputs_share_one_drawing_pass(mtcars, monkeypatch):
    painted = []
    paint = Painter.paint
    monkeypatch.setattr(Painter, "paint", lambda *given: painted.append(1) or paint(*given))
    gdanim.animate(mtcars, size="480x200", frames=80).save("a.gif", "b.mp4", "c/d.html")
    assert 80 <= len(painted) < 100
    assert files_here() == ["a.gif", "b.mp4", "c/d.html"]


def test_a_pdf_has_a_vector_page_with_text_for_each_recorded_iteration(mtcars):
    gdanim.animate(mtcars).save("a.pdf")
    pages = PdfReader("a.pdf", strict=True).pages
    texts = [page.extract_text() for page in pages]
    assert [int(re.search(r"Iteration: (\d+)", text)[1]) for text in texts] == list(mtcars.recorded)
    assert all("wt (standardized)" in text for text in texts)
    assert not pages[0].images


def test_a_pdf_page_looks_like_its_frame():
    animation = figure(dataset="mtcars", lr=[0.2, 0.05], iterations=3, frames=4, size="1200x440")
    animation.save("a.pdf")
    size = ["-scale-to-x", "1200", "-scale-to-y", "440"]
    subprocess.run([program("pdftoppm"), "-png", *size, "a.pdf", "page"], check=True)

    def blurred(image):
        return np.asarray(Image.fromarray(image).reduce(8))

    page = blurred(iio.imread("page-3.png"))
    assert differing_pixels(page, blurred(animation.frame(2))) < 10
    assert differing_pixels(page, blurred(animation.frame(1))) > 50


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
    assert re.findall(r"Iteration: (\d+)", text) == ["0", "1", "2", "10", "100", "1000"]


def test_a_still_is_the_last_state_with_fading_traces(mtcars):
    animation = gdanim.animate(mtcars, view="fit")
    animation.save("a.png")
    still, first, last = iio.imread("a.png"), animation.frame(0), animation.frame(-1)
    assert (still[:60] == last[:60]).all()
    first_line = (first == (203, 24, 29)).all(axis=-1) & (last == 255).all(axis=-1)
    first_line[:60] = False
    assert 160 < np.median(still[first_line][:, 1]) < 250
    assert iio.immeta("a.png")["Description"] == animation.alt_text


def svg_texts(path):
    return [node.text for node in ElementTree.parse(path).findall(".//{*}text")]


def test_a_strip_shows_the_chosen_iterations_side_by_side():
    gdanim.render("mtcars", at=[1, 10, 100], view="fit", strip=True, output=["a.svg", "a.png"])
    named = [text for text in svg_texts("a.svg") if text.startswith("Iteration")]
    assert named == ["Iteration: 1", "Iteration: 10", "Iteration: 100"]
    height, width, _ = iio.imread("a.png").shape
    assert width > 2.5 * height


def test_user_text_stays_text_in_svg():
    table = pd.DataFrame({HOSTILE: [1, 2, 4], "y\x01": [2, 5, 6]})
    figure(dataset=table, scale="none", title=HOSTILE).save("a.svg")
    assert svg_texts("a.svg").count(HOSTILE) == 2


def test_alt_text_has_the_run_s_numbers(mtcars):
    assert gdanim.animate(mtcars).alt_text == (
        "Gradient descent fits mpg to wt, on 32 rows. α = 0.01: the loss goes from 1.899 to 0.2394 "
        "by iteration 1000, at β₀ = 0.000, β₁ = −0.868."
    )
    assert "von 1,899 auf 0,2394" in gdanim.animate(mtcars, lang="de").alt_text
