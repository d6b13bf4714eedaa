"""Maps a frame to a position along the descent: a whole iteration, or part of a step past one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gdanim.arrays import spread_over

_READING_SECONDS = 0.2  # numbers that change faster than this can't be read


@dataclass(frozen=True)
class Moment:
    position: float
    named: int  # the iteration whose numbers are printed: always one that has been reached

    @classmethod
    def at(cls, iteration: int) -> "Moment":
        return cls(float(iteration), iteration)

    @property
    def named_step(self) -> float:
        """A position within the step that leaves the named iteration, or else that led to it."""
        return self.position if self.position < self.named + 1 else self.named


@dataclass(frozen=True)
class Timeline:
    moments: tuple[Moment, ...]  # one for each frame
    stops: tuple[int, ...]  # the frames that show a recorded iteration


def pace(recorded: Sequence[int], frames: int, fps: int) -> Timeline:
    """Give each recorded iteration a frame, as far as they go, and ease between them."""
    shown = [recorded[index] for index in spread_over(len(recorded), frames)]
    if len(shown) == 1:
        return Timeline((Moment.at(shown[0]),) * frames, (frames - 1,))
    stops = spread_over(frames, len(shown)).tolist()
    hold = max(1, round(_READING_SECONDS * fps))
    moments = [Moment.at(shown[0])]
    for (start, end), (first, last) in zip(pairwise(shown), pairwise(stops), strict=True):
        count = last - first
        for frame in range(1, count):
            position = start + (end - start) * _ease(frame / count)
            if end - start > 2 * count:  # with iterations to spare, each frame shows a real one
                position = float(round(position))
            is_due = frame % hold == 0 and count - frame >= hold
            moments.append(Moment(position, int(position) if is_due else moments[-1].named))
        moments.append(Moment.at(end))
    return Timeline(tuple(moments), tuple(stops))


def _ease(share: float) -> float:
    return share * share * (3 - 2 * share)
