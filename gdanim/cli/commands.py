"""The commands."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from gdanim import execution
from gdanim.cli import results
from gdanim.cli.options import Command, GroupedCommand, given
from gdanim.cli.terminal import reporting
from gdanim.data.built_in import DATASETS
from gdanim.data.source import Source
from gdanim.descent.method import Method
from gdanim.descent.optimizers import OPTIMIZERS
from gdanim.descent.report import headline
from gdanim.export import FORMATS
from gdanim.export.files import check_writable
from gdanim.export.history import write_history
from gdanim.export.outputs import Outputs
from gdanim.figure.loading import load_matplotlib
from gdanim.figure.settings import FigureSettings
from gdanim.figure.styling.themes import THEMES
from gdanim.problems.landscapes import LANDSCAPES
from gdanim.problems.problem import Problem
from gdanim.request import FitRequest, Labels, RenderRequest
from gdanim.settings import Settings
from gdanim.spelling import as_flags
from gdanim.text.languages import LANGUAGES
from gdanim.text.notations import NOTATIONS
from gdanim.version import __version__
from gdanim.views import VIEWS
from gdanim.views.settings import ViewSettings, view_keys

_FIT_GROUPS: dict[str, list[type[Settings]]] = {
    "The data": [Source],
    "What is minimized": [Problem],
    "How it descends": [Method, Labels],
}
OPTION_GROUPS = _FIT_GROUPS | {"What is drawn": [Outputs, ViewSettings, FigureSettings]}
_REGISTRIES: dict[str, Mapping[str, Any]] = {
    "Data sets": DATASETS,
    "Functions": LANDSCAPES,
    "Optimizers": OPTIMIZERS,
    "Views": VIEWS,
    "Themes": THEMES,
    "Languages": LANGUAGES,
    "Notations": NOTATIONS,
    "Formats": FORMATS,
}


def _examples(*commands: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  gdanim {command}" for command in commands)


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=_examples(
        "render --dataset mtcars", "fit --dataset mtcars -x wt -x hp", "render --help"
    ),
)
@click.version_option(__version__, prog_name="gdanim", message="%(prog)s %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """Fit a model by gradient descent, and turn the descent into course figures."""
    context.with_resource(as_flags())


main.command_class = Command


@main.command(
    cls=GroupedCommand,
    groups=OPTION_GROUPS,
    epilog=_examples(
        "render --dataset mtcars",
        "render --dataset cars -x speed -y dist --units original -o fit.gif -o fit.pdf",
        "render --dataset mtcars --lr slow --lr optimal --lr diverging --iterations 30",
        "render --function rosenbrock --optimizer momentum --optimizer adam --at motion",
    ),
)
def render(**options: Any) -> None:
    """Draw the descent as an animation, slides or a still."""
    load_matplotlib()
    with reporting():
        request = RenderRequest.of(given(options))
        runs = execution.render_request(request).runs
    for run in runs:
        if not run.needs_attention:  # the others have had their notice
            click.echo(headline(run.summary()), err=True)
    for path in request.outputs:
        click.echo(path)


@main.command(
    cls=GroupedCommand,
    groups=_FIT_GROUPS,
    epilog=_examples(
        "fit --dataset mtcars -x wt -x qsec -x am --history steps.csv",
        "fit --dataset three-points --scale none --init zeros --iterations 100 --json",
    ),
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
@click.option(
    "--history",
    type=click.Path(path_type=Path),
    metavar="FILE.csv",
    help="Write the start and each recorded iteration.",
)
def fit(as_json: bool, history: Path | None, **options: Any) -> None:
    """Print the result beside the exact solution."""
    with reporting():
        request = FitRequest.of(given(options))
        check_writable([history] if history else [], request.inputs)
        runs = execution.run_all(request)
        if history:
            write_history(history, runs)
    click.echo(results.as_json(runs) if as_json else results.as_text(runs))
    if all(run.status == "diverged" for run in runs):
        sys.exit(1)


@main.command(epilog=_examples("build course.toml", "build course.toml first-fit --force --index"))
@click.argument("course", type=click.Path(path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--force", is_flag=True, help="Rebuild figures that are up to date, too.")
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes; one per core by default."
)
@click.option(
    "--output-dir",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write here, and not in the course file's folder.",
)
@click.option(
    "--data-dir",
    "data_dirs",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    multiple=True,
    help="Another folder that the course file may read from. [repeatable]",
)
@click.option("--index", is_flag=True, help="Write index.html: every figure with its command.")
def build(course: Path, names: tuple[str, ...], **options: Any) -> None:
    """Build a course file's figures: those that have changed, or those among NAMES."""
    from gdanim.course.build import build as build_course

    with reporting():
        summary = build_course(course, names, **options)
    for path in summary.written:
        click.echo(path)
    for name, error in summary.failures.items():
        click.echo(f"Error: figure {name!r}: {error}", err=True)
    failed = (
        f", {len(summary.failures)} failed: {', '.join(summary.failures)}"
        if summary.failures
        else ""
    )
    click.echo(f"{summary.built} built, {summary.up_to_date} up to date{failed}")
    if summary.failures:
        sys.exit(1)


@main.command("list")
def list_choices() -> None:
    """List the data sets, functions, optimizers, views, themes and formats."""
    blocks = [
        "\n".join([title, *(f"  {name:<17}{entry.summary}" for name, entry in registry.items())])
        for title, registry in _REGISTRIES.items()
    ]
    rows = [f"  {key:<21}{own.help}" for key, own in view_keys().items()]
    blocks.append("\n".join(["Keys of views, for --set", *rows]))
    click.echo("\n\n".join(blocks))
