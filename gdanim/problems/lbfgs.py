"""Many convex problems at once, each from its own start, by limited-memory BFGS.

With a lasso penalty no step crosses zero (Andrew and Gao's orthant-wise method).
"""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats

_MEMORY = 10
_EVALUATIONS = 300
_SETTLED = 1e-7  # the fall that a step promises, as a share of the loss
_SMALL_LOSS = 0.01

Memory = list[tuple[Floats, Floats]]  # each step, and its change in the gradient


def minimize_each(
    evaluate: Callable[[Floats], tuple[Floats, Floats]],
    starts: Floats,
    preconditioner: Floats,
    lasso: Floats,
) -> Floats:
    """The least loss from each start.

    `evaluate` gives the losses and the gradients of their smooth part. `preconditioner` is an
    estimate of the inverse Hessian, which is zero for the parameters that must not move.
    """
    points, memory = starts, Memory()
    losses, gradients = evaluate(points)
    least, unsettled, rates = losses.copy(), np.arange(len(points)), np.ones(len(points))
    is_bounded = (lasso > 0) & (np.diag(preconditioner) > 0)
    for _ in range(_EVALUATIONS):
        slopes = gradients + lasso * np.where(
            points, np.sign(points), np.clip(-gradients / np.where(lasso, lasso, 1), -1, 1)
        )
        is_moving = ~is_bounded | (points != 0) | (np.abs(gradients) > lasso)
        directions = _directions(slopes, is_moving, memory, preconditioner)
        directions[is_bounded & (points == 0) & (directions * slopes > 0)] = 0
        keep = -np.vecdot(directions, slopes) > _SETTLED * (losses + _SMALL_LOSS)
        if not keep.any():
            break
        points, losses, gradients, slopes, directions, rates, unsettled = (
            own[keep] for own in (points, losses, gradients, slopes, directions, rates, unsettled)
        )
        trials = points + rates[:, np.newaxis] * directions
        trials[is_bounded & (trials * points < 0)] = 0
        new_losses, new_gradients = evaluate(trials)
        memory = [(step[keep], change[keep]) for step, change in memory[1 - _MEMORY :]]
        memory.append((trials - points, new_gradients - gradients))
        falls = new_losses < losses
        points = np.where(falls[:, np.newaxis], trials, points)
        gradients = np.where(falls[:, np.newaxis], new_gradients, gradients)
        least[unsettled] = losses = np.where(falls, new_losses, losses)
        rates = np.where(falls, np.minimum(4 * rates, 1), rates / 4)
    return least


def _directions(
    slopes: Floats, is_moving: Floats, memory: Memory, preconditioner: Floats
) -> Floats:
    """The two-loop recursion, for each row."""
    rest, shares, size = slopes * is_moving, [], np.ones((len(slopes), 1))
    for step, change in reversed(memory):
        bend = np.vecdot(step, change)[:, np.newaxis]
        weight = np.divide(1, bend, out=np.zeros_like(bend), where=bend > 1e-14)
        share = weight * np.vecdot(step, rest)[:, np.newaxis]
        rest = rest - share * change * is_moving
        if not shares:
            expected = np.vecdot(change * is_moving @ preconditioner, change * is_moving)
            size = np.divide(bend, expected[:, np.newaxis], out=size, where=weight > 0)
        shares.append((step, change, weight, share))
    directions = size * (rest @ preconditioner) * is_moving
    for step, change, weight, share in reversed(shares):
        directions += step * is_moving * (share - weight * np.vecdot(change, directions)[:, None])
    return np.asarray(-directions)
