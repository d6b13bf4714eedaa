"""The starts that a reader may pick on a landscape."""

import math
from contextlib import suppress
from itertools import product

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.preparation import check_start
from gdanim.errors import GdanimError
from gdanim.figure.panel import Panel

_MOST_ALONG_A_CURVE = 60
_MARGIN = 0.06  # of the panel, on each side


def grid_of_starts(panel: Panel, most: int) -> tuple[tuple[float, ...], ...]:
    """Row by row, with the run's own start in place of the nearest. Parameters that aren't on the
    panel's axes start as the run's do.
    """
    own, axes, limits = panel.runs[0].run.path[0], list(panel.parameters), panel.view_limits
    rows = max(int(math.sqrt(most * panel.size[1] / panel.size[0])), 2)
    counts = [most // rows, rows] if len(axes) == 2 else [min(most, _MOST_ALONG_A_CURVE)]
    sides = [limits.intervalx, limits.intervaly]
    places = np.array(list(product(*map(_round_places, sides, counts))))
    starts = np.tile(own, (len(places), 1))
    starts[:, axes] = places
    starts[np.abs((places - own[axes]) / limits.size[: len(axes)]).sum(axis=1).argmin()] = own
    usable = []
    for start in starts:
        with suppress(GdanimError):  # outside the function's domain
            check_start(panel.objective, start)
            usable.append(tuple(start.tolist()))
    return tuple(usable)


def place_of(panel: Panel, start: tuple[float, ...]) -> Floats:
    """In pixels of the figure. Along a curve, only x counts, and y is the foot of the panel."""
    x, y, *_ = *(start[index] for index in panel.parameters), panel.view_limits.y0
    place: Floats = panel.ax.transData.transform((x, y))
    return place


def _round_places(side: Floats, count: int) -> list[float]:
    """Short enough to be printed in full."""
    low, high = side + _MARGIN * np.ptp(side) * np.array([1, -1])
    places = math.ceil(-math.log10((high - low) / count / 4))
    return [round(value, places) + 0.0 for value in np.linspace(low, high, count).tolist()]
