"""The band above the panels, which prints the readouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import Marker, Pen, Stroke
from gdanim.figure.labels.readouts import Readout
from gdanim.figure.layout import Box
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import Moment

MARGIN = 1.1  # in ems
_PADDING = 0.55
_SIZES = (1.25, 1.17, 1.09, 1.0, 0.92)  # in ems: smaller type is better than another line
_LISTED_SIZE = 0.86
_GAP = 1.4  # these two in sizes of the text
_KEY = 2.7
_LINE_HEIGHT = 1.35


class ReadoutText:
    """A readout in a place of its own, so that changing digits never push their neighbours."""

    def __init__(self, readout: Readout, artist: LiveText, style: Style, width: float) -> None:
        self.artist, self._readout, self._width = artist, readout, width
        self._face = style.face(readout.bold)
        self._size = float(artist.get_fontsize())
        self._whole = ""

    def at(self, moment: Moment) -> LiveText:
        if (whole := self._readout.text(moment)) != self._whole:
            text, size = self._face.fit(whole, self._size, 1.011 * self._width, 0.7)
            if size != self.artist.get_fontsize():
                self.artist.set_fontsize(size)
            self.artist.show(text)
            self._whole = whole
        return self.artist


class _Place(NamedTuple):
    readout: Readout
    left: float
    line: int
    width: float
    size: float


@dataclass(frozen=True)
class HeaderLayout:
    """Each readout has room for the widest of its texts, which is given at size 1."""

    widths: Mapping[Readout, float]

    @classmethod
    def of(cls, readouts: Sequence[Readout], style: Style, samples: Sequence[Moment]) -> Self:
        return cls({own: own.width(style, samples) + _KEY * bool(own.key) for own in readouts})

    def within(self, width: float, height: float, em: float) -> Self:
        """With those readouts that matter most, as far as they fit in a line or in this height."""
        kept = self._only([own for own in self.widths if not own.rank])
        height = max(height, kept.height(width, em), (_PADDING + _LINE_HEIGHT * _SIZES[0]) * em)
        for readout in sorted(self.widths, key=lambda own: own.rank):
            if (more := self._only([*kept.widths, readout])).height(width, em) <= 1.001 * height:
                kept = more
        return kept

    def _only(self, readouts: Sequence[Readout]) -> Self:
        return replace(self, widths={own: w for own, w in self.widths.items() if own in readouts})

    def arrange(self, width: float, em: float) -> list[_Place]:
        room = width - 2 * MARGIN * em
        listed = [own for own in self.widths if own.is_listed]
        options = [
            self._flow(room, share * em, _LISTED_SIZE * em, together)
            for share in _SIZES
            for together in (listed or [own for own in self.widths if own.is_score], listed)
        ]

        def cost(places: list[_Place]) -> tuple[bool, int]:
            is_cut = any(own.width >= room for own in places) and places is not options[-1]
            return is_cut, places[-1].line if places else 0

        return min(options, key=cost)

    def height(self, width: float, em: float) -> float:
        places = self.arrange(width, em)
        return _PADDING * em + _pitch(places) * (places[-1].line + 1) if places else 0

    def _flow(
        self, room: float, usual_size: float, listed_size: float, together: Sequence[Readout]
    ) -> list[_Place]:
        """Those that are `together` start a line, rather than break across two."""
        places, x, line = [], 0.0, 0
        for readout, own in self.widths.items():
            size = listed_size if readout.is_listed else usual_size
            width = min(own * size, room)
            whole = size * (sum(self.widths[other] + _GAP for other in together) - _GAP)
            if x and x + (whole if readout in together[:1] and whole <= room else width) > room:
                x, line = 0, line + 1
            places.append(_Place(readout, x, line, width, size))
            x += width + _GAP * size
        return places


def _pitch(places: Sequence[_Place]) -> float:
    return _LINE_HEIGHT * max((own.size for own in places), default=0)


class Header:
    def __init__(self, figure: Figure, box: Box, layout: HeaderLayout, style: Style) -> None:
        places = layout.arrange(box.width, style.em)
        points = Affine2D().scale(1 / 72) + figure.dpi_scale_trans
        self._texts = []
        for readout, left, line, width, size in places:
            x = box.left + MARGIN * style.em + left
            y = box.top - _PADDING * style.em - _pitch(places) * (1 / _LINE_HEIGHT + line)
            if key := readout.key:
                ends = np.linspace((x, y + size / 3), (x + (_KEY - 0.7) * size, y + size / 3), 2)
                face = key.colour if key.marker == "o" else style.panel  # as on its path
                head = Marker(key.marker, 0.45 * size, face, key.colour, 0.8 * style.unit)
                pen = Pen(key.colour, 0.7 * style.line_width, key.dashes)
                sample = Stroke(pen, head).set_points(ends, slice(1, 2))
                sample.set_transform(points)
                figure.add_artist(sample)
                x, width = x + _KEY * size, width - _KEY * size
            artist = LiveText(
                x, y, style.face(readout.bold), size=size, color=readout.colour, transform=points
            )
            artist.set_figure(figure)
            self._texts.append(ReadoutText(readout, artist, style, width))

    def moving(self, moment: Moment) -> list[LiveText]:
        return [text.at(moment) for text in self._texts]
