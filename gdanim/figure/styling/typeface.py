"""Measures text, fits it to a width, and gives its outline."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from gdanim.arrays import Bytes, Floats
from gdanim.errors import GdanimError
from gdanim.phrases import quoted
from gdanim.text.markup import Markup, joined, words_of

_PIECES = re.compile(r"[\d⁰¹²³⁴⁵⁶⁷⁸⁹]|[^\d⁰¹²³⁴⁵⁶⁷⁸⁹]+")  # digits recombine, and words recur
_SMALLEST_SHARE = 0.8  # text is cut short rather than shrunk below this share of its size


class Typeface:
    """The figure's font in one weight. Sizes and widths are in points."""

    def __init__(self, families: Sequence[str], weight: str = "normal") -> None:
        self.families, self.weight = list(families), weight
        self._properties = FontProperties(
            family=self.families, weight=weight, size=text_to_path.FONT_SCALE
        )
        self._pieces = _pieces_of(self._properties)

    def width(self, text: str, size: float) -> float:
        if isinstance(text, Markup):
            return size * _maths_width(self._properties, text)
        return size * sum(self._pieces.advance(piece) for piece in _PIECES.findall(text))

    def fit(
        self, text: str, size: float, room: float, least: float = _SMALLEST_SHARE
    ) -> tuple[str, float]:
        """The text, and the size at which it fits; cut short only as a last resort."""
        share = min(1, max(room, size) / (1.01 * self.width(text, size) or 1))
        if share >= least or isinstance(text, Markup):
            return text, size * share
        size *= least
        # From the middle, because the end of a label gives its unit or scaling.
        head, tail = text[: len(text) // 2], text[len(text) // 2 :]
        while head and (excess := 1.01 * self.width(f"{head}…{tail}", size) - room) > 0:
            cut = max(1, int(excess / size / 2))
            head, tail = head[:-cut], tail[cut:]
        return f"{head}…{tail}", size

    def wrap(self, text: str, size: float, room: float, most: int) -> list[str]:
        """Lines no wider than `room`, but for the last of `most`, which takes the rest."""
        lines: list[str] = []
        for word in words_of(text) if text else ():
            longer = joined(lines[-1], " ", word) if lines else word
            if lines and (len(lines) == most or self.width(longer, size) <= room):
                lines[-1] = longer
            else:
                lines.append(word)
        return lines

    def pieces(self, text: str) -> list[tuple[str, float]]:
        """Parts that recur in other texts, each with its left edge at size 1."""
        if isinstance(text, Markup):
            return [(text, 0)]
        pieces = _PIECES.findall(text)
        return list(
            zip(pieces, accumulate(map(self._pieces.advance, pieces), initial=0.0), strict=False)
        )

    def outline(self, text: str) -> Path:
        """The text's shape at size 1."""
        if isinstance(text, Markup):
            return Path(*_shape(self._properties, text, is_maths=True))
        if not text:
            return Path(np.empty((0, 2)))
        pieces, lefts = zip(*self.pieces(text), strict=True)
        shapes, codes = zip(*map(self._pieces.shape, pieces), strict=True)
        vertices = np.concatenate(shapes)
        vertices[:, 0] += np.repeat(lefts, [len(own) for own in codes])
        return Path(vertices, np.concatenate(codes))


class _Pieces:
    """The widths and shapes of one font's pieces of text, each worked out once."""

    def __init__(self, font: FontProperties) -> None:
        def ink(text: str) -> float:
            return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]

        def advance(piece: str) -> float:
            # matplotlib measures ink, so bars on both sides make it count spaces and bearings.
            return (ink(f"|{piece}|") - bars) / text_to_path.FONT_SCALE

        bars = ink("||")
        self.advance = lru_cache(2048)(advance)
        self.shape = lru_cache(2048)(lambda piece: _shape(font, piece, is_maths=False))


_pieces_of = lru_cache(8)(_Pieces)


def _shape(font: FontProperties, text: str, *, is_maths: bool) -> tuple[Floats, Bytes]:
    vertices, codes = text_to_path.get_text_path(font, text, is_maths)
    return np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, np.array(codes, np.uint8)


def _maths_width(font: FontProperties, text: str) -> float:
    try:
        width = text_to_path.get_text_width_height_descent(text, font, ismath=True)[0]
    except (ValueError, RecursionError) as error:
        cause = str(error).strip().rsplit("Exception: ")[-1].split(", found")[0].split("  (at")[0]
        raise GdanimError(f"cannot typeset the maths in {quoted(text)}: {cause[:80]}") from None
    return width / text_to_path.FONT_SCALE
