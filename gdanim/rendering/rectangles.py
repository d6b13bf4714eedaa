"""Rectangles of whole pixels, as the slices that cut them out of a frame."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Mask

_BAND = 1024  # rows


class Rectangle(NamedTuple):
    rows: slice
    columns: slice

    def overlaps(self, other: "Rectangle") -> bool:
        (rows, columns), (other_rows, other_columns) = self, other
        return bool(
            rows.start < other_rows.stop
            and other_rows.start < rows.stop
            and columns.start < other_columns.stop
            and other_columns.start < columns.stop
        )

    def moved(self, down: int, across: int) -> "Rectangle":
        rows, columns = self
        return Rectangle(
            slice(rows.start + down, rows.stop + down),
            slice(columns.start + across, columns.stop + across),
        )

    def bands(self) -> list["Rectangle"]:
        """Cut across, so that work on a huge frame takes little memory."""
        rows, columns = self
        tops = range(rows.start, rows.stop, _BAND)
        return [Rectangle(slice(top, min(top + _BAND, rows.stop)), columns) for top in tops]


def holding(mask: Mask) -> Rectangle | None:
    """The smallest rectangle around what is true, if anything is."""
    rows = np.nonzero(mask.any(axis=1))[0].tolist()
    if not rows:
        return None
    rows_held = slice(rows[0], rows[-1] + 1)
    columns = np.nonzero(mask[rows_held].any(axis=0))[0]
    return Rectangle(rows_held, slice(int(columns[0]), int(columns[-1]) + 1))


def span(low: float, high: float, most: int) -> slice:
    """With a pixel to spare for antialiasing, and in pairs of pixels, as video codes colour."""
    start, stop = min(max(low - 1, 0), most), min(max(high + 1, 0), most)
    return slice(2 * math.floor(start / 2), min(2 * math.ceil(stop / 2), most))


def around(rectangles: Iterable[Rectangle]) -> Rectangle:
    rows, columns = (
        slice(min([own.start for own in spans]), max([own.stop for own in spans]))
        for spans in zip(*rectangles, strict=True)
    )
    return Rectangle(rows, columns)


def merged(rectangles: Iterable[Rectangle]) -> list[Rectangle]:
    """Rectangles that cover these, and don't overlap."""
    apart: list[Rectangle] = []
    for rectangle in rectangles:
        while touching := [other for other in apart if other.overlaps(rectangle)]:
            apart = [other for other in apart if other not in touching]
            rectangle = around([rectangle, *touching])
        apart.append(rectangle)
    return apart
