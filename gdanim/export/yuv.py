"""Frames as video takes them: brightness for each pixel, and colour for each square of four."""

import numpy as np

from gdanim.rendering.painter import Frame

# BT.709 in the limited range.
_LUMA = np.array([0.2126, 0.7152, 0.0722])
_CHROMA = np.array([((0, 0, 1) - _LUMA) / 1.8556, ((1, 0, 0) - _LUMA) / 1.5748])
_TO_YUV = np.vstack([219 * _LUMA, 224 * _CHROMA]) / 255
_ZEROS = np.array([16, 128, 128])

# Y, U and V are fields of one number, with fractions, and with room to add four without a carry.
_FIELD, _FRACTION = 21, 8


def _shares() -> tuple[np.ndarray, np.ndarray]:
    """What each red and green, and each blue, adds to the fields. The sums round when cut."""
    parts = np.arange(256)[:, np.newaxis, np.newaxis] * _TO_YUV
    parts[..., 2] += _ZEROS + 0.5
    fields = np.rint(parts * 2**_FRACTION).astype(np.int64)
    red, green, blue = (fields << _FIELD * np.arange(3)[:, np.newaxis]).sum(axis=1).T
    return (green[:, np.newaxis] + red).ravel(), blue.copy()


class Planes:
    """YUV 4:2:0. Converting whole frames would cost more than encoding them."""

    def __init__(self, width: int, height: int) -> None:
        self.buffer = np.zeros(width * height * 3 // 2, np.uint8)
        self._luma_pairs = self.buffer[: width * height].view(np.uint16).reshape(height, -1)
        self._chromas = self.buffer[width * height :].reshape(2, height // 2, -1)
        self._red_green, self._blue = _shares()

    def update(self, frame: Frame) -> None:
        """The last row or column of a frame with an odd side is left out."""
        for (rows, columns), changed in frame.changes:
            height, width = (side // 2 * 2 for side in changed.shape)
            pairs = frame.pixels[rows, columns][:height, :width].view(np.uint64)
            changed_pairs = changed[:height, :width].view(np.uint16)
            squares = np.flatnonzero((changed_pairs[::2] | changed_pairs[1::2]) != 0)
            down, across = np.divmod(squares, width // 2)
            top, left = down + rows.start // 2, across + columns.start // 2
            sums = np.zeros(len(squares), np.int64)
            for row in (0, 1):
                pixels = pairs[2 * down + row, across].view(np.uint8).reshape(-1, 4)
                yuv = self._red_green.take(pixels.view(np.uint16)[:, 0]) + self._blue.take(
                    pixels[:, 2]
                )
                self._luma_pairs[2 * top + row, left] = (
                    (yuv >> _FRACTION).astype(np.uint8).view(np.uint16)
                )
                sums += yuv[::2] + yuv[1::2]
            for field, chroma in enumerate(self._chromas, 1):
                chroma[top, left] = (sums >> field * _FIELD + _FRACTION + 2).astype(np.uint8)
