"""Maps each frame to a moment of the descent, giving most frames to where the picture changes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from gdanim.arrays import Floats, Indices, spread_over

_KNOTS = 240
_EARLY = 10  # iterations: time runs evenly well before this, and logarithmically after
_MOTION_POWER = 0.6  # below 1, so that a descent that slows down is still seen to slow down
_INVISIBLE = 0.003  # of a panel's side
FEW_STEPS = 40  # so short a run is read step by step, and rests at each
NAMED_STEPS = 9  # of a longer run: the header has room to name only its first steps
_PLAIN_STEP, _LEAP = 0.05, 0.12  # of a panel's side
_ZIGZAG = 3  # a step across a valley counts so many times, since it passes far below both its ends
_REST, _BRIEF_REST = 0.55, 0.25  # of a step's frames, in a short run and in a long one
_LONGEST_STEP = 0.06  # of the action: while a step is under way, the printed numbers are behind
_UNEVENNESS = 1.3  # where few steps can be seen, one may take this many times their mean
_EVENING_ROUNDS = 4
_EASING = 0.7
_EASED_FRAMES = 4  # a step with this many frames starts and ends gently
_RESTING_FRAMES = 8  # and with this many it has time to rest


@dataclass(frozen=True)
class Moment:
    """All that a frame depends on."""

    position: float  # an iteration, or part of the step past one
    progress: float = 1.0  # the share of the animation that has passed
    traces: tuple[int, ...] = ()  # the earlier iterations that a still shows faintly
    is_named: bool = False  # a long run's step is under way, and plain and slow enough to say so

    @property
    def iteration(self) -> int:
        """The last one that the picture has reached. Its numbers are those that are printed."""
        return int(self.position)


@dataclass(frozen=True)
class Motion:
    """Where something is at each of some iterations, in shares of its panel's sides."""

    places: Callable[[Floats], Floats]
    weight: float = 1.0


@dataclass(frozen=True)
class Timeline:
    moments: tuple[Moment, ...]  # one for each frame
    stops: tuple[int, ...]  # the frames that show a recorded iteration

    @property
    def rests(self) -> list[int]:
        """One frame for each whole iteration that is shown with no step under way."""
        whole = (at for at, own in enumerate(self.moments) if own.position == own.iteration)
        return sorted({self.moments[at].position: at for at in (*whole, *self.stops)}.values())

    def at(self, iteration: float) -> Moment:
        """The moment at which the animation reaches this iteration."""
        passed = sum(moment.position < iteration for moment in self.moments)
        return Moment(iteration, min(passed / (len(self.moments) - 1), 1))


