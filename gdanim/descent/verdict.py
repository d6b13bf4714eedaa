"""How a run ended, and one true line about it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import spread_over
from gdanim.descent import advice
from gdanim.descent.diagnostics import CONVERGED_GAP, Diagnostics
from gdanim.descent.ending import Ending
from gdanim.descent.loop import RUNAWAY_GROWTH
from gdanim.descent.optimizers.second_order import Curvatures
from gdanim.descent.trace import along
from gdanim.phrases import counted
from gdanim.problems.network import Network
from gdanim.problems.objective import ARRIVED_EXCESS
from gdanim.spelling import option

_GAP_AT_TOL = 1e-2  # near enough for a run that `tol` ended
_FAR_GAP = 5e-2
_STRETCHES = 200

_REASONS = {
    Ending.STUCK: "no step in its direction lowers the loss",
    Ending.SINGULAR: "the Hessian is singular, so Newton's method has no step to take",
    Ending.CYCLE: "it swings back and forth without settling",
    Ending.KINK: "it hops across a kink, where the slope never falls to zero",
    Ending.SYMMETRY: "its hidden units start alike, so they stay alike and act as one",
    Ending.UNBOUNDED: "the function falls without bound this way",
    Ending.LEFT_DOMAIN: "the next step leaves the function's domain",
}
_PLACES = {
    Ending.SADDLE: "at a saddle point",
    Ending.MAXIMUM: "at a maximum",
    Ending.PLATEAU: "on a plateau, where the slope has all but vanished",
}


@dataclass(frozen=True, eq=False)
class Verdict:
    """Each part is worked out when it is first asked for, since advice takes trial runs."""

    diagnostics: Diagnostics
    asked: int = 0  # iterations
    tol: float | None = None
    is_deliberate: bool = False  # the user chose a short or a slow run, and needs no telling

    @cached_property
    def ending(self) -> Ending:
        diagnostics, trace = self.diagnostics, self.diagnostics.trace
        if trace.interruption and diagnostics.has_broken_off:
            return trace.interruption
        with np.errstate(all="ignore"):
            if not self._is_unconverged(trace.iterations) and not self._ends_on_a_lucky_hop():
                return Ending.CONVERGED
            is_function = trace.objective.data is None
            ending = (self._on_function() if is_function else None) or self._on_any_objective()
        return ending or trace.interruption or Ending.OUT_OF_ITERATIONS

    @cached_property
    def converged_at(self) -> int | None:
        if self.ending is not Ending.CONVERGED:
            return None
        path = self.diagnostics.trace.path
        sizes = self.diagnostics.objective.parameter_sizes()
        offsets = along(lambda points: np.abs((points - path[-1]) / sizes).max(axis=1), path)
        # Of each stretch of a long run, only the point farthest from the end needs a look.
        length = math.ceil(len(path) / _STRETCHES)
        with np.errstate(all="ignore"):
            for first in reversed(range(0, len(path), length)):
                stretch = range(first, min(first + length, len(path)))
                if self._is_unconverged(first + int(offsets[first : stretch.stop].argmax())):
                    return next(filter(self._is_unconverged, reversed(stretch))) + 1
        return 0

    @cached_property
    def is_far(self) -> bool:
        """Whether a figure would show the run well short of its optimum."""
        diagnostics, path = self.diagnostics, self.diagnostics.trace.path
        if diagnostics.target is None:
            return False
        if diagnostics.objective.data is None:
            # After a long flight, even the next peak is near in comparison.
            first, last = diagnostics.objective.excess(path[[0, -1]], diagnostics.target)
            return not diagnostics.is_within() or bool(last > max(first, 0) / 2)
        if diagnostics.is_within():
            return False
        is_off = diagnostics.objective.gap(path[-1], path[0]) > _FAR_GAP
        return is_off and not diagnostics.has_least_loss()

    @property
    def needs_attention(self) -> bool:
        if self.ending.status != "stopped":
            return self.ending.status == "diverged"
        if self.ending in (Ending.SADDLE, Ending.MAXIMUM, Ending.SINGULAR, Ending.SYMMETRY):
            return True
        is_amiss = self.is_far or self.ending is Ending.CYCLE or self._has_climbed()
        return is_amiss and not self.is_deliberate

    def message(self) -> str:
        with np.errstate(all="ignore"):
            if self.ending is Ending.CONVERGED:
                return self._converged()
            count = counted(self.diagnostics.trace.iterations, "iteration")
            opening = f"{self.ending.status} after {count}"
            reason = f": {_REASONS[self.ending]}" if self.ending in _REASONS else ""
            if self.ending is Ending.SMALL_STEPS:
                reason = f": its steps fell below {option('tol')}"
            return f"{opening}{self._place()}{reason}{self._advice()}"

    @property
    def _gap(self) -> float:
        is_at_tol = self.diagnostics.trace.interruption is Ending.SMALL_STEPS
        return _GAP_AT_TOL if is_at_tol else CONVERGED_GAP

    def _is_unconverged(self, iteration: int) -> bool:
        return not self.diagnostics.is_converged(self.diagnostics.trace.path[iteration], self._gap)

    def _ends_on_a_lucky_hop(self) -> bool:
        """Across a kink, from where its next step would take it away again."""
        diagnostics, trace = self.diagnostics, self.diagnostics.trace
        if trace.objective.data is not None or trace.interruption or not trace.iterations:
            return False
        is_new = self._is_unconverged(trace.iterations - 1)
        return (
            is_new
            and trace.objective.gap(trace.path[-1], trace.path[0]) > _FAR_GAP
            and diagnostics.swings
        )

    def _on_function(self) -> Ending | None:
        diagnostics = self.diagnostics
        stationary = diagnostics.stationary_ending()
        if stationary in (Ending.SADDLE, Ending.MAXIMUM):
            return stationary
        if self._is_stuck_on_singular():
            return Ending.SINGULAR
        if diagnostics.falls_for_ever():
            return Ending.UNBOUNDED
        if diagnostics.swings and diagnostics.crosses_kink():
            return Ending.KINK
        return stationary

    def _on_any_objective(self) -> Ending | None:
        diagnostics, trace = self.diagnostics, self.diagnostics.trace
        first, last = trace.losses_at(np.array([0, -1]))
        if trace.stepper is None:
            return Ending.DIVERGED if last > 2 * abs(first) and self._keeps_rising() else None
        has_run_away = last > RUNAWAY_GROWTH * max(abs(first), trace.objective.loss_scale)
        if has_run_away or trace.stepper.must_diverge():
            return Ending.DIVERGED
        if self._is_stuck_on_singular():
            return Ending.SINGULAR
        is_network = trace.objective.data is not None and not trace.objective.is_convex
        if is_network and self._has_twin_units():
            return Ending.SYMMETRY
        is_cycle = not (trace.stepper.batches or is_network) and diagnostics.swings_for_ever
        return Ending.CYCLE if is_cycle and not trace.interruption else None

    def _has_twin_units(self) -> bool:
        model, start = self.diagnostics.objective.model, self.diagnostics.trace.path[0]
        return isinstance(model, Network) and max(model.hidden) > 1 and not np.ptp(start)

    def _keeps_rising(self) -> bool:
        trace = self.diagnostics.trace
        losses = trace.losses_at(spread_over(len(trace.path), 20))
        return bool(losses[-2:].max() >= losses.max())

    def _is_stuck_on_singular(self) -> bool:
        trace = self.diagnostics.trace
        is_plain = trace.stepper is not None and not trace.stepper.line_search
        return is_plain and trace.interruption is Ending.STUCK and self._has_singular_hessian()

    def _has_singular_hessian(self) -> bool:
        trace = self.diagnostics.trace
        if trace.stepper is None or not trace.stepper.optimizer.uses_hessian:
            return False
        return Curvatures.of(trace.objective.hessian(trace.path[-1])).is_singular

    def _has_climbed(self) -> bool:
        """Close to an optimum, a rise is only noise."""
        first, last = self.diagnostics.trace.losses_at(np.array([0, -1]))
        return bool(last > first) and (self.diagnostics.target is None or self.is_far)

    def _is_local(self) -> bool:
        target = self.diagnostics.target
        return target is not None and not self.diagnostics.objective.is_global(target)

    def _converged(self) -> str:
        line = f"converged at iteration {self.converged_at:,}"
        if self._is_local():
            line += ", to a local minimum"
        if self._has_singular_hessian():
            line += ". The Hessian is singular there, or nearly so"
        return line

    def _place(self) -> str:
        objective = self.diagnostics.objective
        if self.ending in _PLACES:
            return f" {_PLACES[self.ending]}"
        if self.ending.status == "diverged":
            return ""
        if self._has_climbed():
            return ", with a higher loss than at the start"
        if self.diagnostics.target is None:
            if objective.data is None:
                return ", with no minimum in sight"
            return (
                ", with no optimum to reach since the classes are separable"
                if objective.is_convex
                else ""
            )
        optimum = "a local minimum" if self._is_local() else "the optimum"
        if not self.is_far:
            is_close = self.diagnostics.is_within() or not self.diagnostics.has_least_loss()
            near_in_loss = f"within {ARRIVED_EXCESS:.1%} of the least loss"
            near = f"close to {optimum}" if is_close else near_in_loss
            return f", {near} but not converged"
        is_as_asked = self.is_deliberate and self.ending is Ending.OUT_OF_ITERATIONS
        return ", as asked, and not converged" if is_as_asked else f", far from {optimum}"

    def _advice(self) -> str:
        if self.ending.status != "diverged":
            return f"; {self._change} would help" if self._change else ""
        stepper = self.diagnostics.trace.stepper
        if stepper and (limit := stepper.stable_below()) and stepper.lr >= limit:
            if stepper.has_exact_limit:
                return f". The largest stable rate here is {limit:.6g}"
            return f". Rates below {limit:.6g} are safe here"
        return f". Try {self._change}" if self._change else ""

    @cached_property
    def _change(self) -> advice.Change | None:
        if self.ending.status == "diverged":
            has_no_minimum = self.ending is not Ending.DIVERGED and self.diagnostics.target is None
            return None if has_no_minimum else advice.for_diverged(self.diagnostics)
        if self.is_deliberate and self.ending is Ending.OUT_OF_ITERATIONS:
            return None
        return advice.for_stopped(self.diagnostics, self.asked, self.tol)
