"""One panel each. The registry names its classes as text, so that --help needs no matplotlib."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    summary: str
    panel: str


VIEWS = {
    "fit": View("the model on the data, or the ball on a curve", "gdanim.views.fit:FitPanel"),
    "contour": View("the path across the loss contours", "gdanim.views.contour:ContourPanel"),
    "loss": View("the loss over the iterations", "gdanim.views.loss:LossPanel"),
    "coefficients": View(
        "each parameter over the iterations", "gdanim.views.coefficients:CoefficientsPanel"
    ),
    "surface": View("the path on the loss in 3D", "gdanim.views.surface:SurfacePanel"),
    "step": View("the update rule with this step's numbers", "gdanim.views.step:StepPanel"),
}
