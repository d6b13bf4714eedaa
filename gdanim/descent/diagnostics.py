"""What the end of a path shows: how near it got, whether it oscillates, and the curvature there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats, spread_over
from gdanim.descent.ending import Ending
from gdanim.descent.optimizers.second_order import Curvatures
from gdanim.descent.trace import Trace
from gdanim.problems.objective import ARRIVED_EXCESS, Objective

CONVERGED_GAP = 1e-4

_NEAR_SHARE = 0.1  # of the farthest that the run has been from its optimum
_LONGEST_TAIL = 2000
_TURNS = 3
_COMPARED = 50  # losses from each half of the tail
_BISECTIONS = 40


@dataclass(frozen=True, eq=False)
class Diagnostics:
    trace: Trace

    @property
    def objective(self) -> Objective:
        return self.trace.objective

    @property
    def has_broken_off(self) -> bool:
        return self.trace.interruption is not None and self.trace.interruption.status == "diverged"

    @cached_property
    def target(self) -> Floats | None:
        """The optimum that the run was heading for."""
        with np.errstate(all="ignore"):
            return self.objective.optimum_near(self.trace.path[0 if self.has_broken_off else -1])

    @cached_property
    def last_points(self) -> Floats:
        """The last, or of a swinging run a few, so that one lucky moment doesn't count."""
        path = self.trace.path
        earlier = min(len(path) // 50, 20) if self.swings else 0
        recent = path[-1 - earlier :]
        return recent[spread_over(len(recent), 8)]

    @cached_property
    def excess(self) -> float:
        """How far the last losses are above the optimum's, or the losses themselves without one."""
        if self.has_broken_off:
            return np.inf
        if self.target is None:
            return float(self.objective.loss(self.last_points).max())
        return float(self.objective.excess(self.last_points, self.target).max())

    @cached_property
    def farthest(self) -> float:
        path = self.trace.path
        return float(self.distances(path[spread_over(len(path), _LONGEST_TAIL)]).max())

    def distances(self, points: Floats) -> Floats:
        """From the optimum, in the units in which a figure draws the parameters alike."""
        assert self.target is not None
        offsets = (points - self.target) / self.objective.parameter_sizes()
        return np.asarray(np.linalg.norm(offsets, axis=-1))

    def is_within(self, share: float = _NEAR_SHARE) -> bool:
        """Whether at most this share of the way to the optimum is left."""
        if self.target is None or self.has_broken_off:
            return False
        return bool(self.distances(self.trace.path[-1]) <= share * self.farthest)

    def is_converged(self, point: Floats, gap: float = CONVERGED_GAP) -> bool:
        if self.target is None or self.has_broken_off:
            return False
        is_level = self.objective.gap(point, self.trace.path[0]) <= gap
        if self.objective.data is not None:
            return is_level or bool((abs(point - self.target) <= 1e-6 * abs(self.target)).all())
        # A function can be level far from its minimum, and steep right beside a kink.
        distance, size = self.distances(point), max(np.abs(point).max(), 1)
        if distance <= max(CONVERGED_GAP * min(self.farthest, 1), 1e-14 * size):
            return True
        if not is_level or distance > _NEAR_SHARE * self.farthest:
            return False
        # Only where the function is convex does the slope bound how far the loss can fall.
        bound = 10 * np.linalg.norm(self.objective.gradient(point)) * distance
        rounding = 1e-14 * abs(self.objective.loss(point))
        return bool(self.objective.excess(point, self.target) <= bound + rounding)

    def has_least_loss(self, share: float = ARRIVED_EXCESS) -> bool:
        if self.target is None:
            return False
        least = abs(float(self.objective.loss(self.target)))
        return self.excess <= share * least + 1e-12 * self.objective.loss_scale

    @cached_property
    def _tail(self) -> Floats:
        """The last half of the path, along the parameter that moves most."""
        path = self.trace.path
        tail = path[-min(max(len(path) // 2, _TURNS + 2), _LONGEST_TAIL) :]
        tail = tail / self.objective.parameter_sizes()
        return np.asarray(tail[:, np.abs(np.diff(tail, axis=0)).sum(axis=0).argmax()])

    @cached_property
    def swings(self) -> bool:
        """Whether it keeps turning back, and gets nowhere much for all its movement."""
        moves = np.diff(self._tail)
        turns = (moves[1:] * moves[:-1] < 0).sum()
        return bool(turns >= _TURNS and abs(moves.sum()) < 0.5 * np.abs(moves).sum())

    @property
    def swings_for_ever(self) -> bool:
        if not self.swings:
            return False
        earlier, later = np.array_split(self._tail, 2)
        if np.ptp(later) < max(0.9, 0.999 ** len(later)) * np.ptp(earlier):
            return False
        if self.target is None:
            return True
        # It may still be working its way along the valley that it swings across.
        recent = self.trace.path[-len(self._tail) :]
        halves = [half[-_COMPARED:] for half in np.array_split(recent, 2)]
        first, second = (self.objective.loss(half).max() for half in halves)
        least = self.objective.loss(self.target)
        return bool(second - least >= 0.8 * (first - least))

    def crosses_kink(self) -> bool:
        """Whether the slope jumps somewhere on the last step that overshot."""
        path = self.trace.path
        for near, far in zip(path[-2:-50:-1], path[:-49:-1], strict=False):
            move = far - near
            before, after = (self.objective.gradient(point) @ move for point in (near, far))
            if before < 0 < after:
                for _ in range(_BISECTIONS):
                    middle = (near + far) / 2
                    is_falling = self.objective.gradient(middle) @ move < 0
                    near, far = (middle, far) if is_falling else (near, middle)
                jump = (self.objective.gradient(far) - self.objective.gradient(near)) @ move
                return bool(jump > 1e-3 * (after - before))
        return False

    def stationary_ending(self) -> Ending | None:
        """Where a function is level at the last point but has no minimum, what it has instead."""
        start, point = self.trace.path[[0, -1]]
        if not self.objective.gap(point, start) <= CONVERGED_GAP:
            return None
        curvatures = Curvatures.of(self.objective.hessian(point))
        remaining = np.abs(curvatures.solve(self.objective.gradient(point))).max()
        if curvatures.values[0] < 0 and remaining <= 1e-2 * max(np.abs(point - start).max(), 0.1):
            return Ending.MAXIMUM if curvatures.values[-1] < 0 else Ending.SADDLE
        return Ending.PLATEAU

    def falls_for_ever(self) -> bool:
        """Whether the slope isn't easing, and the function falls without bound straight ahead."""
        if self.trace.iterations < 1:
            return False
        before, point = self.trace.path[-2:]
        earlier, slope = (self.objective.gradient(at) for at in (before, point))
        if np.linalg.norm(slope) < np.linalg.norm(earlier) * (1 - 1e-12):
            return False
        for heading in (point - before, -slope):
            losses = self.objective.loss(point + np.outer(4.0 ** np.arange(150), heading))
            bottom = np.flatnonzero(losses < -limits.MAGNITUDE)
            if len(bottom) and (np.diff(losses[: bottom[0] + 1]) < 0).all():
                return True
        return False
