"""PNG and SVG: one picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import PngImagePlugin

from gdanim.scene.film import Film


def png(film: Film) -> bytes:
    with film.still() as figure:
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    words = PngImagePlugin.PngInfo()
    words.add_text("Description", film.alt_text)
    words.add_text("Comment", film.made_with)
    rgb = np.asarray(canvas.buffer_rgba())[..., :3]
    return iio.imwrite("<bytes>", rgb, extension=".png", pnginfo=words)


@contextmanager
def write_png(path: Path, film: Film) -> Iterator[None]:
    path.write_bytes(png(film))
    yield


@contextmanager
def write_svg(path: Path, film: Film) -> Iterator[None]:
    words = {"Title": film.alt_text, "Description": film.made_with, "Date": None}
    with film.still() as figure:
        figure.savefig(path, format="svg", metadata=words)
    yield
