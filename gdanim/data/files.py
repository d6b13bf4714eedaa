"""A data file's bytes, and the text that they hold."""

import io
from collections.abc import Iterator
from pathlib import Path

from gdanim.errors import GdanimError, explaining, notify
from gdanim.spelling import option

# Among more encodings than these, a few accents in a header are too little to tell by.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_bytes(path: Path, most_bytes: int) -> bytes:
    with explaining("read", path), path.open("rb") as file:
        size = path.stat().st_size  # a pipe reports none, so the read is bounded too
        if size > most_bytes or len(content := file.read(size or most_bytes + 1)) > most_bytes:
            raise GdanimError(f"{path} is larger than the limit of {most_bytes // 10**6} MB")
    return content


def decode(content: bytes, path: Path, given: str | None) -> str:
    import chardet

    encoding = (
        given
        or chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
    )
    try:
        text = content.decode(encoding) if encoding else None
    except (UnicodeError, LookupError) as error:
        raise GdanimError(
            f"cannot read {path} as {encoding}: {error}. Give its {option('encoding')}"
        ) from error
    if text is None or "\0" in text:
        raise GdanimError(
            f"{path} is not text. Save it as CSV or xlsx, or give its {option('encoding')}"
        )
    if not given and encoding == "cp1252" and not text.isascii():
        notify(f"read {path.name} as Windows-1252. If names look wrong, give {option('encoding')}")
    return text.removeprefix("\ufeff")


def lines_of(content: bytes) -> Iterator[str]:
    """The lines of UTF-8 text, each decoded only when it is needed."""
    return (line.decode() for line in io.BytesIO(content))
