"""Each parameter over the iterations, on its way to the exact solution."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats
from gdanim.timeline import Moment
from gdanim.views.axis import Axis
from gdanim.views.panel import Panel
from gdanim.views.style import SMALL_TEXT

_LINE_HEIGHT = SMALL_TEXT + 2
_LEADER = 14.0
_MOST_HEADS = 16  # more would hide each other, and the lines


class CoefficientsPanel(Panel):
    def build(self) -> None:
        names, count = self.subject.names, len(self.subject.names)
        room = min(
            max(self.sheet.font.width(name, SMALL_TEXT) for name in names) * 1.05,
            self.cell.width / 3.4,
        )
        lead = max(self.peers, key=lambda run: run.status != "diverged")
        ends = lead.path[lead.framed - 1] if lead.target is None else lead.target
        shown = np.vstack([ends, *(run.path[self.framed_rows(run)] for run in self.peers)])
        self.plot(
            Axis.of_iterations(max(run.iterations for run in self.peers), self.say),
            Axis.around(shown, self.subject.values_label),
            "" if lead.target is None else f"╌╌ {self.say('exact')}",
            right=room + _LEADER + 6,
        )

        # With one run, colour tells the parameters apart. With several, it tells the runs apart.
        is_alone = len(self.style.actors) == 1
        colours = [
            self.style.colour(index) if is_alone else self.style.ink for index in range(count)
        ]
        for colour, end in zip(colours, ends, strict=True) if lead.target is not None else ():
            level = {"color": self.style.tint(colour, 0.7), "lw": 1.2, "ls": "--"}
            self.mark([self.x.low, self.x.high], [end, end], **level)
        for actor in self.actors:
            iterations = self.x.place(np.arange(len(actor.run.path)))
            for colour, values in zip(colours, actor.run.path.T, strict=True):
                own = replace(actor, colour=colour) if is_alone else actor
                self.add_trail(own, iterations, self.y.place(values), dotted=False)
        self._name_ends(names, colours, ends, room)

    def moving(self, moment: Moment) -> Iterator[Artist]:
        if len(self.trails) <= _MOST_HEADS:
            return super().moving(moment)
        return (trail.tail(moment.position) for trail in self.trails)

    def _name_ends(self, names: list[str], colours: list[str], ends: Floats, room: float) -> None:
        """Beside the axes; where there are too many, those of the largest parameters."""
        box = self.box
        largest = np.argsort(-np.abs(ends), kind="stable")[: max(1, int(box.height / _LINE_HEIGHT))]
        order = largest[np.argsort(ends[largest], kind="stable")]
        wanted = box.bottom + (ends[order] - self.y.low) / self.y.span * box.height
        heights = _spread_apart(wanted, box.bottom + _LINE_HEIGHT / 2, box.top - _LINE_HEIGHT / 2)
        fitted = [self.sheet.font.fit(name, SMALL_TEXT, room, least=0.85) for name in names]
        size = min(size for _, size in fitted)
        for index, end, height in zip(order, wanted, heights, strict=True):
            x, colour = box.right + _LEADER, colours[index]
            self.sheet.rule([box.right, x - 2], [end, height], color=colour, lw=1.2)
            self.sheet.write(
                x + 1, height - SMALL_TEXT / 3, fitted[index][0], size, room, color=colour
            )


def _spread_apart(heights: Floats, low: float, high: float) -> Floats:
    """Ascending heights, moved as little as keeps them a line apart and within bounds."""
    stack = _LINE_HEIGHT * np.arange(len(heights))
    pushed_up = np.maximum.accumulate(heights - stack)
    pushed_down = np.minimum.accumulate((heights - stack)[::-1])[::-1]
    spread: Floats = np.clip((pushed_up + pushed_down) / 2, low, high - stack[-1]) + stack
    return spread
