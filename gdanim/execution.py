"""Carries out a request, for the command line, Python and course files alike."""

from collections.abc import Sequence

from gdanim.animation import Animation
from gdanim.descent import recipe
from gdanim.descent.run import Run
from gdanim.errors import notify
from gdanim.export.files import check_writable
from gdanim.request import FitRequest, RenderRequest


def render_request(request: RenderRequest) -> Animation:
    check_writable(request.outputs, request.inputs)
    prepared = prepare(request.fit)
    check(request, prepared)
    animation = Animation(_descend(prepared), request.figure, request.views)
    animation.save(*request.outputs)
    return animation


def prepare(request: FitRequest) -> list[recipe.Prepared]:
    """Read the data and build each run's objective."""
    return recipe.prepare(request.origins())


def check(request: RenderRequest, prepared: Sequence[recipe.Prepared] = ()) -> None:
    """Raise what rendering would raise of the settings, without descending or drawing."""
    from gdanim.rendering.plan import choose_views

    prepared = prepared or prepare(request.fit)
    recipe.check(prepared)
    choose_views([objective for _, objective in prepared], request.figure, request.views)


def run_all(request: FitRequest) -> list[Run]:
    prepared = prepare(request)
    recipe.check(prepared)  # so that a mistake in the last run doesn't wait for the others
    return _descend(prepared)


def _descend(prepared: Sequence[recipe.Prepared]) -> list[Run]:
    runs = recipe.descend_all(prepared)
    for run in runs:
        if run.needs_attention:
            notify(f"{run.label}: {run.message}")
    return runs
