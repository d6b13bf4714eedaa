"""Finds compared runs whose paths would hide each other on one landscape."""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import evenly_along, share_near, spread_over
from gdanim.figure.shown_run import ShownRun

_RUNS = (3, 4, 6)  # fill a grid. Two can be told apart by their heads, and more have no room
_NEAR = 0.025  # of the way that the paths cover
_HIDDEN_SHARE = 0.85
_SAMPLES = 120


def paths_coincide(runs: Sequence[ShownRun]) -> bool:
    """As those of several rates do on a round bowl, or of several optimizers in one valley."""
    objectives = {shown.run.objective.key for shown in runs}
    if len(runs) not in _RUNS or len(objectives) > 1 or runs[0].run.path.shape[1] != 2:
        return False
    paths = [own.run.path[_shape_rows(own.framed)] for own in runs]
    spans = runs[0].run.objective.balanced_spans()
    size = np.ptp(np.vstack(paths) / spans, axis=0).max()
    if not 0 < size < np.inf:
        return False
    lines = [evenly_along(path / spans / size, _SAMPLES) for path in paths]
    hidden = [
        any(share_near(line, other, _NEAR) >= _HIDDEN_SHARE for other in lines if other is not line)
        for line in lines
    ]
    return sum(hidden) > len(runs) / 2


def _shape_rows(count: int) -> list[int]:
    return sorted({*range(min(count, 100)), *spread_over(count, 100)})
