"""H.264 in MP4, from the ffmpeg that imageio-ffmpeg ships."""

import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import imageio_ffmpeg
import numpy as np

from gdanim.arrays import Floats, Pixels, rgb
from gdanim.errors import GdanimError
from gdanim.rendering.movie import Frame, Movie

# BT.709 in the limited range. Untagged, players guess the matrix and the red shifts.
_LUMA = np.array([0.2126, 0.7152, 0.0722])
_CHROMA = np.array([((0, 0, 1) - _LUMA) / 1.8556, ((1, 0, 0) - _LUMA) / 1.5748])
_TO_YUV = np.vstack([219 * _LUMA, 224 * _CHROMA]) / 255
_TAGS = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709"
# Most of a frame stands still, so searching for motion or adapting the quality buys nothing.
_ENCODING = "-c:v libx264 -preset ultrafast -qp 19 -x264-params cabac=1:8x8dct=1"
_CONTAINER = "-movflags +faststart -f mp4"
_BLOCKS_AT_ONCE = 1 << 15


class _Planes:
    """The frame as YUV 4:2:0. Converting whole frames would cost as much as encoding them."""

    def __init__(self, width: int, height: int, paper: Pixels) -> None:
        self._width, self._area = width, width * height
        lengths = [self._area, self._area // 4, self._area // 4]
        self.buffer = _yuv(paper)[0].astype(np.uint8).repeat(lengths)

    def update(self, frame: Frame) -> None:
        width, chroma = self._width, self.buffer[self._area :].reshape(2, -1)
        rows, columns = np.divmod(frame.changed, width)
        is_touched = np.zeros(chroma.shape[1], bool)
        is_touched[rows // 2 * (width // 2) + columns // 2] = True
        touched = np.flatnonzero(is_touched)
        for start in range(0, len(touched), _BLOCKS_AT_ONCE):
            blocks = touched[start : start + _BLOCKS_AT_ONCE]
            corners = 2 * blocks + blocks // (width // 2) * width
            pixels = corners + np.array([[0], [1], [width], [width + 1]])
            yuv = _yuv(frame.pixels[pixels])
            self.buffer[pixels] = yuv[..., 0]
            chroma[:, blocks] = yuv.mean(axis=0).T[1:]


def _yuv(pixels: Pixels) -> Floats:
    """Half a level up, so that truncating rounds."""
    yuv: Floats = rgb(pixels) @ _TO_YUV.T + (16.5, 128.5, 128.5)
    return yuv


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[Callable[[Frame], None]]:
    planes = _Planes(*movie.size, movie.paper)
    sending: Future[None] | None = None

    def send() -> None:
        """A thread feeds the pipe, so that the next frame is drawn while this one is encoded."""
        nonlocal sending
        if sending:
            sending.result()
        sending = feeder.submit(pipe, planes.buffer.tobytes())

    def add(frame: Frame) -> None:
        planes.update(frame)
        send()

    with ThreadPoolExecutor(1) as feeder, _encoder(path, movie) as pipe:
        yield add
        for _ in range(round(movie.settings.pause * movie.settings.fps)):
            send()
        if sending:
            sending.result()


@contextmanager
def _encoder(path: Path, movie: Movie) -> Iterator[Callable[[bytes], None]]:
    """imageio's own writer ignores ffmpeg's exit status, so a failed file could pass for whole."""
    width, height = movie.size
    source = (
        f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {movie.settings.fps} {_TAGS} -i -"
    )
    options = f"-v error -xerror -y {source} {_TAGS} {_ENCODING} {_CONTAINER} -metadata".split()
    # The system limits a command's length; only a huge --at or --init list comes near it.
    command = [
        imageio_ffmpeg.get_ffmpeg_exe(),
        *options,
        f"comment={movie.made_with[:16000]}",
        f"file:{path}",
    ]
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

        encoder = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, pipesize=1 << 20
        )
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
