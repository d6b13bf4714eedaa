"""One format each. The registry names its writers as text, so that --help needs no matplotlib.

A writer is a context manager of a path and a Movie. It yields a function that takes each Frame in
turn or, if it draws its own pages, None. The file is complete when the context ends.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gdanim.errors import GdanimError
from gdanim.figure.settings import DEFAULT_SIZE, FigureSettings
from gdanim.spelling import option

_FASTEST_GIF = 50
# H.264's level 5.1, which is as far as most hardware decodes, in blocks of 16 by 16 pixels.
_BLOCKS_IN_A_FRAME, _BLOCKS_IN_A_SECOND = 36_864, 983_040


def _check_gif(settings: FigureSettings) -> None:
    if settings.fps > _FASTEST_GIF:
        raise GdanimError(
            f"browsers slow down a GIF of more than {_FASTEST_GIF} fps. "
            f"Lower {option('fps')}, or write .mp4"
        )


def _check_mp4(settings: FigureSettings) -> None:
    size = settings.size or DEFAULT_SIZE
    width, height = size.pixels
    if not size.inches and (width % 2 or height % 2):
        raise GdanimError(
            f"an MP4 needs an even width and height. Change {option('size')} by one pixel"
        )
    blocks = math.ceil(width // 2 / 8) * math.ceil(height // 2 / 8)
    if blocks > _BLOCKS_IN_A_FRAME:
        raise GdanimError(
            f"few players can show an MP4 of {width}x{height} pixels. "
            f"Lower {option('size')} to at most the area of 4096x2304"
        )
    if settings.fps > (fastest := _BLOCKS_IN_A_SECOND // blocks):
        raise GdanimError(
            f"few players can show an MP4 of {width}x{height} pixels at more than {fastest} fps. "
            f"Lower {option('fps')} or {option('size')}"
        )


@dataclass(frozen=True)
class Format:
    summary: str
    writer: str  # a module of this package, and its function
    uses: tuple[str, ...] = ()  # of the settings that only some formats have a use for
    check: Callable[[FigureSettings], None] = lambda settings: None


FORMATS = {
    ".gif": Format("a looping animation", "gif:write", ("no_loop",), _check_gif),
    ".mp4": Format("an H.264 video", "mp4:write", (), _check_mp4),
    ".html": Format("a player that steps, in one file", "player:write", ("no_loop",)),
    ".pdf": Format("a vector page for each recorded iteration", "pdf:write", ("still", "strip")),
    ".png": Format("the last state, with traces", "still:write_png", ("still", "strip")),
    ".svg": Format("the same, as vectors", "still:write_svg", ("still", "strip")),
}


def writers_of(paths: Sequence[Path], settings: FigureSettings) -> list[str]:
    """A PDF is the strip, unless another file can be: then it keeps its pages, for slides."""
    suffixes = [path.suffix.lower() for path in paths]
    is_strip = settings.strip and not {".png", ".svg"}.intersection(suffixes)
    return [
        "pdf:write_strip" if is_strip and own == ".pdf" else FORMATS[own].writer for own in suffixes
    ]
