"""A run made of the iterates from someone else's loop, on the scale that the loop worked in."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.checks import described
from gdanim.data.scaling import SCALES
from gdanim.descent.descend import retrace
from gdanim.descent.origin import Origin
from gdanim.descent.recipe import Prepared, prepare
from gdanim.descent.recording import record
from gdanim.descent.run import Run
from gdanim.errors import GdanimError, notify
from gdanim.phrases import counted, listed
from gdanim.problems.objective import Objective
from gdanim.spelling import option

_STEP_TOLERANCE = 2e-5  # loose enough for a loop in single precision
# A loop's ending shows its scale if it has arrived on one, and is far off on every other.
_ARRIVED, _FAR = 0.01, 1.0
_ALL_EQUAL = "the iterates are all equal. If your loop updates one array in place, store copies"


def as_path(iterates: Any) -> Floats:
    try:
        rows = iterates.to_numpy() if hasattr(iterates, "iloc") else iterates
        if isinstance(rows, str | Mapping):  # whose letters or keys might pass for numbers
            raise TypeError(described(rows))
        path = np.array([np.ravel(row) for row in rows], dtype=float)
    except (TypeError, ValueError) as error:
        raise GdanimError("the iterates must be rows of numbers, all of one length") from error
    if len(path) < 2 or not path.size:
        raise GdanimError("a replay needs the start and at least one more iterate")
    if len(path) - 1 > limits.ITERATIONS:
        raise GdanimError(f"the iterates are past the limit of {limits.ITERATIONS:,} iterations")
    if not np.isfinite(path[0]).all():
        raise GdanimError("the first iterate, which is the start, must be finite")
    return path


def replayed(path: Floats, origin: Origin, columns: Sequence[object]) -> Run:
    """`columns` are those of a DataFrame of iterates, which may name the parameters."""
    ((origin, objective),) = prepare([replace(origin, label=origin.label or "replay")])
    if path.shape[1] != len(objective.names):
        raise GdanimError(
            f"each iterate needs {counted(len(objective.names), 'number')} "
            f"({listed(objective.names)}), not {path.shape[1]}"
        )
    if set(columns) == set(objective.names):
        path = path[:, [columns.index(name) for name in objective.names]]
    if isinstance(at := origin.method.at, tuple) and max(at) >= len(path):
        raise GdanimError(f"{option('at', max(at))} is past the last iterate, {len(path) - 1}")
    is_open = origin.data is not None and origin.problem.scale is None
    if (path == path[0]).all():
        if is_open:
            raise GdanimError(_ALL_EQUAL)
        notify(_ALL_EQUAL)
    if is_open:
        origin, objective = _on_its_own_scale(path, origin)
    run = replace(retrace(objective, path, origin), label=origin.label)
    return record([run], at)[0]


def _on_its_own_scale(path: Floats, origin: Origin) -> Prepared:
    """The one scale that the iterates themselves bear out. Where there is none, an error."""
    readings: list[Prepared] = []
    for scale in SCALES:
        with suppress(GdanimError):  # such as powers that are too large unscaled
            readings += prepare([replace(origin, problem=origin.problem.updated({"scale": scale}))])
    with np.errstate(all="ignore"):
        stepping = [own for own in readings if _steps_down_the_gradient(own[1], path)]
        # Nobody mixes terms in just gdanim's way unawares, so only a step is evidence of that.
        rivals = stepping or [own for own in readings if not SCALES[own[1].scaling].mixes_terms]
        if stepping and _all_read_alike(stepping, path):
            return stepping[0]
        left = [_remaining_excess(objective, path) for _, objective in rivals]
        near = [own for own, share in zip(rivals, left, strict=True) if share < _FAR]
        if any(share <= _ARRIVED for share in left) and _all_read_alike(near, path):
            return near[0]
    raise GdanimError(
        f"the iterates don't show how your loop scaled the data. Give {option('scale', 'none')} "
        f"for raw data, {option('scale', 'features')} if it standardized x, or "
        f"{option('scale', 'standard')} if it standardized x and y"
    )


def _steps_down_the_gradient(objective: Objective, path: Floats) -> bool:
    """Whether the first step is this gradient times one rate, as with or without momentum."""
    step, gradient = path[0] - path[1], objective.gradient(path[0])
    rate = step @ gradient / (gradient @ gradient)
    is_single = (path[1] == path[1].astype(np.float32)).all()
    precision = float(np.finfo(np.float32 if is_single else np.float64).eps)
    rounding = 2 * precision * (np.abs(path[0]) + np.abs(step).max())
    is_parallel = np.abs(step - rate * gradient) <= _STEP_TOLERANCE * np.abs(step) + rounding
    # With one parameter, or a step that rounding blurs, another gradient would do as well.
    is_telling = len(step) > 1 and np.abs(step).max() > 1000 * rounding.max()
    return bool(is_telling and rate > 0 and is_parallel.all())


def _remaining_excess(objective: Objective, path: Floats) -> float:
    """The last excess loss, as a share of the first or of the least loss, whichever is less."""
    optimum = objective.optimum_near(path[-1]) if np.isfinite(path[-1]).all() else None
    if optimum is None:
        return np.inf
    first, last = objective.excess(path[[0, -1]], optimum)
    least = max(float(objective.loss(optimum)), 1e-4 * objective.loss_scale)  # a fit may be perfect
    return float(last / min(first, least))


def _all_read_alike(readings: Sequence[Prepared], path: Floats) -> bool:
    """As every scale does, for data that is standardized already."""
    first, *others = (objective.loss(path[[0, 1, -1]]) for _, objective in readings)
    return all(np.allclose(other, first, atol=0, equal_nan=True) for other in others)
