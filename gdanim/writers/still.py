"""PNG and SVG: one picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image, PngImagePlugin

from gdanim.scene.film import Film


def png(file: Path | BinaryIO, film: Film) -> None:
    with film.still() as figure:
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    words = PngImagePlugin.PngInfo()
    words.add_text("Description", film.alt_text)
    words.add_text("Comment", film.made_with)
    Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").save(
        file, "PNG", pnginfo=words
    )


@contextmanager
def write_png(path: Path, film: Film) -> Iterator[None]:
    png(path, film)
    yield


@contextmanager
def write_svg(path: Path, film: Film) -> Iterator[None]:
    words = {"Title": film.alt_text, "Description": film.made_with, "Date": None}
    with film.still() as figure:
        figure.savefig(path, format="svg", metadata=words)
    yield
