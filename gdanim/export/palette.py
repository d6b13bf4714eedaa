"""One palette for a whole animation, so that nothing flickers and white stays white.

Every colour in it makes the file larger, so it has only as many as the eye needs: flat areas are
exact, a gradient gets fine steps, and the stronger an edge is, the coarser its steps may be.
"""

from collections.abc import Iterable

import numpy as np

from gdanim.arrays import Bytes, Floats, Indices, Mask, Pixels, rgb
from gdanim.rendering.painter import Frame

_MOST_COLOURS = 255  # a GIF keeps one more index for "unchanged"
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


def nearest(palette: Bytes, colours: Bytes) -> Indices:
    choices = palette.astype(np.float32)
    nearness = 2 * colours.astype(np.float32) @ choices.T - np.square(choices).sum(axis=1)
    indices: Indices = nearness.argmax(axis=1)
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
