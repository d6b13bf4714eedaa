"""The setting that says where figures go, and the one drawing pass that feeds them all."""

import pkgutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdanim import progress
from gdanim.checks import file_path
from gdanim.errors import GdanimError, InapplicableError, notify
from gdanim.export import FORMATS, writers_of
from gdanim.export.files import atomically
from gdanim.figure.settings import FigureSettings
from gdanim.phrases import quoted
from gdanim.settings import Settings, setting
from gdanim.spelling import option

if TYPE_CHECKING:
    from gdanim.rendering.movie import Movie


def _paths(value: Any) -> tuple[Path, ...]:
    paths = tuple(map(file_path, value if isinstance(value, list | tuple) else [value]))
    for path in paths:
        if path.suffix.lower() not in FORMATS:
            raise GdanimError(f"{quoted(path.name)} must end in one of {', '.join(FORMATS)}")
    return paths


@dataclass(frozen=True)
class Outputs(Settings):
    output: tuple[Path, ...] = setting(
        (),
        _paths,
        "FILE",
        f"A file to write: {', '.join(FORMATS)}. By default outputs/<name>.gif.",
        repeats=True,
    )


def check_formats(paths: Sequence[Path], settings: FigureSettings) -> None:
    formats = [FORMATS[path.suffix.lower()] for path in paths]
    for chosen in formats:
        chosen.check(settings)
    used = {name for chosen in formats for name in chosen.uses}
    for name in sorted(settings.changed().keys() - used):
        if suffixes := [suffix for suffix, other in FORMATS.items() if name in other.uses]:
            kinds = f"{', '.join(suffixes[:-1])} or {suffixes[-1]}".removeprefix(" or ")
            raise InapplicableError(f"{option(name)} needs a {kinds} output", name)


def save(movie: "Movie", paths: Sequence[Path]) -> None:
    if movie.settings.slider and ".html" not in [path.suffix.lower() for path in paths]:
        notify(f"only .html has a {option('slider')}, so this shows the figure without it")
    writers = [
        pkgutil.resolve_name(f"gdanim.export.{own}") for own in writers_of(paths, movie.settings)
    ]
    with atomically(paths) as drafts, movie.style.applied(), ExitStack() as stack:
        entered = [
            stack.enter_context(write(draft, movie))
            for write, draft in zip(writers, drafts, strict=True)
        ]
        if sinks := [sink for sink in entered if sink]:
            for number, frame in enumerate(movie.frames(), 1):
                for sink in sinks:
                    sink(frame)
                progress.report("Drawing", number, movie.settings.frames)
