"""Which iterations are recorded: the rows of a history, and the stops of a figure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.descent.run import Run

_SHORT_RUN = 40
_MOTION_STOPS = 37
_RUNAWAY_STEP = 5  # times the first


def record(runs: Sequence[Run], at: tuple[int, ...] | str | None) -> list[Run]:
    """Compared runs share their stops, as far as each of them gets."""
    if at == "motion":
        stops = _by_motion(runs)
    elif isinstance(at, tuple):
        stops = list(at)
    else:
        stops = usual_stops(max(run.iterations for run in runs))
    return [
        replace(
            run,
            recorded=tuple(sorted({0, run.iterations, *(t for t in stops if t < run.iterations)})),
        )
        for run in runs
    ]


def usual_stops(last: int) -> list[int]:
    """1–10, every 10 to 100, every 50 to 1000, every 500 to 10,000 and so on."""
    if last <= _SHORT_RUN:
        return list(range(last))
    stops = [*range(10), *range(10, 100, 10)]
    decade = 100
    while decade < last:
        stops += range(decade, 10 * decade, decade // 2)
        decade *= 10
    return stops


def _by_motion(runs: Sequence[Run]) -> list[int]:
    # Each run counts alike, whatever the length of its path and the units of its parameters.
    steps = np.zeros(max(run.iterations for run in runs) + 1)
    for run in runs:
        moves = np.diff(run.path, axis=0) / run.objective.parameter_sizes()
        lengths = np.linalg.norm(moves, axis=1)
        if run.status == "diverged" and len(lengths):  # or its last leaps would take every stop
            lengths[np.logical_or.accumulate(lengths > _RUNAWAY_STEP * lengths[0])] = 0
        steps[1 : len(run.path)] += lengths / (lengths.sum() or 1)
    travelled = np.cumsum(steps)
    marks = np.linspace(0, travelled[-1], _MOTION_STOPS + 1)[1:-1]
    return [int(stop) for stop in np.searchsorted(travelled, marks)]
