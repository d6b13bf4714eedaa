"""The surface in a user's own 3D Axes, where matplotlib projects it and they can turn it."""

from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.landscapes.landmarks import start_marker
from gdanim.figure.panel import Panel
from gdanim.figure.three_d.camera import Camera
from gdanim.figure.three_d.grid import nodes
from gdanim.figure.three_d.limits import Limits
from gdanim.figure.three_d.mesh import Light
from gdanim.figure.timeline import Moment
from gdanim.text.markup import Markup, typed
from gdanim.views.surface.relief import Relief

_DARKEST = 0.22


def draw_with_mplot3d(
    panel: Panel, relief: Relief, colours: Floats, camera: Camera, moment: Moment
) -> None:
    """Every coordinate is in the data's own units. The paths show through hills."""
    ax: Any = panel.ax
    limits, heights, style = relief.limits, relief.heights, panel.style
    ax.computed_zorder = False
    ax.view_init(camera.elevation, camera.azimuth)
    ax.set_box_aspect(camera.sides)
    for name, axis in zip("xyz", limits.axes, strict=True):
        ax.set(**{f"{name}lim": (axis.low, axis.high)})
        ax.locator_params(name, nbins=4, steps=[1, 2, 5, 10])
        label = panel.full_label(axis)
        getattr(ax, f"set_{name}label")(label, parse_math=isinstance(label, Markup))
    notes = [key.text for key in panel.keys]
    title = typed(panel.settings.title) or ", ".join(notes)
    ax.set_title(title, parse_math=isinstance(title, Markup))

    surface = np.column_stack([nodes(len(heights)), heights.ravel()])
    grid = _in_data(limits, surface).reshape(3, *heights.shape)
    faces = colours[relief.levels.searchsorted(heights)]
    # mplot3d's own light takes slopes in the data's units, which mean nothing to the eye.
    darkness = np.nan_to_num(Light(heights, camera).darkness(camera)).clip(0, 1)
    faces[..., :3] *= 1 - _DARKEST * darkness[..., np.newaxis]
    ax.plot_surface(*grid, facecolors=faces, shade=False, rstride=1, cstride=1, linewidth=0.3)

    def mark(points: Floats, marker: Marker | None) -> None:
        if marker:
            ax.plot(*_in_data(limits, points), linestyle="", zorder=4, **marker.line_properties())

    for places, star in relief.stars():
        mark(relief.on_surface(places), star)
    for shown in panel.runs:
        route, head, pen = relief.routes[shown], relief.head(shown, moment), panel.pen(shown)
        path = np.vstack([route.up_to(shown.position(moment)), head])
        how = {"color": pen.colour, "linewidth": pen.width, "zorder": 3}
        ax.plot(*_in_data(limits, path), linestyle=pen.linestyle, label=shown.label, **how)
        mark(path[:1], start_marker(style))
        mark(path[-1:], panel.head(shown).marker)
        if relief.is_off_surface:
            stem = np.array([head, (*head[:2], relief.own_height(shown, moment))])
            ax.plot(*_in_data(limits, stem), "D-", markevery=[1], color=pen.colour, zorder=4)
    if len(panel.runs) > 1:
        ax.legend(loc="upper right")


def _in_data(limits: Limits, points: Floats) -> Floats:
    """A row for each of x, y and z."""
    return np.array(
        [axis.low + axis.span * own for axis, own in zip(limits.axes, points.T, strict=True)]
    )
