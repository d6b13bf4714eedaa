"""Points in the cube, on either side of a clear sheet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.figure.artists.scatter import point_marker
from gdanim.figure.artists.stroke import Pen, Stroke, segments
from gdanim.figure.styling.style import Style
from gdanim.figure.three_d.cube import Cube
from gdanim.figure.three_d.sheet import ABOVE, BELOW

_ON_THE_SHEET = 1e-6  # of the cube's height: rounding mustn't send such a point from side to side
_STEPS = 400  # in the cube's height
_ROOMY = 17  # ems along the cube's side: in a smaller one, the points are smaller too


class Cloud:
    """Those above the sheet are filled. Those below are hollow, and are seen through it.

    `count` is that of all the cube's points, and `sheet` the height of the sheet at each of these.
    """

    def __init__(
        self, cube: Cube, style: Style, points: Floats, count: int, colour: str, shape: str = "o"
    ) -> None:
        self._cube, self._style, self._points = cube, style, points
        self._places = cube.camera.project(points)
        share = float(np.clip(cube.scale / (_ROOMY * style.em), 0.65, 1))
        self.filled, self.hollow = (
            replace(own, size=share * own.size, edge_width=share * own.edge_width)
            for own in (
                point_marker(style, count, colour, shape, filled=on) for on in (True, False)
            )
        )
        self._above = cube.stroke(None, self.filled, ABOVE + 1)
        self._below = cube.stroke(None, self.hollow, BELOW + 1)
        self._stems: dict[Pen, tuple[Stroke, Stroke]] = {}

    def _is_above(self, sheet: Floats) -> Mask:
        return self._points[:, 2] > sheet - _ON_THE_SHEET

    def beside(self, sheet: Floats) -> Iterator[Stroke]:
        is_above = self._is_above(sheet)
        yield self._above.set_points(self._places[is_above])
        yield self._below.set_points(self._places[~is_above])

    def plain(self) -> Stroke:
        """All alike, for where there are several sheets."""
        return self._below.set_points(self._places)

    def stems(self, sheet: Floats, pen: Pen) -> Iterator[Stroke]:
        """From each point to the sheet."""
        if pen not in self._stems:
            faint = replace(pen, colour=self._style.tint(pen.colour, 0.7))
            self._stems[pen] = (
                self._cube.stroke(pen, None, ABOVE),
                self._cube.stroke(faint, None, BELOW),
            )
        # Lengths in steps too fine to see repeat from frame to frame, which keeps a web page small.
        lengths = ((sheet.clip(0, 1) - self._points[:, 2]) * _STEPS).round() / _STEPS
        feet = self._places + np.outer(lengths, self._cube.camera.matrix[2])
        is_above = self._is_above(sheet)
        for stems, own in zip(self._stems[pen], (is_above, ~is_above), strict=True):
            yield stems.set_points(segments(self._places[own], feet[own]))
