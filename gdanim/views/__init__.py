"""The views, one to a file.

They load when they are first used, so that commands which draw nothing need no matplotlib.
"""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gdanim.views.coefficients import Coefficients
    from gdanim.views.contour import Contour
    from gdanim.views.cost import Cost
    from gdanim.views.fit import Fit
    from gdanim.views.loss import Loss
    from gdanim.views.network import Network
    from gdanim.views.step import Step
    from gdanim.views.surface import Surface
    from gdanim.views.view import View

__all__ = ["Coefficients", "Contour", "Cost", "Fit", "Loss", "Network", "Step", "Surface", "View"]


@dataclass(frozen=True)
class Entry:
    summary: str


VIEWS = {
    "fit": Entry("the model on the data, or the ball on a curve"),
    "contour": Entry("the path across the loss contours"),
    "surface": Entry("the path on the loss in three dimensions"),
    "loss": Entry("the loss, or how far it has to go, over the iterations"),
    "coefficients": Entry("each parameter over the iterations"),
    "cost": Entry("the loss against one parameter, with the tangent"),
    "step": Entry("the update rule, worked out with the numbers of each step"),
    "network": Entry("units and weights, with a picture of each unit's output"),
}


def view_class(name: str) -> "type[View]":
    found: type[View] = pkgutil.resolve_name(f"{__name__}.{name}:{name.title()}")
    return found


def _load(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return view_class(name.lower())


if not TYPE_CHECKING:  # or type checkers would accept any name
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
