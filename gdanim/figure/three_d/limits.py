"""The values that the cube's sides stand for."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.axes.axis import Axis
from gdanim.figure.landscapes.levels import HeightScale


@dataclass(frozen=True)
class Limits:
    x: Axis
    y: Axis
    z: Axis
    stretch: HeightScale | None = None  # of z, where that isn't linear

    @property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        return self.x, self.y, self.z

    def shares(self, values: Floats, axis: int) -> Floats:
        if axis == 2 and self.stretch:
            return self.stretch.rank(values)
        with np.errstate(all="ignore"):
            return (values - self.axes[axis].low) / self.axes[axis].span

    def in_cube(self, points: Floats) -> Floats:
        """From x and y, or from x, y and z."""
        return np.stack([self.shares(own, axis) for axis, own in enumerate(points.T)], axis=-1)

    def on_floor(self, places: Floats) -> Floats:
        """Back to x and y."""
        values: Floats = places * (self.x.span, self.y.span) + (self.x.low, self.y.low)
        return values
