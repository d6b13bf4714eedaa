"""The steps from settings to runs: read the data, build the objectives, descend, and name them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.descent.comparison import labelled
from gdanim.descent.descend import descend, with_length
from gdanim.descent.ending import Ending
from gdanim.descent.method import LENGTHS, Method
from gdanim.descent.optimizers.momentum import Momentum
from gdanim.descent.origin import Origin, refuse_data_settings
from gdanim.descent.preparation import set_up
from gdanim.descent.recording import record
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.problems.objective import Objective
from gdanim.problems.problem import Problem
from gdanim.settings import refuse_unknown, refuse_unused
from gdanim.spelling import option

Prepared = tuple[Origin, Objective]

_ANY_SCALE = {*LENGTHS, "tol", "seed", "at"}


def prepare(origins: Sequence[Origin]) -> list[Prepared]:
    """The origins with their data, and their objectives. Their one source is read once."""
    datasets: dict[bool, Dataset] = {
        own.data.classes is not None: own.data for own in origins if own.data is not None
    }
    may_rescale = all(map(_leaves_scale_open, origins))
    # Whitened, a run without a penalty would have other parameters than those beside it. But a
    # curved boundary is compared by its shape alone, and needs whitening to find that.
    keeps_scale = any(
        (own.problem.ridge or own.problem.lasso) and not own.problem.has_classes for own in origins
    )
    prepared: list[Prepared] = []
    for origin in origins:
        problem = origin.problem
        if problem.function is None:
            if problem.has_classes not in datasets:
                datasets[problem.has_classes] = origin.source.load(as_classes=problem.has_classes)
            origin = replace(origin, data=datasets[problem.has_classes])
        built = next((own for other, own in prepared if other.problem == problem), None)
        if built is None:
            built = origin.objective(for_default_rate=may_rescale, beside_penalty=keeps_scale)
        prepared.append((origin, built))
    return prepared


def _leaves_scale_open(origin: Origin) -> bool:
    # With any other setting of the descent, its user had the usual scale in mind. A penalized run
    # keeps the usual scale, so those beside it must too.
    has_penalty = origin.problem.ridge or origin.problem.lasso
    return origin.method.changed().keys() <= _ANY_SCALE and not has_penalty


def check(prepared: Sequence[Prepared]) -> None:
    """Raise what descending would raise before its first step."""
    for origin, objective in prepared:
        set_up(objective, origin.method)
    for one, other in combinations(prepared, 2):
        if _differ_only_by_an_unused_seed(one, other):
            raise GdanimError(
                f"{option('seed')} makes no difference between these runs: "
                "neither their start nor their batches are drawn at random"
            )


def _differ_only_by_an_unused_seed(one: Prepared, other: Prepared) -> bool:
    (origin, objective), (other_origin, other_objective) = one, other
    method, seed = origin.method, other_origin.method.seed
    is_twin = objective is other_objective and replace(method, seed=seed) == other_origin.method
    if not is_twin or method.seed == seed or set_up(objective, method).stepper.batches:
        return False
    return bool(method.init or (objective.start(method.seed) == objective.start(seed)).all())


def descend_all(prepared: Sequence[Prepared]) -> list[Run]:
    runs = [descend(objective, origin) for origin, objective in prepared]
    if mix_default_rules(runs):  # they should differ only in what their user compares
        runs = list(map(by_stronger_rule, runs))
    return labelled(side_by_side(_with_plain_rate(_at_one_rate(runs))))


def mix_default_rules(runs: Iterable[Run]) -> bool:
    """Whether gdanim has chosen plain descent for some, and a stronger rule for others."""
    left_open = (run for run in runs if run.origin.method.optimizer is None)
    rules = {run.optimizer.name for run in left_open if run.optimizer and run.objective.is_convex}
    return "gd" in rules and len(rules) > 1


def by_stronger_rule(run: Run) -> Run:
    """Unless its user has chosen one."""
    if run.origin.method.optimizer is not None:
        return run
    return descend(run.objective, run.origin, must_change_rule=True)


def side_by_side(runs: Sequence[Run]) -> list[Run]:
    """With lengths that are fair to each, and the same recorded iterations."""
    left_open = [run for run in runs if not run.settings.keys() & LENGTHS]
    fair = [_as_long_as_rivals(run, left_open) if run in left_open else run for run in runs]
    return record(fair, runs[0].origin.method.at)


def _at_one_rate(runs: list[Run]) -> list[Run]:
    """Runs that differ only in start or batches share a default rate, if one suits them all."""
    first = runs[0].origin.method
    methods = [
        replace(run.origin.method, init=first.init, seed=first.seed, batch_size=first.batch_size)
        for run in runs
    ]
    is_alike = methods == [first] * len(runs) and len({id(run.objective) for run in runs}) == 1
    by_rate = {run.lr: run for run in runs if run.lr}
    for rate in sorted(by_rate) if is_alike and len(by_rate) > 1 else ():
        shared = [descend(run.objective, run.origin, beside=by_rate[rate]) for run in runs]
        if all(map(_ends_as_well, shared, runs)):
            return shared
    return runs


def _with_plain_rate(runs: list[Run]) -> list[Run]:
    """On a formula, momentum at a lower default rate would lose to plain descent for that alone."""
    plain = next((run for run in runs if run.optimizer and run.optimizer.name == "gd"), None)
    if not plain or not plain.lr or plain.objective.model or plain.objective.window:
        return runs

    def matched(run: Run) -> Run:
        is_rival = isinstance(run.optimizer, Momentum) and run.objective is plain.objective
        if not is_rival or run.origin.method.lr or not (run.lr or 0) < (plain.lr or 0):
            return run
        faster = descend(run.objective, run.origin, beside=plain)
        return faster if _ends_as_well(faster, run) else run

    return list(map(matched, runs))


def _ends_as_well(new: Run, old: Run) -> bool:
    """And, where both head for a minimum, at the same one."""
    if new.ending not in (old.ending, Ending.CONVERGED):
        return False
    return new.target is None or old.target is None or np.allclose(new.target, old.target)


def _as_long_as_rivals(run: Run, runs: Sequence[Run]) -> Run:
    """A run that gdanim had stopped sooner than a rival would seem to lose the race."""
    rivals = [own for own in runs if own.objective.key == run.objective.key]
    length = max(own.verdict.asked or 0 for own in rivals)
    if not run.objective.model and len({type(own.optimizer) for own in rivals}) > 1:
        # A model is fitted to the end, but a race on a function is over once one has arrived.
        arrived = (own for own in rivals if own.status == "converged")
        length = min((own.verdict.asked or 0 for own in arrived), default=length)
    if length == run.verdict.asked:
        return run
    other = with_length(run, length)
    has_lost_its_end = (
        other.iterations > run.iterations and run.status == "converged" != other.status
    )
    return run if has_lost_its_end else other


def vary(run: Run, **settings: Any) -> Run:
    """The same run with some settings of its problem or descent changed. None restores a default.

    It keeps the run's data and validation split, and gives no notice of how the new run ended.
    """
    if run.optimizer is None:
        raise GdanimError("a replay has no settings to vary: its iterates come from your own loop")
    refuse_unknown(settings, Problem, Method)
    if run.objective.data is None:
        refuse_data_settings(settings, Problem, Method)
    replaced = dict.fromkeys(LENGTHS) if settings.keys() & LENGTHS else {}
    problem = run.origin.problem.updated(settings)
    method = run.origin.method.updated(replaced | settings)
    refuse_unused([settings], [problem.unused() | method.unused()])
    origin = replace(run.origin, problem=problem, method=method)
    is_same_problem = problem == run.origin.problem
    return descend_all([(origin, run.objective)] if is_same_problem else prepare([origin]))[0]
