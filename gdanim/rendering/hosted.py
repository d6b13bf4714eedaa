"""Draws one view at one iteration in Axes that belong to someone else's figure."""

from copy import copy

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from gdanim.errors import GdanimError
from gdanim.figure.artists.stroke import Stroke
from gdanim.figure.axes.framed_axes import NOTE_HEIGHT
from gdanim.figure.labels.legend import name_runs_for_legend
from gdanim.figure.panel import Panel
from gdanim.figure.three_d.transform import flatten
from gdanim.figure.timeline import Moment
from gdanim.rendering.scene import Scene

_TOP = 4.5  # a zorder under that of matplotlib's legends


def draw_in(ax: Axes, scene: Scene, at: int | str) -> None:
    parts = [part for group in scene.groups for part in group]
    if len(parts) > 1:
        raise GdanimError(
            f"these runs need {len(parts)} panels of this view, and one Axes holds one. "
            "Draw each run in its own"
        )
    moment = Moment(scene.iteration(at, "at"))
    flatten(ax)
    with scene.style.applied():
        if ax.name == "3d":
            view = parts[0].view
            view.draw_3d(Panel(ax, view, scene.context, parts[0].share, None), moment)
            return
        theirs = set(ax.lines)
        panel = scene.draw_panel(parts[0], ax, scene.style, None)
        panel.schedule([moment])
        own = set(ax.get_children())
        for mark in set(ax.lines) - theirs:  # or a star would hide the ball on it
            mark.set_zorder(min(mark.zorder, _TOP))
        for artist in panel.moving(moment, whole_trails=True):
            if artist not in own:
                # Ordinary artists, which their owner can restyle, and which go under theirs.
                fixed = artist.as_artist() if isinstance(artist, Stroke) else copy(artist)
                fixed.set_zorder(min(artist.zorder, _TOP))
                if isinstance(fixed, Line2D):  # so that `autoscale` counts it
                    ax.add_line(fixed)
                else:
                    ax.add_artist(fixed)
        name_runs_for_legend(panel)
        if panel.keys:
            _keep_title_clear(ax, panel)
    for artist in ax.get_children():
        if artist.get_transform() is panel.points and isinstance(artist, Text | Line2D):
            _pin(artist, panel)


def _keep_title_clear(ax: Axes, panel: Panel) -> None:
    """matplotlib lifts a title above any inset, so an empty one stands for the line of keys."""
    height = NOTE_HEIGHT * panel.style.em
    ax.inset_axes((0, 0, 1, height), transform=panel.points_from(0, 1)).set_axis_off()


def _pin(artist: Text | Line2D, panel: Panel) -> None:
    """Its owner's layout may yet resize the Axes, and it must keep its place in or beside them."""
    places = artist.get_position() if isinstance(artist, Text) else artist.get_xydata()
    for place in np.reshape(places, (-1, 2))[:1]:
        shares = (place / panel.size).clip(0, 1)
        across, up = shares * panel.size
        artist.set_transform(Affine2D().translate(-across, -up) + panel.points_from(*shares))
