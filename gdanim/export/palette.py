"""One small palette for a whole animation, so that nothing flickers and white stays white."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from gdanim.arrays import Bytes, Indices, Pixels, rgb, spread_over
from gdanim.rendering.movie import Frame, Movie

_SAMPLED_FRAMES = 6
_MOST_COLOURS = 255  # index 0 is kept for "unchanged"
_FLAT_SHARE = 2e-4  # of the pixels: such a colour is an area or a stroke, and is kept exactly
_MOST_FLAT = 120
_EDGE_TOLERANCE = 26  # the distance in RGB that a pixel on an antialiased edge may be off
_BLOCK = 4096


class Palette:
    def __init__(self, samples: Iterable[Pixels]) -> None:
        self.colours: Bytes = np.vstack([np.zeros((1, 3), np.uint8), _choose(samples)])
        # Indexed by RGB and filled as colours turn up; untouched pages take no memory.
        self._known = np.zeros(1 << 24, np.uint8)

    @classmethod
    def of(cls, movie: Movie) -> Self:
        return cls(map(movie.pixels, spread_over(movie.settings.frames, _SAMPLED_FRAMES)))

    def indices(self, pixels: Pixels) -> Bytes:
        keys = pixels & 0xFFFFFF
        found: Bytes = self._known.take(keys)
        if not found.all():
            new, _ = _tally(keys[found == 0])
            choices = self.colours[1:].astype(np.float32)
            for start in range(0, len(new), _BLOCK):
                block = new[start : start + _BLOCK]
                nearness = 2 * rgb(block).astype(np.float32) @ choices.T - np.square(choices).sum(
                    axis=1
                )
                self._known[block] = 1 + nearness.argmax(axis=1)
            found = self._known.take(keys)
        return found


class Screen:
    """What a viewer has on screen, in palette indices."""

    def __init__(self, movie: Movie) -> None:
        self.palette = Palette.of(movie)
        self.shown = self.palette.indices(movie.paper).repeat(movie.size[0] * movie.size[1])

    def update(self, frame: Frame) -> tuple[Indices, Bytes]:
        """The pixels whose index changes, and the indices that they had."""
        old, new = self.shown[frame.changed], self.palette.indices(frame.pixels[frame.changed])
        differs = old != new
        where = frame.changed[differs]
        self.shown[where] = new[differs]
        return where, old[differs]


def _tally(pixels: Pixels) -> tuple[Pixels, Indices]:
    """Each colour, and how often it carries on from the pixel before: edges rarely do."""
    starts = np.flatnonzero(np.r_[True, pixels[1:] != pixels[:-1]])
    colours, which = np.unique(pixels[starts], return_inverse=True)
    return colours, np.bincount(which, np.diff(starts, append=len(pixels)) - 1).astype(np.intp)


def _choose(samples: Iterable[Pixels]) -> Bytes:
    """The flat colours, then again and again the colour that is worst served so far."""
    tallies = [_tally(sample.ravel()) for sample in samples]
    keys, which = np.unique(np.concatenate([keys for keys, _ in tallies]), return_inverse=True)
    counts = np.bincount(which, np.concatenate([counts for _, counts in tallies]))
    commonest = np.argsort(-counts, kind="stable")[:_MOST_FLAT]
    flat = commonest[counts[commonest] >= _FLAT_SHARE * counts.sum()].tolist()

    channels = rgb(keys).T.astype(np.int32, order="C")
    errors = np.full(len(keys), np.inf)
    chosen: list[int] = []
    while len(chosen) < _MOST_COLOURS and (flat or errors.max() > _EDGE_TOLERANCE**2):
        chosen.append(flat.pop(0) if flat else int(errors.argmax()))
        errors = np.minimum(errors, np.square(channels - channels[:, chosen[-1:]]).sum(axis=0))
    return rgb(keys[chosen])
