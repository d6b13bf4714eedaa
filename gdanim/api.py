"""The Python calls. Their keywords are the command's long options, with _ for -."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from gdanim.animation import Animation
from gdanim.data.source import Source
from gdanim.descent import recipe
from gdanim.descent.loop import check as check_descent
from gdanim.descent.replay import as_path, replayed
from gdanim.descent.run import Run
from gdanim.errors import GdanimError, notify
from gdanim.export.files import check_writable
from gdanim.problems.problem import Problem
from gdanim.request import FitRequest, RenderRequest
from gdanim.settings import refuse_unknown
from gdanim.views.look import Look


def fit(dataset: Any = None, **settings: Any) -> Run:
    """Fit a model by gradient descent.

    `dataset` is a built-in name, a path or a DataFrame, and `x` and `y` name its columns. Without
    it, `x` and `y` are the arrays themselves.
    """
    return _only(FitRequest.of({"dataset": dataset, **settings}))


def minimize(
    function: str | Callable[..., Any], gradient: Callable[..., Any] | None = None, **settings: Any
) -> Run:
    """Descend on a named function or a formula, or on a callable with its gradient.

    Both callables take one array of one or two variables, and `init` must give the start.
    """
    return _only(FitRequest.of({"function": function, **settings}), gradient)


def compare(dataset: Any = None, **settings: Any) -> list[Run]:
    """Several runs, from lists for `lr`, `optimizer`, `batch_size`, `init` or `scale`."""
    return run_all(FitRequest.of({"dataset": dataset, **settings}))


def replay(iterates: Any, dataset: Any = None, *, label: str = "replay", **settings: Any) -> Run:
    """Make a run of the iterates from your own loop: a row for each, with the start first.

    The other arguments describe the problem that the loop worked on, as for `fit` or `minimize`.
    """
    refuse_unknown(set(settings) - {"at", "seed"}, Source, Problem)
    path = as_path(iterates)
    loop = {"label": label, "iterations": len(path) - 1, "init": path[0]}
    (origin,) = FitRequest.of({"dataset": dataset, **settings, **loop}).origins()
    return replayed(path, origin, knows_scale=settings.get("scale") is not None)


def animate(runs: Run | Iterable[Run], **settings: Any) -> Animation:
    """Turn one run, or several to compare, into a figure. It plays in a notebook."""
    refuse_unknown(settings, Look)
    chosen = list(runs) if isinstance(runs, Iterable) else [runs]
    if not all(isinstance(run, Run) for run in chosen):
        raise GdanimError("animate takes what fit, minimize, compare or replay returned")
    return Animation(chosen, Look.pick(settings))


def render(dataset: Any = None, **settings: Any) -> list[Path]:
    """All that `gdanim render` does. Returns the files written."""
    request = RenderRequest.of({"dataset": dataset, **settings})
    render_request(request)
    return list(request.outputs)


def render_request(request: RenderRequest) -> Animation:
    check_writable(request.outputs, request.inputs)
    animation = Animation(run_all(request.fit), request.look)
    animation.save(*request.outputs)
    return animation


def prepare(request: FitRequest) -> list[recipe.Prepared]:
    """Read the data and build each run's objective."""
    return recipe.prepare(request.origins())


def check(request: RenderRequest, prepared: Sequence[recipe.Prepared] = ()) -> None:
    """Raise what rendering would raise of the settings, without descending or drawing."""
    for origin, objective in prepared or prepare(request.fit):
        check_descent(objective, origin.method)


def run_all(request: FitRequest, gradient: Callable[..., Any] | None = None) -> list[Run]:
    if gradient is not None and not callable(request.runs[0][0].function):
        raise GdanimError("a gradient goes with a callable; that of a formula is worked out")
    runs = recipe.descend_all(recipe.prepare(request.origins(gradient)))
    for run in runs:
        if run.needs_attention:
            notify(f"{run.label}: {run.message}")
    return runs


def _only(request: FitRequest, gradient: Callable[..., Any] | None = None) -> Run:
    if len(request.runs) > 1:
        raise GdanimError("a list of values makes several runs: call gdanim.compare for those")
    return run_all(request, gradient)[0]
