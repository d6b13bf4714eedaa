"""The places that a backtracking search tried: those that it refused, and the one that it took."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Mask
from gdanim.descent.line_search import Backtracking
from gdanim.descent.run import Run
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.free_space import LABEL
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps.trial_labels import TrialLabel, TrialLabels

type Place = Callable[[Floats], Floats]  # parameters → data coordinates

_FRAMED_STEPS = 4
_FRAMED_TRIALS = 2  # the last refusals of a step, which are its nearest
_MARGIN = 0.07
_MOST_LABELS = 5


def backtracks(panel: Panel) -> bool:
    """Among several runs, trials would be clutter."""
    run, *others = (shown.run for shown in panel.runs)
    if "lr" not in run.settings and "optimizer" not in run.settings:
        return False  # gdanim chose the search, and its user is teaching something else
    search = run.stepper and run.stepper.line_search
    return isinstance(search, Backtracking) and bool(run.iterations) and not others


def tried_points(run: Run, iteration: int) -> tuple[list[float], Floats]:
    """Each rate in turn, with the one taken last, and the parameters that it leads to."""
    assert run.stepper
    step = run.step(iteration)
    ray, rates = run.stepper.ray(run.path[iteration], step), [*step.trials, step.rate]
    return rates, np.array([ray.end(rate) for rate in rates])


def nearer_trials(panel: Panel) -> Floats:
    """The refused parameters that a panel should make room for."""
    found = [np.empty((0, len(panel.objective.names)))]
    for shown in panel.peers if backtracks(panel) else ():
        if shown.run.stepper:
            for iteration in range(min(shown.run.iterations, _FRAMED_STEPS)):
                found.append(tried_points(shown.run, iteration)[1][-1 - _FRAMED_TRIALS : -1])
    return np.vstack(found)


def holding(axes: Sequence[Axis], places: Floats, growth: float) -> tuple[Axis, ...]:
    """The axes, grown to those of the places that are within `growth` of their spans."""
    lows, highs = np.array([(axis.low, axis.high) for axis in axes]).T
    spans = highs - lows
    is_near = np.maximum(lows - places, places - highs) <= growth * spans
    near = places[is_near.all(axis=1)]
    ends = np.vstack([lows, highs, near - _MARGIN * spans, near + _MARGIN * spans])
    return tuple(
        replace(axis, low=float(own.min()), high=float(own.max()))
        for axis, own in zip(axes, ends.T, strict=True)
    )


class Trials:
    """A trial higher than `ceiling` is drawn at that height, with an arrow in its label."""

    def __init__(
        self, panel: Panel, shown: ShownRun, place: Place, ceiling: float = np.inf
    ) -> None:
        self._panel, self._run, self._place, self._ceiling = panel, shown.run, place, ceiling
        style, words = panel.style, panel.words
        cross = Marker("X", 0.85 * style.em, style.ink, style.panel, 0.7 * style.unit)
        ring = Marker("o", 1.15 * style.em, None, shown.colour, 1.8 * style.unit)
        self._refused, self._taken = panel.stroke(marker=cross), panel.stroke(marker=ring)
        self._taken_text = panel.live_text(style.small, shown.colour, bold=True, halo=True)
        self._refused_texts = [
            panel.live_text(style.small, style.ink, halo=True) for _ in range(_MOST_LABELS)
        ]
        panel.keys += [
            Key(words("refused"), replace(cross, size=0.72 * style.em)),
            Key(words("taken"), replace(ring, size=0.72 * style.em)),
        ]
        for iteration in range(min(self._run.iterations, _FRAMED_STEPS)):
            for label in self._labels(iteration):
                panel.space.add_box(label.centre, label.size)
            panel.space.add_points(panel.to_points(self.places(iteration)), LABEL, 0.4 * style.em)

    def places(self, iteration: int) -> Floats:
        """From the farthest to the one taken."""
        with np.errstate(all="ignore"):
            places = self._place(tried_points(self._run, iteration)[1])
        return np.minimum(places, (np.inf, self._ceiling))

    def at(self, iterations: Sequence[int]) -> Iterator[Artist]:
        """The trials of these steps, with the rates of the first."""
        places = [self.places(iteration) for iteration in iterations]
        refused = [own[:-1][self._are_apart(own[:-1], own[-1])] for own in places]
        yield self._refused.set_points(np.vstack(refused))
        yield self._taken.set_points(np.array([own[-1] for own in places]))
        spare = iter(self._refused_texts)
        for text, (x, y), (width, height), is_taken in self._labels(iterations[0])[:_MOST_LABELS]:
            artist = self._taken_text if is_taken else next(spare)
            yield artist.show(text, (x - width / 2, y - 0.33 * height))

    def _are_apart(self, places: Floats, taken: Floats) -> Mask:
        """Crosses that lay on the point taken would say that it was refused."""
        panel = self._panel
        offsets = panel.to_points(places) - panel.to_points(taken)
        return np.asarray(np.hypot(*offsets.T) > 0.5 * panel.style.em)

    def _labels(self, iteration: int) -> list[TrialLabel]:
        panel, words = self._panel, self._panel.words
        rates, places = tried_points(self._run, iteration)[0][::-1], self.places(iteration)[::-1]
        texts = [
            f"{words.notation.rate} = {words.numerals.short(rate, 3)}" + " ↑" * is_pinned
            for rate, is_pinned in zip(rates, (places[:, 1] == self._ceiling).tolist(), strict=True)
        ]
        path = self._place(self._run.path[max(iteration - 8, 0) : iteration + 2])
        return TrialLabels(panel, panel.to_points(places), panel.to_points(path)).placed(texts)
