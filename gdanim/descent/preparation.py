"""Turns a method into a start, a stepper and a length for one objective, or says why it can't."""

from dataclasses import dataclass, replace

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.descent.batches import Batches
from gdanim.descent.line_search import Backtracking
from gdanim.descent.loop import TOO_LARGE
from gdanim.descent.method import NAMED_RATES, Method
from gdanim.descent.optimizers import OPTIMIZERS
from gdanim.descent.optimizers.checks import check_own
from gdanim.descent.stepper import Stepper
from gdanim.errors import GdanimError, InapplicableError
from gdanim.phrases import counted, listed
from gdanim.problems.objective import USUAL_ITERATIONS, Objective
from gdanim.spelling import option


@dataclass(frozen=True)
class Setup:
    start: Floats
    stepper: Stepper
    iterations: int
    needs_rate: bool  # the stepper's own is only the usual one, which may not suit


def set_up(objective: Objective, method: Method) -> Setup:
    method = _with_suggestions(method, objective)
    optimizer = method.rule()
    search = method.line_search(optimizer)
    stepper = Stepper(
        objective,
        optimizer,
        line_search=search,
        decay=0.0 if search else method.decay,
        batches=_batches(objective, method),
    )
    _check_optimizer(stepper)
    if stepper.is_proximal:
        stepper = _for_lasso(stepper)
    if search:
        stepper = _searching(stepper, search.name)
    elif isinstance(method.lr, str):
        stepper = _at_named_rate(stepper, method, method.lr)
    else:
        usual = method.lr or optimizer.usual_rate or objective.usual_rate(optimizer.name)
        stepper = replace(stepper, lr=float(usual))
    start = _start(objective, method)
    if not isinstance(method.optimizer, str | None):
        check_own(stepper.optimizer, objective, start, stepper.lr)
    needs_rate = method.lr is None and not stepper.line_search and not optimizer.is_second_order
    return Setup(start, stepper, _length(stepper, method), needs_rate)


def check_start(objective: Objective, start: Floats) -> None:
    with np.errstate(all="ignore"):
        values = [*start, np.sqrt(np.abs(objective.loss(start))), *objective.gradient(start)]
    if not (np.abs(values) < TOO_LARGE).all():
        point = listed(f"{value:g}" for value in start)
        raise GdanimError(
            f"the loss or its gradient is undefined or too large at the start ({point}). "
            f"Give another {option('init')}"
        )


def _with_suggestions(method: Method, objective: Objective) -> Method:
    suggested = objective.suggested
    optimizer = method.optimizer or suggested.get("optimizer")
    iterations = None if method.epochs else method.iterations or suggested.get("iterations")
    method = replace(method, optimizer=optimizer, iterations=iterations)
    rule = method.rule()
    if method.batch_size or rule.is_second_order or method.line_search(rule):
        return method
    return replace(method, batch_size=suggested.get("batch_size"))


def _batches(objective: Objective, method: Method) -> Batches | None:
    size = method.batch_size
    if objective.data and isinstance(size, int) and size < len(objective.data.y):
        return Batches(len(objective.data.y), size, method.seed)
    return None


def _check_optimizer(stepper: Stepper) -> None:
    optimizer, size = stepper.optimizer, len(stepper.objective.names)
    named = option("optimizer", optimizer.name)
    if stepper.batches and optimizer.is_second_order:
        raise InapplicableError(
            f"{named} needs the curvature of all the rows, so it can't take {option('batch_size')}",
            "batch_size",
        )
    if optimizer.is_second_order and size > limits.HESSIAN_PARAMETERS:
        raise GdanimError(
            f"{size:,} parameters are past the limit of {limits.HESSIAN_PARAMETERS:,} for {named}"
        )


def _for_lasso(stepper: Stepper) -> Stepper:
    optimizer = stepper.optimizer.for_lasso(stepper.lasso)
    if optimizer is None:
        able = [name for name, kind in OPTIMIZERS.items() if kind().for_lasso(stepper.lasso)]
        raise GdanimError(
            f"{option('lasso')} needs proximal steps, which "
            f"{option('optimizer', stepper.optimizer.name)} can't take. These can: {listed(able)}"
        )
    return replace(stepper, optimizer=optimizer)


def _searching(stepper: Stepper, name: str) -> Stepper:
    search, downhill = option("lr", name), stepper.optimizer.downhill()
    if downhill is None:
        raise GdanimError(
            f"{search} needs a direction that leads downhill, and that of "
            f"{option('optimizer', stepper.optimizer.name)} may not. Give a number"
        )
    if stepper.batches:
        raise InapplicableError(
            f"{search} searches on all the rows, so it can't go with {option('batch_size')}",
            "batch_size",
        )
    if stepper.is_proximal and name != Backtracking.name:
        raise GdanimError(
            f"{search} looks for a slope of zero, which a {option('lasso')} penalty may not have. "
            f"Give {option('lr', Backtracking.name)}"
        )
    return replace(stepper, optimizer=downhill)


def _at_named_rate(stepper: Stepper, method: Method, name: str) -> Stepper:
    if stepper.objective.curvature is None:
        raise GdanimError(
            f"{option('lr', name)} can only be promised on a quadratic bowl, such as that of least "
            "squares. Here the curvature changes from place to place, so give a number"
        )
    flattest, steepest = stepper.objective.curvature
    tuned = stepper.optimizer.tuned(flattest, steepest)
    optimizer = method.rule(tuned)
    stability = optimizer.stability()
    if tuned is None or stability is None or stepper.batches or stepper.decay:
        raise GdanimError(
            f"{option('lr', name)} can only be promised for gd and momentum, on a full batch and "
            "at a constant rate. Give a number"
        )
    lr = NAMED_RATES[name](stability / (flattest + steepest), stability / steepest)
    return replace(stepper, optimizer=optimizer, lr=lr)


def _start(objective: Objective, method: Method) -> Floats:
    if method.init is None:
        start = objective.start(method.seed)
    else:
        start = np.zeros(len(objective.names)) if method.init == "zeros" else np.array(method.init)
    if len(start) != len(objective.names):
        raise GdanimError(
            f"{option('init')} needs {counted(len(objective.names), 'number')} "
            f"({listed(objective.names)}), not {len(start)}"
        )
    check_start(objective, start)
    return start


def _length(stepper: Stepper, method: Method) -> int:
    iterations = method.iterations or USUAL_ITERATIONS
    if method.epochs:
        if stepper.objective.data is None:
            raise InapplicableError(
                f"{option('epochs')} are passes over data. For a function, give "
                f"{option('iterations')}",
                "epochs",
            )
        iterations = method.epochs * (stepper.batches.per_epoch if stepper.batches else 1)
        if iterations > limits.ITERATIONS:
            raise GdanimError(
                f"{option('epochs', method.epochs)} makes {iterations:,} iterations, which is past "
                f"the limit of {limits.ITERATIONS:,}"
            )
    if iterations * len(stepper.objective.names) > limits.PATH_NUMBERS:
        raise GdanimError(f"iterations × parameters is past the limit of {limits.PATH_NUMBERS:,}")
    if isinstance(method.at, tuple) and max(method.at) > iterations:
        raise GdanimError(
            f"{option('at', max(method.at))} is past the last iteration, {iterations}"
        )
    return iterations
