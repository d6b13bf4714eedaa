"""The settings that say where the data is, and loading it from there."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from gdanim import limits
from gdanim.checks import described, name_or_file, one_of, text, whole, word_or
from gdanim.data.built_in import DATASETS
from gdanim.data.cells import MARKS
from gdanim.data.dataset import Dataset
from gdanim.data.expressions import find_column
from gdanim.data.selection import choose_columns, make_dataset, refuse_too_many_predictors
from gdanim.data.table import Table
from gdanim.errors import GdanimError, InapplicableError, unknown
from gdanim.phrases import quoted
from gdanim.settings import Settings, setting
from gdanim.spelling import option

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


def _table(value: Any) -> Any:
    if hasattr(value, "iloc") and hasattr(value, "columns"):
        return value
    if not isinstance(value, str | PathLike):
        raise GdanimError(f"must be a built-in name, a file or a DataFrame, not {described(value)}")
    return name_or_file(DATASETS)(value)


def _predictors(value: Any) -> Any:
    """Column names as a tuple; anything else is the values themselves."""
    is_listing = isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1  # df.columns too
    if is_listing and all(isinstance(name, str) for name in value):
        return tuple(map(text, value))
    return (text(value),) if isinstance(value, str | int) else _name_or_values(value)


def _name_or_values(value: Any) -> Any:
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


def _date_format(value: Any) -> str:
    codes = re.findall("%(.?)", pattern := text(value))
    is_sound = set(codes) <= set("aAbBdfHIjmMpSUWwyYz") and len(set(codes)) == len(codes)
    if not is_sound or not {"y", "Y"} & set(codes):
        raise GdanimError(
            f"must be a strptime format with a year, such as %d/%m/%Y, not {quoted(value)}"
        )
    return pattern


@dataclass(frozen=True, eq=False)
class Source(Settings):
    dataset: Any = setting(
        None, _table, "NAME|FILE", f"A CSV, TSV, text or xlsx file, or: {', '.join(DATASETS)}."
    )
    x: Any = setting(
        None, _predictors, "COL", "A predictor, by name or position from 1.", repeats=True
    )
    y: Any = setting(None, _name_or_values, "COL", "The response, by name or position from 1.")
    sheet: str | None = setting(None, text, "NAME", "A workbook's sheet, by name or position.")
    header: int | str | None = setting(
        None,
        word_or(["none"], whole(1, limits.HEADER_ROW)),
        "N|none",
        "The row that names the columns, counted from 1, where the file leaves it open.",
    )
    sep: str | None = setting(None, _separator, "CHAR", "The file's separator; also tab or space.")
    decimal: str | None = setting(
        None, one_of("decimal mark", MARKS), ".|,", "The file's decimal mark."
    )
    date_format: str | None = setting(
        None, _date_format, "FORMAT", "How dates are written, as for strptime: %d/%m/%Y."
    )
    encoding: str | None = setting(None, _encoding, "NAME", "The file's text encoding.")

    def __post_init__(self) -> None:
        if self.dataset is None and self.x is None:
            return
        is_file = isinstance(self.dataset, Path)
        for name, applies, use in (
            ("sheet", self._is_workbook, "xlsx workbooks"),
            ("header", is_file, "files"),
            ("sep", is_file and not self._is_workbook, "text files"),
            ("encoding", is_file and not self._is_workbook, "text files"),
            ("decimal", not isinstance(self.dataset, str), "your own data"),
            ("date_format", not isinstance(self.dataset, str), "your own data"),
        ):
            if getattr(self, name) is not None and not applies:
                raise InapplicableError(f"{option(name)} is only for {use}", name)

    @classmethod
    def pick(cls, given: Mapping[str, Any]) -> Self:
        source = super().pick(given)
        if source.dataset is None and not isinstance(source.y, str | None):
            # Beside an array of y, a list of words is a category's values, not column names.
            return replace(source, x=_name_or_values(given.get("x")))
        return source

    @property
    def has_classes(self) -> bool:
        """Whether the response is one that a built-in data set holds as classes."""
        if not isinstance(self.dataset, str) or not DATASETS[self.dataset].class_columns:
            return False
        built_in = DATASETS[self.dataset]
        return find_column(built_in.table(), self._column_names()[1]).name in built_in.class_columns

    def load(self, *, as_classes: bool) -> Dataset:
        if self.dataset is None:
            from gdanim.data.frames import read_arrays

            table = read_arrays(self.x, self.y)
            chosen = list(table.columns)
        else:
            x, y = self._column_names()
            refuse_too_many_predictors(len(x))
            table = self._read([*x, y] if y else x)
            chosen = choose_columns(table, x, y)
        return make_dataset(
            table, chosen, as_classes=as_classes, decimal=self.decimal, date_format=self.date_format
        )

    @property
    def _is_workbook(self) -> bool:
        return isinstance(self.dataset, Path) and self.dataset.suffix.lower() in _WORKBOOK_SUFFIXES

    def _column_names(self) -> tuple[list[str], str]:
        x = [] if self.x is None else self.x
        y = "" if self.y is None else self.y
        are_names = isinstance(x, list | tuple) and all(isinstance(own, str | int) for own in x)
        if not are_names or not isinstance(y, str):
            raise GdanimError(
                f"with a dataset, {option('x')} and {option('y')} name its columns; "
                "give arrays without one"
            )
        if isinstance(self.dataset, str):
            x, y = x or DATASETS[self.dataset].x, y or DATASETS[self.dataset].y
        return [text(name) for name in x], y

    def _read(self, chosen: list[str]) -> Table:
        # The readers are imported here because pandas and openpyxl are slow to load.
        if isinstance(self.dataset, str):
            return DATASETS[self.dataset].table()
        if not isinstance(path := self.dataset, Path):
            from gdanim.data.frames import read_frame

            return read_frame(self.dataset)
        if not path.suffix and not path.exists():
            raise unknown("data set or file", path.name, DATASETS)
        # Short numbers are positions, which say nothing of the header.
        names = [name for name in chosen if not (name.isdecimal() and len(name) < 4)]
        if self._is_workbook:
            from gdanim.data.workbook import read_workbook

            return read_workbook(path, names, header=self.header, sheet=self.sheet)
        from gdanim.data.text_file import read_text_file

        return read_text_file(
            path,
            names,
            header=self.header,
            sep=self.sep,
            decimal=self.decimal,
            encoding=self.encoding,
        )
