"""Rectangles of whole pixels, as the slices that cut them out of a frame."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from gdanim.arrays import Indices

_BAND = 1 << 17  # pixels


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

    def joined(self, other: "Rectangle") -> "Rectangle":
        (rows, columns), (other_rows, other_columns) = self, other
        return Rectangle(
            slice(min(rows.start, other_rows.start), max(rows.stop, other_rows.stop)),
            slice(min(columns.start, other_columns.start), max(columns.stop, other_columns.stop)),
        )

    def bands(self) -> list["Rectangle"]:
        """Cut across, between pairs of rows, so that the work on each stays in the cache."""
        rows, columns = self
        height = 2 * math.ceil(_BAND / 2 / max(columns.stop - columns.start, 1))
        tops = range(rows.start, rows.stop, height)
        return [Rectangle(slice(top, min(top + height, rows.stop)), columns) for top in tops]


def holding(places: Indices, width: int) -> Rectangle:
    """The smallest rectangle around pixels that are counted row after row."""
    rows = places // width
    return Rectangle(
        *(slice(int(own.min()), int(own.max()) + 1) for own in (rows, places - width * rows))
    )


def span(low: float, high: float, most: int) -> slice:
    """With a pixel to spare for antialiasing, and in pairs of pixels, as video codes colour."""
    start, stop = min(max(low - 1, 0), most), min(max(high + 1, 0), most)
    return slice(2 * math.floor(start / 2), min(2 * math.ceil(stop / 2), most))


def merged(rectangles: Iterable[Rectangle]) -> list[Rectangle]:
    """Rectangles that cover these, and don't overlap."""
    apart: list[Rectangle] = []
    for rectangle in rectangles:
        unchecked = len(apart)
        while unchecked:
            unchecked -= 1
            if rectangle.overlaps(apart[unchecked]):
                rectangle, unchecked = rectangle.joined(apart.pop(unchecked)), len(apart)
        apart.append(rectangle)
    return apart
