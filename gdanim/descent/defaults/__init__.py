"""Chooses what the user left open, so that the run arrives: its rate, then its length or rule.

The choice is made by trial runs of the usual length, so it never depends on the length asked for.
"""

import math
from dataclasses import replace

from gdanim.arrays import Floats
from gdanim.descent.defaults.choice import SAFE_SHARE, Choice, round_rate_below, two_digits
from gdanim.descent.defaults.convex import ConvexSearch
from gdanim.descent.defaults.function import FunctionSearch
from gdanim.descent.stepper import Stepper


def choose(
    usual: Stepper, start: Floats, *, may_change_rule: bool, must_change_rule: bool = False
) -> Choice:
    """`must_change_rule` holds wherever the rule may change: a compared run's has changed."""
    objective = usual.objective
    limit = usual.stable_below() or math.inf
    if usual.lr >= limit * (1 - 1e-9):
        # Half the limit would cross a round bowl in one step, and a formula is drawn for its path.
        is_round = not objective.data or len(start) == 1
        rate = round_rate_below(limit / 10) if is_round else two_digits(limit / 2)
        usual = replace(usual, lr=rate)
    if objective.model is None:
        is_settled = objective.window is not None or usual.optimizer.usual_rate is not None
        return Choice(usual) if is_settled else FunctionSearch(usual, start).by_rate_and_length()
    if not objective.is_convex:
        return Choice(usual)  # a network's usual rates are its own
    if not objective.model.scales_x:
        return Choice(usual)  # raw data is for worked examples, and for showing what scaling gains
    optimum = objective.optimum_near(start)
    if optimum is None:  # separable classes: go as far as is safe
        safe = round_rate_below(limit / 2) if limit < math.inf else 10 * usual.lr
        return Choice(replace(usual, lr=max(usual.lr, safe)))
    search = ConvexSearch(usual, start, optimum)
    may_change_rule = may_change_rule and not usual.batches and not usual.decay
    if may_change_rule and must_change_rule:
        return search.by_rule()
    choice, arrives = search.by_rate_and_length()
    return search.by_rule() if may_change_rule and not arrives else choice


def fastest(usual: Stepper) -> Stepper | None:
    """For a fair comparison of scales, raw data gets nearly the largest stable rate, and scaled
    data the largest that doesn't overshoot.
    """
    limit = usual.stable_below()
    if limit is None or usual.batches:
        return None
    share = SAFE_SHARE if usual.objective.scaling == "none" else 0.5
    return replace(usual, lr=two_digits(share * limit))
