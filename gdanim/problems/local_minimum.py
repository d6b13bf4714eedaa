"""Finding the minimum at the bottom of a point's basin, to full precision, if there is one.

BFGS goes down, since with a weak Wolfe search it also follows kinks (Lewis and Overton, 2013).
Newton's method gives the last digits. Probes in many directions then tell a minimum from a saddle,
a pole, an asymptote or the edge of the domain.
"""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats
from gdanim.problems.hessians import newton_steps
from gdanim.problems.objective import Objective

_EPSILON = float(np.finfo(float).eps)
_FARTHEST = 1e15  # a descent that gets this far has no bottom
_MOST_STEPS = 1000
_MOST_RESTARTS = 8
_NEWTON_STEPS = 15
_FADED = 1e-100  # a slope that ends like this has underflowed
_RADII = 10.0 ** np.arange(-15, 1.1, 0.5)  # of the probes, as shares of the point's size


def local_minimum(objective: Objective, point: Floats) -> Floats | None:
    with np.errstate(all="ignore"):
        for _ in range(_MOST_RESTARTS):
            bottom = _descend(objective, point)
            if bottom is None:
                return None
            bottom = refined(objective, bottom)
            probes = _Probes(objective, bottom)
            lower = probes.lower_point()
            if lower is not None:
                point = lower
            elif not probes.show_a_minimum():
                return None
            else:
                return _first_on_floor(objective, point, bottom) if probes.has_floor else bottom
    return None


def refined(objective: Objective, point: Floats) -> Floats:
    """A point that is close to a minimum, with its last digits put right."""
    point = _rounded(objective, point)
    loss, last_length = objective.loss(point), np.inf
    for step, after in newton_steps(objective, point, _MOST_STEPS):
        length, new_loss = np.abs(step).max(), objective.loss(after)
        # So short a step changes the loss by less than the rounding of its terms.
        is_short = length < 1e-7 * _size(point) and np.isfinite(new_loss)
        is_flatter = is_short and _slope(objective, after) < _slope(objective, point) / 2
        if not (0 < length < last_length and (is_flatter or new_loss <= loss + _rounding(loss))):
            break
        point, loss, last_length = after, new_loss, length
        if length < _EPSILON**2:
            break
    return _rounded(objective, point)


def level_point(objective: Objective, point: Floats) -> Floats | None:
    """Roughly where Newton's method leads from here, which may be a saddle or a maximum."""
    with np.errstate(all="ignore"):
        first_slope = _slope(objective, point)
        *_, (_, point) = newton_steps(objective, point, _NEWTON_STEPS)
        return point if _slope(objective, point) <= 1e-6 * first_slope else None


def _rounded(objective: Objective, point: Floats) -> Floats:
    """1 in place of 0.9999999999999998, wherever that is lower, or flatter and as low."""
    neighbours = point + np.outer(np.arange(-8, 9), 4 * _EPSILON * np.maximum(np.abs(point), 1))
    noise = np.nan_to_num(np.ptp(objective.loss(neighbours)))
    short = np.array([float(f"{round(value, 13):.13g}") for value in point.tolist()])
    for chosen in [*np.eye(len(point), dtype=bool), np.ones(len(point), bool)]:
        trial = np.where(chosen, short, point)
        rise, slope = objective.loss(trial) - objective.loss(point), _slope(objective, trial)
        old_slope = _slope(objective, point)
        is_flatter = slope < old_slope or (slope == old_slope and not short[chosen].any())
        if rise < -noise or (is_flatter and rise <= (0 if slope else noise)):
            point = trial
    return point + 0.0  # no negative zero


def _first_on_floor(objective: Objective, start: Floats, bottom: Floats) -> Floats:
    """Where the way from the start reaches a level floor, which the last step may have passed."""
    floor = objective.loss(bottom)
    return _boundary(lambda point: bool(objective.loss(point) <= floor), start, bottom)[1]


def _descend(objective: Objective, point: Floats) -> Floats | None:
    """Where BFGS comes to rest, or None if it never does."""
    loss, gradient = float(objective.loss(point)), objective.gradient(point)
    # The inverse Hessian is kept as root @ root.T, since a kink makes it badly conditioned.
    root, reach = np.eye(len(point)), 1e-6 * _size(point)
    recent = deque([point], maxlen=50)
    for count in range(_MOST_STEPS):
        if not np.isfinite(loss) or _size(point) > _FARTHEST:
            return None
        pull = -root.T @ gradient
        direction = root @ pull
        length = np.abs(direction).max()
        if not gradient @ (direction / length) < 0:
            return point
        # Steps grow gradually, so that none leaps into another basin.
        direction = direction / length * (min(length, reach) if count else reach)
        step, loss, new_gradient = _line_search(objective, point, loss, gradient, direction)
        change = new_gradient - gradient
        point, gradient, reach = point + step, new_gradient, 2 * np.abs(step).max()
        recent.append(point)
        sizes = np.maximum(np.abs(point), 1e-6)
        is_stuck = len(recent) == recent.maxlen and (abs(point - recent[0]) < 1e-8 * sizes).all()
        if is_stuck or (np.abs(step) <= _EPSILON * sizes).all():
            return point
        if (curvature := step @ change) > 0:
            if not count:
                root = root * np.sqrt(step @ step / curvature)
            heading = pull / math.hypot(*pull)
            root = root + np.outer(step, heading / np.sqrt(curvature) - change @ root / curvature)
    return None


