"""Draws one view at one iteration in Axes that belong to someone else's figure."""

from copy import copy

from matplotlib.axes import Axes

from gdanim.errors import GdanimError
from gdanim.figure.stroke import Stroke
from gdanim.figure.timeline import Moment
from gdanim.rendering.scene import Scene


def draw_in(ax: Axes, scene: Scene, at: int | str) -> None:
    parts = [part for group in scene.groups for part in group]
    if len(parts) > 1:
        raise GdanimError(
            f"these runs need {len(parts)} panels of this view, and one Axes holds one. "
            "Draw each run in its own"
        )
    moment = Moment(scene.iteration(at, "at"))
    with scene.style.applied():
        panel = scene.draw_panel(parts[0], ax, scene.style, None)
        panel.schedule([moment])
        own = set(ax.get_children())
        for artist in panel.moving(moment, whole_trails=True):
            if artist not in own:
                # Ordinary artists, which their owner can restyle, and which go under theirs.
                fixed = artist.as_artist() if isinstance(artist, Stroke) else copy(artist)
                fixed.set_zorder(min(artist.zorder, 4.5))
                ax.add_artist(fixed)
