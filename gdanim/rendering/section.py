"""A header and a set of panels: all that shows one moment of the descent."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from matplotlib.artist import Artist

from gdanim.figure.labels.header import Header
from gdanim.figure.panel import Panel
from gdanim.figure.timeline import Moment


class Section:
    """Draw each artist before taking the next: the pieces of a trail are one artist."""

    def __init__(self, header: Header, panels: Sequence[Panel]) -> None:
        self.header, self.panels = header, panels
        self._pieces = sorted(
            (
                (end, trail, number)
                for panel in panels
                for trail in panel.trails
                for number, end in enumerate(trail.piece_ends())
            ),
            key=lambda piece: piece[0],
        )

    def separate_moving(self, moment: Moment) -> list[Artist]:
        """The Axes' own children that are drawn with what moves, and not with the background."""
        return [
            artist
            for panel in self.panels
            for artist in panel.separate_moving([Moment(0, 0), moment])
        ]

    def finished_count(self, moment: Moment) -> int:
        """How many pieces of trail are finished. Those stay, in this order, in all later frames."""
        return bisect_right(self._pieces, moment.position, key=lambda piece: piece[0])

    def finished(self, first: int, end: int) -> Iterator[Artist]:
        return (trail.piece(number) for _, trail, number in self._pieces[first:end])

    def everything(self, moment: Moment) -> Iterator[Artist]:
        """All but the background."""
        yield from self.finished(0, self.finished_count(moment))
        for panel in self.panels:
            yield from panel.moving(moment)
        yield from self.header.moving(moment)
