"""What each colour becomes in a format, worked out once for each colour that turns up."""

from collections.abc import Callable
from mmap import ACCESS_COPY, mmap
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Bytes, Pixels, blocks, rgb

Code = TypeVar("Code", bound=np.unsignedinteger[Any])


class ColourTable(Generic[Code]):
    """`convert` takes rows of red, green and blue to their codes, none of which is 0."""

    def __init__(self, convert: Callable[[Bytes], NDArray[Any]], kind: type[Code]) -> None:
        self._convert = convert
        # Only the pages in use take memory. numpy would ask for huge ones.
        memory = mmap(-1, np.dtype(kind).itemsize << 24, access=ACCESS_COPY)
        self._known = np.frombuffer(memory, kind)

    def __getitem__(self, pixels: Pixels) -> NDArray[Code]:
        keys = np.bitwise_and(pixels, 0xFFFFFF, dtype=np.intp)
        codes = self._known.take(keys)
        if not codes.all():
            is_new = codes == 0
            keys = keys[is_new]
            new = np.unique(keys[np.r_[True, keys[1:] != keys[:-1]]]).astype(np.uint32)
            for block in blocks(len(new), 16):
                self._known[new[block]] = self._convert(rgb(new[block]))
            codes[is_new] = self._known.take(keys)
        return codes
