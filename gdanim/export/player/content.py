"""All that the player shows, as plain data. content.d.ts describes it for the script."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim import progress
from gdanim.arrays import spread_over
from gdanim.export.player.wording import header, outcome, rich, slider_name, slider_value
from gdanim.figure.shown_run import counts_epochs
from gdanim.figure.starts import place_of
from gdanim.figure.timeline import Moment, Pacing, Timeline
from gdanim.rendering.film import Film
from gdanim.rendering.movie import Movie
from gdanim.rendering.page_layout import STACKED_WIDTH, PageLayout, own_film, wide_size
from gdanim.rendering.recorder import UNITS_PER_EM, Mark, Recorder
from gdanim.rendering.scene import Scene
from gdanim.rendering.slider_stops import SliderStops, start_panel
from gdanim.text.markup import typed
from gdanim.views.settings import ViewSettings

_WORDS = ("play", "pause", "previous", "next", "speed", "iteration", "full_screen", "pick_start")
_ALREADY_NARROW = 1.2 * STACKED_WIDTH
_BUDGET = 300_000  # characters of moving marks in a lone film; each of many gets less
_SHARING = 0.8
_MARK = 20  # what a mark costs beside its data
_FEWEST_FRAMES = 40
_SLOWEST_FPS = 15


def content(movie: Movie) -> dict[str, Any]:
    settings, style, words = movie.settings, movie.style, movie.scene.context.words
    recorder = Recorder(movie.chart.figure.dpi, style.em, 4 * max(movie.size))
    timeline, shown = (_with_sliders if settings.slider else _plain)(movie, recorder)
    share = len(timeline.moments) / settings.frames
    return shown | {
        "styles": recorder.styles,
        "shapes": recorder.shapes,
        "images": recorder.images,
        "em": UNITS_PER_EM,
        "steps": timeline.stops,
        "rests": [at for at, own in enumerate(timeline.moments) if own.position == own.iteration],
        "fps": max(share * settings.fps, min(settings.fps, _SLOWEST_FPS)),
        "pause": None if settings.slider or settings.no_loop else settings.pause,
        "title": rich(typed(settings.title), style.bold),
        "language": settings.lang,
        "words": {word: words(word) for word in _WORDS},
        "colours": {"paper": style.paper, "ink": style.ink, "accent": style.colour(0)},
    }


def _plain(movie: Movie, recorder: Recorder) -> tuple[Timeline, dict[str, Any]]:
    every, stops = movie.timeline.moments, movie.timeline.stops
    count = _affordable_frames(movie, 1)
    kept = np.union1d(stops, spread_over(len(every), count)).tolist()
    timeline = Timeline(
        tuple(every[at] for at in kept), tuple(np.searchsorted(kept, stops).tolist())
    )
    scene, views = movie.scene, [view.at_rest() for view in movie.scene.views]
    if views == scene.views:
        films = [own_film(movie, recorder, timeline.moments)]
    else:
        runs = [shown.run for shown in scene.context.runs]
        scene = Scene(runs, scene.settings, ViewSettings(view=tuple(views)))
        films = [PageLayout(movie, recorder, [], is_stacked=False).film(scene, timeline.moments)]
    if _needs_stacking(movie):
        films.append(PageLayout(movie, recorder, [], is_stacked=True).film(scene, timeline.moments))
    packer = _Packer(recorder)
    shown = header(scene, timeline.moments) | {"films": list(map(packer.packed, films))}
    return timeline, {"scenes": [shown], "sliders": []}


def _with_sliders(movie: Movie, recorder: Recorder) -> tuple[Timeline, dict[str, Any]]:
    stops, packer, scenes = SliderStops(movie), _Packer(recorder), []
    layouts = [
        PageLayout(movie, recorder, stops.peers, is_stacked=is_stacked)
        for is_stacked in [False, True][: 1 + _needs_stacking(movie)]
    ]
    for layout in layouts:
        layout.film(stops.calmest, [Moment(0)])  # the first scene frames the Axes

    # A rate stretches time, so only logarithmic time suits every stop.
    longest = max(stops.sample, key=lambda scene: scene.recorded[-1] / _steps_per_tick(scene))
    frames = max(_affordable_frames(movie, len(stops)), len(longest.recorded))
    pacing = Pacing(longest.recorded[-1], [])
    timeline = pacing.timeline(longest.recorded, min(frames, movie.settings.frames))
    texts: list[dict[Any, Any]] = [{} for _ in stops.sliders]
    for number, (scene, chosen) in enumerate(zip(stops.scenes(), stops.settings, strict=True), 1):
        moments = _own_moments(timeline, scene, _steps_per_tick(scene) / _steps_per_tick(longest))
        films = [packer.packed(layout.film(scene, moments)) for layout in layouts]
        scenes.append(header(scene, moments) | {"films": films, "outcome": outcome(scene)})
        for own, (name, value) in zip(texts, chosen.items(), strict=True):
            own[value] = own.get(value) or slider_value(scene, name, value)
        progress.report("Drawing", number, len(stops))

    sliders = [
        {
            "name": slider_name(movie.scene, slider.name),
            "texts": [own[value] for value in slider.values],
            "first": stops.first_position(slider),
            "picks": [_picks(layout, recorder, slider.values) for layout in layouts]
            if stops.picks_start and slider.name == "init"
            else None,
        }
        for slider, own in zip(stops.sliders, texts, strict=True)
    ]
    return timeline, {"scenes": scenes, "sliders": sliders}


def _needs_stacking(movie: Movie) -> bool:
    return wide_size(movie)[0] > _ALREADY_NARROW * movie.style.em


def _affordable_frames(movie: Movie, films: int) -> int:
    """Fewer where they are heavy or many, unless the user has said how many."""
    settings = movie.settings
    if "frames" in settings.changed():
        return settings.frames
    probes = [movie.timeline.moments[at] for at in spread_over(settings.frames, 5)]
    probe = Recorder(movie.chart.figure.dpi, movie.style.em, 4 * max(movie.size))
    still = [view for view in movie.scene.views if view == view.at_rest()]
    panels = [panel for panel in movie.section.panels if panel.settings in still]
    moving = (artist for moment in probes for panel in panels for artist in panel.moving(moment))
    cost = sum(_MARK + len(str(data)) for _, data in set(probe.record(moving))) / len(probes)
    return int(np.clip(_BUDGET / films**_SHARING / (cost or 1), _FEWEST_FRAMES, settings.frames))


def _steps_per_tick(scene: Scene) -> int:
    """Where epochs keep time, a slider stays at the same epoch."""
    runs = [shown.run for shown in scene.context.runs]
    return max(run.steps_per_epoch for run in runs) if counts_epochs(runs) else 1


def _own_moments(timeline: Timeline, scene: Scene, pace: float) -> list[Moment]:
    """A scene that ends early waits at its end, and the last frame always shows the whole path."""
    end = Moment(scene.recorded[-1])
    moments = [
        replace(own, position=own.position if pace == 1 else int(own.position * pace + 1e-9))
        for own in timeline.moments[:-1]
    ]
    return [own if own.position < end.position else end for own in moments] + [end]


def _picks(
    layout: PageLayout, recorder: Recorder, starts: Sequence[tuple[float, ...]]
) -> dict[str, Any]:
    panel, scale = start_panel(layout.panels), recorder.units_per_pixel
    return {
        "area": np.multiply(scale, panel.ax.bbox.extents).round().tolist(),
        "places": [(scale * place_of(panel, start)).round().tolist() for start in starts],
    }


class _Packer:
    """Writes each mark once. From then on it is a number: how many new marks came before it."""

    def __init__(self, recorder: Recorder) -> None:
        self._scale = recorder.units_per_point
        self._numbers: dict[Mark, int] = {}

    def packed(self, film: Film) -> dict[str, Any]:
        return {
            "size": [round(side * self._scale) for side in film.size],
            "ground": self._marks(film.ground),
            "depths": [depth for depth, _ in film.frames],
            "frames": [self._marks(marks) for _, marks in film.frames],
        }

    def _marks(self, marks: Sequence[Mark]) -> list[Mark | int]:
        packed: list[Mark | int] = []
        for mark in marks:
            count = len(self._numbers)
            number = self._numbers.setdefault(mark, count)
            packed.append(mark if number == count else number)
        return packed
