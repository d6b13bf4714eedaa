"""Logistic and softmax regression on the log loss."""

from typing import cast

import numpy as np

from gdanim.arrays import Floats, blocks
from gdanim.problems import newton
from gdanim.problems.convex import FLAT_CURVATURE, Convex
from gdanim.problems.features import Factors
from gdanim.problems.hessians import pseudo_inverse
from gdanim.problems.lasso import lasso
from gdanim.problems.lbfgs import minimize_each
from gdanim.problems.losses import ClassLoss
from gdanim.problems.training import tiles
from gdanim.spelling import option

_USUAL_EVALUATIONS = 10  # for each point of a profile
_BOOKKEEPING = 200  # for each of those, in rows
_FAR = 5  # times the loss of a blind guess


class Logistic(Convex):
    """L(β) is the mean of −log(the chance that the model gives to a row's own class)."""

    def _solve(self, factors: Factors) -> Floats | None:
        preconditioned = self.preconditioned
        problem = newton.LogProblem(
            cast(ClassLoss, self.model.loss),
            factors.orthonormal,
            self.data.y.astype(np.intp),
            preconditioned.data,
            preconditioned.offset,
            preconditioned.ridge,
            np.sqrt(FLAT_CURVATURE) * preconditioned.flat,
        )
        if self.penalty.has_lasso:
            return self._solve_lasso(problem)
        solution = newton.minimize(problem)
        if solution is None:
            self.notice = (
                "the classes are separable, at least in part, so no optimum exists: "
                f"the parameters grow forever, unless {option('ridge')} holds them"
            )
            return None
        return np.asarray(np.linalg.solve(preconditioned.factor, solution))

    def _solve_lasso(self, problem: newton.LogProblem) -> Floats:
        """Each Newton step minimizes the local quadratic with the penalty: an ordinary lasso."""
        factor, best = self.preconditioned.factor, np.zeros(len(self.names))
        inverse = np.linalg.inv(factor)

        def step_rule(root: Floats, gradient: Floats, point: Floats) -> Floats:
            nonlocal best
            target = root @ point - np.linalg.solve(root.T, gradient)
            best = lasso(root @ factor, target, 2 * self.penalty.lasso, best)
            step: Floats = factor @ best - point
            return step

        newton.minimize(
            problem, step_rule, lambda u: float(np.abs(inverse @ u) @ self.penalty.lasso)
        )
        return best

    @property
    def profile_cost(self) -> int:
        if len(self.names) <= 2:
            return self.cost
        is_slow = self.penalty.has_lasso or not len(self.minima)
        return _USUAL_EVALUATIONS * (8 if is_slow else 1) * (self.cost + _BOOKKEEPING)

    def _profile(self, pair: list[int], others: list[int], points: Floats) -> Floats:
        origin = np.zeros(len(self.names))
        if not len(self.minima):
            return self._profile_from(origin, pair, others, points)
        losses = self._profile_from(self.minima[0], pair, others, points)
        # Far from the optimum, the rows that it all but ignores take over, and mislead the search.
        if (is_far := losses > _FAR * self.loss_scale).any():
            again = self._profile_from(origin, pair, others, points[is_far])
            losses[is_far] = np.minimum(losses[is_far], again)
        return losses

    def _profile_from(
        self, anchor: Floats, pair: list[int], others: list[int], points: Floats
    ) -> Floats:
        hessian = self.hessian(anchor)
        # The others must not undo the pair by shifting every other class along with it.
        undo_shift = np.linalg.pinv(self.shifts[others], 1e-9)
        allowed = np.eye(len(self.names))[:, others]
        allowed[others] -= self.shifts[others] @ undo_shift
        preconditioner = allowed @ pseudo_inverse(allowed.T @ hessian @ allowed) @ allowed.T

        moves = np.zeros((len(points), len(anchor)))
        moves[:, pair] = points - anchor[pair]
        moves[:, others] = -moves @ self.shifts @ undo_shift
        # Start where the quadratic at the anchor has the others at their best.
        starts = anchor + moves - moves @ hessian @ preconditioner
        lassos = self.penalty.lasso
        return np.concatenate(
            [
                minimize_each(self._with_gradients, starts[own], preconditioner, lassos)
                for own in blocks(len(points), len(anchor))
            ]
        )

    def _with_gradients(self, points: Floats) -> tuple[Floats, Floats]:
        """The loss at each point, and the gradient there."""
        (inputs, targets), loss = self.rows, self.model.loss
        parameters = self.all_parameters(points)
        totals, gradients = np.zeros(len(points)), np.zeros_like(parameters)
        for chosen, own in tiles(len(points), len(inputs), self.model.width):
            scores, pullback = self.model.forward(parameters[chosen], inputs[own])
            totals[chosen] += loss.total(scores, targets[..., own])
            gradients[chosen] += pullback(loss.slopes(scores, targets[..., own]))
        return (
            self.weight * totals + self.penalty(points) + self.held_penalty,
            self.weight * gradients[:, self.free] + 2 * self.penalty.ridge * points,
        )
