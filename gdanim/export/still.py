"""PNG and SVG: one picture."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import imageio.v3 as iio
from PIL import PngImagePlugin

from gdanim.arrays import rgb
from gdanim.rendering.movie import Movie
from gdanim.rendering.painter import Canvas

_OUTLINE = re.compile(r'<path (?:id="[^"]*" )?d="[^"]*"')
_SPARE_DECIMALS = re.compile(r"(?<=\.\d\d)\d+")


def png(movie: Movie) -> bytes:
    with movie.still() as chart:
        canvas = Canvas(chart)
        chart.draw(canvas.renderer)
    words = PngImagePlugin.PngInfo()
    words.add_text("Description", movie.alt_text)
    words.add_text("Comment", movie.made_with)
    dpi = (chart.figure.dpi,) * 2
    return iio.imwrite("<bytes>", rgb(canvas.pixels), extension=".png", pnginfo=words, dpi=dpi)


@contextmanager
def write_png(path: Path, movie: Movie) -> Iterator[None]:
    path.write_bytes(png(movie))
    yield


@contextmanager
def write_svg(path: Path, movie: Movie) -> Iterator[None]:
    words = {"Title": movie.alt_text, "Description": movie.made_with, "Date": None}
    text = io.StringIO()
    with movie.still() as chart:
        chart.figure.savefig(text, format="svg", metadata=words)
    path.write_text(_OUTLINE.sub(_shortened, text.getvalue()), encoding="utf-8", newline="")
    yield


def _shortened(outline: re.Match[str]) -> str:
    """matplotlib gives each point of a path a line of its own, and six decimals."""
    return " ".join(_SPARE_DECIMALS.sub("", outline[0]).split())
