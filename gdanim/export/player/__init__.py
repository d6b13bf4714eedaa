"""The web player, as a file of its own or inside a notebook.

Python draws and words everything. The script only replays marks, and handles the controls.
"""

import base64
import html
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from gdanim.export.player.content import content
from gdanim.rendering.movie import Movie

_MODULES = ("elements", "picture", "header", "sliders", "keys", "playback", "player")
_MODULE_SYNTAX = re.compile(r"^import .*\n|^export ", re.MULTILINE)
_COMMENTS_AND_INDENTS = re.compile(r"^ *(/\*.*?\*/\n|//[^\n]*\n)?", re.MULTILINE | re.DOTALL)


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[None]:
    alt_text = html.escape(movie.alt_text)
    page = (
        f'<!doctype html>\n<html lang="{movie.settings.lang}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta name="gdanim" content="{html.escape(movie.made_with)}">\n'
        '<link rel="icon" href="data:,">\n'  # or the browser asks the server for one
        f"<title>{html.escape(movie.settings.title) or alt_text}</title>\n"
        f'<body style="margin:0;background:{movie.style.paper};color:{movie.style.ink}">\n'
        f"<main>{_element(movie, alt_text, 'alone')}</main>\n</body>\n</html>\n"
    )
    path.write_text(page, encoding="utf-8", errors="replace")
    yield


def fragment(movie: Movie, still: bytes) -> str:
    """The player for a notebook. Where scripts may not run, the still shows in its place."""
    source = f"data:image/png;base64,{base64.b64encode(still).decode()}"
    fallback = f'<img src="{source}" alt="{html.escape(movie.alt_text)}">'
    own_keys = 'data-lm-suppress-shortcuts="true"'  # or JupyterLab takes them
    return _element(movie, fallback, f'style="max-width:{movie.size[0]}px" {own_keys}')


def _element(movie: Movie, fallback: str, attributes: str) -> str:
    packed = zlib.compress(json.dumps(content(movie), separators=(",", ":")).encode())
    return (
        f'<div><gdanim-figure {attributes} data-content="{base64.b64encode(packed).decode()}">'
        f"{fallback}</gdanim-figure></div>\n<script>\n{_script()}</script>\n"
    )


def _script() -> str:
    """The modules as one script, since a page in one file can't import."""

    def source(name: str) -> str:
        text = files(__name__).joinpath(name).read_text(encoding="utf-8")
        return _COMMENTS_AND_INDENTS.sub("", _MODULE_SYNTAX.sub("", text))

    modules = "".join(source(f"{name}.js") for name in _MODULES)
    return (
        f'(() => {{\n"use strict";\n{modules}define({json.dumps(source("player.css"))});\n}})();\n'
    )
