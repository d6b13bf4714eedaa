"""Defaults for compared runs, which should differ only in what their user compares."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from gdanim.descent.descend import descend, with_length
from gdanim.descent.ending import Ending
from gdanim.descent.method import LENGTHS
from gdanim.descent.optimizers.momentum import Momentum
from gdanim.descent.recording import record
from gdanim.descent.run import Run


def evened_out(runs: list[Run]) -> list[Run]:
    """With one rule and one rate, as far as those were left open and suit them all."""
    if mix_default_rules(runs):
        runs = list(map(by_stronger_rule, runs))
    return _with_plain_rate(_at_one_rate(runs))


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
    """And, on a function, at the same minimum."""
    if new.ending not in (old.ending, Ending.CONVERGED):
        return False
    if new.objective.model or new.target is None or old.target is None:
        return True
    return np.allclose(new.target, old.target)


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
