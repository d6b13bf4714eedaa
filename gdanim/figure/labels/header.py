"""The band above the panels, which prints the readouts."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import Pen, Stroke
from gdanim.figure.labels.readouts import Readout
from gdanim.figure.layout import Box
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import Moment

MARGIN = 1.1  # in ems
_SIZES = (1.25, 1.17, 1.09, 1.0, 0.92)  # in ems: smaller type is better than another line
_GAP = 1.5  # these two in sizes of the text
_KEY = 2.0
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


class HeaderLayout:
    """Each readout has room for the widest of its texts at some sample moments."""

    def __init__(
        self, readouts: Sequence[Readout], style: Style, samples: Sequence[Moment]
    ) -> None:
        self.readouts = readouts
        self._widths = [own.width(style, samples) + _KEY * bool(own.key) for own in readouts]

    def arrange(self, width: float, em: float) -> tuple[float, list[tuple[float, int, float]]]:
        """The size of the text, and each readout's left edge, line and width."""
        options = [
            (share * em, self._flow(width - 2 * MARGIN * em, share * em)) for share in _SIZES
        ]
        widest = max(self._widths, default=0)

        def cost(option: tuple[float, list[tuple[float, int, float]]]) -> tuple[bool, int]:
            size, places = option
            is_cut = size * widest > width - 2 * MARGIN * em and option is not options[-1]
            return is_cut, places[-1][1] if places else 0

        return min(options, key=cost)

    def height(self, width: float, em: float) -> float:
        size, places = self.arrange(width, em)
        return 0.55 * em + size * _LINE_HEIGHT * (places[-1][1] + 1) if places else 0

    def _flow(self, room: float, size: float) -> list[tuple[float, int, float]]:
        places, x, line = [], 0.0, 0
        for own in self._widths:
            width = min(own * size, room)
            if x and x + width > room:
                x, line = 0, line + 1
            places.append((x, line, width))
            x += width + _GAP * size
        return places


class Header:
    def __init__(self, figure: Figure, box: Box, layout: HeaderLayout, style: Style) -> None:
        size, places = layout.arrange(box.width, style.em)
        points = Affine2D().scale(1 / 72) + figure.dpi_scale_trans
        self._texts = []
        for readout, (left, line, width) in zip(layout.readouts, places, strict=True):
            x = box.left + MARGIN * style.em + left
            y = box.top - 0.55 * style.em - size * (1 + _LINE_HEIGHT * line)
            if key := readout.key:
                ends = np.array([(x, y + size / 3), (x + (_KEY - 0.4) * size, y + size / 3)])
                sample = Stroke(Pen(key.colour, style.line_width, key.dashes)).set_points(ends)
                sample.set_transform(points)
                figure.add_artist(sample)
                x, width = x + _KEY * size, width - _KEY * size
            face = style.face(readout.bold)
            artist = LiveText(x, y, face, size=size, color=readout.colour, transform=points)
            artist.set_figure(figure)
            self._texts.append(ReadoutText(readout, artist, style, width))

    def moving(self, moment: Moment) -> list[LiveText]:
        return [text.at(moment) for text in self._texts]
