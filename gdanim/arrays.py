"""The kinds of array that pass between the layers."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Bytes: TypeAlias = NDArray[np.uint8]
Pixels: TypeAlias = NDArray[np.uint32]  # one RGBA pixel in each element


def spread_over(length: int, count: int) -> Indices:
    """At most `count` evenly spaced positions in a sequence, its first and last among them."""
    return np.linspace(0, length - 1, min(length, count)).round().astype(np.intp)
