"""Suits the default views to what is only known after the descent, and to the size of the page."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import evenly_along, first_and_spread, share_near
from gdanim.figure.artists.trail_style import FEW_DASHES
from gdanim.figure.panel import Context
from gdanim.figure.settings import PRINT_EM
from gdanim.figure.shown_run import ShownRun
from gdanim.rendering.plan import plan_panels
from gdanim.views.settings import ViewSettings
from gdanim.views.view import View

_PANEL_AREA = 300  # in square ems, with its labels
_PANEL_AREA_IN_A_BOOK = 450  # where a still should make one point
_STRIP_PANELS = 3  # that a view in a strip counts for, since its columns share their labels
_RUNS = range(3, 7)  # two can be told apart by their heads, and more would have no room
_NEAR = 0.025  # of the way that the paths cover
_HIDDEN_SHARE = 0.7
_SAMPLES = 120


def suited_views(
    views: Sequence[View], context: Context, chosen: ViewSettings
) -> tuple[list[View], View | None]:
    """Those to keep, in their order, and any one that needs a panel for each run."""
    settings, runs = context.settings, context.runs
    asked = {name for name, _, _ in chosen.set}
    if settings.residuals or settings.xlabel or settings.ylabel:
        asked.add("fit")
    if settings.parameters:
        asked |= {"contour", "cost"}
    kept, faceted = list(views), None
    if not (settings.slider or settings.facet or settings.strip):
        contour = next((view for view in views if view.name == "contour"), None)
        is_knot = context.style.is_grey and len(runs) > FEW_DASHES
        faceted = (
            contour
            if contour and _share_a_start(runs) and (is_knot or _paths_coincide(runs))
            else None
        )
        needless = _needless(views, runs) | ({"fit"} if faceted else set())
        kept = [view for view in views if view.name in asked or view.name not in needless]
        if faceted or len({shown.run.steps_per_epoch for shown in runs}) > 1:
            kept.sort(key=lambda view: view is not contour)  # the lesson is in the paths
    if _compares_orders(runs) and not settings.slider and "loss" not in asked:
        kept = [
            view.pick(view.changed() | {"y": "gap"}) if view.name == "loss" else view
            for view in kept
        ]
    for view in kept[:0:-1]:
        if view.name not in asked and not _has_room(kept, faceted, context):
            kept.remove(view)
    return kept, faceted


def _needless(views: Sequence[View], runs: Sequence[ShownRun]) -> set[str]:
    names, first = set(), runs[0].quantities
    if all(shown.run.undefined_end is not None and not shown.run.iterations for shown in runs):
        names.add("loss")
    is_plane = len(first.names) == 3 and any(view.name == "fit" for view in views)
    # They would seem to contradict the equation, or be taken for the classes of the same colours.
    has_classes = first.objective.data and first.objective.data.classes
    if is_plane and (has_classes or (first.is_original and first.parameter_scaling)):
        names.add("coefficients")
    return names


def _compares_orders(runs: Sequence[ShownRun]) -> bool:
    """Newton's or BFGS's gain over plain descent only shows in the gap to the minimum."""
    orders = {shown.run.optimizer.is_second_order for shown in runs if shown.run.optimizer}
    is_one_problem = len({shown.run.objective.key for shown in runs}) == 1
    return len(orders) > 1 and is_one_problem and all(own.run.target is not None for own in runs)


def _has_room(views: Sequence[View], faceted: View | None, context: Context) -> bool:
    """On paper, text can't shrink to make room."""
    settings = context.settings
    if not settings.size or not settings.size.inches:
        return True
    context = replace(context, view_names=tuple(view.name for view in views))
    panels = sum(map(len, plan_panels(views, context, faceted)))
    panels *= _STRIP_PANELS if settings.strip else 1
    width, height = settings.size.inches
    area = _PANEL_AREA if settings.still is None else _PANEL_AREA_IN_A_BOOK
    return panels * area <= width * height * (72 / (settings.font_size or PRINT_EM)) ** 2


def _share_a_start(runs: Sequence[ShownRun]) -> bool:
    """On one landscape of two parameters, and in a number that suits a grid."""
    starts = {(shown.run.objective.key, *shown.run.path[0].tolist()) for shown in runs}
    return len(runs) in _RUNS and len(starts) == 1 and runs[0].run.path.shape[1] == 2


def _paths_coincide(runs: Sequence[ShownRun]) -> bool:
    """As those of several rates do on a round bowl, or of several optimizers in one valley."""
    paths = [own.run.path[first_and_spread(own.framed, 100, 100)] for own in runs]
    spans = runs[0].run.objective.balanced_spans()
    size = np.ptp(np.vstack(paths) / spans, axis=0).max()
    if not 0 < size < np.inf:
        return False
    lines = [evenly_along(path / spans / size, _SAMPLES) for path in paths]
    hidden = [
        any(share_near(line, other, _NEAR) >= _HIDDEN_SHARE for other in lines if other is not line)
        for line in lines
    ]
    return sum(hidden) > len(runs) / 2
