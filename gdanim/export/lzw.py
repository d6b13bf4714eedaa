"""GIF's compression, LZW. Pillow does it, but for tall bands in which nothing has changed.

Pillow passes over such pixels one by one, though their codes are known beforehand: each stands for
one pixel more than the last. A band starts with a code that clears the table, so bands can be coded
apart and joined. Streams of codes are held as integers, with the first code in the lowest bits.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import IO, NamedTuple

import numpy as np
from PIL import Image, ImageFile

from gdanim.arrays import Bytes, Mask
from gdanim.rendering.rectangles import Rectangle

_WIDEST_CODE = 12  # bits
_LONGEST_BLOCK = 255  # bytes
_LEAST_SKIPPED = 150_000  # pixels: a smaller band saves little time for the table that it loses


class _Band(NamedTuple):
    codes: int  # those after a clearing of the table
    length: int  # in bits


class _Codes:
    """The codes for pixels of so many bits. They widen as the table grows, until it is cleared."""

    def __init__(self, depth: int) -> None:
        self.depth, self.clear, self.end = depth, 1 << depth, (1 << depth) + 1
        widths = [code.bit_length() for code in range(self.end, 1 << _WIDEST_CODE)]
        self._widths = [*widths, _WIDEST_CODE]  # the last is that of the next clearing
        self._starts = [0, *accumulate(self._widths)]
        self._runs = [0, *range(self.end + 1, 1 << _WIDEST_CODE)]  # of 1, 2, 3... zeros

    def width_after(self, band: _Band) -> int:
        """Pillow clears the table just when it is full, so the widths come round in turn."""
        return self._widths[bisect_left(self._starts, band.length % self._starts[-1])]

    def zeros(self, count: int) -> Iterator[_Band]:
        while count:
            runs = min((math.isqrt(8 * count + 1) - 1) // 2, len(self._runs) - 1)
            length = self._starts[runs]
            codes = self._growing_runs & (1 << length) - 1
            count -= runs * (runs + 1) // 2
            if last := min(count, runs):
                codes, length = codes | self._runs[last - 1] << length, self._starts[runs + 1]
            count -= last
            yield _Band(codes, length)

    @cached_property
    def _growing_runs(self) -> int:
        return sum(code << start for code, start in zip(self._runs, self._starts, strict=False))


_codes = cache(_Codes)


def compressed(pixels: Bytes, box: Rectangle, scratch: IO[bytes]) -> bytes:
    """A box of palette indices, as a GIF's image data. Its first and last rows aren't all zeros."""
    highest = pixels[box].max(axis=1)
    codes = _codes(max(int(highest.max()).bit_length(), 2))
    left, right, top = box.columns.start, box.columns.stop, box.rows.start
    image = Image.fromarray(pixels)
    bands: list[_Band] = []
    for number, (start, stop) in enumerate(pairwise(_cuts(highest > 0, right - left))):
        if number % 2:
            bands += codes.zeros((stop - start) * (right - left))
        else:
            bands.append(_by_pillow(image, (left, top + start, right, top + stop), codes, scratch))

    stream, length, width = 0, 0, codes.depth + 1
    for band in bands:
        stream |= (band.codes << width | codes.clear) << length
        length, width = length + width + band.length, codes.width_after(band)
    data = (stream | codes.end << length).to_bytes(math.ceil((length + width) / 8), "little")
    blocks = [data[at : at + _LONGEST_BLOCK] for at in range(0, len(data), _LONGEST_BLOCK)]
    return b"".join([bytes([codes.depth]), *(bytes([len(own)]) + own for own in blocks), b"\0"])


def _cuts(is_used: Mask, width: int) -> list[int]:
    """The rows where bands start, and the end. Every second band is empty."""
    used = np.flatnonzero(is_used)
    before = np.flatnonzero((np.diff(used) - 1) * width >= _LEAST_SKIPPED)
    return [0, *sorted((used[before] + 1).tolist() + used[before + 1].tolist()), len(is_used)]


def _by_pillow(
    image: Image.Image, edges: tuple[int, int, int, int], codes: _Codes, scratch: IO[bytes]
) -> _Band:
    """Pillow lets other threads run only while it compresses into a real file."""
    scratch.seek(0)
    tile = ImageFile._Tile("gif", edges, 0, ("L", codes.depth))
    ImageFile._save(image, scratch, [tile])  # as Pillow's plugins do
    size = scratch.tell()
    scratch.seek(0)
    blocks = bytearray(scratch.read(size))
    del blocks[:: _LONGEST_BLOCK + 1]  # their lengths
    stream = int.from_bytes(blocks, "little") >> codes.depth + 1  # without the first clearing
    length = stream.bit_length() - codes.end.bit_length()
    return _Band(stream ^ codes.end << length, length)
