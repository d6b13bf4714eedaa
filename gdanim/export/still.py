"""PNG and SVG: one picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import imageio.v3 as iio
from PIL import PngImagePlugin

from gdanim.arrays import rgb
from gdanim.rendering.movie import Movie
from gdanim.rendering.painter import Canvas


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
    with movie.still() as chart:
        chart.figure.savefig(path, format="svg", metadata=words)
    yield
