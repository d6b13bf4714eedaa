"""A path laid on the surface."""

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.figure.three_d.grid import is_inside, on_grid, spans_inside

_SPACING = 0.008  # of the floor's side, between the points of a route
_MOST_POINTS = 2500
_DOTTED_STEP = 0.035


class Route:
    """The part of a path that is over the floor, in pieces short enough to follow the surface.

    It is made from the places of some of a run's iterations, in the unit square.
    """

    points: Floats  # of the cube, with NaN where it is outside

    def __init__(self, iterations: Indices, places: Floats, heights: Floats) -> None:
        # Once it has left for good, its swings would only cross everything out.
        kept = np.flatnonzero(is_inside(places)).max(initial=0) + 2
        iterations, places = iterations[:kept], np.nan_to_num(places[:kept]).clip(-1e9, 1e9)
        steps = np.diff(places, axis=0, append=places[-1:])
        strides = np.diff(iterations, append=iterations[-1:])
        enters, leaves = spans_inside(places, steps)
        lengths = np.maximum(leaves - enters, 0) * np.hypot(*steps.T)
        self.length = float(lengths.sum())

        # A step gives the start of each piece. If it leaves, it also gives its end, and a gap.
        spacing = max(_SPACING, self.length / _MOST_POINTS)
        pieces = np.maximum(np.ceil(lengths / spacing), 1).astype(np.intp)
        has_moved = np.diff(np.cumsum(lengths) // (spacing / 2), prepend=-1) > 0
        is_given = has_moved | (leaves < 1) | (strides == 0)
        step = np.repeat(np.arange(len(steps)), (pieces + 2 * (leaves < 1)) * is_given)
        done = (np.arange(len(step)) - step.searchsorted(step)) / pieces[step]
        shares = enters[step] + np.maximum(leaves - enters, 0)[step] * np.minimum(done, 1)

        self.points = on_grid(heights, places[step] + shares[:, np.newaxis] * steps[step])
        self.points[(done > 1) | (enters >= leaves)[step]] = np.nan
        self._positions = iterations[step] + shares * strides[step]
        is_long = (lengths > _DOTTED_STEP) & (strides == 1)
        self.is_dotted = (shares == 0) & (step > 0) & is_long[step]

    def up_to(self, position: float) -> Floats:
        return self.points[: self._positions.searchsorted(position, side="right")]
