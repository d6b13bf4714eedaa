"""A header and a set of panels: all that shows one position of the descent."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from matplotlib.artist import Artist

from gdanim.scene.header import Header, HeaderLayout
from gdanim.scene.plan import Part, cells
from gdanim.timeline import Moment
from gdanim.views.sheet import Box, Sheet
from gdanim.views.style import LABEL_TEXT

HEADING_HEIGHT = 24.0


class Stage:
    def __init__(
        self,
        sheet: Sheet,
        box: Box,
        parts: Sequence[Part],
        grid: tuple[int, int],
        header: HeaderLayout,
    ) -> None:
        self.header = Header(sheet, box, header)
        look = sheet.style.look
        named = "fit" if any(part.view == "fit" for part in parts) else parts[0].view
        heading_height = HEADING_HEIGHT * any(part.heading for part in parts)
        self.panels = []
        below = box.inset(top=self.header.height)
        for part, cell in zip(parts, cells(below, len(parts), *grid), strict=True):
            colour = part.actors[0].colour if len(part.actors) == 1 else sheet.style.ink
            x, y = cell.left + cell.width / 2 + 20, cell.top - LABEL_TEXT - 3
            sheet.write(
                x,
                y,
                part.heading,
                LABEL_TEXT,
                cell.width - 50,
                bold=True,
                ha="center",
                color=colour,
            )
            labels = (look.xlabel, look.ylabel) if part.view == named else ("", "")
            self.panels.append(
                part.panel(sheet, cell.inset(top=heading_height), part.actors, part.peers, labels)
            )
        trails = [trail for panel in self.panels for trail in panel.trails]
        self._milestones = sorted(
            (milestone for trail in trails for milestone in trail.milestones()),
            key=lambda milestone: milestone[0],
        )

    def settled_count(self, position: float) -> int:
        """How many pieces of trail are finished. Those stay, in this order, in all later frames."""
        return bisect_right(self._milestones, position, key=lambda milestone: milestone[0])

    def settled(self, first: int, last: int) -> Iterator[Artist]:
        return (piece() for _, piece in self._milestones[first:last])

    def everything(self, moment: Moment, traced: Sequence[int]) -> Iterator[Artist]:
        """All but the background. Draw each artist before taking the next: some are used twice."""
        for panel in self.panels:
            yield from panel.traces(traced)
        yield from self.settled(0, self.settled_count(moment.position))
        for panel in self.panels:
            yield from panel.moving(moment)
        yield from self.header.moving(moment.named)
