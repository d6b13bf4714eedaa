"""The model on its data. Each kind of model has the picture that suits it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from matplotlib.axes import Axes

from gdanim.checks import switch
from gdanim.errors import GdanimError
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.settings import SCALES, FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.problems.objective import Objective
from gdanim.settings import choice, setting
from gdanim.spelling import option
from gdanim.views.fit.picture import Picture
from gdanim.views.view import Room, View

# The first that suits the data is drawn. Each loads when it is tried.
_FOR_CLASSES = (
    "chances:ChancesPicture",
    "regions:RegionsPicture",
    "group_chances:GroupChancesPicture",
    "class_columns:ClassColumnsPicture",
)
_FOR_NUMBERS = (
    "curve:CurvePicture",
    "groups:GroupsPicture",
    "plane:PlanePicture",
    "prediction:PredictionPicture",
)


def _truth(value: Any) -> bool:
    words = {"true": True, "false": False}
    return switch(words.get(value.strip().lower(), value) if isinstance(value, str) else value)


@dataclass(frozen=True, kw_only=True)
class Fit(View):
    """The model on its data or, for a function of one variable, the ball on its curve."""

    area, shape, names_runs = 1.65, 1.15, True

    exact: bool = setting(True, _truth, "true|false", "Draw the exact solution.")
    xscale: str = choice("linear", "scale", SCALES, "The horizontal scale, for one predictor")
    yscale: str = choice("linear", "scale", SCALES, "The vertical scale, for one predictor")

    @property
    def _log_sides(self) -> set[str]:
        return {side for side in "xy" if getattr(self, f"{side}scale") == "log"}

    def room(self, shown: ShownRun) -> Room:
        data = shown.run.objective.data
        margin = _picture(shown.run.objective).margin(data) if data else 0
        return Room(self.area, self.shape, margin=margin)

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        if not objective.model and len(objective.names) > 1:
            raise GdanimError(
                f"a function of several variables has no fit view. Use {option('view', 'contour')}"
            )
        allowed = _picture(objective).may_be_log(objective.data) if objective.data else ""
        if refused := sorted(self._log_sides.difference(allowed)):
            kind = "data with" if refused[0] == "x" else "a numeric response and"
            raise GdanimError(f"fit.{refused[0]}scale=log needs {kind} one numeric predictor")

    def uses(self, objective: Objective) -> tuple[str, ...]:
        return (
            ("residuals",)
            if objective.data and _picture(objective).has_residuals(objective)
            else ()
        )

    def limits_key(self, shown: ShownRun, context: Context) -> Hashable:
        objective, quantities = shown.run.objective, shown.quantities
        if not objective.data:
            return objective.key
        return (
            objective.data.key,
            objective.data.classes,
            quantities.x_scaling,
            quantities.y_scaling,
        )

    def panel_key(self, shown: ShownRun, context: Context) -> Hashable:
        objective = shown.run.objective
        own = _picture(objective).panel_key(shown, context) if objective.data else None
        return self.limits_key(shown, context), own

    def draw(self, ax: Axes, panel: Panel) -> Update:
        if not panel.objective.data:
            from gdanim.views.cost import CostCurve

            return CostCurve(panel).update
        return _picture(panel.objective)(panel, self.exact, self._log_sides).update


def _picture(objective: Objective) -> type[Picture]:
    assert objective.data
    names = _FOR_CLASSES if objective.data.classes else _FOR_NUMBERS
    pictures: Iterator[type[Picture]] = (resolve_name(f"{__name__}.{name}") for name in names)
    return next(picture for picture in pictures if picture.suits(objective.data))