class Pacing:
    """How much of the action has passed by each iteration."""

    def __init__(self, last: int, motions: Sequence[Motion]) -> None:
        self._motions = motions
        logs = np.linspace(np.log(_EARLY), np.log(last + _EARLY), _KNOTS)
        self._knots = np.unique(np.r_[0, np.round(np.exp(logs) - _EARLY), last])
        travel = np.zeros(len(self._knots) - 1)
        for motion in motions:
            travel += motion.weight * _shares_of_travel(motion.places(self._knots))
        spans = np.diff(np.log(self._knots + _EARLY))
        action = travel**_MOTION_POWER * spans ** (1 - _MOTION_POWER) if travel.any() else spans
        action = _evened(action, np.diff(self._knots))
        # A trace of even time keeps it strictly rising.
        self._passed = np.cumsum(np.r_[0, action / (action.sum() or 1) + 1e-9 * spans])

    def passed(self, iterations: Sequence[float] | Floats) -> Floats:
        return np.asarray(np.interp(iterations, self._knots, self._passed))

    def iterations(self, passed: Floats) -> Floats:
        return np.asarray(np.interp(passed, self._passed, self._knots))

    def spaced(self, count: int) -> list[int]:
        """At most this many iterations from the first to the last, with equal action between."""
        found = self.iterations(np.linspace(0, self._passed[-1], count))
        return sorted(set(found.round().astype(int).tolist()))

    def timeline(self, recorded: Sequence[int], frames: int) -> Timeline:
        """Each recorded iteration gets a frame, as far as they go."""
        shown = [recorded[index] for index in spread_over(len(recorded), frames)]
        if len(shown) == 1:
            positions, stops = [float(shown[0])] * frames, np.array([frames - 1])
        else:
            stops = _stop_frames(self.passed(shown), frames)
            positions = [float(shown[0])]
            for (start, end), count in zip(pairwise(shown), np.diff(stops).tolist(), strict=True):
                positions += [*self._between(start, end, count).tolist(), float(end)]
        moments = [Moment(at, frame / (frames - 1)) for frame, at in enumerate(positions)]
        if self._knots[-1] > FEW_STEPS:
            moments = list(self._with_true_steps(moments))
        return Timeline(tuple(moments), tuple(stops.tolist()))

    def _with_true_steps(self, moments: Sequence[Moment]) -> Iterator[Moment]:
        """Half-way through a long step, the picture is nowhere near the printed numbers. So the
        header must name that step, or else the picture takes it at once.
        """
        lengths = self._lengths({own.iteration for own in moments if own.position % 1})
        for iteration, group in groupby(moments, lambda own: own.iteration):
            step, length = list(group), lengths.get(iteration, 0)
            if iteration < NAMED_STEPS and length > _PLAIN_STEP and len(step) >= _RESTING_FRAMES:
                parts = _eased(np.arange(len(step)) / len(step), _BRIEF_REST).tolist()
                for moment, part in zip(step, parts, strict=True):
                    yield replace(moment, position=iteration + part, is_named=part > 0)
            elif length > _LEAP:
                yield from (replace(moment, position=float(iteration)) for moment in step)
            else:
                yield from step

    def _lengths(self, steps: Collection[int]) -> dict[int, float]:
        """The furthest that each of these steps moves anything, in shares of a panel's side."""
        lengths, times = np.zeros(len(steps)), np.add.outer(list(steps), (0.0, 1.0, 2.0)).ravel()
        for motion in self._motions if steps else ():
            moves = _moves(motion.places(times))
            own, following = moves[::3], moves[1::3]
            turns_back = np.vecdot(own, following) < 0
            lengths = np.maximum(
                lengths, np.abs(own).max(axis=1) * np.where(turns_back, _ZIGZAG, 1)
            )
        return dict(zip(steps, lengths.tolist(), strict=True))

    def _between(self, start: int, end: int, frames: int) -> Floats:
        first, last = self.passed([start, end])
        positions = self.iterations(np.linspace(first, last, frames + 1)[1:-1]).clip(start, end)
        if end - start >= 1.5 * frames:  # with iterations to spare, each frame shows a real one
            return positions.round()
        if frames >= _EASED_FRAMES * (end - start):
            whole, part = np.divmod(positions, 1)
            rests = self._knots[-1] <= FEW_STEPS and frames >= _RESTING_FRAMES
            positions = whole + _eased(part, _REST * rests)
        return positions


def _eased(shares: Floats, rest: float) -> Floats:
    """The part of a step that is done after each share of its time."""
    parts = (shares - rest).clip(min=0) / (1 - rest)
    eased: Floats = parts - _EASING * np.sin(2 * np.pi * parts) / (2 * np.pi)
    return eased


def _evened(action: Floats, steps: Floats) -> Floats:
    """No step takes much more than its share, though one leap may be most of the way."""
    seen = steps[action > _LONGEST_STEP / 10 * action.sum()].sum()
    most = steps * max(_LONGEST_STEP, _UNEVENNESS / max(seen, 1))
    for _ in range(_EVENING_ROUNDS):
        action = np.minimum(action, most * action.sum())
    return action


def _moves(places: Floats) -> Floats:
    """From each row to the next, as far as they can be seen."""
    moves: Floats = np.nan_to_num(np.diff(places.clip(-0.05, 1.05), axis=0))
    return moves


def _shares_of_travel(places: Floats) -> Floats:
    """Of each stretch between knots. It is none once what remains can't be seen."""
    is_out = np.abs(places - 0.5) > 0.55  # as a runaway is, which swings from side to side unseen
    steps = np.abs(_moves(places) * ~(is_out[:-1] & is_out[1:])).max(axis=1)
    remaining = np.cumsum(steps[::-1])[::-1]
    shares: Floats = steps * (remaining > _INVISIBLE) / max(steps.sum(), 0.1)
    return shares


def _stop_frames(passed: Floats, frames: int) -> Indices:
    """Frames in proportion to the action, but at least one for each stretch."""
    wanted = np.diff(passed) + 1e-12
    is_least = np.zeros(len(wanted), bool)
    while True:
        scale = (frames - 1 - is_least.sum()) / wanted[~is_least].sum()
        short = ~is_least & (wanted * scale < 1 - 1e-9)
        if not short.any():
            break
        is_least |= short
    spare = np.where(is_least, 0, np.maximum(wanted * scale - 1, 0))
    stops: Indices = np.arange(len(passed)) + np.cumsum(np.r_[0, spare]).round().astype(np.intp)
    return stops
