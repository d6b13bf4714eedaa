"""The kinds of array that pass between the layers."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool_]
type Bytes = NDArray[np.uint8]
type Pixels = NDArray[np.uint32]  # one RGBA pixel in each element


def rgb(pixels: Pixels) -> Bytes:
    """A view of the pixels with a last axis of red, green and blue."""
    return pixels[..., np.newaxis].view(np.uint8)[..., :3]


def spread_over(length: int, count: int) -> Indices:
    """At most `count` evenly spaced positions in a sequence, its first and last among them."""
    return np.linspace(0, length - 1, min(length, count)).round().astype(np.intp)


def log_spread_over(length: int, count: int) -> Indices:
    """Likewise, but closer together at the start, where a descent moves most."""
    return np.unique(np.geomspace(1, length, count).round().astype(np.intp)) - 1


def first_and_spread(length: int, first: int, count: int) -> Indices:
    """Each of the first rows, and `count` that are spread over all."""
    return np.union1d(np.arange(min(length, first)), spread_over(length, count))


def with_gaps(lines: Iterable[Floats]) -> Floats:
    """Lines in a plane as one, with a row of NaN after each."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([part for line in lines for part in (line, gap)])


def distances_along(line: Floats) -> Floats:
    """From the start of a line in a plane to each of its points."""
    return np.cumsum(np.r_[0, np.hypot(*np.diff(line, axis=0).T)])


def evenly_along(line: Floats, count: int) -> Floats:
    lengths = distances_along(line)
    marks = np.linspace(0, lengths[-1], count)
    return np.column_stack([np.interp(marks, lengths, own) for own in line.T])


def share_near(points: Floats, others: Floats, reach: float) -> float:
    """Of these points in a plane, the share that have one of the others within reach."""
    across, up = (np.subtract.outer(points[:, axis], others[:, axis]) for axis in (0, 1))
    return float((across**2 + up**2 < reach**2).any(axis=1).sum() / max(len(points), 1))


def between_rows(rows: Floats, position: float) -> Floats:
    """A row, or a point on the straight way to the next. Past the end, the last row."""
    before, after = (min(int(position) + ahead, len(rows) - 1) for ahead in (0, 1))
    point: Floats = rows[before] + position % 1 * (rows[after] - rows[before])
    return point


def blocks(count: int, numbers_each: int, numbers: int = 1 << 16) -> list[slice]:
    """Consecutive parts of a sequence, each of about so many numbers: by default, a cache full."""
    size = max(1, numbers // numbers_each)
    return [slice(start, start + size) for start in range(0, count, size)]
