"""The exact lasso: the w that minimizes ‖Rw − z‖² + Σ strength · |w|, for R of full column rank.

Once the weights' signs are known, that is a quadratic. So the work is to find the signs.
"""

import numpy as np

from gdanim.arrays import Floats

_SLACK = 1 + 1e-9  # a pull this near to a weight's strength is rounding, and leaves it at zero
_STEPS_FOR_EACH_WEIGHT = 20


def lasso(root: Floats, target: Floats, strengths: Floats, start: Floats) -> Floats:
    def loss(weights: Floats) -> float:
        return float(np.square(root @ weights - target).sum() + np.abs(weights) @ strengths)

    point, signs, tried = start, np.sign(start), np.full(len(start), np.nan)
    for _ in range(_STEPS_FOR_EACH_WEIGHT * len(start)):
        best = _best_with_signs(root, target, strengths, signs)
        crosses = (best * signs < 0) & (strengths > 0)
        if (crosses & (point == 0)).any():  # just made active, and not needed after all
            signs = np.where(crosses & (point == 0), 0, signs)
        elif crosses.any():
            shares = np.divide(point, point - best, out=np.ones_like(point), where=crosses)
            first_zero = np.where(shares == shares.min(), 0, point + shares.min() * (best - point))
            point = min(first_zero, np.where(crosses, 0, best), key=loss)
            signs = np.sign(point)
        else:
            pulls = _pulls_off_zero(root, target, strengths, best)
            # Where rounding kept every new weight at zero, nothing has moved, and nothing will.
            if not pulls.any() or np.array_equal(np.sign(best), tried):
                return best
            point, signs, tried = best, np.sign(best + pulls), np.sign(best)
    return point


def lassos(root: Floats, targets: Floats, strengths: Floats) -> Floats:
    """The solution for each row of targets. Most share their signs with one already solved."""
    solutions = np.empty((len(targets), root.shape[1]))
    unsolved, point = np.arange(len(targets)), np.zeros(root.shape[1])
    while len(unsolved):
        point = lasso(root, targets[unsolved[0]], strengths, point)
        signs = np.sign(point)
        trials = _best_with_signs(root, targets[unsolved], strengths, signs)
        pulls = _pulls_off_zero(root, targets[unsolved], strengths, trials)
        fails = ((trials * signs * strengths < 0) | (pulls != 0)).any(axis=1)
        trials[0], fails[0] = point, False
        solutions[unsolved], unsolved = trials, unsolved[fails]
    return solutions


def _best_with_signs(root: Floats, targets: Floats, strengths: Floats, signs: Floats) -> Floats:
    """The minimum if each |w| were sign · w, and the weights of sign 0 stayed at zero."""
    is_active = (signs != 0) | (strengths == 0)
    basis, factor = np.linalg.qr(root[:, is_active])
    inverse = np.linalg.inv(factor)
    best = np.zeros((*targets.shape[:-1], len(signs)))
    shrinkage = (strengths * signs)[is_active] / 2 @ inverse
    best[..., is_active] = (targets @ basis - shrinkage) @ inverse.T
    return best


def _pulls_off_zero(root: Floats, targets: Floats, strengths: Floats, points: Floats) -> Floats:
    """The negative gradient, for the zero weights on which it outweighs the penalty."""
    pulls: Floats = 2 * (targets - points @ root.T) @ root
    pulls[~((points == 0) & (strengths > 0) & (np.abs(pulls) > _SLACK * strengths))] = 0
    return pulls
