"""A figure as the writers see it: frames, pages and words, with nothing of regression."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from gdanim import limits
from gdanim.arrays import Indices, Pixels, spread_over
from gdanim.descent.run import Run
from gdanim.errors import GdanimError, notify
from gdanim.scene.painter import Painter
from gdanim.scene.picture import Layout, Picture
from gdanim.scene.plan import default_views, plan
from gdanim.timeline import Moment, pace
from gdanim.version import __version__
from gdanim.views.look import Look
from gdanim.views.readouts import alt_text, readouts
from gdanim.views.style import Style

_STRIP_ITERATIONS = 4  # where --at names none
_MOST_TRACES = 40


@dataclass(frozen=True)
class Frame:
    pixels: Pixels  # the whole frame, row after row; only good until the next is drawn
    changed: Indices  # the pixels that differ from the frame before or, at first, from the paper


class Film:
    """Draw from it while `style` is applied."""

    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        if not 1 <= len(runs) <= limits.RUNS:
            raise GdanimError(f"a figure shows from 1 to {limits.RUNS} runs, not {len(runs)}")
        self._runs = runs
        self.look = replace(look, view=look.view or default_views(runs))
        self.style = Style(self.look, runs)
        self.recorded = sorted({iteration for run in runs for iteration in run.recorded})
        self.timeline = pace(self.recorded, look.frames, look.fps)
        self._parts = plan(self.style)
        self._strip = self._strip_iterations() if look.strip else None
        with self.style.applied():
            named = {moment.named for moment in self.timeline.moments}.union(self.recorded)
            self._layout = Layout(self.style, self._parts, sorted(named), stages=1)
        self.size = self._layout.size
        self.paper: Pixels = np.frombuffer(bytes.fromhex(self.style.paper[1:] + "ff"), np.uint32)
        self.alt_text = alt_text(self.style)

    @cached_property
    def picture(self) -> Picture:
        return Picture(self._layout)

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self.picture.figure, *self.picture.stages)

    @property
    def made_with(self) -> str:
        """The settings that made the figure, as JSON."""
        runs = [dict(run.settings) | {"lr": run.lr} for run in self._runs]
        return json.dumps({"gdanim": __version__, "runs": runs, "figure": self.look.shareable()})

    def captions(self) -> dict[int, str]:
        """The printed numbers as text, for each frame at which they change."""
        lines, moments = readouts(self.style), self.timeline.moments
        return {
            frame: " · ".join(filter(None, (line.text(moment.named) for line in lines)))
            for frame, moment in enumerate(moments)
            if frame == 0 or moment.named != moments[frame - 1].named
        }

    def pixels(self, frame: int) -> Pixels:
        """The canvas itself, which the next frame paints over."""
        self._painter.paint(self.timeline.moments[frame])
        return self._painter.pixels

    def frames(self) -> Iterator[Frame]:
        if len(self.recorded) > self.look.frames:
            notify(
                f"{self.look.frames} frames can't show all {len(self.recorded)} recorded iterations"
            )
        shown = self.pixels(0).copy()
        yield Frame(shown.ravel(), np.flatnonzero(shown != self.paper))
        for before, moment in pairwise(self.timeline.moments):
            changed = [np.empty(0, np.intp)]
            for rectangle in self._painter.paint(moment) if moment != before else ():
                old, new = shown[rectangle], self._painter.pixels[rectangle]
                rows, columns = np.divmod(np.flatnonzero(old != new), old.shape[1])
                old[rows, columns] = new[rows, columns]
                changed.append(
                    (rows + rectangle[0].start) * shown.shape[1] + columns + rectangle[1].start
                )
            yield Frame(shown.ravel(), np.sort(np.concatenate(changed), kind="stable"))

    def still(self) -> AbstractContextManager[Figure]:
        """The last state with traces of those before, or the strip."""
        if self._strip:
            layout = Layout(self.style, self._parts, self._strip, stages=len(self._strip))
            return Picture(layout).posed([Moment.at(iteration) for iteration in self._strip])
        traced = [self.recorded[index] for index in spread_over(len(self.recorded), _MOST_TRACES)]
        return self.picture.posed(self.timeline.moments[-1:], traced)

    def _strip_iterations(self) -> list[int]:
        last = self.recorded[-1]
        lists = [run.settings.get("at") for run in self._runs]
        asked = sorted({min(t, last) for at in lists if isinstance(at, tuple) for t in at})
        if len(asked) > limits.STRIP_ITERATIONS:
            raise GdanimError(
                f"--strip shows at most {limits.STRIP_ITERATIONS} iterations; --at has {len(asked)}"
            )
        return asked or [
            self.recorded[i] for i in spread_over(len(self.recorded), _STRIP_ITERATIONS)
        ]
