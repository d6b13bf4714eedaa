"""Which views a figure has, and which runs share each of their panels."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gdanim.descent.comparison import differences
from gdanim.errors import InapplicableError
from gdanim.figure.artists.stroke import Edges
from gdanim.figure.panel import Context, Share
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.problems.objective import Objective
from gdanim.rendering.defaults import default_views
from gdanim.spelling import option
from gdanim.text.run_labels import describe
from gdanim.views import view_class
from gdanim.views.settings import ViewSettings
from gdanim.views.view import View

_FEW_NAMES = 4
_LONGEST_NAME = 19  # in ems: beside its path, a longer one would cover too much
_WITHOUT_AXES = ("step", "network")
_NEEDS = {
    "residuals": "the fit view of a line, a curve or a plane through data",
    "parameters": "the contour, surface, cost or step view",
}


class PanelEdits(NamedTuple):
    """What the layout must allow for, after a user has worked on a panel's Axes."""

    keys: Mapping[str, Any] = {}  # of its view
    titles: tuple[str, ...] = ()  # the places of their own: "center", "left" or "right"
    margins: tuple[float, ...] = (0, 0, 0, 0)  # in points: left, bottom, right and top
    texts: tuple[Edges, ...] = ()  # where theirs stand, in shares of the Axes' sides


@dataclass(frozen=True)
class Part:
    """A panel that is yet to be drawn."""

    view: View
    share: Share
    edits: PanelEdits = field(default_factory=PanelEdits)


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
    labelled = min(views, key=lambda view: (view.name != "fit", view.name in _WITHOUT_AXES))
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


def plan_panels(views: Sequence[View], context: Context, faceted: View | None) -> list[list[Part]]:
    """The panels of each view. One may be `faceted` although the others aren't."""
    groups, count = [], len(context.runs)
    splits = [_runs_by_panel(view, context, is_apart=view is faceted) for view in views]
    # Many names crowd a panel, so a later view's coloured titles take their place.
    has_many_titles = count > _FEW_NAMES and any(len(panels) == count for panels in splits)
    is_named = count == 1 or (has_many_titles and not context.style.is_grey)

    for view, panels in zip(views, splits, strict=True):
        peers: dict[Hashable, list[ShownRun]] = {}
        for shown in context.runs:
            peers.setdefault(view.limits_key(shown, context), []).append(shown)
        names_runs = not is_named and _can_name_runs(view, context)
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
                for own in panels
            ]
        )
        is_named |= len(panels) == count or names_runs
    return groups


def panel_names(groups: Sequence[Sequence[Part]]) -> list[str]:
    """A view's later panels are "fit 2", "fit 3" and so on."""
    names = [part.view.name for group in groups for part in group]
    numbers = [names[: at + 1].count(name) for at, name in enumerate(names)]
    return [f"{name} {n}" if n > 1 else name for name, n in zip(names, numbers, strict=True)]


def with_edits(
    groups: Sequence[Sequence[Part]], edits: Mapping[str, PanelEdits]
) -> list[list[Part]]:
    """By the panels' names. Keys and margins hold for all a view's panels that share limits."""
    names, edited = iter(panel_names(groups)), []
    for group in groups:
        parts = [replace(part, edits=edits.get(next(names), PanelEdits())) for part in group]
        for peers in {tuple(part.share.peers) for part in parts}:
            alike = [at for at, part in enumerate(parts) if tuple(part.share.peers) == peers]
            keys = {key: own for at in alike for key, own in parts[at].edits.keys.items()}
            view = replace(group[0].view, **keys) if keys else group[0].view
            margins = tuple(map(max, zip(*(parts[at].edits.margins for at in alike), strict=True)))
            for at in alike:
                parts[at] = Part(view, parts[at].share, parts[at].edits._replace(margins=margins))
        edited.append(parts)
    return edited


def _runs_by_panel(view: View, context: Context, *, is_apart: bool) -> list[list[ShownRun]]:
    panels: dict[Hashable, list[ShownRun]] = {}
    for shown in context.runs:
        key = shown if is_apart or context.settings.facet else view.panel_key(shown, context)
        panels.setdefault(key, []).append(shown)
    return list(panels.values())


def _can_name_runs(view: View, context: Context) -> bool:
    """If none can, the header has a legend."""
    style, runs = context.style, context.runs
    if view.name == "fit" and style.is_grey and len(runs) > 2:
        return False  # fits cross and recross, and only colour could say which a name is for
    if (
        style.is_grey
        and len(context.view_names) > 1
        and context.settings.size
        and context.settings.size.inches
    ):
        return False  # the other panels need the legend anyway, and paper has no room for both
    return view.names_runs and all(
        style.regular.width(own.label, 1) <= _LONGEST_NAME for own in runs
    )


def needs_legend(groups: Sequence[Sequence[Part]], context: Context) -> bool:
    """A colour that one panel has named is known in all. Dashes are too hard to carry over."""
    shared = [part.share for group in groups for part in group if len(part.share.runs) > 1]
    if context.style.is_grey:
        return not all(share.names_runs for share in shared)
    has_titles = any(len(group) == len(context.runs) for group in groups)
    return bool(shared) and not has_titles and not any(share.names_runs for share in shared)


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
