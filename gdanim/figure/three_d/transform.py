"""The data coordinates of a 3D picture's Axes: x and y, drawn where they lie on its surface."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Transform

from gdanim.arrays import Floats
from gdanim.figure.three_d.camera import Camera
from gdanim.figure.three_d.grid import interpolate, is_inside, on_grid
from gdanim.figure.three_d.limits import Limits

_RAY = np.linspace(1, 0, 400)  # the heights at which a line of sight is tried, nearest first


class OntoSurface(Transform):
    """So whatever a user adds lies on the surface, and turns with it."""

    input_dims = output_dims = 2
    pass_through = True  # it caches nothing, so every change must reach the artists that do

    def __init__(
        self, ax: Axes, limits: Limits, heights: Floats, camera: Camera, picture: Transform
    ) -> None:
        super().__init__()
        self._ax, self._limits = ax, limits
        self.flat = ax.transScale + (ax.transLimits + ax.transAxes)
        self._heights, self._camera, self._picture = np.nan_to_num(heights), camera, picture
        self.set_children(picture, self.flat)

    def set_camera(self, camera: Camera) -> None:
        self._camera = camera
        self.invalidate()

    def transform_non_affine(self, values: Any) -> Floats:
        if self._ax.axison:  # its owner has cleared the Axes, to draw something else
            return self.flat.transform(values)
        points = on_grid(
            self._heights, self._limits.in_cube(np.ma.filled(values, np.nan).reshape(-1, 2))
        )
        return self._picture.transform(self._camera.project(points))

    def pick(self, pixels: Floats) -> Floats:
        """The x and y of the surface that is seen at each pixel."""
        if self._ax.axison:
            return self.flat.inverted().transform(pixels)
        matrix = self._camera.matrix
        rays = self._picture.inverted().transform(pixels)[:, np.newaxis] - np.outer(_RAY, matrix[2])
        places = rays @ np.linalg.pinv(matrix[:2]) + 0.5
        is_hit = is_inside(places) & (
            interpolate(self._heights, places[..., 0], places[..., 1]) >= _RAY
        )
        is_hit[:, -1] = True
        return self._limits.on_floor(places[np.arange(len(places)), is_hit.argmax(axis=1)])

    def inverted(self) -> Transform:
        return _OffSurface(self)


class _OffSurface(Transform):
    input_dims = output_dims = 2

    def __init__(self, forward: OntoSurface) -> None:
        super().__init__()
        self._forward = forward

    def transform_non_affine(self, values: Any) -> Floats:
        return self._forward.pick(np.reshape(values, (-1, 2)))

    def inverted(self) -> Transform:
        return self._forward


def flatten(ax: Axes) -> None:
    """Give Axes that have held a 3D picture their own data coordinates back."""
    if isinstance(ax.transData, OntoSurface):
        ax.transData = ax.transData.flat
