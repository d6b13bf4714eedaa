"""The views and units that suit a figure whose user chose none."""

from collections.abc import Sequence

from gdanim.data.dataset import Dataset
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective
from gdanim.text.column_names import names_a_unit
from gdanim.views import view_class
from gdanim.views.view import View

_MOST_LANDSCAPES = 3


def default_views(objectives: Sequence[Objective]) -> Sequence[str | View]:
    first = objectives[0]
    alike = [o for o in objectives if (o.names, o.penalties) == (first.names, first.penalties)]
    if len({bool(own.data and own.data.classes) for own in objectives}) > 1:
        return ("fit",)  # a line beside a sigmoid, whose losses and parameters don't compare
    if len({own.scaling for own in alike}) > 1:
        # The fits would look alike. What differs is the landscape that they descend.
        # And a loss that has nearly stopped falling would hide how far it still has to go.
        has_minima = all(len(own.minima) for own in objectives)
        progress = view_class("loss").pick({"y": "gap"} if has_minima else {})
        return ("contour" if len(first.names) > 1 else "cost", progress)
    if len(objectives) > 1 and any(isinstance(own.model, Network) for own in objectives):
        return _compared_network_views(objectives)
    own = [_suited_views(objective) for objective in objectives]
    shared = tuple(view for view in own[0] if all(view in views for views in own))
    if first.model and len({objective.key for objective in objectives}) > 1:
        return _compared_model_views(objectives, shared)
    if len(objectives) > 1 and "coefficients" in shared:
        # A line for each coefficient of each run would be too many to read.
        has_planes = first.data and len(first.data.predictors) > 1 and not first.data.classes
        return ("contour", "loss") if has_planes else ("fit", "contour", "loss")
    return shared or ("loss",)


def _compared_model_views(
    objectives: Sequence[Objective], shared: tuple[str, ...]
) -> tuple[str, ...]:
    """Each model needs panels of its own, so there is room for less."""
    first = objectives[0]
    assert first.data
    if first.data.classes:
        return ("fit",)
    if first.validation:
        return ("fit", "loss")
    if "coefficients" in shared and any(own.penalties.get("lasso") for own in objectives):
        return ("coefficients",) if len(first.data.predictors) > 2 else ("fit", "coefficients")
    is_one_model = len({own.names for own in objectives}) == 1
    if is_one_model and len(first.names) > 1 and len(objectives) <= _MOST_LANDSCAPES:
        return ("fit", "contour")  # their losses differ in kind, but their minima compare
    return ("fit", "loss")


def _compared_network_views(objectives: Sequence[Objective]) -> tuple[str, ...]:
    if objectives[0].validation:
        return ("fit", "loss")
    if len({own.key for own in objectives}) == 1:
        return ("contour", "fit", "loss")  # what differs is the way that each takes
    shapes = {own.model.shape for own in objectives if own.model}
    # What two networks' units do explains their boundaries. Curves are compared by their losses.
    has_classes = objectives[0].data and objectives[0].data.classes
    return ("fit", "network" if has_classes and len(objectives) == len(shapes) == 2 else "loss")


def _suited_views(objective: Objective) -> tuple[str, ...]:
    count = len(objective.names)
    if not objective.model:
        return ("fit" if count == 1 else "contour", "loss")
    if isinstance(objective.model, Network):
        return ("fit", "loss") if objective.validation else ("fit", "network", "loss")
    if count == 1:
        return ("fit", "cost")
    data = objective.model.data
    if (
        objective.validation
        or len(data.classes or ()) > 2
        or (data.classes and objective.model.degree > 2)  # the boundary says more than its terms
        or (count > 2 and len(data.predictors) <= 2 and _has_groups(data))
    ):
        return ("fit", "loss")
    if objective.penalties.get("lasso") and len(data.predictors) > 2:
        return ("coefficients", "loss")  # the lesson is which of them reach zero
    return ("fit", "contour" if count == 2 else "coefficients", "loss")


def _has_groups(data: Dataset) -> bool:
    return bool(data.group) or any(own.levels for own in data.predictors)


def is_original(objectives: Sequence[Objective], units: str | None) -> bool:
    """By default, the units that the descent sees, where a student can read those."""
    if units:
        return units == "original"
    models = [objective.model for objective in objectives if objective.model]
    if len({(model.scales_x, model.scales_y) for model in models}) > 1:
        return True
    if any(objective.validation for objective in objectives):
        return True  # no landscape is beside the fit, to need the descent's units
    return any(
        any(map(names_a_unit, (*model.data.x_names, model.data.y_name)))
        or isinstance(model, Network)
        or len(model.data.classes or ()) > 2
        or any(own.unit or own.kind != "number" for own in model.data.predictors)
        or model.data.group
        or model.data.outcome.unit
        or model.data.outcome.kind == "date"
        for model in models
    )
