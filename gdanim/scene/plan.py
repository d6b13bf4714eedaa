"""Which panels a figure has, which runs share them, and how they are arranged."""

import math
import pkgutil
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from gdanim.descent.comparison import differences
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.views import VIEWS
from gdanim.views.look import Look
from gdanim.views.panel import Panel
from gdanim.views.sheet import Box
from gdanim.views.style import Actor, Style

_BEST_SHAPE = 1.15  # a panel's width over its height


@dataclass(frozen=True)
class Part:
    """A panel that is yet to be drawn."""

    view: str
    panel: type[Panel]
    actors: Sequence[Actor]
    peers: Sequence[Run]
    heading: str


def default_views(runs: Sequence[Run]) -> tuple[str, ...]:
    views = runs[0].objective.default_views
    if len({run.objective.scaling for run in runs}) > 1:
        # The fits would look alike. What differs is the ground that they descend on.
        return ("contour", "loss")
    return tuple(view for view in views if all(view in run.objective.default_views for run in runs))


def plan(style: Style) -> list[Part]:
    look = style.look
    parts = [part for view in dict.fromkeys(look.view or ()) for part in _parts(style, view)]
    if look.residuals and not any(part.panel.shows_residuals for part in parts):
        raise GdanimError("--residuals needs the fit view of a line, curve or plane through data")
    return parts


def _parts(style: Style, view: str) -> list[Part]:
    general: type[Panel] = pkgutil.resolve_name(VIEWS[view].panel)
    grounds: dict[tuple[type[Panel], Hashable], list[Actor]] = {}
    for actor in style.actors:
        panel = general.for_run(actor.run, style.look)
        grounds.setdefault((panel, panel.ground(actor.run, style.look)), []).append(actor)
    parts = [
        Part(
            view, panel, sorted(own, key=_layer), [peer.run for peer in peers], _heading(style, own)
        )
        for (panel, _), peers in grounds.items()
        for own in ([[peer] for peer in peers] if style.look.facet else [peers])
    ]
    return sorted(parts, key=lambda part: min(map(style.actors.index, part.actors)))


def _layer(actor: Actor) -> int:
    """A diverging run swings across the others, so it lies beneath them."""
    return actor.run.status != "diverged"


def _heading(style: Style, actors: list[Actor]) -> str:
    """What a panel's runs have in common that the figure's other runs don't."""
    if len(actors) == len(style.actors):
        return ""
    if len(actors) == 1:
        return actors[0].label
    differing = dict(
        zip(style.actors, differences([actor.run for actor in style.actors]), strict=True)
    )
    first, *others = (differing[actor].items() for actor in actors)
    return style.say.traits(
        {name: value for name, value in first if all((name, value) in own for own in others)}
    )


def grid_shape(parts: Sequence[Part], look: Look, shape: float | None) -> tuple[int, int]:
    """Columns and rows, for a space of this width over height or, without one, for a slide."""
    count, views = len(parts), len({part.view for part in parts})
    if look.facet and 1 < views < count:
        return count // views, views
    if shape is None:
        rows = 1 if count <= 3 else math.ceil(math.sqrt(count / 2))
        return math.ceil(count / rows), rows
    grids = [(math.ceil(count / rows), rows) for rows in range(1, count + 1)]

    def misfit(grid: tuple[int, int]) -> float:
        columns, rows = grid
        return abs(math.log(shape * rows / columns / _BEST_SHAPE)) + 0.1 * (columns * rows - count)

    return min(grids, key=misfit)


def cells(box: Box, count: int, columns: int, rows: int) -> list[Box]:
    """Where one cell would be left over, the first panel takes it."""
    grid = box.grid(columns, rows)
    if len(grid) != count + 1 or rows < 2:
        return grid[:count]
    below = grid.pop(columns)
    return [Box(below.left, below.bottom, below.width, 2 * below.height), *grid[1:]]
