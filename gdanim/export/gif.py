"""GIF, streamed: each frame is the rectangle that changed, with the rest of it transparent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from gdanim.arrays import Bytes, Indices
from gdanim.export.palette import Screen
from gdanim.rendering.movie import Frame, Movie

_UNCHANGED = 0
_KEEP_FRAME = 1  # GIF's disposal method: draw the next frame over this one
_BRIDGED_GAP = 12
_TRAILER = b";"


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[Callable[[Frame], None]]:
    screen = Screen(movie)
    width, height = movie.size
    delays = enumerate(
        centiseconds(movie.settings.frames, movie.settings.fps, movie.settings.pause)
    )

    def add(frame: Frame) -> None:
        number, delay = next(delays)
        where, _ = screen.update(frame)
        shown = screen.shown.reshape(height, width)
        patch, offset = _patch(shown, _bridged(where)) if number else (shown, (0, 0))
        # Pillow's own multi-frame writer would hold every frame in memory.
        how = {"duration": 10 * delay, "transparency": _UNCHANGED, "disposal": _KEEP_FRAME}
        chunks = GifImagePlugin.getdata(Image.fromarray(patch), offset, **how)
        file.writelines(chunks)
        chunks.clear()  # Pillow keeps this list on a class, which lives until a full collection

    blank = Image.new("P", movie.size)
    blank.putpalette(screen.palette.colours.tobytes())
    info = {"background": 1, "comment": movie.made_with} | (
        {} if movie.settings.no_loop else {"loop": 0}
    )
    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(blank, info=info)[0])
        yield add
        file.write(_TRAILER)


def centiseconds(frames: int, fps: int, pause: float) -> list[int]:
    """Delays are whole centiseconds, so each frame ends as near as it can to its true time."""
    ends = [frame / fps for frame in range(frames)] + [frames / fps + pause]
    return [round(100 * end) - round(100 * start) for start, end in pairwise(ends)]


def _bridged(where: Indices) -> Indices:
    """Repainting a short gap between changes, as within a digit, compresses better than a hole."""
    gaps = np.diff(where, append=where[-1:] + 1)
    lengths = np.where(gaps <= _BRIDGED_GAP, gaps, 1)
    bridged: Indices = np.repeat(where - np.cumsum(lengths) + lengths, lengths)
    return bridged + np.arange(len(bridged))


def _patch(shown: Bytes, where: Indices) -> tuple[Bytes, tuple[int, int]]:
    if not len(where):
        return np.full((1, 1), _UNCHANGED, np.uint8), (0, 0)
    rows, columns = np.divmod(where, shown.shape[1])
    top, left = int(rows[0]), int(columns.min())
    patch = np.full((rows[-1] - top + 1, columns.max() - left + 1), _UNCHANGED, np.uint8)
    patch[rows - top, columns - left] = shown.take(where)
    return patch, (left, top)
