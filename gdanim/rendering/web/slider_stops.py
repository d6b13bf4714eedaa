"""The scene at each stop of a page's sliders."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, first_and_spread
from gdanim.descent.fairness import by_stronger_rule, mix_default_rules, side_by_side
from gdanim.descent.recipe import vary
from gdanim.descent.run import Run
from gdanim.descent.sliders import FEWEST_STARTS, Slider, given_value, unused_by
from gdanim.errors import GdanimError
from gdanim.figure.landscapes.starts import grid_of_starts
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.problems.objective import USUAL_ITERATIONS, Objective
from gdanim.rendering.defaults import default_views, is_original
from gdanim.rendering.movie import Movie
from gdanim.rendering.scene import Scene
from gdanim.spelling import option
from gdanim.views import view_class
from gdanim.views.settings import ViewSettings
from gdanim.views.view import View

_SAMPLED_STOPS = 32
_STARTS = 150
_STARTS_BESIDE_A_SLIDER = 600  # runs in all
_OVERSHOOT = 1.5  # times the loss's whole fall: a run that rises past this sets no limits


class SliderStops:
    """Stops are numbered with the last slider running fastest. Only a sample of them is kept,
    which stands for all in choosing views, units and limits.
    """

    def __init__(self, movie: Movie) -> None:
        scene = movie.scene
        self._runs = [shown.run for shown in scene.context.runs]
        self.picks_start = Slider("init", ()) in scene.settings.slider
        self.sliders = [
            own if own.values else Slider("init", self._starts(movie))
            for own in scene.settings.slider
        ]
        names = [own.name for own in self.sliders]
        self.settings = [
            dict(zip(names, values, strict=True))
            for values in product(*(own.values for own in self.sliders))
        ]
        self._check_work()
        shuffled = np.random.default_rng(0).permutation(len(self.settings))[:_SAMPLED_STOPS]
        sampled = sorted({0, len(self) - 1, self._highest_start(), *shuffled.tolist()})
        self._needs_stronger_rule = False
        sample = {stop: self._runs_at(stop) for stop in sampled}
        # A slider should change only what it names, and not the optimizer too.
        if "lr" not in names and mix_default_rules(chain.from_iterable(sample.values())):
            self._needs_stronger_rule = True
            sample = {stop: self._runs_at(stop) for stop in sampled}

        objectives = [[run.objective for run in runs] for runs in sample.values()]
        views = _views_for(scene, objectives)
        if self.picks_start:
            views = tuple(_around_starts(view, start_panel(movie.section.panels)) for view in views)
        self._chosen, self._edits = ViewSettings(view=views), scene.edits
        every = [objective for own in objectives for objective in own]
        units = "original" if is_original(every, scene.settings.units) else "scaled"
        self._figure = replace(scene.settings, units=units)
        self._sample = {stop: self._scene(stop, runs) for stop, runs in sample.items()}

    def __len__(self) -> int:
        return len(self.settings)

    @property
    def sample(self) -> list[Scene]:
        return list(self._sample.values())

    @property
    def peers(self) -> list[ShownRun]:
        """The runs that set the limits: never one that leaves or swings wide, if any other will."""
        runs = [shown for scene in self.sample for shown in scene.context.runs]
        return list(filter(_is_calm, runs)) or runs

    @property
    def calmest(self) -> Scene:
        return max(self.sample, key=lambda scene: sum(map(_is_calm, scene.context.runs)))

    def scenes(self) -> Iterator[Scene]:
        for stop in range(len(self)):
            yield self._sample.get(stop) or self._scene(stop, self._runs_at(stop))

    def first_position(self, slider: Slider) -> int:
        """That of the value nearest to the one which the figure has without its sliders."""
        own = [_value_in(run, slider.name) for run in self._runs]
        value = next((value for value in own if value is not None), None)
        if value in slider.values:
            return slider.values.index(value)
        gaps = [_gap(value, other) for other in slider.values]
        return gaps.index(min(gaps))

    def _starts(self, movie: Movie) -> tuple[tuple[float, ...], ...]:
        others = math.prod(len(own.values) or 1 for own in movie.settings.slider) * len(self._runs)
        count = min(_STARTS, max(_STARTS_BESIDE_A_SLIDER // others, FEWEST_STARTS))
        return grid_of_starts(start_panel(movie.section.panels), count)

    def _highest_start(self) -> int:
        """The stop that the loss axis must reach up to, where the reader picks the start."""
        if not self.picks_start:
            return 0
        with np.errstate(all="ignore"):
            losses = self._runs[0].objective.loss(np.array([own["init"] for own in self.settings]))
        return int(np.where(np.isfinite(losses), losses, -np.inf).argmax())

    def _check_work(self) -> None:
        steps = sum(
            own.get("iterations")
            or own.get("epochs", 0) * run.steps_per_epoch
            or run.origin.method.iterations
            or max(run.iterations, USUAL_ITERATIONS)
            for own in self.settings
            for run in self._runs
        )
        if steps > limits.ITERATIONS:
            raise GdanimError(
                f"the sliders' runs come to {steps:,} iterations, past the limit of "
                f"{limits.ITERATIONS:,}. Give fewer stops, or fewer {option('iterations')}"
            )

    def _runs_at(self, stop: int) -> list[Run]:
        try:
            runs = [self._varied(run, self.settings[stop]) for run in self._runs]
            return side_by_side(
                list(map(by_stronger_rule, runs)) if self._needs_stronger_rule else runs
            )
        except GdanimError as error:
            raise self._at(stop, error) from None

    def _varied(self, run: Run, settings: Mapping[str, Any]) -> Run:
        method = run.origin.method
        unused = unused_by((run.origin.problem, method), settings)
        settings = {name: value for name, value in settings.items() if name not in unused}
        keeps_rate = self.picks_start and len(self.sliders) == 1 and not method.lr and run.lr
        if keeps_rate and run.optimizer and isinstance(method.optimizer, str | None):
            # Where a run ends should follow from its start, and not from a rate chosen anew.
            length = {} if method.epochs else {"iterations": method.iterations or run.iterations}
            alike = vary(run, lr=run.lr, optimizer=run.optimizer.name, **length, **settings)
            if alike.status != "diverged":
                return alike
        return vary(run, **settings) if settings else run

    def _scene(self, stop: int, runs: Sequence[Run]) -> Scene:
        try:
            return Scene(runs, self._figure, self._chosen, edits=self._edits)
        except GdanimError as error:
            raise self._at(stop, error) from None

    def _at(self, stop: int, error: GdanimError) -> GdanimError:
        values = " and ".join(option(*own) for own in self.settings[stop].items())
        return GdanimError(f"where the sliders have {values}: {error}")


def _views_for(scene: Scene, stops: Sequence[Sequence[Objective]]) -> tuple[View, ...]:
    """Of the views that were left to gdanim, only those that suit every stop remain."""
    suited = [[getattr(view, "name", view) for view in default_views(own)] for own in stops]
    has_options = {name for name, _, _ in scene.chosen.set}
    views = [
        view.at_rest()
        for view in scene.views
        if scene.chosen.view or view.name in has_options or all(view.name in own for own in suited)
    ]
    return tuple(views) or (view_class("loss")(),)


def _around_starts(view: View, panel: Panel) -> View:
    """It keeps the window that the starts fill, or its edges would have none to pick."""
    if view.name != getattr(panel.settings, "name", None):
        return view
    ylim = panel.ax.get_ylim() if len(panel.parameters) == 2 else view.ylim
    return replace(view, xlim=panel.ax.get_xlim(), ylim=ylim)


def start_panel(panels: Sequence[Panel]) -> Panel:
    """The one in which a reader picks the start."""
    if not (found := [panel for panel in panels if panel.parameters]):
        raise GdanimError(
            f"{option('slider', 'init')} needs a landscape over the parameters themselves: "
            f"add contour or cost to {option('view')}"
        )
    return max(found, key=lambda panel: len(panel.parameters))


def _is_calm(shown: ShownRun) -> bool:
    if shown.leaves or shown.run.status == "diverged":
        return False
    rows = first_and_spread(shown.framed, 30, 30)
    losses: Floats = shown.run.series("loss", rows)
    return bool(losses.max() - losses.min() <= _OVERSHOOT * (losses[0] - losses.min()))


def _value_in(run: Run, name: str) -> Any:
    """As it was given, or else as it turned out."""
    if name == "init":
        return tuple(run.path[0].tolist())
    used = {"lr": run.lr, "iterations": run.iterations, "scale": run.objective.scaling}
    if run.optimizer:
        used |= {"optimizer": run.optimizer.name, **run.optimizer.hyperparameters}
    given = given_value((run.origin.problem, run.origin.method), name)
    return used.get(name) if given is None else given


def _gap(value: Any, other: Any) -> float:
    is_comparable = not isinstance(value, str) and not isinstance(other, str) and value is not None
    if not is_comparable or callable(other) or np.shape(value) != np.shape(other):
        return math.inf
    return float(np.abs(np.subtract(value, other)).sum())
