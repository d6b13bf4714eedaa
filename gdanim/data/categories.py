"""Reads a column of labels: the groups of a predictor, or the classes of a response."""

import re
from collections import Counter
from typing import Any
from unicodedata import normalize

import numpy as np

from gdanim.arrays import Floats
from gdanim.data import cells
from gdanim.data.amounts import other_unit
from gdanim.data.table import Column
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import listed, plain, quoted

_NO = re.compile(r"(no|not|nein|nicht|não|nao|durchgefallen|reprovad[oa])\b", re.IGNORECASE)
_FRACTION = re.compile(r"\W*\d*[.,]\d")
_TIME_OR_DATE = re.compile(r"\d+:\d\d.*|\d+/\d+|\d+ days.*|\d+([-/.])\w+\1\d+.*")


def holds_labels(column: Column) -> bool:
    """One number among the cells makes it a column of numbers, with mistakes in it."""
    if column.is_categorical or column.cells.dtype.kind == "b":
        return True
    if column.cells.dtype.kind != "O" or any(map(cells.is_value, column.sample)):
        return False
    texts = {str(cell).strip() for cell in column.cells if not cells.is_missing(cell)}
    units = set(map(other_unit, texts))
    is_measured = (len(units) == 1 and None not in units) or all(map(_FRACTION.match, texts))
    return not is_measured and not any(map(cells.is_value, texts))


def read_labels(column: Column, kept: Any, most: int) -> tuple[Floats, tuple[str, ...]]:
    """The kept rows as 0, 1, 2, …, and the labels that these stand for."""
    raw = column.cells[kept].tolist()
    counts = Counter(raw)
    # Spellings of one label are few, so this refuses a million names without sorting them.
    if len(counts) > 100 * most:
        raise _too_many(column, list(map(str, counts)), most)
    label_of = {cell: _label(cell) for cell in counts}
    spelling = {_folded(label): label for label in reversed(label_of.values())}
    levels = tuple(sorted(spelling.values(), key=_order))
    position = {_folded(label): code for code, label in enumerate(levels)}
    code_of = {cell: position[_folded(label)] for cell, label in label_of.items()}
    codes = np.array([code_of[cell] for cell in raw])
    if column.level and len(levels) > 1:
        if (code := position.get(_folded(_label(column.level)))) is None:
            raise unknown(f"value of {column.mention},", column.level, levels)
        others = levels[1 - code] if len(levels) == 2 else f"≠ {levels[code]}"
        return (codes == code).astype(float), (others, levels[code])
    _refuse_non_labels(column, levels, np.bincount(codes).tolist(), most)
    return codes.astype(float), levels


def _refuse_non_labels(
    column: Column, levels: tuple[str, ...], counts: list[int], most: int
) -> None:
    if len(levels) == 1:
        raise column.constant()
    if len(levels) > most:
        raise _too_many(column, list(levels), most)
    if column.is_categorical:
        return
    if all(map(_TIME_OR_DATE.fullmatch, levels)):
        raise GdanimError(
            f"{column.mention} holds times or partial dates, such as {quoted(levels[0])}. "
            "Write them as numbers or whole dates"
        )
    if len(levels) == 2:
        return
    if 2 * counts.count(1) > sum(counts):
        raise GdanimError(
            f"{column.mention} is no category: most of its values occur once, as names and "
            f"identifiers do ({listed(levels[:3])}, …). Choose another column"
        )
    words = [label for label in levels if not cells.is_value(label)]
    if words and len(words) < len(levels):
        row = next(row for row, cell in enumerate(column.cells) if _label(cell) == words[0])
        raise column.bad_cell(row, "is not a number, as the other classes are")


def _too_many(column: Column, labels: list[str], most: int) -> GdanimError:
    return GdanimError(
        f"{column.mention} has {len(labels):,} different values "
        f"({listed(map(plain, labels[:3]))}, …), past the limit of {most} for a category. "
        "Choose another column"
    )


def _label(cell: Any) -> str:
    amount = cells.amount(cell, ".")
    return str(amount) if amount and not amount.unit else normalize("NFC", plain(cell))


def _folded(label: str) -> str:
    return normalize("NFKC", label).casefold().removesuffix(".")


def _order(label: str) -> tuple[bool, float, str]:
    """A "no" comes first. The rest go by value, or alphabetically with é beside e."""
    amount = cells.amount(label, ".")
    return not _NO.match(label), amount.value if amount else 0, normalize("NFD", label.casefold())
