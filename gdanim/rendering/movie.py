"""A figure as the writers see it: frames, pages and stills, with nothing of regression."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from itertools import zip_longest

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, Pixels, spread_over
from gdanim.errors import GdanimError, notify
from gdanim.figure.labels.alt_text import alt_text
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment, Motion, Pacing
from gdanim.rendering.additions import Additions
from gdanim.rendering.chart import Chart
from gdanim.rendering.painter import Frame, Painter
from gdanim.rendering.scene import Scene
from gdanim.spelling import option
from gdanim.version import __version__

_STRIP_ITERATIONS = 4  # where `at` names none
_TRACES = 6


class Movie:
    """Draw from it while `style` is applied."""

    chart: Chart
    additions: list[Additions]

    def __init__(self, scene: Scene, in_place_of: "Movie | None" = None) -> None:
        self.scene, self.settings = scene, scene.settings
        with scene.style.applied():
            cleared = [own.cleared() for own in in_place_of.additions] if in_place_of else []
            self.chart = Chart(scene, in_place_of=in_place_of.chart if in_place_of else None)
        self.style, self.size = self.chart.style, self.chart.size
        (self.section,) = self.chart.sections
        with self.style.applied():
            motions = [motion for panel in self.section.panels for motion in panel.motions]
            self._pacing = Pacing(scene.recorded[-1], motions or self._parameter_motions())
            self.timeline = self._pacing.timeline(scene.recorded, self.settings.frames)
            for panel in self.section.panels:
                panel.schedule(self.timeline.moments)
        self.additions = [Additions(*own) for own in zip_longest(self.section.panels, cleared)]
        self._still = (
            None if self.settings.still is None else scene.iteration(self.settings.still, "still")
        )
        self._strip = self._strip_iterations() if self.settings.strip else None

    def _parameter_motions(self) -> list[Motion]:
        """For views that don't say where they move."""
        panel = self.section.panels[0]

        def shares(shown: ShownRun, iterations: Floats) -> Floats:
            low: Floats = shown.usual_points.min(axis=0)
            span = float(np.ptp(shown.usual_points, axis=0).max()) or 1
            return (panel.points_of(shown, iterations) - low) / span

        return [Motion(partial(shares, shown)) for shown in self.scene.context.runs]

    @cached_property
    def alt_text(self) -> str:
        return alt_text(self.scene.context)

    @property
    def made_with(self) -> str:
        """The settings that made the figure, as JSON."""
        runs = [{"lr": own.run.lr} | dict(own.run.settings) for own in self.scene.context.runs]
        figure = self.scene.chosen.shareable() | self.settings.shareable()
        return json.dumps({"gdanim": __version__, "runs": runs, "figure": figure}, default=str)

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self.chart)

    def repaint(self) -> None:
        """Forget the background, which someone may have changed through the Axes."""
        vars(self).pop("_painter", None)

    @property
    def has_figure_additions(self) -> bool:
        """Such as twin Axes, which belong to no panel, and so can't follow one elsewhere."""
        figure, own = self.chart.figure, [panel.ax for panel in self.section.panels]
        texts = (text for text in figure.texts if text.get_text())
        return bool({*figure.axes, *texts, *figure.legends} - {*own, *self.chart.own})

    def notify_of_figure_additions(self, layout: str) -> None:
        if self.has_figure_additions:
            notify(f"twin axes and whatever else was added to the Figure are left out of {layout}")

    def pixels(self, frame: int) -> Pixels:
        """The canvas itself, which the next frame paints over."""
        self._painter.paint(self.timeline.moments[frame])
        return self._painter.pixels

    def frames(self) -> Iterator[Frame]:
        if (stops := len(self.scene.recorded)) > self.settings.frames:
            notify(f"{self.settings.frames} frames can't show all {stops} recorded iterations")
        return self._painter.frames(self.timeline.moments)

    def samples(self, count: int) -> Iterator[Frame]:
        """Only so many of the frames, evenly spread."""
        moments = self.timeline.moments
        return self._painter.frames(moments[at] for at in spread_over(len(moments), count))

    def pages(self) -> list[Moment]:
        """One for each recorded iteration, or only the one that `still` asks for."""
        iterations = self.scene.recorded if self._still is None else [self._still]
        return [self.timeline.at(iteration) for iteration in iterations]

    @contextmanager
    def still(self) -> Iterator[Chart]:
        """A chart that shows one iteration, the last with traces of those before, or the strip."""
        if self._strip:
            chart, moments = self._strip_chart(self._strip)
        else:
            chart, moments = self.chart, self.pages()[-1:]
            if self._still is None:
                moments = [replace(moments[0], traces=tuple(self._pacing.spaced(_TRACES + 2)[:-2]))]
        with chart.showing(moments):
            yield chart

    def _strip_iterations(self) -> list[int]:
        last = self.scene.recorded[-1]
        lists = [shown.run.settings.get("at") for shown in self.scene.context.runs]
        asked = sorted({min(t, last) for at in lists if isinstance(at, tuple) for t in at})
        if len(asked) > limits.STRIP_ITERATIONS:
            raise GdanimError(
                f"{option('strip')} shows at most {limits.STRIP_ITERATIONS} iterations, "
                f"and {option('at')} has {len(asked)}"
            )
        return asked or self._pacing.spaced(_STRIP_ITERATIONS)

    def _strip_chart(self, iterations: Sequence[int]) -> tuple[Chart, list[Moment]]:
        self.notify_of_figure_additions("a strip")
        moments = [self.timeline.at(iteration) for iteration in iterations]
        chart = Chart(self.scene, moments)
        for section, moment in zip(chart.sections, moments, strict=True):
            for panel, additions in zip(section.panels, self.additions, strict=True):
                with chart.style.applied():
                    panel.schedule([moment])
                    additions.show_in(panel.ax)
        return chart, moments
