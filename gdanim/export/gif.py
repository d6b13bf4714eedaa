"""GIF, streamed: each frame is the rectangle that changed, with the rest of it transparent.

imageio's and Pillow's own writers hold every frame in memory, so only the compression is Pillow's.
"""

import struct
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from gdanim.arrays import Bytes, Indices
from gdanim.export.lzw import compressed
from gdanim.export.palette import Indexer, choose_palette
from gdanim.rendering.movie import Movie
from gdanim.rendering.painter import Frame
from gdanim.rendering.rectangles import Rectangle, holding
from gdanim.threads import cores, in_background

_MOST_THREADS = 3  # keep up with the painting at any size
_SAMPLED_FRAMES = 8
_UNCHANGED = 0  # the transparent index
_OVER_THE_LAST = 0b101  # a frame's flags: it stays under the next, and has a transparent index
_BRIDGE = np.arange(1, 8)[:, np.newaxis]  # the pixels of the longest gap that is repainted
_ONE_PIXEL = Rectangle(slice(0, 1), slice(0, 1))  # a frame can't be empty
_TRAILER = b";"


class _Screen:
    """What a viewer has on screen, in indices of the palette, row after row."""

    def __init__(self, palette: Bytes, width: int, height: int) -> None:
        self._indices, self._width = Indexer(palette), width
        self._shown = np.full(height * width, _UNCHANGED, np.uint8)

    def update(self, frame: Frame) -> tuple[Bytes, Rectangle]:
        """The patch that brings it to this frame, and the rectangle that holds all of that."""
        patch, reached = np.full_like(self._shown, _UNCHANGED), []
        for places in frame.changed_places():
            indices = self._indices(frame.pixels.take(places))
            differs = indices != self._shown.take(places)
            if len(places := places[differs]):
                self._shown[places] = patch[places] = indices[differs]
                gaps = _short_gaps(places)
                patch[gaps] = self._shown.take(gaps)
                reached.append(holding(places, self._width))
        return patch.reshape(-1, self._width), reduce(Rectangle.joined, reached or [_ONE_PIXEL])


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[Callable[[Frame], None]]:
    settings, palette = movie.settings, choose_palette(movie.samples(_SAMPLED_FRAMES))
    screen = _Screen(palette, *movie.size)
    delays = iter(_centiseconds(settings.frames, settings.fps, settings.pause))
    blank = Image.new("P", movie.size)
    blank.putpalette(bytes(3) + palette.tobytes())
    info = {"background": 1, "comment": movie.made_with} | ({} if settings.no_loop else {"loop": 0})
    threads = min(cores(), _MOST_THREADS)
    with path.open("wb") as file, _scratch_files(threads, path.parent) as scratch:
        file.writelines(GifImagePlugin.getheader(blank, info=info)[0])
        with in_background(threads, file.write) as queue:
            yield lambda frame: queue(
                partial(_encoded, scratch, next(delays), *screen.update(frame))
            )
        file.write(_TRAILER)


@contextmanager
def _scratch_files(count: int, folder: Path) -> Iterator[list[IO[bytes]]]:
    """One for each thread to compress into."""
    with ExitStack() as stack:
        yield [stack.enter_context(TemporaryFile(buffering=0, dir=folder)) for _ in range(count)]


def _encoded(scratch: list[IO[bytes]], delay: int, patch: Bytes, box: Rectangle) -> bytes:
    (left, right), (top, bottom) = ((own.start, own.stop) for own in (box.columns, box.rows))
    control = struct.pack("<3sBHBx", b"!\xf9\x04", _OVER_THE_LAST, delay, _UNCHANGED)
    place = struct.pack("<c4Hx", b",", left, top, right - left, bottom - top)
    file = scratch.pop()
    try:
        return control + place + compressed(patch, box, file)
    finally:
        scratch.append(file)


def _centiseconds(frames: int, fps: int, pause: float) -> list[int]:
    """Delays are whole centiseconds, so each frame ends as near as it can to its true time."""
    ends = [frame / fps for frame in range(frames)] + [frames / fps + pause]
    return [round(100 * end) - round(100 * start) for start, end in pairwise(ends)]


def _short_gaps(places: Indices) -> Indices:
    """Repainting a short gap between changes, as within a digit, compresses better than a hole."""
    steps = np.diff(places)
    before = np.flatnonzero((steps > 1) & (steps <= len(_BRIDGE) + 1))
    return np.ravel(np.minimum(places[before] + _BRIDGE, places[before + 1]))
