"""What a user has done to a panel's Axes, shown again in those of another layout."""

from contextlib import ExitStack
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase

from gdanim.figure.styling.style import Style

_STYLED = (
    *("text", "annotate", "legend", "set_title", "set_xlabel", "set_ylabel"),
    *("axvline", "axhline", "axline"),
)
_PROPERTIES = ("title", "xlabel", "ylabel", "xscale", "yscale", "xlim", "ylim", "facecolor")


class Additions:
    """Make it before the user gets the Axes. What they add then has the figure's font and ink."""

    def __init__(self, ax: Axes, style: Style) -> None:
        self._ax = ax
        ax.set_prop_cycle(color=[style.ink, *map(style.class_colour, range(5))])
        styled = style.for_additions().applied()
        for name in _STYLED:
            setattr(ax, name, styled(getattr(ax, name)))
        self._own, self._drawn = set(ax.get_children()), self._properties()

    def _properties(self) -> dict[str, Any]:
        return {name: getattr(self._ax, f"get_{name}")() for name in _PROPERTIES}

    def show_in(self, target: Axes) -> None:
        now = self._properties()
        if changed := {name: now[name] for name in now if now[name] != self._drawn[name]}:
            target.set(**changed)
        for child in self._ax.get_children():
            if child not in self._own:
                target.add_artist(_Borrowed(child, self._ax, target))


class _Borrowed(Artist):
    """Draws an artist of one Axes in another, by moving its own there for a moment."""

    def __init__(self, artist: Artist, source: Axes, target: Axes) -> None:
        super().__init__()
        self._artist, self._source, self._target = artist, source, target
        self.zorder = artist.zorder

    def draw(self, renderer: RendererBase) -> None:
        artist, source, target = self._artist, self._source, self._target
        with ExitStack() as restore:
            restore.callback(source.set_position, source.get_position(), "active")
            restore.callback(source.viewLim.set, source.viewLim.frozen())
            place = target.bbox.transformed(source.figure.transFigure.inverted())
            source.set_position(place, "active")
            source.viewLim.set(target.viewLim)
            for name in ("transform", "offset_transform"):  # a surface has a camera of its own
                if getattr(artist, f"get_{name}", lambda: None)() is source.transData:
                    restore.callback(artist.update, {name: source.transData})
                    artist.update({name: target.transData})
            artist.draw(renderer)
