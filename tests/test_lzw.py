"""GIF's image data is joined from bands, so two other decoders read it back."""

import struct
import subprocess
from pathlib import Path
from tempfile import TemporaryFile

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from gdanim.export.lzw import compressed
from gdanim.rendering.rectangles import Rectangle

GREYS = np.repeat(np.arange(256, dtype=np.uint8), 3).tobytes()


def write_gif(pixels):
    height, width = pixels.shape
    box = Rectangle(slice(2, height + 2), slice(1, width + 1))
    with TemporaryFile(buffering=0) as scratch, Path("a.gif").open("wb") as gif:
        gif.write(struct.pack("<6s2HBxx", b"GIF89a", width, height, 0xF7) + GREYS)
        gif.write(struct.pack("<c4Hx", b",", 0, 0, width, height))
        gif.write(compressed(np.pad(pixels, ((2, 1), (1, 3)), constant_values=3), box, scratch))
        gif.write(b";")


def by_pillow():
    with Image.open("a.gif") as gif:
        return np.asarray(gif)


def by_ffmpeg():
    options = ["-i", "a.gif", "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    decode = subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), *options], capture_output=True)
    return np.frombuffer(decode.stdout, np.uint8)[::3]


@pytest.mark.parametrize("depth", range(1, 9))
def test_bands_of_any_depth_and_height_are_read_back(depth):
    random = np.random.default_rng(depth)
    heights = random.integers((1, 150), (40, 400), (4, 2)).ravel()[:-1]
    is_used = np.repeat(np.arange(7) % 2 == 0, heights)
    pixels = random.integers(0, 2**depth, (len(is_used), 1001), np.uint8) * is_used[:, np.newaxis]
    write_gif(pixels)
    assert np.array_equal(by_pillow(), pixels)
    assert np.array_equal(by_ffmpeg(), pixels.ravel())


@pytest.mark.parametrize("codes", [255, 767, 1791, 3839, 3839 + 255, 2 * 3839])
def test_a_band_may_end_where_codes_widen_or_the_table_fills(codes):
    # No two neighbours come twice, so each of these pixels is one code.
    singles = np.concatenate([np.arange(251) * step % 251 + 1 for step in range(1, 40)])
    for width in range(codes - 2, codes + 3):
        pixels = np.zeros((150_000 // width + 3, width), np.uint8)
        pixels[0], pixels[-1] = singles[:width], 9
        write_gif(pixels)
        assert np.array_equal(by_pillow(), pixels)
        assert np.array_equal(by_ffmpeg(), pixels.ravel())


def test_an_empty_band_may_outlast_the_table():
    pixels = np.zeros((2400, 4000), np.uint8)
    pixels[0, 5] = pixels[-1, -5] = 200
    write_gif(pixels)
    assert np.array_equal(by_pillow(), pixels)


def test_a_frame_may_be_one_unchanged_pixel():
    write_gif(np.zeros((1, 1), np.uint8))
    assert by_pillow().tolist() == [[0]]
