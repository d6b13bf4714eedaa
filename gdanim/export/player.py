"""The HTML player, as a file of its own or inside a notebook.

Frames travel as one deflated stream of changes. Each change is the XOR of a pixel's old and new
palette index, so that the same data steps forwards and backwards, to exactly the frame asked for.
"""

import base64
import html
import io
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from gdanim.export.gif import Screen
from gdanim.export.palette import choose_palette
from gdanim.rendering.movie import Movie
from gdanim.rendering.painter import Frame

_WORDS = ("play", "pause", "previous", "next", "speed", "iteration")


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[Callable[[Frame], None]]:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.write(
            f'<!doctype html>\n<html lang="{movie.settings.lang}">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<meta name="gdanim" content="{html.escape(movie.made_with)}">\n'
            '<link rel="icon" href="data:,">\n'  # or the browser asks the server for one
            f"<title>{html.escape(movie.settings.title or movie.alt_text)}</title>\n"
            f'<body style="margin:0;background:{movie.style.paper}">\n'
        )
        with _element(file, movie, html.escape(movie.alt_text), alone=True) as add:
            yield add
        file.write("</body>\n</html>\n")


def fragment(movie: Movie, still: bytes) -> str:
    """The player for a notebook. Where scripts may not run, the still shows in its place."""
    text = io.StringIO()
    source = f"data:image/png;base64,{base64.b64encode(still).decode()}"
    stand_in = f'<img src="{source}" alt="{html.escape(movie.alt_text)}">'
    with _element(text, movie, stand_in, alone=False) as add:
        for frame in movie.frames():
            add(frame)
    return text.getvalue()


@contextmanager
def _element(
    file: TextIO, movie: Movie, stand_in: str, *, alone: bool
) -> Iterator[Callable[[Frame], None]]:
    palette = choose_palette(movie.samples(8))
    screen, style = Screen(palette, *movie.size), movie.style
    about = {
        "size": movie.size,
        "fps": movie.settings.fps,
        "pause": movie.settings.pause,
        "palette": [[0, 0, 0], *palette.tolist()],
        "stops": movie.timeline.stops,
        "blank": 0,
        "captions": {0: movie.alt_text},
        "alt": movie.alt_text,
        "words": {word: movie.scene.context.words(word) for word in _WORDS},
        "decimal": movie.scene.context.words.numerals.decimal,
        "colours": {"paper": style.paper, "ink": style.ink, "accent": style.colour(0)},
        "alone": alone,
    }
    deflate, waiting = zlib.compressobj(4), b""

    def add(frame: Frame) -> None:
        nonlocal waiting
        flips = screen.shown.flatten()
        screen.update(frame)
        flips ^= screen.shown.ravel()
        where = np.flatnonzero(flips)
        flips = flips[where]
        # The count, then each gap between changed pixels, byte plane by byte plane: most are 1.
        gaps = np.diff(where, prepend=0).astype("<u4").view(np.uint8).reshape(-1, 4).T
        waiting += deflate.compress(
            len(where).to_bytes(4, "little") + gaps.tobytes() + flips.tobytes()
        )
        whole = len(waiting) // 3 * 3  # base64 works on three bytes at a time
        file.write(base64.b64encode(waiting[:whole]).decode())
        waiting = waiting[whole:]

    file.write(f'<div><gdanim-player data-about="{html.escape(json.dumps(about))}" data-frames="')
    yield add
    script = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
    file.write(base64.b64encode(waiting + deflate.flush()).decode())
    file.write(f'">{stand_in}</gdanim-player></div>\n')
    file.write(f"<script>\n{script}</script>\n")
