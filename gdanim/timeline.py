"""Maps a frame to a position along the descent: a whole iteration, or part of a step past one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gdanim.arrays import spread_over


@dataclass(frozen=True)
class Timeline:
    positions: tuple[float, ...]  # one for each frame
    stops: tuple[int, ...]  # the frames that show a recorded iteration


def pace(recorded: Sequence[int], frames: int) -> Timeline:
    """Give each recorded iteration a frame, as far as they go, and ease between them."""
    shown = [recorded[index] for index in spread_over(len(recorded), frames)]
    if len(shown) == 1:
        return Timeline((float(shown[0]),) * frames, (frames - 1,))
    stops = spread_over(frames, len(shown)).tolist()
    positions = [float(shown[0])]
    for (start, end), (first, last) in zip(pairwise(shown), pairwise(stops), strict=True):
        count = last - first
        for frame in range(1, count + 1):
            position = start + (end - start) * _ease(frame / count)
            # With iterations to spare, each frame shows a real one: the very one that it names.
            positions.append(float(round(position)) if end - start > 2 * count else position)
    return Timeline(tuple(positions), tuple(stops))


def _ease(share: float) -> float:
    return share * share * (3 - 2 * share)
