"""Where rows stand on an axis of chances: two classes at 0 and 1, and more in lanes above it."""

from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.axes.axis import Axis
from gdanim.views.fit.picture import Picture

_LANE = 0.11  # in which a class's rows are spread, on the scale of the chances
_ALL_LANES = 0.6


class Lanes:
    def __init__(self, picture: Picture, *, is_thin: bool = False) -> None:
        """Thin lanes put the rows of two classes exactly at 0 and 1."""
        self._picture, self._count = picture, len(picture.data.classes or ())
        self._lane = 0 if is_thin and self._count == 2 else min(_LANE, _ALL_LANES / self._count)

    def axis(self) -> Axis:
        lanes = (1, 1) if self._count == 2 else (0, self._count + 0.2)
        ends = np.array([-lanes[0] * self._lane, 1 + lanes[1] * self._lane])
        numerals = self._picture.words.numerals
        ticks = {share: numerals.short(share) for share in (0, 0.25, 0.5, 0.75, 1)}
        return replace(self._picture.y_axis(ends, 0.03 if self._lane else 0.08), names=ticks)

    def heights(self, classes: Floats, offsets: Floats) -> Floats:
        """Of rows whose offsets, from 0 to 1, keep them apart."""
        if self._count == 2:
            return classes + (2 * classes - 1) * self._lane * offsets
        return 1 + self._lane * (classes + 0.4 + 0.65 * offsets)
