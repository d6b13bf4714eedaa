"""Spots a closing row of totals, which would otherwise pass for one enormous observation."""

import re

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.table import Table
from gdanim.errors import GdanimError

_TOTAL = re.compile(r"\W*((grand|sub) ?)?(totals?|totais|sum|summe|soma|(ins)?gesamt\w*)\W*", re.I)
_MEAN = re.compile(r".*(mean|average|avg|overall|mittel|schnitt|m[eé]dia|ø).*", re.I)
_CLOSING_ROWS = 3
_FEWEST_SUMMANDS = 4  # 1, 2, 3 is data, though it ends in its sum


def refuse_totals(table: Table, values: Floats, kept: Indices) -> None:
    """`values` holds the used columns of the table's `kept` rows."""
    for position in range(max(2, len(kept) - _CLOSING_ROWS), len(kept)):
        above, own = values[:position], values[position]
        is_sum = position >= _FEWEST_SUMMANDS and np.allclose(own, above.sum(axis=0), 1e-9, 0)
        if (
            (is_sum and (np.abs(own) > np.abs(above).max(axis=0)).all())
            or _is_labelled(table, kept[position], _TOTAL)
            or (_is_labelled(table, kept[position], _MEAN) and _is_middle(own, above))
        ):
            raise GdanimError(
                f"row {table.row_numbers[kept[position]]} holds totals or means of the rows "
                "above, not an observation. Remove it"
            )


def _is_middle(row: Floats, above: Floats) -> bool:
    return any(np.allclose(row, middle(above, axis=0), 0.01, 0) for middle in (np.mean, np.median))


def _is_labelled(table: Table, row: int, label: re.Pattern[str]) -> bool:
    # A word that recurs in its column is a category.
    return any(
        label.fullmatch(str(column[row])) and (column == column[row]).sum() == 1
        for column in table.columns
    )
