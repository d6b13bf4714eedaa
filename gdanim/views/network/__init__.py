"""A model as a network: its units and weights, with a small picture of what each unit computes."""

from collections.abc import Hashable
from dataclasses import dataclass

from matplotlib.axes import Axes

from gdanim.errors import GdanimError
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.problems.objective import Objective
from gdanim.spelling import option
from gdanim.views.network.diagram import Diagram
from gdanim.views.view import View


@dataclass(frozen=True, kw_only=True)
class Network(View):
    """Units and weights, with each unit's output as a small picture."""

    area, shape, shares_labels = 1.6, 1.15, False

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        if not objective.model:
            raise GdanimError(
                f"a function has no network view. Fit a model to data, with {option('hidden')}"
            )

    def panel_key(self, shown: ShownRun, context: Context) -> Hashable:
        return shown

    def limits_key(self, shown: ShownRun, context: Context) -> Hashable:
        return None

    def draw(self, ax: Axes, panel: Panel) -> Update:
        return Diagram(panel).update
