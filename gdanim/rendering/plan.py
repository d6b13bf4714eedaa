"""Which views a figure has, and which runs share each of their panels."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from gdanim.descent.comparison import differences
from gdanim.errors import InapplicableError
from gdanim.figure.panel import Context, Share
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective
from gdanim.spelling import option
from gdanim.text.run_labels import describe
from gdanim.views import view_class
from gdanim.views.settings import ViewSettings
from gdanim.views.view import View

_NEEDS = {
    "residuals": "the fit view of a line, a curve or a plane through data",
    "parameters": "the contour, surface, cost or step view",
}


@dataclass(frozen=True)
class Part:
    """A panel that is yet to be drawn."""

    view: View
    share: Share


def choose_views(
    objectives: Sequence[Objective], settings: FigureSettings, chosen: ViewSettings
) -> list[View]:
    """The views with their options, checked against the problems."""
    views = [
        view_class(view)() if isinstance(view, str) else view
        for view in chosen.view or default_views(objectives)
    ]
    for name, key, value in chosen.set:
        if name not in [view.name for view in views]:
            raise InapplicableError(
                f"{name}.{key} needs the {name} view. Add it to {option('view')}",
                name,
                is_view=True,
            )
        views = [replace(view, **{key: value}) if view.name == name else view for view in views]
    labelled = next((view for view in views if view.name == "fit"), views[0])
    labels = {key: getattr(labelled, key) or getattr(settings, key) for key in ("xlabel", "ylabel")}
    views[views.index(labelled)] = replace(labelled, **labels)

    for view in views:
        for objective in objectives:
            view.check(objective, settings)
    used = {name for view in views for objective in objectives for name in view.uses(objective)}
    for name, needs in _NEEDS.items():
        if getattr(settings, name) and name not in used:
            raise InapplicableError(f"{option(name)} needs {needs}", name)
    return views


def default_views(objectives: Sequence[Objective]) -> Sequence[str | View]:
    first = objectives[0]
    alike = [o for o in objectives if (o.names, o.penalties) == (first.names, first.penalties)]
    if len({own.scaling for own in alike}) > 1:
        # The fits would look alike. What differs is the ground that they descend on.
        # And a loss that has nearly stopped falling would hide how far it still has to go.
        has_minima = all(len(own.minima) for own in objectives)
        progress = view_class("loss").pick({"y": "gap"} if has_minima else {})
        return ("contour" if len(first.names) > 1 else "cost", progress)
    if len(objectives) > 1 and any(isinstance(own.model, Network) for own in objectives):
        return _compared_network_views(objectives)
    own = [_suited_views(objective) for objective in objectives]
    shared = tuple(view for view in own[0] if all(view in views for views in own))
    if len({objective.key for objective in objectives}) > 1 and first.model:
        # Each problem needs panels of its own, so there is room for less.
        is_sparse = any(objective.penalties.get("lasso") for objective in objectives)
        if is_sparse and "coefficients" in shared:
            return ("coefficients",) if len(first.model.data.predictors) > 2 else shared[:2]
        is_one_model = len({own.names for own in objectives}) == 1 and first.is_convex
        if (
            is_one_model
            and len(objectives) <= 3
            and not first.validation
            and len(first.names) > 1
            and not first.model.data.classes
        ):
            return ("fit", "contour")  # their losses differ in kind, but their minima compare
        return tuple(view for view in shared if view in ("fit", "loss"))
    return shared or ("loss",)


def _compared_network_views(objectives: Sequence[Objective]) -> tuple[str, ...]:
    if objectives[0].validation:
        return ("fit", "loss")
    if len({own.key for own in objectives}) == 1:
        return ("contour", "fit", "loss")  # what differs is the way that each takes
    shapes = {own.model.shape for own in objectives if own.model}
    return ("fit", "network" if len(objectives) == len(shapes) == 2 else "loss")


def _suited_views(objective: Objective) -> tuple[str, ...]:
    count = len(objective.names)
    if not objective.model:
        return ("fit" if count == 1 else "contour", "loss")
    if isinstance(objective.model, Network):
        return ("fit", "loss") if objective.validation else ("fit", "network", "loss")
    if count == 1:
        return ("fit", "cost")
    data = objective.model.data
    has_groups = count > 2 and any(variable.levels for variable in data.predictors)
    if (
        objective.validation
        or len(data.classes or ()) > 2
        or (has_groups and len(data.predictors) == 2)
    ):
        return ("fit", "loss")
    return ("fit", "contour" if count == 2 else "coefficients", "loss")


def is_original(objectives: Sequence[Objective], units: str | None) -> bool:
    """By default, the units that the descent sees, where a student can read those."""
    if units:
        return units == "original"
    models = [objective.model for objective in objectives if objective.model]
    if len({(model.scales_x, model.scales_y) for model in models}) > 1:
        return True
    return any(
        isinstance(model, Network)
        or len(model.data.classes or ()) > 2
        or any(own.unit or own.kind != "number" for own in model.data.predictors)
        or model.data.outcome.unit
        or model.data.outcome.kind == "date"
        for model in models
    )


def plan_panels(views: Sequence[View], context: Context) -> list[list[Part]]:
    """The panels of each view."""
    groups, is_named = [], len(context.runs) == 1
    for view in views:
        panels: dict[Hashable, list[ShownRun]] = {}
        peers: dict[Hashable, list[ShownRun]] = {}
        for shown in context.runs:
            key = shown if context.settings.facet else view.panel_key(shown, context)
            panels.setdefault(key, []).append(shown)
            peers.setdefault(view.limits_key(shown, context), []).append(shown)
        names_runs = view.names_runs and not is_named
        groups.append(
            [
                Part(
                    view,
                    Share(
                        sorted(own, key=_layer),
                        peers[view.limits_key(own[0], context)],
                        view is views[0],
                        names_runs,
                        _title(context, own),
                    ),
                )
                for own in panels.values()
            ]
        )
        # A coloured title names its run for the other panels too. A grey one doesn't.
        has_titles = len(panels) == len(context.runs) and not context.style.is_grey
        is_named |= has_titles or (names_runs and len(panels) < len(context.runs))
    return groups


def needs_legend(groups: Sequence[Sequence[Part]], context: Context) -> bool:
    shares = [part.share for group in groups for part in group]
    is_named = any(share.names_runs and len(share.runs) > 1 for share in shares)
    has_titles = any(len(group) == len(context.runs) for group in groups)
    if is_named or (has_titles and not context.style.is_grey):
        return False
    return any(len(share.runs) > 1 for share in shares)


def _layer(shown: ShownRun) -> int:
    """A diverging run swings across the others, and a noisy one scribbles, so they lie beneath."""
    return -(10**9) if shown.run.status == "diverged" else -shown.run.steps_per_epoch


def _title(context: Context, own: list[ShownRun]) -> str:
    """What a panel's runs have in common that the figure's other runs don't."""
    if len(own) == len(context.runs):
        return ""
    if len(own) == 1:
        return own[0].label
    differing = dict(
        zip(context.runs, differences([shown.run for shown in context.runs]), strict=True)
    )
    first, *others = (differing[shown].items() for shown in own)
    shared = {
        name: value for name, value in first if all((name, value) in items for items in others)
    }
    return describe(context.words, own[0].run, shared)
