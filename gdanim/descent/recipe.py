"""The steps from settings to runs: read the data, build the objectives, descend, and name them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from gdanim.data.dataset import Dataset
from gdanim.descent.comparison import labelled
from gdanim.descent.descend import descend
from gdanim.descent.fairness import evened_out, side_by_side
from gdanim.descent.method import LENGTHS, Method
from gdanim.descent.origin import Origin, refuse_data_settings
from gdanim.descent.preparation import set_up
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.problems.objective import Objective
from gdanim.problems.problem import Problem
from gdanim.settings import refuse_unknown, refuse_unused
from gdanim.spelling import option

type Prepared = tuple[Origin, Objective]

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
    return labelled(side_by_side(evened_out(runs)))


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
