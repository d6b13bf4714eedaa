"""A column that is chosen as log(income), for data that spans many powers of ten."""

import re
from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.data.table import Column
from gdanim.errors import GdanimError

_FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    "log": np.log,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
}
LOGARITHM = re.compile(rf"\s*({'|'.join(_FUNCTIONS)})\s*\((.+)\)\s*", re.IGNORECASE)


def argument(name: str) -> str:
    """The column's own name, if this is its logarithm."""
    return call[2] if (call := LOGARITHM.fullmatch(name)) else name


def logarithms(column: Column, amounts: Floats | None) -> tuple[Floats, Variable]:
    if amounts is None:
        raise GdanimError(f"{column.mention} holds no amounts, so it has no logarithm")
    if (rows := np.flatnonzero(amounts <= 0)).size:
        raise column.bad_cell(int(rows[0]), "has no logarithm")
    name = f"{column.logarithm}({column.title})"
    return _FUNCTIONS[column.logarithm](amounts), Variable(name, "number")
