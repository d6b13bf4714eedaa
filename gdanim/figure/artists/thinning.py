"""Leaves out the points of a path that can't be seen, which would be most of a vector file."""

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Transform


def thinned(path: Path, to_pixels: Transform) -> Path:
    """In pixels, with curves as lines. It strays by a small part of a pixel."""
    lean = path.cleaned(to_pixels, remove_nans=True, simplify=True)
    return Path(np.asarray(lean.vertices)[:-1], np.asarray(lean.codes)[:-1])  # without its STOP
