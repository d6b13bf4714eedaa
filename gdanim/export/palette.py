"""One palette for a whole animation, so that nothing flickers and white stays white.

Every colour in it makes the file larger, so it has only as many as the eye needs: flat areas are
exact, a gradient gets fine steps, and the stronger an edge is, the coarser its steps may be.
"""

from collections.abc import Iterable

import numpy as np

from gdanim.arrays import Bytes, Floats, Indices, Mask, Pixels, blocks, rgb
from gdanim.rendering.painter import Frame

_MOST_COLOURS = 255  # a GIF keeps one more index for "unchanged"
_CUBE = 0x3F3F3F  # six bits of each channel
_MOST_FLAT = 96
_FLAT_SHARE = 1e-4  # of a frame: so many pixels of one colour in rows are an area or a stroke
_CONTRAST_SHARE = 0.25  # of the distance in RGB across an edge: how far off its pixels may be
_TOLERANCES = (2.5, 34)


def choose_palette(samples: Iterable[Frame]) -> Bytes:
    """The flat colours, then again and again the colour that is worst served so far."""
    runs, area = [], 0
    for frame in samples:
        runs += [_runs(frame.pixels[rectangle], differs) for rectangle, differs in frame.changes]
        area = frame.pixels.size
    pixels, lengths, contrasts = map(np.concatenate, zip(*runs, strict=True))
    colours, which = np.unique(pixels, return_inverse=True)
    flatness = np.bincount(which, lengths - 1)
    contrast = np.bincount(which, contrasts) / np.bincount(which)
    weights = np.clip(_CONTRAST_SHARE * contrast, *_TOLERANCES).astype(np.float32) ** -2

    flattest = np.argsort(-flatness, kind="stable")[:_MOST_FLAT]
    flat = flattest[flatness[flattest] >= _FLAT_SHARE * area].tolist()
    channels = rgb(colours).T.astype(np.float32, order="C")
    errors = np.full(len(colours), np.inf, np.float32)
    chosen: list[int] = []
    while len(chosen) < _MOST_COLOURS and (flat or errors.max() > 1):
        chosen.append(flat.pop(0) if flat else int(errors.argmax()))
        distances = np.square(channels - channels[:, chosen[-1:]]).sum(axis=0)
        np.minimum(errors, weights * distances, out=errors)
    return rgb(colours[chosen])


class Indexer:
    """Finds the nearest of a palette's colours, counted from 1.

    It is worked out once for each small cube of colours that turns up.
    """

    def __init__(self, palette: Bytes) -> None:
        self._choices = palette.astype(np.float32)
        self._known = np.zeros(_CUBE + 1, np.uint8)
        # Where two of its colours share a cube, the one chosen first stays exact.
        own = np.pad(palette, ((0, 0), (0, 1))).view(np.uint32)[::-1, 0]
        self._known[own >> 2 & _CUBE] = np.arange(len(palette), 0, -1)

    def __call__(self, pixels: Pixels) -> Bytes:
        cubes = pixels >> 2 & _CUBE
        indices: Bytes = self._known.take(cubes)
        if not indices.all():
            new = np.unique(cubes[indices == 0])
            for block in blocks(len(new), 16):
                middles = rgb(new[block] << np.uint32(2)) + np.float32(1.5)
                nearness = 2 * middles @ self._choices.T - np.square(self._choices).sum(axis=1)
                self._known[new[block]] = 1 + nearness.argmax(axis=1)
            indices = self._known.take(cubes)
        return indices


def _runs(pixels: Pixels, wanted: Mask) -> tuple[Pixels, Indices, Floats]:
    """Of each run of one colour: that colour, its length, and the contrast across its start."""
    width, pixels = pixels.shape[1], pixels.ravel()
    starts = np.flatnonzero(np.r_[True, pixels[1:] != pixels[:-1]])
    is_wanted = wanted.ravel()[starts]
    lengths, starts = np.diff(starts, append=len(pixels))[is_wanted], starts[is_wanted]
    around = rgb(pixels.take(starts + np.array([[-1], [1], [-width], [width]]), mode="clip"))
    across = np.subtract(around[::2], around[1::2], dtype=np.float32)
    return pixels[starts], lengths, np.sqrt(np.einsum("ijk,ijk->ij", across, across).max(axis=0))
