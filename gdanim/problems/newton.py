"""The exact minimum of a log loss by Newton's method, and the proof that there is none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats, Indices, blocks
from gdanim.problems.linear import linear_hessian
from gdanim.problems.losses import ClassLoss, LogLoss
from gdanim.problems.span import null_space, triangle

_STEPS = 200
_HALVINGS = 60
_REACH = 10  # of a step, over the size of the scores
_SETTLED = 1e-14  # the fall in the loss that a step promises
_WELL_CURVED = 1e-11  # below this, a Hessian has lost too many digits to rounding
_DECIDED = 1e-6  # a wrong class with less chance than this may be on its way to none
_BLOCK_NUMBERS = 1 << 22

# From the Hessian's triangular root, the gradient and the point, to the step.
type StepRule = Callable[[Floats, Floats, Floats], Floats]


@dataclass(frozen=True, eq=False)
class LogProblem:
    """The mean loss of the scores features · (offset + mixing @ u), plus ‖ridge @ u‖²."""

    loss: ClassLoss
    features: Floats  # (rows, terms), orthonormal
    classes: Indices
    mixing: Floats
    offset: Floats
    ridge: Floats
    damping: Floats  # curvature for the directions that have none, which keeps steps out of them

    def scores(self, point: Floats) -> Floats:
        coefficients = self.offset + self.mixing @ point
        scores: Floats = coefficients.reshape(-1, self.features.shape[1]) @ self.features.T
        return scores

    def root(self, point: Floats) -> tuple[Floats, bool]:
        """A triangular R for which RᵀR is the Hessian, and whether that is well curved."""
        scores, others = self.scores(point), np.vstack([2**0.5 * self.ridge, self.damping])
        parts = (
            linear_hessian(self.features[own], self.loss.curvatures(scores[:, own]))
            for own in blocks(len(self.classes), len(self.offset), _BLOCK_NUMBERS // 16)
        )
        total = sum(parts, np.zeros(1))
        hessian = self.mixing.T @ total @ self.mixing / len(self.classes) + others.T @ others
        try:
            np.linalg.cholesky(hessian - _WELL_CURVED * np.eye(len(point)))
        except np.linalg.LinAlgError:
            floor = 1e-15 * np.eye(len(point))
            return self.root_from_rows(self.loss.chances(scores), np.vstack([others, floor])), False
        return np.linalg.cholesky(hessian).T, True

    def root_from_rows(self, chances: Floats, first_rows: Floats) -> Floats:
        """The same by QR, which is slower but keeps twice the digits."""
        root, class_scores = first_rows, self.loss.class_scores
        means = class_scores.T @ chances
        for own in blocks(len(self.classes), len(self.offset), _BLOCK_NUMBERS):
            for score, chance in zip(class_scores, chances[:, own], strict=True):
                weights = np.sqrt(chance / len(self.classes)) * (score - means[:, own].T).T
                root = triangle(np.vstack([root, self._directions(weights, own)]))
        return root

    def margins(self, label: int, rows: Indices) -> Floats:
        """How u raises each of these rows' own class above the given one."""
        class_scores = self.loss.class_scores
        return self._directions((class_scores[self.classes[rows]] - class_scores[label]).T, rows)

    def _directions(self, weights: Floats, rows: slice | Indices) -> Floats:
        """How u changes a weighted sum of each row's scores."""
        products = weights[:, np.newaxis] * self.features[rows].T
        changes: Floats = products.reshape(len(self.offset), -1).T @ self.mixing
        return changes


def _newton_step(root: Floats, gradient: Floats, point: Floats) -> Floats:
    return np.asarray(-np.linalg.solve(root, np.linalg.solve(root.T, gradient)))


def minimize(
    problem: LogProblem,
    step_rule: StepRule = _newton_step,
    lasso: Callable[[Floats], float] | None = None,
) -> Floats | None:
    """The minimum, or None where the classes are separable."""
    loss, rows = problem.loss, len(problem.classes)
    targets = loss.targets(problem.classes.astype(float))
    may_separate = not problem.ridge.size and lasso is None
    penalty = lasso or (lambda point: 0.0)

    def value(point: Floats) -> float:
        ridge = np.square(problem.ridge @ point).sum()
        return float(loss.total(problem.scores(point), targets) / rows + ridge + penalty(point))

    point = np.zeros(problem.mixing.shape[1])
    level = value(point)
    for _ in range(_STEPS):
        scores = problem.scores(point)
        # Less than log 2 in all: every row's own class has more than half the chance.
        if may_separate and not problem.offset.any() and level * rows < 0.69:
            return None
        slopes = (loss.slopes(scores, targets) @ problem.features).ravel() / rows
        gradient = slopes @ problem.mixing + 2 * problem.ridge @ point @ problem.ridge
        root, is_well_curved = problem.root(point)
        step = step_rule(root, gradient, point)
        if penalty(point) - penalty(point + step) - gradient @ step < _SETTLED:
            break
        # Where the sigmoids are saturated, there is next to no curvature to bound the step.
        reach = _REACH * (1 + np.linalg.norm(problem.offset + problem.mixing @ point))
        step = step * min(1.0, float(reach / np.linalg.norm(step)))
        for _ in range(_HALVINGS):
            if (trial := value(point + step)) <= level + _SETTLED * max(level, 1):
                break
            step = step / 2
        point, level = point + step, trial
    if may_separate and not is_well_curved and _is_separable(problem, point):
        return None
    return point + step if value(point + step) <= level + _SETTLED * max(level, 1) else point


def _is_separable(problem: LogProblem, point: Floats) -> bool:
    """Whether some direction helps a row and harms none, judged where Newton's method settled.

    Such a direction leaves alone every row that is still in doubt. So look among the directions
    that do, for one that separates the other rows: the same question, with fewer unknowns.
    """
    is_open = problem.loss.chances(problem.scores(point)) > _DECIDED
    is_open[problem.classes, np.arange(len(problem.classes))] = True
    unseen = null_space(problem.root_from_rows(is_open / is_open.sum(axis=0), problem.damping))
    if unseen.shape[1] in (0, len(point) - len(problem.damping)):
        return bool(unseen.size)
    margins = np.vstack(
        [problem.margins(label, np.flatnonzero(~own)) @ unseen for label, own in enumerate(is_open)]
    )
    rows, count = margins.shape
    features = np.linalg.qr(margins).Q * np.sqrt(rows)
    nothing, ones = np.empty((0, count)), np.ones(rows, dtype=np.intp)
    rest = LogProblem(LogLoss(), features, ones, np.eye(count), np.zeros(count), nothing, nothing)
    return minimize(rest) is None
