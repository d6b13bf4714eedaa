"""Files appear whole or not at all, and never in place of an input."""

import glob
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gdanim.errors import GdanimError, explaining

if sys.platform != "win32":
    import fcntl

_NAME_KEPT = 50  # of a draft's name, which must stay within the system's limit


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it never raises on a loop of links


def check_writable(paths: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Fail now, rather than after the work. It creates nothing."""
    existing_inputs = [source for source in inputs if os.path.exists(source)]  # noqa: PTH110
    for number, path in enumerate(paths):
        with explaining("write", path):
            target = real(path)
            if target in map(real, paths[:number]):
                raise GdanimError(f"{path} is given twice as an output")
            if path.exists():
                if not path.is_file():
                    raise GdanimError(f"cannot write {path}: it is a folder or a device")
                if any(map(path.samefile, existing_inputs)):
                    raise GdanimError(f"{path} is an input, so it won't be overwritten")
                if not os.access(path, os.W_OK):
                    raise GdanimError(f"cannot write {path}: it is read-only")
            if target.suffix.lower() != path.suffix.lower():
                raise GdanimError(
                    f"{path} is a link to {target.name}, a file of another kind, "
                    "so it won't be overwritten"
                )
            probe = _draft(next(folder for folder in target.parents if folder.exists()) / path.name)
            try:
                probe.touch(exist_ok=False)
            finally:
                _discard(probe)


@contextmanager
def atomically(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yields a draft to write for each path. They take their places only if all succeed."""
    targets = [real(path) for path in paths]
    drafts = [_draft(target) for target in targets]
    with explaining("write", *paths), ExitStack() as stack:
        for draft in drafts:
            draft.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_locking(draft.parent, alone=False))
            stack.callback(_discard, draft)
        yield drafts
        for draft, target in zip(drafts, targets, strict=True):
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)


def write_text(path: Path, text: str) -> None:
    with atomically([path]) as (draft,):
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")


def discard_drafts(path: Path) -> None:
    """Remove what a killed process left of this file, unless a live one is writing beside it."""
    target = real(path)
    with _locking(target.parent, alone=True) as is_alone:
        if is_alone:
            pattern = f".{glob.escape(target.name[:_NAME_KEPT])}.*.gdanim-draft"
            for draft in target.parent.glob(pattern):
                _discard(draft)


@contextmanager
def _locking(folder: Path, *, alone: bool) -> Iterator[bool]:
    """Writers share a lock on the folder, which ends with its process. Yields True if held."""
    with ExitStack() as stack:
        is_held = sys.platform == "win32"  # Windows needs none: it won't delete an open file
        if sys.platform != "win32":
            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, (fcntl.LOCK_EX | fcntl.LOCK_NB) if alone else fcntl.LOCK_SH)
                is_held = True
        yield is_held


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name[:_NAME_KEPT]}.{os.urandom(6).hex()}.gdanim-draft")


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
