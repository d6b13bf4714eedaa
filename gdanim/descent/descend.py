"""From an objective and a method to a run."""

from dataclasses import replace

from gdanim.arrays import Floats
from gdanim.descent import defaults
from gdanim.descent.diagnostics import Diagnostics
from gdanim.descent.loop import follow, iterate
from gdanim.descent.origin import Origin
from gdanim.descent.preparation import check_start, set_up
from gdanim.descent.run import Run
from gdanim.descent.verdict import Verdict
from gdanim.problems.objective import USUAL_ITERATIONS, Objective


def descend(
    objective: Objective,
    origin: Origin,
    *,
    must_change_rule: bool = False,
    beside: Run | None = None,
) -> Run:
    """A run `beside` it lends its rate and length, as far as those are left open."""
    method = origin.method
    setup = set_up(objective, method)
    stepper, iterations = setup.stepper, setup.iterations
    has_length = bool(method.iterations or method.epochs)
    if setup.needs_rate and beside and beside.lr:
        stepper = replace(stepper, lr=beside.lr)
        iterations = iterations if has_length else beside.verdict.asked
    elif setup.needs_rate and origin.compares_scales and (fastest := defaults.fastest(stepper)):
        stepper = fastest
    elif setup.needs_rate:
        is_open = method.optimizer is None and origin.problem.scale is None
        choice = defaults.choose(
            stepper, setup.start, may_change_rule=is_open, must_change_rule=must_change_rule
        )
        stepper = choice.stepper
        if not has_length and choice.iterations > USUAL_ITERATIONS:
            iterations = choice.iterations
    trace = iterate(stepper, setup.start, iterations, method.tol)
    is_short = (method.epochs or iterations) < USUAL_ITERATIONS
    is_deliberate = (has_length and is_short) or method.lr == "slow"
    return Run(trace, Verdict(Diagnostics(trace), iterations, method.tol, is_deliberate), origin)


def with_length(run: Run, iterations: int) -> Run:
    assert run.stepper
    trace = iterate(run.stepper, run.path[0], iterations, run.origin.method.tol)
    verdict = replace(run.verdict, diagnostics=Diagnostics(trace), asked=iterations)
    return replace(run, trace=trace, verdict=verdict)


def retrace(objective: Objective, path: Floats, origin: Origin) -> Run:
    """The run for iterates that were worked out elsewhere."""
    check_start(objective, path[0])
    trace = follow(objective, path)
    return Run(trace, Verdict(Diagnostics(trace)), origin)
