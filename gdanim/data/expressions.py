"""A column that is chosen as log(income), factor(cylinders) or species[virginica]."""

import re
from dataclasses import replace

from gdanim.data.logarithms import LOGARITHM
from gdanim.data.table import Column, Table, folded

_FACTOR = re.compile(r"\s*factor\s*\((.+)\)\s*", re.IGNORECASE)
_LEVEL = re.compile(r"(.*\S)\[(.+)\]\s*")  # after a space, brackets hold a unit


def column_name(expression: str) -> str:
    if call := LOGARITHM.fullmatch(expression):
        return call[2]
    found = _FACTOR.fullmatch(expression) or _LEVEL.fullmatch(expression)
    return found[1] if found else expression


def find_column(table: Table, expression: str) -> Column:
    """A column that really has such a name comes first."""
    if folded(expression) in (folded(column.name) for column in table.columns):
        return table.find(expression)
    column = table.find(column_name(expression))
    if call := LOGARITHM.fullmatch(expression):
        return replace(column, logarithm=call[1].lower())
    if _FACTOR.fullmatch(expression):
        return replace(column, is_categorical=True)
    if level := _LEVEL.fullmatch(expression):
        return replace(column, is_categorical=True, level=level[2])
    return column
