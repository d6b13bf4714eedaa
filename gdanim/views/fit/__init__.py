"""The fit view. Each objective names the picture that suits it."""

from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.views.fit.boundary import BoundaryPanel
from gdanim.views.fit.curve import CurvePanel
from gdanim.views.fit.plane import PlanePanel
from gdanim.views.fit.prediction import PredictionPanel
from gdanim.views.fit.tangent import TangentPanel
from gdanim.views.look import Look
from gdanim.views.panel import Panel

PICTURES: dict[str, type[Panel]] = {
    "curve": CurvePanel,
    "plane": PlanePanel,
    "boundary": BoundaryPanel,
    "prediction": PredictionPanel,
    "tangent": TangentPanel,
}


class FitPanel(Panel):
    @classmethod
    def for_run(cls, run: Run, look: Look) -> type[Panel]:
        if run.objective.fit_picture is None:
            raise GdanimError("a function of two variables has no fit view. Use contour or surface")
        return PICTURES[run.objective.fit_picture]
