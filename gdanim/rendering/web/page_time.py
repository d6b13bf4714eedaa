"""Which moments a web page records. It has fewer frames where they are heavy, or runs many."""

from dataclasses import replace

import numpy as np

from gdanim.arrays import spread_over
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import counts_epochs
from gdanim.figure.timeline import Moment, Pacing, Timeline
from gdanim.rendering.movie import Movie
from gdanim.rendering.scene import Scene
from gdanim.rendering.web.recorder import Recorder
from gdanim.rendering.web.slider_stops import SliderStops

# In characters of moving marks, which stand for both bytes and time.
_BUDGET = 300_000  # of a lone recording
_CEILING = 2_400_000  # of all recordings together
_MARK = 20  # what a mark costs beside its data

_SHARING = 0.87  # each of n recordings gets the budget over n to this power
_FEW_FRAMES, _FEWEST_FRAMES = 40, 12  # short of the ceiling, and at all
_SLOW_FPS = 15
_BRIEF_SECONDS = 4


def plain_timeline(movie: Movie) -> Timeline:
    """The movie's own, thinned between its recorded iterations."""
    moments, stops = movie.timeline.moments, movie.timeline.stops
    kept = np.union1d(stops, spread_over(len(moments), _affordable_frames(movie, 1))).tolist()
    return Timeline(tuple(moments[at] for at in kept), tuple(np.searchsorted(kept, stops).tolist()))


def frame_rate(settings: FigureSettings, frames: int) -> float:
    """A thinned recording gets shorter rather than jerky, until it would be too brief to follow."""
    lasting_as_long = settings.fps * frames / settings.frames
    return max(lasting_as_long, min(settings.fps, _SLOW_FPS, frames / _BRIEF_SECONDS))


class SharedClock:
    """A frame shows the same iteration at every stop or, where epochs keep time, the same epoch."""

    def __init__(self, movie: Movie, stops: SliderStops) -> None:
        longest = max(stops.sample, key=lambda scene: scene.recorded[-1] / _steps_in_a_unit(scene))
        self._steps = _steps_in_a_unit(longest)
        frames = _affordable_frames(movie, len(stops))
        if "at" in longest.context.runs[0].run.settings:
            frames = min(max(frames, len(longest.recorded)), movie.settings.frames)
        # A rate stretches time, so only logarithmic time suits every stop.
        self.timeline = Pacing(longest.recorded[-1], []).timeline(longest.recorded, frames)

    def moments(self, scene: Scene) -> list[Moment]:
        """A scene that ends early waits there, and the last frame always shows the whole path."""
        end, steps = Moment(scene.recorded[-1]), _steps_in_a_unit(scene)
        moments = [
            own
            if steps == self._steps
            else replace(own, position=own.position * steps // self._steps)
            for own in self.timeline.moments[:-1]
        ]
        return [own if own.position < end.position else end for own in moments] + [end]


def _steps_in_a_unit(scene: Scene) -> int:
    runs = [shown.run for shown in scene.context.runs]
    return max(run.steps_per_epoch for run in runs) if counts_epochs(runs) else 1


def _affordable_frames(movie: Movie, recordings: int) -> int:
    asked = movie.settings.frames
    if "frames" in movie.settings.changed():
        return asked
    still = [view for view in movie.scene.views if view == view.at_rest()]
    panels = [panel for panel in movie.section.panels if panel.settings in still]
    probes = [movie.timeline.moments[at] for at in spread_over(asked, 5)]
    marks = Recorder(movie.chart).record(
        artist for moment in probes for panel in panels for artist in panel.moving(moment)
    )
    cost = sum(_MARK + len(str(data)) for _, data in set(marks)) / len(probes) or 1
    few = min(_FEW_FRAMES, _CEILING / recordings / cost)
    return int(min(max(_BUDGET / recordings**_SHARING / cost, few, _FEWEST_FRAMES), asked))
