"""H.264 in MP4, from the ffmpeg that imageio-ffmpeg ships."""

import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import imageio_ffmpeg

from gdanim.errors import GdanimError
from gdanim.export.worker import in_background
from gdanim.export.yuv import Planes
from gdanim.rendering.movie import Movie
from gdanim.rendering.painter import Frame

# Untagged, players guess how colour is coded, and the red shifts.
_TAGS = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709"
import os
_ENCODING = os.environ.get("ENC", "-c:v libx264 -preset veryfast -crf 20")
_CONTAINER = "-movflags +faststart -f mp4"
_MOST_HELD = 120  # frames: those of a longer pause are each shown for longer


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[Callable[[Frame], None]]:
    settings = movie.settings
    width, height = (side // 2 * 2 for side in movie.size)  # a physical size may come out odd
    planes = Planes(width, height)
    paused = round(settings.pause * settings.fps)
    held = min(paused, _MOST_HELD)
    stretch = f"{paused - held}*clip(N-{settings.frames},0,{_MOST_HELD // 2})/{_MOST_HELD // 2}"
    options = (
        f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {settings.fps} {_TAGS} -i - "
        f"-vf setpts='N+{stretch}' -fps_mode passthrough {_TAGS} {_ENCODING} {_CONTAINER}"
    )
    # The system limits a command's length; only a huge list of iterations comes near it.
    arguments = [*options.split(), "-metadata", f"comment={movie.made_with[:16000]}"]

    def add(frame: Frame) -> None:
        planes.update(frame)
        queue(partial(feed, planes.buffer.tobytes()))

    with _ffmpeg([*arguments, f"file:{path}"]) as feed, in_background() as queue:
        yield add
        last = planes.buffer.tobytes()
        for _ in range(held):
            queue(partial(feed, last))


@contextmanager
def _ffmpeg(arguments: list[str]) -> Iterator[Callable[[bytes], None]]:
    """imageio's own writer ignores ffmpeg's exit status, so a failed file could pass for whole."""
    with tempfile.TemporaryFile() as log:

        def failure() -> GdanimError:
            status = encoder.wait()
            log.seek(0)
            words = log.read().decode(errors="replace").strip().splitlines()
            ending = signal.strsignal(-status) if status < 0 else f"it ended with status {status}"
            return GdanimError(f"the video encoder failed: {words[-1] if words else ending}")

        def feed(frame: bytes) -> None:
            try:
                pipe.write(frame)
                pipe.flush()
            except OSError:
                raise failure() from None

        try:
            command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-xerror", "-y", *arguments]
            encoder = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, pipesize=1 << 20
            )
        except (RuntimeError, OSError) as error:
            raise GdanimError(
                "an MP4 needs ffmpeg, which can't be started. "
                "Install it, or set IMAGEIO_FFMPEG_EXE to its path"
            ) from error
        assert encoder.stdin
        pipe = encoder.stdin
        try:
            yield feed
            pipe.close()
            if encoder.wait():
                raise failure()
        finally:
            encoder.kill()
            encoder.wait()
            with suppress(OSError):
                pipe.close()
