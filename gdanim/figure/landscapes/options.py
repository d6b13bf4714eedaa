"""The parameters that a figure's settings choose for a view."""

from gdanim.errors import GdanimError, InapplicableError, unknown
from gdanim.figure.settings import FigureSettings
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective, Pair
from gdanim.spelling import option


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
    """By default the first two that aren't an intercept, or a bowl's flattest and steepest."""
    if len(objective.names) < 2:
        raise GdanimError(
            f"a landscape needs two parameters. For one, use {option('view', 'cost')}"
        )
    chosen = chosen_parameters(objective, settings)
    if settings.parameters and len(set(chosen)) != 2:
        raise GdanimError(f"{option('parameters')} needs two different parameters here")
    if not (chosen or objective.model) and objective.curvature:
        bends = objective.hessian(objective.minima[0]).diagonal()
        if len(ends := sorted({int(bends.argmin()), int(bends.argmax())})) == 2:
            return ends[0], ends[1]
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
