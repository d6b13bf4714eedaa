"""Reads a course file, and checks all that can be checked without its data."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gdanim.course.figure import Figure, flattened
from gdanim.course.folders import Folders
from gdanim.errors import GdanimError, explaining, notify, unknown
from gdanim.export.files import real
from gdanim.phrases import listed, quoted

_TABLES = ("defaults", "figures")


@dataclass(frozen=True)
class Course:
    path: Path
    folders: Folders
    defaults: Mapping[str, Any]
    figures: tuple[Figure, ...]

    def chosen(self, names: tuple[str, ...]) -> list[Figure]:
        known = {figure.name: figure for figure in self.figures}
        for name in names:
            if name not in known:
                raise unknown("figure", name, known)
        return [known[name] for name in dict.fromkeys(names or known)]

    @property
    def inputs(self) -> list[Path]:
        return [self.path, *(path for figure in self.figures for path in figure.request.inputs)]

    def own_file(self, name: str) -> Path:
        """The place for a file of the build's own, which must be nothing else of the course."""
        path = self.folders.to_write(Path(name))
        if _identity(path) in map(_identity, self.inputs):
            raise GdanimError(f"the build would overwrite the input {path}")
        for figure in self.figures:
            if _identity(path) in map(_identity, figure.request.outputs):
                raise GdanimError(f"figure {quoted(figure.name)} and the build both write {path}")
        return path


def read_course(path: Path, output_dir: Path | None, data_dirs: Iterable[Path]) -> Course:
    defaults, tables = _read_tables(path)
    folders = Folders.of(path, output_dir, data_dirs)
    figures, mistakes = [], {}
    for name, table in tables.items():
        try:
            figures.append(Figure.of(name, table, defaults, folders))
        except GdanimError as error:
            mistakes[name] = str(error)
    refuse_mistakes(mistakes)
    course = Course(path, folders, defaults, tuple(figures))
    _refuse_clashes(course)
    used = {key for figure in figures for key in figure.entries}
    if unused := [key for key in defaults if key not in used]:
        notify(f"no figure has a use for these [defaults]: {listed(unused)}")
    return course


def refuse_mistakes(by_figure: Mapping[str, str]) -> None:
    if by_figure:
        lines = [f"figure {quoted(name)}: {mistake}" for name, mistake in by_figure.items()]
        raise GdanimError("\n".join(lines))


def _read_tables(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        with explaining("read", path):
            content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise GdanimError(f"{path} is not TOML in UTF-8: {error}") from error
    for key, table in content.items():
        if key not in _TABLES:
            raise unknown("table", key, _TABLES)
        if not isinstance(table, dict):
            raise GdanimError(f"{key} must be a table, as in [defaults] and [figures.NAME]")
    if not content.get("figures"):
        raise GdanimError(f"{path} has no [figures.NAME] table")
    try:
        return flattened(content.get("defaults", {})), content["figures"]
    except GdanimError as error:
        raise GdanimError(f"[defaults]: {error}") from None


def _refuse_clashes(course: Course) -> None:
    inputs = set(map(_identity, course.inputs))
    writers: dict[str, str] = {}
    clashes = []
    for figure in course.figures:
        for output in figure.request.outputs:
            if _identity(output) in inputs:
                clashes.append(f"figure {quoted(figure.name)} would overwrite the input {output}")
            elif first := writers.get(_identity(output)):
                clashes.append(f"figures {first} and {quoted(figure.name)} both write {output}")
            writers[_identity(output)] = quoted(figure.name)
    if clashes:
        raise GdanimError("\n".join(clashes))


def _identity(path: Path) -> str:
    return str(real(path)).casefold()  # the course may be built next on macOS or Windows
