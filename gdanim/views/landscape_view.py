"""The options and checks that the contour and surface views share."""

from collections.abc import Hashable
from dataclasses import dataclass

from matplotlib import colormaps
from matplotlib.colors import Colormap

from gdanim.checks import text
from gdanim.errors import unknown
from gdanim.figure.landscapes.options import chosen_pair, is_principal
from gdanim.figure.panel import Context
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style
from gdanim.problems.objective import Objective
from gdanim.settings import choice, setting
from gdanim.views.view import View


def _colormap_name(value: object) -> str:
    if (name := text(value)) not in colormaps:
        raise unknown("colormap", name, colormaps)
    return name


@dataclass(frozen=True, kw_only=True)
class LandscapeView(View):
    """A view of the loss over a plane of the parameters."""

    colormap: str | None = setting(
        None, _colormap_name, "NAME", "One of matplotlib's, from low to high."
    )
    projection: str | None = choice(
        None,
        "projection",
        ("parameters", "pca"),
        "The plane of two parameters, or the principal plane of the paths",
    )

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        chosen_pair(objective, settings)
        is_principal(objective, settings, self.projection)

    def uses(self, objective: Objective) -> tuple[str, ...]:
        return ("parameters",)

    def limits_key(self, shown: ShownRun, context: Context) -> Hashable:
        """Landscapes of one model under different penalties share their window."""
        objective = shown.run.objective
        if not objective.data or is_principal(objective, context.settings, self.projection):
            return objective.key
        return objective.data.key, objective.names, objective.scaling

    def height_colours(self, style: Style) -> Colormap:
        return colormaps[self.colormap] if self.colormap else style.heights()
