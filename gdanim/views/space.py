"""Panels in three dimensions. The viewpoint is fixed, so what moves is projected and drawn flat."""

from dataclasses import replace
from typing import Any

import numpy as np
from mpl_toolkits.mplot3d import proj3d

from gdanim.arrays import Floats
from gdanim.views.axis import Axis
from gdanim.views.panel import NOTE_HEIGHT, Panel
from gdanim.views.sheet import Box
from gdanim.views.style import SMALL_TEXT

_AZIMUTHS = {(True, True): 238, (False, True): 302, (False, False): 58, (True, False): 122}


class SpacePanel(Panel):
    def plot_space(
        self, axes: tuple[Axis, Axis, Axis], note: str, elevation: float, uphill: Floats
    ) -> None:
        """Seen from below, looking `uphill`, a slope shows its face rather than its edge.

        matplotlib gets the unit cube, since its 3D arithmetic is poor on awkward numbers.
        """
        self.axes = (*self.relabelled(*axes[:2]), axes[2])
        ticks = [_inset(axis).ticks(5, self.say.numerals) for axis in self.axes]
        azimuth = _AZIMUTHS[bool(uphill[0] >= 0), bool(uphill[1] >= 0)]
        beside = self.widest(ticks[2]) + 40
        # From these sides, matplotlib stands the vertical axis on the left.
        left, right = (beside, 22) if azimuth % 180 < 90 else (34, beside)
        room = self.cell.inset(left, 34, right, NOTE_HEIGHT)
        side = min(room.width, room.height)
        box = Box(
            room.left + (room.width - side) / 2, room.bottom + (room.height - side) / 2, side, side
        )
        ax: Any = self.sheet.figure.add_axes(
            self.sheet.fractions(box), projection="3d", proj_type="ortho", computed_zorder=False
        )
        ax.view_init(elevation, azimuth)
        ax.set_box_aspect((1, 1, 0.8), zoom=1.03)
        ax.patch.set_visible(False)
        ax.set(xlim=(0, 1), ylim=(0, 1), zlim=(0, 1))
        for drawn, axis, own in zip((ax.xaxis, ax.yaxis, ax.zaxis), self.axes, ticks, strict=True):
            drawn.set_ticks([(place - axis.low) / axis.span for place in own.places], own.labels)
            drawn.set_tick_params(labelsize=SMALL_TEXT - 1, pad=0)
            drawn.set_pane_color(self.style.panel)
            drawn.line.set_color(self.style.muted)
            drawn.labelpad = 3 + self.widest(own) / 5
            drawn.set_rotate_label(True)
            self.name_axis(drawn, axis, own, 0.62 * side)
        ax.zaxis.set_tick_params(pad=self.widest(ticks[2]) / 5)
        ax.zaxis.labelpad = self.widest(ticks[2]) / 2
        ax.zaxis.set_rotate_label(False)
        ax.zaxis.label.set_rotation(90)
        ax.apply_aspect()
        self.ax, self._projection = ax, ax.get_proj()
        self.annotate(note, box.left, self.cell.top - NOTE_HEIGHT, self.cell.right - box.left - 4)

    def in_cube(self, *coordinates: Any) -> list[Floats]:
        pairs = zip(self.axes, coordinates, strict=True)
        return [(axis.place(values) - axis.low) / axis.span for axis, values in pairs]

    def project(self, *coordinates: Any) -> tuple[Floats, Floats]:
        x, y, _ = proj3d.proj_transform(
            *np.broadcast_arrays(*self.in_cube(*coordinates)), self._projection
        )
        return x, y


def _inset(axis: Axis) -> Axis:
    """Ticks at the very ends would collide at the cube's corners."""
    return replace(axis, low=axis.low + 0.03 * axis.span, high=axis.high - 0.03 * axis.span)
