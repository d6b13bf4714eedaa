"""An orthographic view of the unit cube."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gdanim.arrays import Floats

FLOOR = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 0)], dtype=float)
# From these, x grows to the right and y into the distance, as on a flat picture tilted back.
UPRIGHT_AZIMUTHS = (-60, -120, -70, -110, -40, -140, -25, -155)


@dataclass(frozen=True)
class Camera:
    """Its angles are in degrees, and mean what they do in matplotlib."""

    elevation: float
    azimuth: float
    sides: tuple[float, float, float]  # the lengths that the cube is drawn with

    def turned(self, degrees: float) -> Self:
        return replace(self, azimuth=self.azimuth + degrees)

    def views(self, orbit: float, step: float) -> list[Self]:
        """At most `step` degrees apart, over a turn by `orbit`."""
        turn = float(np.clip(orbit, -360, 360))
        return [self.turned(own) for own in np.linspace(0, turn, math.ceil(abs(turn) / step) + 1)]

    @cached_property
    def bearings(self) -> Floats:
        """The directions on the floor that lead to the right, and away."""
        azimuth = math.radians(self.azimuth) + 1e-7  # so that no edge is seen exactly end on
        cos, sin = math.cos(azimuth), math.sin(azimuth)
        return np.array([(-sin, cos), (-cos, -sin)])

    @property
    def eye(self) -> Floats:
        """The direction in which it stands."""
        elevation = math.radians(self.elevation)
        return np.array([*(-math.cos(elevation) * self.bearings[1]), math.sin(elevation)])

    @cached_property
    def matrix(self) -> Floats:
        """A row for each of the cube's sides: how far it leads to the right, and up."""
        (right, away), elevation = self.bearings, math.radians(self.elevation)
        rows = np.array([(*right, 0), (*(math.sin(elevation) * away), math.cos(elevation))])
        matrix: Floats = (rows * self.sides).T
        return matrix

    def project(self, points: Floats) -> Floats:
        """The middle of the floor lands at the origin."""
        places: Floats = (points - (0.5, 0.5, 0)) @ self.matrix
        return places
