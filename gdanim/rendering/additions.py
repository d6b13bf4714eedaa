"""What a user has done to a panel's Axes. It outlasts a new layout, and shows in the others."""

from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.transforms import Bbox, Transform

from gdanim.figure.axes.kept import contents
from gdanim.figure.labels.heading import title_place
from gdanim.figure.labels.legend import name_runs_for_legend
from gdanim.figure.panel import Panel
from gdanim.figure.three_d.transform import flatten
from gdanim.rendering.edits import Edits, apply
from gdanim.rendering.plan import PanelEdits
from gdanim.rendering.tidying import edges, insets, overflow, tidy

_STYLED = (
    *("text", "annotate", "legend", "set_title", "set_xlabel", "set_ylabel"),
    *("axvline", "axhline", "axline"),
    *("twinx", "twiny", "secondary_xaxis", "secondary_yaxis", "inset_axes"),
)
_JUST_ABOVE = 1e-6  # of the artists with the same zorder that a new layout has added since


class Additions:
    """Make it before the user gets the Axes. What they add then has the figure's font and ink.

    `before` is what they had done to these Axes in an earlier layout.
    """

    def __init__(self, panel: Panel, before: "Cleared | None" = None) -> None:
        self._panel, self._ax = panel, panel.ax
        ax, style = panel.ax, panel.style
        ax.set_prop_cycle(color=[style.ink, *map(style.class_colour, range(5))])
        vars(ax)["set_title"] = partial(ax.set_title, **title_place(style, line=1))
        styled = style.for_additions().applied()
        for name in _STYLED:
            setattr(ax, name, styled(getattr(ax, name)))
        self._legend_entries = name_runs_for_legend(panel)
        self._own, self._edits = set(contents(ax)), Edits(ax, before.changed if before else {})
        self._edges = edges(ax)
        if before:
            self._own.difference_update(before.added)
            for artist in before.added:
                artist.zorder += _JUST_ABOVE
                artist.update(dict.fromkeys(_uses_of(before.data, artist), ax.transData))

    def _added(self) -> list[Artist]:
        return [artist for artist in contents(self._ax) if artist not in self._own]

    def needs(self, met: PanelEdits) -> PanelEdits:
        """What the panel's layout must allow for, with those needs that it has `met`."""
        keys = self._edits.view_keys(self._panel.settings.declared())
        moves = insets(self._panel, self._edges, self._edits.changed())
        margins = np.add(met.margins, moves).tolist()
        titles = tuple(self._edits.titles())
        return PanelEdits({**met.keys, **keys}, titles, tuple(margins), met.texts)

    def clear_of_texts(self, met: PanelEdits) -> PanelEdits:
        """A new layout is needed only where one of the panel's labels is in their way."""
        panel, to_shares = self._panel, self._ax.transAxes.inverted()
        texts = [own for own in self._added() if isinstance(own, Text) and own.get_visible()]
        boxes = (to_shares.transform_bbox(_extent(text)) for text in texts)
        places = tuple(tuple(np.round(box.extents, 3).tolist()) for box in boxes)
        new = (panel.box_of(own) for own in places if own not in met.texts)
        return (
            met._replace(texts=places) if any(panel.space.has_label(*own) for own in new) else met
        )

    def tidy(self) -> list[float]:
        """Returns the room that is still lacking on each side."""
        changed = self._edits.changed()
        tidy(self._ax, changed)
        return overflow(self._panel, changed, self._added())

    def show_in(self, target: Axes) -> None:
        changed = self._edits.changed()
        apply(changed, target)
        tidy(target, changed)
        for artist in self._added():
            target.add_artist(_Borrowed(artist, self._ax, target))

    def cleared(self) -> "Cleared":
        """Leave only the user's artists in the Axes, so that a view can draw there again."""
        ax = self._ax
        before = Cleared(self._added(), self._edits.changed(), ax.transData)
        for artist in self._own.intersection(contents(ax)):
            artist.remove()
        for entry in self._legend_entries:
            ax.containers.remove(entry)
        for name in _STYLED:
            delattr(ax, name)
        flatten(ax)
        ax.set(title="", aspect="auto", xscale="linear", yscale="linear", prop_cycle=None)
        return before


class Cleared(NamedTuple):
    added: list[Artist]
    changed: dict[str, Any]
    data: Transform  # by which they were placed


def _extent(text: Text) -> Bbox:
    """Without an annotation's arrow, though only the whole is placed when it is measured."""
    text.get_window_extent()
    return Text.get_window_extent(text)


def _uses_of(transform: Transform, artist: Artist) -> list[str]:
    """A surface has a camera of its own in each layout."""
    names = ("transform", "offset_transform")
    return [name for name in names if getattr(artist, f"get_{name}", lambda: None)() is transform]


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
            uses = _uses_of(source.transData, artist)
            restore.callback(artist.update, dict.fromkeys(uses, source.transData))
            artist.update(dict.fromkeys(uses, target.transData))
            restore.callback(setattr, source, "transData", source.transData)
            source.transData = target.transData  # which an annotation asks for as it is drawn
            artist.draw(renderer)
