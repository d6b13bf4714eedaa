"""H.264 in MP4, from the ffmpeg that imageio-ffmpeg ships."""

import math
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import imageio_ffmpeg

from gdanim.errors import GdanimError
from gdanim.export.yuv import Planes
from gdanim.rendering.movie import Movie
from gdanim.rendering.painter import Frame
from gdanim.threads import cores

# Untagged, players guess how colour is coded, and the red shifts.
_TAGS = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709"
# The fastest preset, with the tools that pay on sharp edges that move over a still background.
# A frame's errors stay in those that build on it, so the first frame is nearly exact, every eighth
# is fine, and only those between are coarse.
_X264 = (
    "cabac=1:8x8dct=1:psy=0:trellis=1:partitions=all:me=hex:subme=2:ref=3:mixed-refs=1:"
    "bframes=7:b-adapt=0:b-pyramid=normal:weightb=1:direct=temporal:keyint=600:"
    "ipratio=3:pbratio=2.5:chroma-qp-offset=-3"
)
_MOST_THREADS = 4  # keep up with the painting at any size
_FULL_HD, _FULL_HD_QUANTIZER = 1920 * 1080, 28
_CONTAINER = "-movflags +faststart -f mp4"
_MOST_HELD = 300  # frames


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[Callable[[Frame], None]]:
    settings = movie.settings
    width, height = (side // 2 * 2 for side in movie.size)  # a physical size may come out odd
    planes = Planes(width, height)
    paused = round(settings.pause * settings.fps)
    held = min(paused, _MOST_HELD)
    # A longer pause has no more frames: one near its middle lasts for all the rest.
    stretch = f"-vf setpts='N+{paused - held}*gt(N,{settings.frames + held // 2})' -fps_mode vfr"
    # The smaller the picture, the more a screen enlarges its faults.
    quantizer = _FULL_HD_QUANTIZER + round(4 * min(math.log2(width * height / _FULL_HD), 0))
    # One core is kept for painting, but from full HD on it is the painter that has to wait.
    threads = min(max(cores() - (width * height < _FULL_HD), 1), _MOST_THREADS)
    options = (
        f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {settings.fps} {_TAGS} -i - "
        f"{stretch if paused > held else ''} {_TAGS} "
        f"-c:v libx264 -preset ultrafast -qp {quantizer} -threads {threads} -x264-params {_X264} "
        f"{_CONTAINER}"
    )
    # The system limits a command's length; only a huge list of iterations comes near it.
    arguments = [*options.split(), "-metadata", f"comment={movie.made_with[:16000]}"]

    with _ffmpeg([*arguments, f"file:{path}"]) as feed:

        def add(frame: Frame) -> None:
            planes.update(frame)
            feed(planes.buffer.data)

        yield add
        for _ in range(held):
            feed(planes.buffer.data)


@contextmanager
def _ffmpeg(arguments: list[str]) -> Iterator[Callable[[memoryview], None]]:
    """imageio's own writer ignores ffmpeg's exit status, so a failed file could pass for whole."""
    with tempfile.TemporaryFile() as log:

        def failure() -> GdanimError:
            status = encoder.wait()
            log.seek(0)
            words = log.read().decode(errors="replace").strip().splitlines()
            ending = signal.strsignal(-status) if status < 0 else f"it ended with status {status}"
            return GdanimError(f"the video encoder failed: {words[-1] if words else ending}")

        def feed(frame: memoryview) -> None:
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
