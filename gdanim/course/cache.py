"""Remembers what each figure was made from. Losing it only means a rebuild."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, get_origin

from gdanim.course.figure import Figure
from gdanim.errors import GdanimError
from gdanim.export.files import write_text
from gdanim.version import __version__

CACHE_NAME = ".gdanim-cache.json"


@dataclass(frozen=True)
class Record:
    """What a build knows of a figure that it drew."""

    inputs: list[str]  # checksums of the files as they were read
    outputs: list[str]  # and as they were written, which tells when something has replaced one
    is_final: bool  # false if drawing it again might give another picture
    left_out: list[str]  # the defaults that it had no use for
    alt_text: str
    width: int
    height: int
    poster: str  # the last frame, as WebP in base64

    def __post_init__(self) -> None:
        for field in fields(self):
            kind: Any = get_origin(field.type) or field.type
            if not isinstance(getattr(self, field.name), kind):
                raise TypeError(field.name)


class Cache:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries = self._read()
        self._input_checksum = cache(checksum)  # many figures share a data file

    def record(self, figure: Figure) -> Record | None:
        """The record of the figure's files, if they show what the course now asks for."""
        try:
            recipe, values = self._entries[_key(figure)]
            record = Record(**values)
        except (KeyError, TypeError, ValueError):
            return None
        is_current = (
            recipe == _recipe(figure)
            and record.inputs == list(map(self._input_checksum, figure.request.inputs))
            and record.outputs == list(map(checksum, figure.request.outputs))
        )
        return record if is_current else None

    def is_fresh(self, figure: Figure) -> bool:
        record = self.record(figure)
        return record is not None and record.is_final

    def remember(self, figure: Figure, record: Record) -> None:
        # Read again, for what a build at the same time has added.
        self._entries = self._read() | {_key(figure): [_recipe(figure), asdict(record)]}
        with suppress(GdanimError):
            write_text(self._path, json.dumps(self._entries, indent=1))

    def _read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError, RecursionError):
            if self._path.is_file():
                return dict(json.loads(self._path.read_bytes()))
        return {}


def checksum(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return "missing"


def _key(figure: Figure) -> str:
    """Not its name, since several courses may share an output folder."""
    return figure.folders.relative(figure.request.outputs[0])


def _recipe(figure: Figure) -> str:
    recipe = json.dumps([__version__, figure.entries], sort_keys=True, default=str)
    return hashlib.sha256(recipe.encode()).hexdigest()
