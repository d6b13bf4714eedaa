"""Weights as lines between units: the sign as a colour, and the size as a width."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.field import Shape
from gdanim.figure.artists.stroke import Pen, segments
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.styling.style import Style
from gdanim.text.numerals import magnitude
from gdanim.text.words import Words

_CROWD = 32  # lines between two layers
_STEPS = {False: 7, True: 4}  # of width: in a crowd, fewer can be told apart, and each costs bytes
_POWER = 0.7  # below 1, so that the small weights of the start can be seen
_THINNEST = 0.5  # points on a slide


class WireScale:
    """The `largest` weight, rounded up, gets the widest line. Two layers have at most `lines`."""

    def __init__(self, style: Style, largest: float, lines: int) -> None:
        self._steps = _STEPS[lines > _CROWD]
        widest = float(np.interp(math.log2(lines), [3, 8], [5, 2.2])) * style.unit
        digit = 10.0 ** magnitude(largest or 1)
        self.largest = math.ceil((largest or 1) / digit) * digit
        self.pens: dict[int, Pen] = {}
        for step in range(1, self._steps + 1):  # the strongest last, and so on top
            share = (step - 1) / (self._steps - 1)
            width = (1 - share) * _THINNEST * style.unit + share * widest
            for sign in (-1, 1):
                colour = style.ink if style.is_grey else style.class_colour(sign > 0)
                dashes = (1.6, 0.9) if style.is_grey and sign < 0 else ()
                strength = 0.35 + 0.65 * min(1.6 * share, 1)
                self.pens[sign * step] = Pen(style.tint(colour, strength), width, dashes)

    def steps(self, weights: Floats) -> Floats:
        """A weight of exactly zero, as lasso leaves, has no line."""
        sizes = np.fmin(np.abs(weights) / self.largest, 1) ** _POWER
        steps: Floats = np.sign(weights) * (1 + np.round(sizes * (self._steps - 1)))
        return steps

    def keys(self, words: Words) -> list[Key]:
        size = words.numerals.short(self.largest)
        return [
            Key(words("weight_of", f"+{size}"), pen=self.pens[self._steps]),
            Key(f"−{size}", pen=self.pens[-self._steps]),
        ]


class Wires:
    """`boxes` holds each layer's units, by their lower left and upper right corners."""

    def __init__(self, boxes: Sequence[Floats], kept: Sequence[Indices], scale: WireScale) -> None:
        self._scale = scale
        self._chosen = [np.ix_(later, earlier) for earlier, later in pairwise(kept)]
        lines = []
        for earlier, later in pairwise(boxes):
            starts = np.column_stack([earlier[:, 1, 0], earlier[:, :, 1].mean(axis=1)])
            ends = np.column_stack([later[:, 0, 0], later[:, :, 1].mean(axis=1)])
            lines.append(segments(np.tile(starts, (len(ends), 1)), ends.repeat(len(starts), 0)))
        self._lines = np.vstack(lines).reshape(-1, 3, 2)

    def shapes(self, weights: Sequence[Floats]) -> list[Shape]:
        chosen = [own[which].ravel() for own, which in zip(weights, self._chosen, strict=True)]
        steps = self._scale.steps(np.concatenate(chosen))
        return [
            (pen, self._lines[steps == step].reshape(-1, 2))
            for step, pen in self._scale.pens.items()
        ]
