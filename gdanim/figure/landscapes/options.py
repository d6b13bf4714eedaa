"""The options that views of a landscape share, and the parameters that those choose."""

from collections.abc import Hashable
from typing import Any

from matplotlib import colormaps
from matplotlib.colors import Colormap

from gdanim.checks import text
from gdanim.errors import GdanimError, InapplicableError, unknown
from gdanim.figure.panel import Context
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective, Pair
from gdanim.settings import choice, setting
from gdanim.spelling import option


def _colormap_name(value: object) -> str:
    if (name := text(value)) not in colormaps:
        raise unknown("colormap", name, colormaps)
    return name


def colormap_setting() -> Any:
    return setting(None, _colormap_name, "NAME", "One of matplotlib's, from low to high.")


def projection_setting() -> Any:
    help = "The plane of two parameters, or the principal plane of the paths"
    return choice(None, "projection", ("parameters", "pca"), help)


def height_colours(style: Style, name: str | None) -> Colormap:
    return colormaps[name] if name else style.heights()


def window_key(shown: ShownRun, context: Context, projection: str | None) -> Hashable:
    """Landscapes of one model under different penalties share their window."""
    objective = shown.run.objective
    if not objective.data or is_principal(objective, context.settings, projection):
        return objective.key
    return objective.data.key, objective.names, objective.scaling


def chosen_parameters(objective: Objective, settings: FigureSettings) -> list[int]:
    """Those that the user named."""
    positions = {name.casefold(): index for index, name in enumerate(objective.names)}
    positions |= {name: index for index, name in enumerate(objective.names)}
    chosen = []
    for name in settings.parameters or ():
        if (index := positions.get(name, positions.get(name.casefold()))) is None:
            raise InapplicableError(str(unknown("parameter", name, objective.names)), "parameters")
        chosen.append(index)
    return chosen


def chosen_pair(objective: Objective, settings: FigureSettings) -> Pair:
    """By default the first two that aren't an intercept."""
    if len(objective.names) < 2:
        raise GdanimError(
            f"a landscape needs two parameters. For one, use {option('view', 'cost')}"
        )
    chosen = chosen_parameters(objective, settings)
    if settings.parameters and len(set(chosen)) != 2:
        raise GdanimError(f"{option('parameters')} needs two different parameters here")
    first = len(objective.names) > 2 and bool(objective.model) and "intercept" in objective.names[0]
    return (chosen[0], chosen[1]) if chosen else (int(first), first + 1)


def is_principal(objective: Objective, settings: FigureSettings, asked: str | None) -> bool:
    if asked == "pca" and settings.parameters:
        raise GdanimError(
            f"{option('parameters')} can't go with projection=pca, which uses them all"
        )
    has_no_profile = len(objective.names) > 2 and not objective.has_profile
    is_usual = (isinstance(objective.model, Network) or has_no_profile) and not settings.parameters
    return asked == "pca" if asked else is_usual
