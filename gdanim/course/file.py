"""Reads a course file, and checks all of it before anything is drawn."""

import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gdanim.data.source import Source
from gdanim.errors import GdanimError, explaining, unknown
from gdanim.export.files import real
from gdanim.phrases import quoted
from gdanim.problems.problem import Problem
from gdanim.request import RENDER_SETTINGS, RenderRequest
from gdanim.settings import refuse_unknown
from gdanim.spelling import flag

_TABLES = ("defaults", "figures")
_FOR_DATA = (*Source.declared(), *Problem.declared(), "batch_size", "residuals")


@dataclass(frozen=True)
class Figure:
    name: str
    settings: Mapping[str, Any]  # as the file gives them
    request: RenderRequest  # with paths that hold from any working folder

    def command(self) -> str:
        """The command that makes the same figure from the course's folder."""
        declared = {
            name: own for group in RENDER_SETTINGS for name, own in group.declared().items()
        }
        words = ["gdanim", "render"]
        for name, value in self.settings.items():
            is_repeated = declared[name].compares or (declared[name].repeats and name != "view")
            for one in declared[name].values(value) if is_repeated else [value]:
                if isinstance(one, bool):
                    words += [flag(name)] * one
                else:
                    joint = "x" if name == "size" else ","
                    words += [
                        flag(name),
                        joint.join(map(str, one if isinstance(one, list) else [one])),
                    ]
        return shlex.join(words)


@dataclass(frozen=True)
class Course:
    path: Path
    folder: Path  # outputs stay inside it
    figures: tuple[Figure, ...]

    def chosen(self, names: tuple[str, ...]) -> list[Figure]:
        known = {figure.name: figure for figure in self.figures}
        for name in names:
            if name not in known:
                raise unknown("figure", name, known)
        return [known[name] for name in dict.fromkeys(names or known)]


def read_course(path: Path, output_dir: Path | None) -> Course:
    defaults, tables = _read_tables(path)
    folder = output_dir or path.parent
    figures, mistakes = [], []
    for name, table in tables.items():
        try:
            figures.append(_figure(name, table, defaults, path.parent, folder))
        except GdanimError as error:
            mistakes.append(f"figure {quoted(name)}: {error}")
    if mistakes := mistakes or _clashes(figures):
        raise GdanimError("\n".join(mistakes))
    return Course(path, folder, tuple(figures))


def inside(folder: Path, path: Path) -> Path:
    """The path within the folder, even once links are followed."""
    if not real(folder / path).is_relative_to(real(folder)):
        raise GdanimError(f"{path} is outside the folder {folder}. --output-dir chooses another")
    return folder / path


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
        refuse_unknown(content.get("defaults", {}), *RENDER_SETTINGS)
    except GdanimError as error:
        raise GdanimError(f"[defaults]: {error}") from None
    return content.get("defaults", {}), content["figures"]


def _figure(name: str, table: Any, defaults: Mapping[str, Any], home: Path, folder: Path) -> Figure:
    if not isinstance(table, dict):
        raise GdanimError("must be a table, as in [figures.NAME]")
    # A figure of a function doesn't inherit the course's data, nor the other way round.
    foreign = _FOR_DATA if "function" in table else ("function",) * ("dataset" in table)
    settings = {key: value for key, value in defaults.items() if key not in foreign} | table
    settings["output"] = settings.pop("output", None) or f"outputs/{name}.gif"

    request = RenderRequest.of(settings)
    source, look = request.fit.source, request.look
    if isinstance(source.dataset, Path):
        source = replace(source, dataset=home / source.dataset)
    if isinstance(look.theme, Path):
        look = replace(look, theme=home / look.theme)
    outputs = tuple(inside(folder, output) for output in request.outputs)
    return Figure(name, settings, RenderRequest(replace(request.fit, source=source), look, outputs))


def _clashes(figures: list[Figure]) -> list[str]:
    # Letter case aside, because the course may be built next on macOS or Windows.
    def identity(path: Path) -> str:
        return str(real(path)).casefold()

    inputs = {identity(path) for figure in figures for path in figure.request.inputs}
    writers: dict[str, str] = {}
    clashes = []
    for figure in figures:
        for output in figure.request.outputs:
            if identity(output) in inputs:
                clashes.append(f"figure {quoted(figure.name)} would overwrite the input {output}")
            elif first := writers.get(identity(output)):
                clashes.append(f"figures {first} and {quoted(figure.name)} both write {output}")
            writers[identity(output)] = quoted(figure.name)
    return clashes
