"""The Python calls. Their keywords are the command's long options, with _ for -."""

import inspect
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from gdanim.animation import Animation
from gdanim.checks import described, items_of
from gdanim.data.source import Source
from gdanim.descent.replay import as_path, replayed
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.execution import render_request, run_all
from gdanim.figure.settings import FigureSettings
from gdanim.keywords import (
    CompareKeywords,
    DataFrame,
    DrawKeywords,
    FigureKeywords,
    File,
    FitKeywords,
    Function,
    MinimizeKeywords,
    RenderKeywords,
    ReplayKeywords,
)
from gdanim.problems.problem import Problem
from gdanim.request import FIT_SETTINGS, RENDER_SETTINGS, FitRequest, RenderRequest
from gdanim.settings import declared_in, refuse_unknown
from gdanim.signatures import with_keywords
from gdanim.spelling import option
from gdanim.views.settings import ViewSettings
from gdanim.views.view import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@with_keywords
def fit(dataset: File | DataFrame | None = None, **settings: Unpack[FitKeywords]) -> Run:
    """Fit a model by gradient descent.

    `dataset` is a built-in name, a path or a DataFrame, and `x` and `y` name its columns. Without
    it, `x` and `y` are the arrays themselves.
    """
    return run_all(_one_run("fit", {"dataset": dataset, **settings}))[0]


@with_keywords
def minimize(
    function: str | Function, gradient: Function | None = None, **settings: Unpack[MinimizeKeywords]
) -> Run:
    """Descend on a named function, a formula or a callable.

    A callable and its gradient take one array of the variables, and `init` must give the start.
    Without the gradient, central differences estimate it.
    """
    return run_all(_one_run("minimize", {"function": function, **settings}, gradient))[0]


@with_keywords
def compare(
    dataset: File | DataFrame | None = None,
    *,
    gradient: Function | None = None,
    **settings: Unpack[CompareKeywords],
) -> list[Run]:
    """Several runs, from a list of values for any setting of the model or the descent.

    Lists pair up in order, and a single value holds for every run. `dataset` is as for `fit`;
    `function` and `gradient` are as for `minimize`.
    """
    return run_all(_fit_request("compare", {"dataset": dataset, **settings}, gradient))


@with_keywords
def replay(
    iterates: Iterable[Any],
    dataset: File | DataFrame | Function | None = None,
    gradient: Function | None = None,
    **settings: Unpack[ReplayKeywords],
) -> Run:
    """Make a run of the iterates from your own loop: a row for each, with the start first.

    The other arguments describe the problem that the loop worked on, as for `fit` or `minimize`.
    Without `scale`, the iterates must show which it was.
    """
    taken = [*declared_in(Source, Problem), "at", "seed", "label"]
    _refuse_misplaced("replay", settings, taken)
    path = as_path(iterates)
    subject = "function" if callable(dataset) and "function" not in settings else "dataset"
    given = {subject: dataset, **settings, "iterations": len(path) - 1, "init": path[0]}
    (origin,) = _one_run("replay", given, gradient).origins()
    return replayed(path, origin, list(getattr(iterates, "columns", ())))


@with_keywords
def animate(runs: Run | Iterable[Run], **settings: Unpack[FigureKeywords]) -> Animation:
    """Turn one run, or several to compare, into a figure. It plays in a notebook."""
    _refuse_misplaced("animate", settings, declared_in(ViewSettings, FigureSettings))
    return Animation(
        _as_runs("animate", runs), FigureSettings.pick(settings), ViewSettings.pick(settings)
    )


@with_keywords
def draw(
    runs: Run | Iterable[Run],
    view: str | View = "fit",
    *,
    ax: "Axes | None" = None,
    at: int | Literal["last"] = "last",
    **settings: Unpack[DrawKeywords],
) -> "Axes":
    """Draw one view at one iteration in your own Axes, with your fonts and layout.

    Without `ax`, it makes a figure with pyplot. It returns the Axes.
    """
    from matplotlib.axes import Axes

    from gdanim.rendering.hosted import draw_in
    from gdanim.rendering.scene import Scene

    _refuse_misplaced("draw", settings, DrawKeywords.__annotations__)
    shown = _as_runs("draw", runs)
    chosen = ViewSettings.pick({**settings, "view": view})
    if not chosen.view or len(chosen.view) > 1:
        raise GdanimError("draw takes one view. Call it once for each Axes")
    if ax is None:
        from matplotlib.pyplot import subplots

        _, ax = subplots(layout="constrained")
    if not isinstance(ax, Axes) or ax.name not in ("rectilinear", "3d"):
        raise GdanimError(
            f"{option('ax')} must be one ordinary matplotlib Axes, not {described(ax)}"
        )
    try:
        iteration = FigureSettings.declared()["still"].check(at)
    except GdanimError as error:
        raise GdanimError(f"{option('at')}: {error}") from None
    draw_in(ax, Scene(shown, FigureSettings.pick(settings), chosen, ax), iteration)
    return ax


@with_keywords
def render(
    dataset: File | DataFrame | None = None,
    *,
    gradient: Function | None = None,
    **settings: Unpack[RenderKeywords],
) -> list[Path]:
    """All that `gdanim render` does: `compare`, `animate` and `save`. Returns the files written."""
    request = RenderRequest.of({"dataset": dataset, **settings}, gradient)
    render_request(request)
    return list(request.outputs)


def _fit_request(call: str, given: Mapping[str, Any], gradient: Function | None) -> FitRequest:
    _refuse_misplaced(call, given, declared_in(*FIT_SETTINGS))
    return FitRequest.of(given, gradient)


def _one_run(call: str, given: Mapping[str, Any], gradient: Function | None = None) -> FitRequest:
    request = _fit_request(call, given, gradient)
    if request.compared:
        hint = "Give one" if call == "replay" else "Call gdanim.compare for those"
        raise GdanimError(
            f"{option(request.compared[0])} has several values, which make several runs. {hint}"
        )
    return request


def _refuse_misplaced(call: str, given: Iterable[str], taken: Iterable[str]) -> None:
    """Refuse a keyword that the call doesn't take, and say which calls do."""
    refuse_unknown(given, *RENDER_SETTINGS)
    if misplaced := set(given) - set(taken):
        name = min(misplaced)
        owners = [own.__name__ for own in _CALLS if name in inspect.signature(own).parameters]
        raise GdanimError(f"{call} takes no {option(name)}. It is for: {', '.join(owners)}")


def _as_runs(call: str, given: object) -> list[Run]:
    runs: list[Any] = [given] if isinstance(given, np.ndarray) else items_of(given)
    if wrong := [item for item in runs or [runs] if not isinstance(item, Run)]:
        raise GdanimError(
            f"{call} takes a run or a list of runs, as fit, minimize, compare and replay return, "
            f"not {described(wrong[0])}"
        )
    return runs


_CALLS = (fit, minimize, compare, replay, animate, draw, render)
