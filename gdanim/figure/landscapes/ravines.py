"""With equal units, the way along a level ravine would be a thin band in a tall panel."""

from collections.abc import Sequence

import numpy as np

from gdanim.descent.line_search import Backtracking
from gdanim.figure.landscapes.landscape import FAR_APART
from gdanim.figure.shown_run import ShownRun

_FLAT = 2.5  # the paths' width over their height
_NARROW = 3.5  # the curvature across over that along


def follow_level_ravine(runs: Sequence[ShownRun], limits: Sequence[Sequence[float] | None]) -> bool:
    """Of a user's function of two variables. `limits` are any that they gave for x and for y."""
    objective, targets = runs[0].run.objective, [own.run.target for own in runs]
    is_plain = len(objective.names) == 2 and not (objective.model or objective.window)
    is_plain &= all(own.run.objective.key == objective.key for own in runs)
    if not is_plain or have_marks_aside(runs) or any(own is None for own in targets):
        return False
    points = np.vstack([*(own.usual_points for own in runs), np.array(targets)])
    width, height = (np.ptp(given or own) for given, own in zip(limits, points.T, strict=True))
    with np.errstate(all="ignore"):
        along, across = np.diag(objective.hessian(points[-1]))
        return bool(_FLAT * height < width < FAR_APART * height and across > _NARROW * along)


def have_marks_aside(runs: Sequence[ShownRun]) -> bool:
    """Refused trials and Newton's ellipses lie well off the path."""
    steppers = [own.run.stepper for own in runs if own.run.stepper]
    return any(
        isinstance(own.line_search, Backtracking) or own.optimizer.is_second_order
        for own in steppers
    )
