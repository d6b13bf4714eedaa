"""The Python calls. Their keywords are the command's long options, with _ for -."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gdanim.animation import Animation
from gdanim.data.source import Source
from gdanim.descent.comparison import labelled
from gdanim.descent.loop import descend, retrace
from gdanim.descent.recording import record
from gdanim.descent.run import Run
from gdanim.errors import GdanimError, notify
from gdanim.export.files import check_writable
from gdanim.phrases import counted, listed
from gdanim.problems.function import CallableFunction
from gdanim.problems.objective import Objective
from gdanim.problems.problem import Problem
from gdanim.request import FitRequest, RenderRequest
from gdanim.settings import refuse_unknown, text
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
    refuse_unknown(set(settings) - {"at"}, Source, Problem)
    try:
        rows = iterates.to_numpy() if hasattr(iterates, "iloc") else iterates
        path = np.array([np.ravel(row) for row in rows], dtype=float)
    except (TypeError, ValueError) as error:
        raise GdanimError("the iterates must be rows of numbers, all of one length") from error
    if len(path) < 2:
        raise GdanimError("a replay needs the start and at least one more iterate")
    request = FitRequest.of({"dataset": dataset, **settings, "iterations": len(path) - 1})
    problem, method = request.runs[0]
    (objective,) = _objectives(request, None)
    if path.shape[1] != len(objective.names):
        raise GdanimError(
            f"each iterate needs {counted(len(objective.names), 'number')} "
            f"({listed(objective.names)}), not {path.shape[1]}"
        )
    if (path == path[0]).all():
        notify("the iterates are all equal. If your loop updates one array in place, store copies")
    made_with = request.shareable(problem, method)
    run = retrace(objective, path, made_with | {"label": text(label)})
    if run.needs_attention and objective.scaling != "none" and "scale" not in settings:
        notify(
            'the replay is judged on standardized data. For a loop on raw data, give scale="none"'
        )
    return replace(record([run], method.at)[0], label=text(label))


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


def render_request(request: RenderRequest) -> list[Run]:
    check_writable(request.outputs, request.inputs)
    runs = run_all(request.fit)
    Animation(runs, request.look).save(*request.outputs)
    return runs


def run_all(request: FitRequest, gradient: Callable[..., Any] | None = None) -> list[Run]:
    runs = [
        descend(objective, method, request.shareable(problem, method))
        for objective, (problem, method) in zip(
            _objectives(request, gradient), request.runs, strict=True
        )
    ]
    runs = labelled(record(runs, request.runs[0][1].at))
    for run in runs:
        if run.needs_attention:
            notify(f"{run.label}: {run.message}")
    return runs


def _only(request: FitRequest, gradient: Callable[..., Any] | None = None) -> Run:
    if len(request.runs) > 1:
        raise GdanimError("a list of values makes several runs: call gdanim.compare for those")
    return run_all(request, gradient)[0]


def _objectives(request: FitRequest, gradient: Callable[..., Any] | None) -> list[Objective]:
    problems = [problem for problem, _ in request.runs]
    problem, method = request.runs[0]
    if callable(problem.function):
        if gradient is None or not isinstance(method.init, tuple):
            raise GdanimError("a callable goes to gdanim.minimize, with its gradient and an init")
        return [CallableFunction(problem.function, gradient, len(method.init))]
    if gradient is not None:
        raise GdanimError("a gradient goes with a callable; that of a formula is worked out")
    if problem.function is not None:
        return [problem.formula()] * len(problems)
    data = request.source.load(as_classes=problem.has_classes)
    models = {own: own.regression(data) for own in dict.fromkeys(problems)}
    return [models[own] for own in problems]
