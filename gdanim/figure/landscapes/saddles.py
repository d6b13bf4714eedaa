"""Finds a saddle that holds runs up on their way."""

from collections.abc import Iterator

import numpy as np

from gdanim.arrays import Floats, log_spread_over
from gdanim.descent.run import Run
from gdanim.figure.panel import Panel
from gdanim.problems.local_minimum import level_point

_SAMPLES = 40
_LULL = 0.4  # of the slopes before and after
_NEAR = 0.08  # of the panel's sides


def saddle_passed(panel: Panel) -> Floats | None:
    """For a function of two variables."""
    objective = panel.objective
    if objective.model or objective.is_convex or len(objective.names) != 2:
        return None
    for shown in panel.peers:
        for point in _lulls(shown.run, shown.framed):
            level = level_point(objective, point)
            if level is None or (np.abs(level - point) / panel.view_limits.size > _NEAR).any():
                continue
            if np.linalg.det(objective.hessian(level)) < 0 and panel.holds(level):
                return level
    return None


def _lulls(run: Run, count: int) -> Iterator[Floats]:
    """The flattest place that the run came down to and then left by a steeper slope."""
    rows = log_spread_over(count, _SAMPLES)
    slopes = run.series("gradient", rows)
    around = np.minimum(np.maximum.accumulate(slopes), np.maximum.accumulate(slopes[::-1])[::-1])
    with np.errstate(all="ignore"):
        shares = np.nan_to_num(slopes / around, nan=1)
    if shares.min() < _LULL:
        yield run.path[rows[shares.argmin()]]
