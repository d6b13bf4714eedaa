"""Many convex problems at once, each from its own start, by limited-memory BFGS.

With a lasso penalty no step crosses zero, as in Andrew and Gao's orthant-wise method.
"""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats, Mask

_MEMORY = 10
_EVALUATIONS = 300
_SETTLED = 1e-7  # the fall that a step promises, as a share of the loss
_SMALL_LOSS = 0.01  # added to it, since that of separable classes falls for ever

type Memory = list[tuple[Floats, Floats]]  # each step, and its change in the gradient


def minimize_each(
    evaluate: Callable[[Floats], tuple[Floats, Floats]],
    starts: Floats,
    preconditioner: Floats,
    lasso: Floats,
) -> Floats:
    """The least loss from each start.

    `evaluate` gives the losses, and the gradients of their smooth part. `preconditioner` is an
    estimate of the inverse Hessian, which is zero in the directions that must not move.
    """
    points = starts
    memory: Memory = []
    losses, gradients = evaluate(points)
    least, unsettled, rates = losses.copy(), np.arange(len(points)), np.ones(len(points))
    has_kink = (lasso > 0) & (np.diag(preconditioner) > 0)
    for _ in range(_EVALUATIONS):
        at_kink = has_kink & (points == 0)
        # At a kink, the penalty cancels as much of the gradient as it can.
        slopes = gradients + np.where(
            at_kink, np.clip(-gradients, -lasso, lasso), lasso * np.sign(points)
        )
        directions = -_times_inverse(slopes, ~at_kink | (slopes != 0), memory, preconditioner)
        directions[at_kink & (directions * slopes > 0)] = 0
        keep = -np.vecdot(directions, slopes) > _SETTLED * (losses + _SMALL_LOSS)
        if not keep.any():
            break
        points, losses, gradients = points[keep], losses[keep], gradients[keep]
        rates, unsettled = rates[keep], unsettled[keep]
        memory = [(step[keep], change[keep]) for step, change in memory[1 - _MEMORY :]]

        trials = points + rates[:, np.newaxis] * directions[keep]
        trials[has_kink & (trials * points < 0)] = 0
        new_losses, new_gradients = evaluate(trials)
        memory.append((trials - points, new_gradients - gradients))
        falls = new_losses < losses
        points[falls], gradients[falls] = trials[falls], new_gradients[falls]
        least[unsettled] = losses = np.where(falls, new_losses, losses)
        rates = np.where(falls, np.minimum(4 * rates, 1), rates / 4)
    return least


def _times_inverse(slopes: Floats, moves: Mask, memory: Memory, preconditioner: Floats) -> Floats:
    """Each row times its own estimate of the inverse Hessian, by the two-loop recursion."""
    rest, size = slopes, np.ones((len(slopes), 1))
    history: list[tuple[Floats, Floats, Floats, Floats]] = []
    for step, change in reversed(memory):
        bend = _dot(step, change)
        weight = np.divide(1, bend, out=np.zeros_like(bend), where=bend > 1e-14)
        share, change = weight * _dot(step, rest), change * moves
        rest = rest - share * change
        if not history:  # the last step tells how far the preconditioner is out
            expected = _dot(change @ preconditioner, change)
            np.divide(bend, expected, out=size, where=weight * expected > 0)
        history.append((step * moves, change, weight, share))
    product: Floats = size * (rest @ preconditioner) * moves
    for step, change, weight, share in reversed(history):
        product += step * (share - weight * _dot(change, product))
    return product


def _dot(rows: Floats, others: Floats) -> Floats:
    return np.asarray(np.vecdot(rows, others)[:, np.newaxis])
