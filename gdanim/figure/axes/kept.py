"""What a panel's Axes keep while a slider brings one run after another into them."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.figure.axes.axis import Axis


class Margins(NamedTuple):
    """In points. `spare` is left on both sides of Axes that would be too wide."""

    left: float
    right: float
    spare: float = 0


class Frame(NamedTuple):
    x: Axis
    y: Axis

    margins: Margins


class Kept:
    """The first run to be drawn frames the Axes for all. Most Axes never see a second."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.frame: Frame | None = None  # as the view has set it
        self.held: Frame | None = None  # the same, once other runs must fit in it
        self.lasting: set[Artist] = set()
        """The artists that look the same whenever they are shown."""
        self._made: dict[Hashable, tuple[Any, list[Artist]]] = {}

    @property
    def is_empty(self) -> bool:
        return not self.frame and not self._made

    def moved_to(self, ax: Axes) -> "Kept":
        """For new Axes, with those results that drew nothing."""
        other = Kept(ax)
        other._made = {key: made for key, made in self._made.items() if not made[1]}
        return other

    def once[Result](self, key: Hashable, make: Callable[[], Result]) -> Result:
        """For what is slow or must stay put. An equal key brings back its result and artists."""
        if key in self._made:
            for artist in self._made[key][1]:
                if not artist.axes:  # a view may draw the same thing twice
                    self.ax.add_artist(artist)
        else:
            before, result = set(contents(self.ax)), make()
            self._made[key] = result, [own for own in contents(self.ax) if own not in before]
            self.lasting.update(self._made[key][1])
        made: Result = self._made[key][0]
        return made

    def clear(self) -> None:
        """Make way for the next run. The limits, ticks and labels stay."""
        for artist in contents(self.ax):
            artist.remove()
        self.held = self.frame
        self.lasting.update([self.ax.patch, self.ax.xaxis, self.ax.yaxis, *self.ax.spines.values()])


def contents(ax: Axes) -> list[Artist]:
    """All that has been added to the Axes, in its order."""
    children = ax.get_children()
    added = children[: children.index(ax.spines["left"])]
    return [*added, *ax.child_axes, *filter(None, [ax.get_legend()])]
