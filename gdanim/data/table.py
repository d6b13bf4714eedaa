"""A table before any column is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gdanim.arrays import Indices


@dataclass(frozen=True)
class Table:
    names: Sequence[str]  # "" for a column without one
    columns: Sequence[Any]  # array-likes of numbers or of raw cells
    row_numbers: Indices  # as the user's editor or spreadsheet counts them
    decimal: str | None = "."  # the file's decimal mark; None when it mixes both
    file: Path | None = None
