"""All that the player shows, as plain data. content.d.ts describes it for the script."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdanim import progress
from gdanim.export.player.wording import header, outcome, rich, slider_name, slider_value
from gdanim.figure.landscapes.starts import place_of
from gdanim.figure.timeline import Moment, Timeline
from gdanim.rendering.movie import Movie
from gdanim.rendering.scene import Scene
from gdanim.rendering.web.page_layout import STACKED_WIDTH, PageLayout, own_recording, wide_size
from gdanim.rendering.web.page_time import SharedClock, frame_rate, plain_timeline
from gdanim.rendering.web.recorder import UNITS_PER_EM, Mark, Recorder
from gdanim.rendering.web.recording import Recording
from gdanim.rendering.web.slider_stops import SliderStops, start_panel
from gdanim.text.markup import typed
from gdanim.views.settings import ViewSettings

_WORDS = (
    *("player", "play", "pause", "previous", "next"),
    *("speed", "iteration", "full_screen", "pick_start"),
)
_ALREADY_NARROW = 1.2 * STACKED_WIDTH


def content(movie: Movie) -> dict[str, Any]:
    settings, style, words = movie.settings, movie.style, movie.scene.context.words
    recorder = Recorder(movie.chart)
    timeline, shown = (_with_sliders if settings.slider else _plain)(movie, recorder)
    return shown | {
        "styles": recorder.styles,
        "shapes": recorder.shapes,
        "images": recorder.images,
        "em": UNITS_PER_EM,
        "steps": timeline.stops,
        "rests": timeline.rests,
        "fps": frame_rate(settings, len(timeline.moments)),
        "pause": None if settings.slider or settings.no_loop else settings.pause,
        "title": rich(typed(settings.title), style.bold),
        "language": settings.lang,
        "words": {word: words(word) for word in _WORDS},
        "colours": {"paper": style.paper, "ink": style.ink, "accent": style.colour(0)},
    }


def _plain(movie: Movie, recorder: Recorder) -> tuple[Timeline, dict[str, Any]]:
    timeline = plain_timeline(movie)
    scene, views = movie.scene, [view.at_rest() for view in movie.scene.views]
    if views == scene.views:
        recordings = [own_recording(movie, recorder, timeline.moments)]
    else:
        runs = [shown.run for shown in scene.context.runs]
        at_rest = ViewSettings(view=tuple(views))
        scene = Scene(runs, scene.settings, at_rest, edits=scene.edits)
        movie.notify_of_figure_additions("a page with a surface that would turn")
        recordings = [
            PageLayout(movie, recorder, [], is_stacked=False).record(scene, timeline.moments)
        ]
    if _needs_stacking(movie) and not movie.has_figure_additions:
        recordings.append(
            PageLayout(movie, recorder, [], is_stacked=True).record(scene, timeline.moments)
        )
    packer = _Packer(recorder)
    shown = header(scene, timeline.moments) | {"recordings": list(map(packer.packed, recordings))}
    return timeline, {"scenes": [shown], "sliders": []}


def _with_sliders(movie: Movie, recorder: Recorder) -> tuple[Timeline, dict[str, Any]]:
    movie.notify_of_figure_additions("a page with sliders")
    stops, packer, scenes = SliderStops(movie), _Packer(recorder), []
    layouts = [
        PageLayout(movie, recorder, stops.peers, is_stacked=is_stacked)
        for is_stacked in ((False, True) if _needs_stacking(movie) else (False,))
    ]
    for layout in layouts:
        layout.record(stops.calmest, [Moment(0)])  # the first scene frames the Axes

    clock = SharedClock(movie, stops)
    longest = clock.timeline.moments[-1].position
    texts: list[dict[Any, Any]] = [{} for _ in stops.sliders]
    for number, (scene, chosen) in enumerate(zip(stops.scenes(), stops.settings, strict=True), 1):
        moments = clock.moments(scene)
        recordings = [packer.packed(layout.record(scene, moments)) for layout in layouts]
        scenes.append(
            header(scene, moments) | {"recordings": recordings, "outcome": outcome(scene, longest)}
        )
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
    return clock.timeline, {"scenes": scenes, "sliders": sliders}


def _needs_stacking(movie: Movie) -> bool:
    return wide_size(movie)[0] > _ALREADY_NARROW * movie.style.em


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

    def packed(self, recording: Recording) -> dict[str, Any]:
        return {
            "size": [round(side * self._scale) for side in recording.size],
            "background": self._marks(recording.background),
            "depths": [depth for depth, _ in recording.frames],
            "frames": [self._marks(marks) for _, marks in recording.frames],
        }

    def _marks(self, marks: Sequence[Mark]) -> list[Mark | int]:
        packed: list[Mark | int] = []
        for mark in marks:
            count = len(self._numbers)
            number = self._numbers.setdefault(mark, count)
            packed.append(mark if number == count else number)
        return packed
