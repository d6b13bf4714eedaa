"""One format each. The registry names its writers as text, so that --help needs no matplotlib.

A writer is a context manager of a path and a Movie. It yields a function that takes each Frame in
turn or, if it draws its own pages, None. The file is complete when the context ends.
"""

from collections.abc import Callable
from dataclasses import dataclass

from gdanim.errors import GdanimError
from gdanim.figure.settings import FigureSettings

_FASTEST_GIF = 50


def _check_gif(settings: FigureSettings) -> None:
    if settings.fps > _FASTEST_GIF:
        raise GdanimError(
            f"browsers slow down a GIF of more than {_FASTEST_GIF} fps. Lower --fps, or write .mp4"
        )


def _check_mp4(settings: FigureSettings) -> None:
    if settings.size and any(side % 2 for side in settings.size.pixels):
        raise GdanimError("an MP4 needs an even width and height. Change --size by one pixel")


@dataclass(frozen=True)
class Format:
    summary: str
    writer: str
    check: Callable[[FigureSettings], None] = lambda settings: None
    is_still: bool = False


FORMATS = {
    ".gif": Format("a looping animation", "gdanim.export.gif:write", _check_gif),
    ".mp4": Format("an H.264 video", "gdanim.export.mp4:write", _check_mp4),
    ".html": Format("a player that steps, in one file", "gdanim.export.player:write"),
    ".pdf": Format("a vector page for each recorded iteration", "gdanim.export.pdf:write"),
    ".png": Format("the last state, with traces", "gdanim.export.still:write_png", is_still=True),
    ".svg": Format("the same, as vectors", "gdanim.export.still:write_svg", is_still=True),
}
