"""What a user has done to a panel's Axes, shown again in those of another layout."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase

_PROPERTIES = ("title", "xlabel", "ylabel", "xscale", "yscale", "xlim", "ylim", "facecolor")


class Additions:
    """Make it before the user gets the Axes."""

    def __init__(self, ax: Axes) -> None:
        self._ax = ax
        self._own, self._drawn = set(ax.get_children()), self._properties()

    def _properties(self) -> dict[str, Any]:
        return {name: getattr(self._ax, f"get_{name}")() for name in _PROPERTIES}

    def show_in(self, target: Axes) -> None:
        now = self._properties()
        if changed := {name: now[name] for name in now if now[name] != self._drawn[name]}:
            target.set(**changed)
        if added := [child for child in self._ax.get_children() if child not in self._own]:
            target.add_artist(_Borrowed(self._ax, target, added))


class _Borrowed(Artist):
    """Draws what a user has added to one Axes in another, by moving theirs there for a moment."""

    zorder = 5

    def __init__(self, source: Axes, target: Axes, artists: Sequence[Artist]) -> None:
        super().__init__()
        self._source, self._target, self._artists = source, target, artists

    def draw(self, renderer: RendererBase) -> None:
        source = self._source
        position, limits = source.get_position(original=True), source.viewLim.frozen()
        source.set_position(self._target.bbox.transformed(source.figure.transFigure.inverted()))
        source.viewLim.set(self._target.viewLim)
        try:
            for artist in self._artists:
                artist.draw(renderer)
        finally:
            source.set_position(position)
            source.viewLim.set(limits)
