"""Makes the artists that go in a panel, in the figure's style."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text

from gdanim.arrays import Floats, spread_over
from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import ABOVE_FIXED, Edges, Marker, Pen, Stroke
from gdanim.figure.axes.cell import Cell
from gdanim.figure.axes.framed_axes import FramedAxes
from gdanim.figure.labels.free_space import LABEL, FreeSpace
from gdanim.figure.settings import PanelSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style
from gdanim.text.markup import Markup
from gdanim.text.words import Words


@dataclass(frozen=True)
class Key:
    """An entry of the line above the Axes: words, after any sample of what they name."""

    text: str
    marker: Marker | None = None
    pen: Pen | None = None

    @property
    def has_sample(self) -> bool:
        return bool(self.marker or self.pen)


class PanelAxes(FramedAxes):
    def __init__(
        self,
        ax: Axes,
        settings: PanelSettings,
        style: Style,
        words: Words,
        cell: Cell | None,
        first: FramedAxes | None = None,
    ) -> None:
        super().__init__(ax, settings, style, words, cell, first)
        self.keys: list[Key] = []
        self.taken: Sequence[Edges] = ()  # by a user's own texts, which labels keep off
        self.label_boxes: list[tuple[Floats, Floats]] = []  # centres and sizes, in points
        self.goals: list[tuple[Floats, Marker]] = []
        """Marked points. A run that reaches one fills its marker, which a dot would only hide."""

    @cached_property
    def space(self) -> FreeSpace:
        """Tell it what labels must not cover, once the Axes are framed."""
        space = FreeSpace(self.size[0], self.size[1], self.style.em)
        for edges in self.taken:
            space.add_box(*self.box_of(edges))
        return space

    def box_of(self, edges: Edges) -> tuple[Floats, Floats]:
        """The centre and size in points, from shares of the Axes' sides."""
        low, high = np.reshape(edges, (2, 2)) * self.size
        return (low + high) / 2, high - low

    def adopt[AnyArtist: Artist](self, artist: AnyArtist) -> AnyArtist:
        """Ready an artist that moves. It is no child of the Axes, so no background holds it."""
        if not artist.is_transform_set():
            artist.set_transform(self.ax.transData)
        artist.set_clip_box(self.ax.bbox)
        artist.set_figure(self._figure)
        return artist

    def stroke(self, pen: Pen | None = None, marker: Marker | None = None) -> Stroke:
        return self.adopt(Stroke(pen, marker))

    def head(self, shown: ShownRun, colour: str | None = None, size: float = 0.72) -> Stroke:
        """The dot that shows where a run is. It is whole even on the edge of the Axes."""
        style = self.style
        marker = Marker(
            shown.marker, size * style.em, colour or shown.colour, style.panel, 1.3 * style.unit
        )
        head = self.stroke(marker=marker)
        head.set_clip_on(False)
        return head

    def live_text(
        self, size: float, colour: str, *, bold: bool = False, halo: bool = False, ha: str = "left"
    ) -> LiveText:
        """Text that changes or moves, placed in `points`."""
        style = self.style
        face, halo_colour = style.face(bold), style.panel if halo else None
        text = LiveText(0, 0, face, halo_colour, size=size, color=colour, ha=ha, zorder=ABOVE_FIXED)
        text.set_transform(self.points)
        self.adopt(text).set_clip_on(False)
        return text

    def fix(
        self, points: Floats, pen: Pen | None = None, marker: Marker | None = None, **how: Any
    ) -> Line2D:
        """A line, or markers, that stay."""

        def draw() -> Line2D:
            line = Stroke(pen, marker).set_points(points).as_artist()
            assert isinstance(line, Line2D)
            line.set(**{"transform": self.ax.transData, "zorder": 2, "markevery": None} | how)
            return self.ax.add_line(line)

        if not self.kept.held or "transform" in how:
            return draw()
        return self.kept.once((points.tobytes(), repr((pen, marker, how))), draw)

    def write(self, text: str, place: Sequence[float], size: float, **how: Any) -> Text:
        """Text that stays, with its baseline at a place in `points`."""
        face = self.style.regular
        how = {"family": face.families, "weight": face.weight, "color": self.style.ink} | how
        how |= {"parse_math": isinstance(text, Markup), "usetex": False}
        return self.ax.text(place[0], place[1], text, size=size, transform=self.points, **how)

    def label(
        self,
        text: str,
        near: Floats,
        colour: str,
        *,
        needed: bool = True,
        rival: Floats | None = None,
    ) -> None:
        """Name a point, or a line through several, in the freest place beside it.

        A label that isn't `needed` is left out rather than cover anything. It keeps to the side
        that is away from a `rival` line.
        """
        place = partial(self._place_label, text, near, colour, needed, rival)
        # Under a slider it stays where it is, for as long as what it names does.
        key = text, near.tobytes(), colour
        if taken := (self.kept.held and self.kept.once(key, place)) or place():
            self.space.add_box(*taken)
            self.label_boxes.append(taken)

    def _places_along(self, line: Floats) -> Floats:
        places = self.space.along(self.to_points(line), self.style.em)
        return places[spread_over(len(places), 30)] if len(places) else places

    def _place_label(
        self, text: str, near: Floats, colour: str, needed: bool, rival: Floats | None
    ) -> tuple[Floats, Floats] | None:
        """Its centre and size, if it is written."""
        style = self.style
        if not len(anchors := self._places_along(near)):
            return None
        text, size = style.regular.fit(text, style.small, 0.8 * self.size[0])
        box = np.array([style.regular.width(text, size) + 0.2 * size, 1.05 * size])
        rivals = None if rival is None else self._places_along(rival)
        centre, covered = self.space.place(box, anchors, 1.35 * size, rivals)
        if covered > (LABEL if needed else 2):
            return None
        anchor = anchors[np.abs(anchors - centre).sum(axis=1).argmin()]
        self.ax.annotate(
            text,
            tuple(self.to_data(anchor)),
            tuple(centre - anchor - (0, 0.33 * size)),
            textcoords="offset points",
            size=size,
            family=style.regular.families,
            color=colour,
            ha="center",
            parse_math=isinstance(text, Markup),
            usetex=False,
            zorder=6,
        )
        return centre, box
