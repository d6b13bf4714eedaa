"""Frames as video takes them: brightness for each pixel, and colour for each square of four."""

import numpy as np

from gdanim.arrays import Bytes, Pixels
from gdanim.export.colour_table import ColourTable
from gdanim.rendering.painter import Frame

# BT.709 in the limited range.
_LUMA = np.array([0.2126, 0.7152, 0.0722])
_CHROMA = np.array([((0, 0, 1) - _LUMA) / 1.8556, ((1, 0, 0) - _LUMA) / 1.5748])
_TO_YUV = np.vstack([219 * _LUMA, 224 * _CHROMA]) / 255
_ZEROS = (16, 128, 128)
_BITS = 10  # for each of Y, U and V in one number, so that four of those add up without a carry


class Planes:
    """YUV 4:2:0. Converting whole frames would cost more than encoding them."""

    def __init__(self, width: int, height: int) -> None:
        self.buffer = np.zeros(width * height * 3 // 2, np.uint8)
        self._luma_pairs = self.buffer[: width * height].view(np.uint16).reshape(height, -1)
        self._chromas = self.buffer[width * height :].reshape(2, height // 2, -1)
        self._packed = ColourTable(_packed, np.uint32)

    def update(self, frame: Frame) -> None:
        """The last row or column of a frame with an odd side is left out."""
        for (rows, columns), changed in frame.changes:
            height, width = (side // 2 * 2 for side in changed.shape)
            left, right = columns.start // 2, columns.stop // 2
            pairs = frame.pixels[rows, columns][:height, :width].view(np.uint64)
            changed_pairs = changed[:height, :width].view(np.uint16)
            squares = (changed_pairs[::2] | changed_pairs[1::2]) != 0
            sums = np.array(2 << _BITS | 2 << 2 * _BITS, np.uint32)  # so that the means round
            for row in (0, 1):
                yuv = self._packed[pairs[row::2][squares].view(np.uint32)]
                luma = self._luma_pairs[rows, left:right][row::2]
                luma[squares] = yuv.astype(np.uint8).view(np.uint16)
                sums = sums + yuv[::2] + yuv[1::2]
            for field, chroma in enumerate(self._chromas, 1):
                means = (sums >> field * _BITS + 2).astype(np.uint8)
                chroma[rows.start // 2 : rows.stop // 2, left:right][squares] = means


def _packed(colours: Bytes) -> Pixels:
    yuv = np.rint(colours @ _TO_YUV.T + _ZEROS).astype(np.uint32)
    packed: Pixels = yuv[:, 0] | yuv[:, 1] << _BITS | yuv[:, 2] << 2 * _BITS
    return packed
