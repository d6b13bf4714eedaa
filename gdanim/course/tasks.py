"""What a worker does with a figure: check it against its data, and later draw it."""

import base64
import io
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from gdanim import execution
from gdanim.animation import Animation
from gdanim.course.cache import Record, checksum
from gdanim.course.figure import Figure
from gdanim.course.index import needs_poster
from gdanim.course.pool import Failure
from gdanim.errors import GdanimError, GdanimWarning, InapplicableError, MissingFontWarning, notify
from gdanim.request import RenderRequest

_POSTER_SIZE = (1280, 1280)


@dataclass(frozen=True)
class Job:
    figure: Figure
    left_out: list[str]  # the defaults that its data or views turned out to have no use for


@dataclass(frozen=True)
class Mistake:
    """A wrong setting, which stops the whole build."""

    message: str


@dataclass(frozen=True)
class Drawn:
    record: Record
    notices: list[str]


class _DataFileError(Exception):
    """Fails only the figures that use the file."""


def check(figure: Figure) -> Job | Mistake | Failure:
    try:
        with warnings.catch_warnings(action="ignore"):  # drawing gives the same notices
            kept = figure.checked(_check_request).inherited
    except _DataFileError as error:
        return Failure(str(error))
    except GdanimError as error:
        return Mistake(str(error))
    return Job(figure, [key for key in figure.inherited if key not in kept])


def draw(job: Job) -> Drawn:
    request = job.figure.without(job.left_out).request
    before = list(map(_stamp, request.inputs))
    inputs = list(map(checksum, request.inputs))
    with warnings.catch_warnings(record=True, action="always", category=GdanimWarning) as caught:
        animation = execution.render_request(request)
        outputs = list(map(checksum, request.outputs))
        poster = _poster(animation) if needs_poster(job.figure) else ""
        was_edited = list(map(_stamp, request.inputs)) != before
        if was_edited:
            notify("a file changed while it was being drawn, so the next build draws it again")
    notices = caught or []
    lacks_font = any(issubclass(notice.category, MissingFontWarning) for notice in notices)
    width, height = animation.size
    record = Record(
        inputs=[] if was_edited else inputs,  # there is no telling what was read
        outputs=outputs,
        is_final=not lacks_font,
        left_out=job.left_out,
        alt_text=animation.alt_text,
        width=width,
        height=height,
        poster=poster,
    )
    return Drawn(record, list(dict.fromkeys(str(notice.message) for notice in notices)))


def _check_request(request: RenderRequest) -> None:
    try:
        prepared = execution.prepare(request.fit)
    except GdanimError as error:
        if request.fit.inputs and not isinstance(error, InapplicableError):
            raise _DataFileError(error) from None
        raise
    execution.check(request, prepared)


def _stamp(path: Path) -> tuple[int, ...] | None:
    """Unlike a checksum, it also tells of an edit that was undone."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _poster(animation: Animation) -> str:
    image, file = Image.fromarray(animation.frame(-1)), io.BytesIO()
    image.thumbnail(_POSTER_SIZE)
    image.save(file, "WEBP", quality=85, method=1)
    return base64.b64encode(file.getvalue()).decode()
