"""Remembers what each output was made from. Losing it only means a rebuild."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from gdanim.course.file import Figure, inside
from gdanim.errors import GdanimError
from gdanim.export.files import discard_drafts, write_text
from gdanim.version import __version__

_NAME = Path(".gdanim-cache.json")


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, inside(folder, _NAME)
        self._digests: dict[Path, str] = {}
        self._made: dict[str, object] = {}
        with suppress(OSError, ValueError, TypeError, RecursionError):
            self._made = dict(json.loads(self._path.read_bytes()))

    def is_fresh(self, figure: Figure) -> bool:
        return all(self._made.get(key) == entry for key, entry in self._entries(figure).items())

    def remember(self, figure: Figure) -> None:
        self._made |= self._entries(figure)
        with suppress(GdanimError):
            discard_drafts(self._path)
            write_text(self._path, json.dumps(self._made, indent=1))

    def _entries(self, figure: Figure) -> dict[str, object]:
        # An input is read once, before any drawing, so an edit during a build counts next time.
        for path in figure.request.inputs:
            if path not in self._digests:
                self._digests[path] = _digest(path)
        inputs = [self._digests[path] for path in figure.request.inputs]
        recipe = json.dumps([__version__, figure.settings, inputs], sort_keys=True, default=str)
        made_from = hashlib.sha256(recipe.encode()).hexdigest()
        # The output's own digest tells when something else has replaced it, such as a killed build.
        return {
            Path(os.path.relpath(output, self._folder)).as_posix(): [made_from, _digest(output)]
            for output in figure.request.outputs
        }


def _digest(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return "missing"
