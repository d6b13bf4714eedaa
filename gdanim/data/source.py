"""The settings that say where the data is, and loading it from there."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.data import columns
from gdanim.data.built_in import DATASETS
from gdanim.data.dataset import Dataset
from gdanim.data.selection import select
from gdanim.data.table import Table
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import quoted
from gdanim.settings import Settings, name_or_file, one_of, setting, text

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


def _table(value: Any) -> Any:
    return (
        value
        if hasattr(value, "iloc") and hasattr(value, "columns")
        else name_or_file(DATASETS)(value)
    )


def _predictors(value: Any) -> Any:
    """Column names as a tuple; anything else is the values themselves."""
    is_listing = isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1  # df.columns too
    if is_listing and all(isinstance(name, str) for name in value):
        return tuple(map(text, value))
    return (text(value),) if isinstance(value, str | int) else _response(value)


def _response(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(value)  # a tuple would pass for a setting, and go into files' metadata
    return text(value) if isinstance(value, str | int) else value


def _separator(value: Any) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(str(value).lower(), str(value))
    if len(character) != 1 or not character.isascii() or character in '"\r\n\0':
        raise GdanimError(f"must be one character, tab or space, not {quoted(value)}")
    return character


def _encoding(value: Any) -> str:
    try:
        return codecs.lookup(text(value)).name
    except (LookupError, ValueError):
        raise GdanimError(f"unknown encoding {quoted(value)}") from None


@dataclass(frozen=True, eq=False)
class Source(Settings):
    dataset: Any = setting(
        None, _table, "NAME|FILE", f"A CSV, TSV, text or xlsx file, or: {', '.join(DATASETS)}."
    )
    x: Any = setting(
        None, _predictors, "COL", "A predictor, by name or position from 1.", repeats=True
    )
    y: Any = setting(None, _response, "COL", "The response, by name or position from 1.")
    sheet: str | None = setting(None, text, "NAME", "A workbook's sheet, by name or position.")
    sep: str | None = setting(None, _separator, "CHAR", "The file's separator; also tab or space.")
    decimal: str | None = setting(
        None, one_of("decimal mark", (".", ",")), ".|,", "The file's decimal mark."
    )
    encoding: str | None = setting(None, _encoding, "NAME", "The file's text encoding.")

    @property
    def has_classes(self) -> bool:
        """Whether the response is one that a built-in data set holds as classes."""
        if not isinstance(self.dataset, str) or not DATASETS[self.dataset].class_columns:
            return False
        table = DATASETS[self.dataset].table()
        response = table.names[columns.find(table, self._column_names()[1])]
        return response in DATASETS[self.dataset].class_columns

    def load(self, *, as_classes: bool) -> Dataset:
        if self.dataset is None:
            table = _from_arrays(self.x, self.y)
            *x, y = [str(position + 1) for position in range(len(table.names))]
        else:
            x, y = self._column_names()
        if len(x) > limits.PREDICTORS:
            raise GdanimError(f"{len(x)} predictors are past the limit of {limits.PREDICTORS}")
        if self.dataset is not None:
            table = self._read([*x, y] if y else x)
        return select(table, x, y or None, as_classes=as_classes, decimal=self.decimal)

    def _column_names(self) -> tuple[list[str], str]:
        x = [] if self.x is None else self.x
        y = "" if self.y is None else self.y
        if not isinstance(x, list | tuple) or not isinstance(y, str):
            raise GdanimError("with a dataset, x and y name its columns; give arrays without one")
        if isinstance(self.dataset, str):
            x, y = x or DATASETS[self.dataset].x, y or DATASETS[self.dataset].y
        return [text(name) for name in x], y

    def _read(self, wanted: list[str]) -> Table:
        if isinstance(self.dataset, str):
            return DATASETS[self.dataset].table()
        path = self.dataset
        if isinstance(path, Path) and not path.suffix and not path.exists():
            raise unknown("data set or file", path.name, DATASETS)

        from gdanim.data import reader

        if not isinstance(path, Path):
            return reader.from_frame(self.dataset)
        # Short numbers are positions, which say nothing of the header.
        names = [name for name in wanted or ["x", "y"] if not (name.isdecimal() and len(name) < 4)]
        if path.suffix.lower() in _WORKBOOK_SUFFIXES:
            return reader.read_workbook(path, names, self.sheet, self.decimal)
        if self.sheet is not None:
            raise GdanimError(f"--sheet is for xlsx workbooks, and {path} isn't one")
        return reader.read_text(path, names, self.sep, self.decimal, self.encoding)


def _from_arrays(x: Any, y: Any) -> Table:
    import pandas as pd

    from gdanim.data.reader import from_frame

    try:
        predictors, response = pd.DataFrame(x), pd.DataFrame(y)
    except (ValueError, TypeError) as error:
        raise GdanimError("without a dataset, x and y must be arrays of values") from error
    if len(predictors) != len(response) or response.shape[1] != 1 or predictors.empty:
        raise GdanimError(
            f"x and y need one row for each observation, but their shapes are "
            f"{predictors.shape} and {response.shape}"
        )
    is_labelled = hasattr(x, "iloc") and hasattr(y, "iloc")
    if is_labelled and not x.index.equals(y.index) and x.index.isin(y.index).all():
        raise GdanimError("x and y have the same index in different orders. Sort both, or neither")
    left, right = from_frame(predictors), from_frame(response)
    count = len(left.names)
    plain = ["x"] if count == 1 else [f"x{number + 1}" for number in range(count)]
    names = [
        fallback if name.isdecimal() else name
        for name, fallback in zip([*left.names, *right.names], [*plain, "y"], strict=True)
    ]
    return Table(names, [*left.columns, *right.columns], np.arange(len(response)) + 1)
