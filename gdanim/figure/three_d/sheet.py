"""A clear sheet with wires across it, which changes shape from frame to frame."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.colors import to_rgba

from gdanim.arrays import Floats
from gdanim.figure.artists.stroke import ABOVE_FIXED, Pen, Stroke
from gdanim.figure.styling.style import Style
from gdanim.figure.three_d.cube import Cube
from gdanim.figure.three_d.grid import Outlines, on_grid, spans_inside
from gdanim.figure.three_d.horizon import Horizon

BELOW, _SHEET, ABOVE = (ABOVE_FIXED + layer for layer in (0, 2, 3))  # zorders
_WIRES = np.linspace(0, 1, 5)[1:-1]


class Sheet:
    """It is cut off where it leaves the cube. Among others it is paler, and has no wires."""

    def __init__(self, cube: Cube, style: Style, pen: Pen, *, is_alone: bool) -> None:
        self._camera, self._is_alone = cube.camera, is_alone
        opacity = (0.24 if style.is_dark else 0.15) * (1 if is_alone else 0.5)
        fill = Pen(pen.colour, 0, fill=to_rgba(pen.colour, opacity))
        wire = Pen(to_rgba(pen.colour, 0.4), 0.35 * pen.width)
        self._top, self._underside, self._wires, self._rim = (
            cube.stroke(own, None, _SHEET)
            for own in (fill, fill, wire, replace(pen, dashes=()) if is_alone else pen)
        )

    def at(self, heights: Floats) -> Iterator[Stroke]:
        project = self._camera.project
        rim = on_grid(heights, Outlines(heights).between(0, 1))
        if len(heights) > 2:
            horizon = Horizon(self._camera, heights.clip(0, 1), 40)
            yield self._top.set_points(horizon.top(rim)[0])
            if horizon.shows_underside():
                yield self._underside.set_points(horizon.underside(rim)[0])
        else:
            yield self._top.set_points(project(rim))
        if self._is_alone:
            yield self._wires.set_points(project(wires(heights, _WIRES)))
        yield self._rim.set_points(project(wires(heights, [0, 1])))


def wires(heights: Floats, shares: Sequence[float] | Floats) -> Floats:
    """The lines over a grid at these shares of x, and of y, as far as they are in the cube."""
    along, across = np.meshgrid(np.linspace(0, 1, len(heights)), shares)
    places = np.stack([np.r_[along, across], np.r_[across, along]], axis=-1)
    points = on_grid(heights, places.reshape(-1, 2)).reshape(len(places), -1, 3)
    starts, steps = points[:, :-1], np.diff(points, axis=1)
    enters, leaves = spans_inside(starts[..., 2:], steps[..., 2:])
    is_drawn = enters < leaves
    ends_here = (leaves < 1) | np.c_[~is_drawn[:, 1:], np.ones(len(places), bool)]
    # Each segment gives its start. The last of a line also gives its end, and a gap.
    shares_of_steps = np.stack([enters, leaves, np.full_like(enters, np.nan)], axis=-1)
    is_given = np.stack([is_drawn, is_drawn & ends_here, is_drawn & ends_here], axis=-1)
    given = starts[:, :, np.newaxis] + shares_of_steps[..., np.newaxis] * steps[:, :, np.newaxis]
    lines: Floats = given[is_given]
    return lines