def _line_search(
    objective: Objective, point: Floats, loss: float, gradient: Floats, direction: Floats
) -> tuple[Floats, float, Floats]:
    """A step that lowers the loss and flattens the slope, with the loss and gradient after it."""
    best = np.zeros_like(point), loss, gradient
    slope, short, long, rate = float(gradient @ direction), 0.0, np.inf, 1.0
    for _ in range(100):
        step = rate * direction
        new_loss = float(objective.loss(point + step))
        new_gradient = objective.gradient(point + step)
        new_slope = float(new_gradient @ direction)
        if abs(new_loss - loss) <= _rounding(loss):  # the slope still tells what the loss can't
            is_lower = new_slope <= -0.9 * slope
        else:
            is_lower = new_loss < min(loss + 1e-4 * rate * slope, best[1] + _rounding(loss))
        if is_lower and not np.isnan(new_slope):
            best, short = (step, new_loss, new_gradient), rate
            if new_slope >= 0.1 * slope:
                break
        else:
            long = rate
        rate = min(2 * rate, (short + long) / 2)
        if np.array_equal(point + rate * direction, point + step) and np.isfinite(long):
            break
    return best


class _Probes:
    """The loss along rays from a point, from very near to far away."""

    def __init__(self, objective: Objective, point: Floats) -> None:
        self._objective, self._point = objective, point
        count = len(point)
        hessian = np.nan_to_num(objective.hessian(point), posinf=0, neginf=0)
        random = np.random.default_rng(0).normal(size=(4 * (count - 1), count))
        lines = np.vstack([np.eye(count), np.linalg.eigh(hessian)[1].T, random])
        self._rays = np.vstack([lines, -lines]) * _size(point)
        self._loss = float(objective.loss(point))
        points = point + _RADII[:, np.newaxis] * self._rays[:, np.newaxis]
        self._rises = objective.loss(points) - self._loss
        self._jitter = np.abs(self._rises[:, _RADII < 2e-13]).max()
        self._noise = 4 * self._jitter + _rounding(self._loss)
        # A ray is judged by its first change that is more than noise: later ones are other basins.
        is_changed = ~(np.abs(self._rises) <= self._noise) & (objective.resolution <= _RADII)
        self._is_level = ~is_changed.any(axis=1)
        self._is_one_sided = self._is_level & ~np.roll(self._is_level, len(lines))
        rays, first = np.arange(len(self._rays)), is_changed.argmax(axis=1)
        self._first_points = points[rays, first]
        self._first_rises = np.where(self._is_level, 0, self._rises[rays, first])

    @property
    def has_floor(self) -> bool:
        return bool(self._is_one_sided.any())

    def lower_point(self) -> Floats | None:
        if not np.isfinite(self._jitter):
            return None
        if (self._first_rises < 0).any():
            return np.asarray(self._first_points[np.nanargmin(self._first_rises)])
        # The way down along a kink can be too narrow for any ray, but a fresh descent finds it.
        again = _descend(self._objective, self._point + 1e-6 * self._rays[-1])
        blur = self._objective.resolution * _size(self._point)
        if again is None or np.abs(again - self._point).max() < blur:
            return None
        return again if self._objective.loss(again) < self._loss - self._noise else None

    def show_a_minimum(self) -> bool:
        if not np.isfinite(self._jitter):
            return False  # the edge of the domain
        nearby_rise = np.nanmax(self._rises[:, _RADII < 2e-3])
        if self._jitter > max(0.1 * nearby_rise, 1e-6 * max(abs(self._loss), 1)):
            return False  # a pole
        if self._is_level.all():  # a floor, or too far from any minimum to have a slope
            return self._objective.is_convex
        return all(map(self._is_floor, self._rays[self._is_one_sided]))

    def _is_floor(self, ray: Floats) -> bool:
        """Tell the floor of max(0, x), which has an edge, from the tail of exp(x), which fades."""

        def slope(point: Floats) -> float:
            return abs(float(self._objective.gradient(point) @ ray))

        ahead, behind = self._point + 0.01 * ray, self._point - _RADII[-1] * ray
        edge, _ = _boundary(lambda point: slope(point) == 0, behind, ahead)
        return slope(ahead) == 0 and slope(edge) > _FADED


def _boundary(
    is_inside: Callable[[Floats], bool], outside: Floats, inside: Floats
) -> tuple[Floats, Floats]:
    """The points just outside and just inside a region, on the line between these."""
    for _ in range(60):
        middle = (outside + inside) / 2
        outside, inside = (outside, middle) if is_inside(middle) else (middle, inside)
    return outside, inside


def _size(point: Floats) -> float:
    return max(float(np.abs(point).max()), 1)


def _slope(objective: Objective, point: Floats) -> float:
    return float(np.abs(objective.gradient(point)).sum())


def _rounding(loss: float | Floats) -> float:
    return 8 * _EPSILON * abs(float(loss))
