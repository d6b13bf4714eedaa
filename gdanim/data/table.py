"""A table before any column is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

from numpy.typing import NDArray

from gdanim import limits
from gdanim.arrays import Indices, spread_over
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import plain, quoted
from gdanim.spelling import option

_SAMPLE_CELLS = 100


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # "" if it has none
    position: int  # from 1
    cells: NDArray[Any]  # floats, booleans, datetimes, or objects of any kind
    row_numbers: Indices  # as the user's editor or spreadsheet counts them
    is_categorical: bool = False  # declared so, even if its labels are numbers
    logarithm: str = ""  # the function that it was chosen with, such as log10
    level: str = ""  # the one label that it was chosen for, against all the others

    @property
    def title(self) -> str:
        return self.name or f"column {self.position}"

    @property
    def mention(self) -> str:
        return f"column {quoted(self.name) if self.name else self.position}"

    @property
    def sample(self) -> NDArray[Any]:
        sample: NDArray[Any] = self.cells[spread_over(len(self.cells), _SAMPLE_CELLS)]
        return sample

    def mention_cell(self, row: int) -> str:
        return f"row {self.row_numbers[row]}, {self.mention}: {quoted(self.cells[row])}"

    def bad_cell(self, row: int, problem: str) -> GdanimError:
        return GdanimError(f"{self.mention_cell(row)} {problem}")

    def constant(self) -> GdanimError:
        return GdanimError(
            f"{self.mention} is constant in the complete rows, so it can't be fitted"
        )


@dataclass(frozen=True)
class MarkEvidence:
    """What a table says of its decimal mark, for a column that doesn't show its own."""

    proven: frozenset[str] = frozenset()  # by cells such as 27,3
    usual: str | None = "."  # with the file's separator


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    marks: MarkEvidence = MarkEvidence()
    file: Path | None = None

    def find(self, name: str) -> Column:
        """A column by its name, in any letter case, or else by its position from 1."""
        named = [column for column in self.columns if column.name]
        for fold in (str, folded):
            matches = [column for column in named if fold(column.name) == fold(name)]
            if len(matches) > 1:
                positions = " and ".join(str(column.position) for column in matches)
                raise GdanimError(
                    f"columns {positions} are both named {quoted(name)}: give a position"
                )
            if matches:
                return matches[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return self.columns[int(name) - 1]
        if not named:
            raise GdanimError(
                f"unknown column {quoted(name)}. The table has no header, "
                f"so give a position from 1 to {len(self.columns)}"
            )
        known = [column.name for column in named]
        if "," in name and set(map(folded, name.split(","))) <= set(map(folded, known)):
            raise GdanimError(
                f"{quoted(name)} names several columns. Give {option('x')} once for each"
            )
        raise unknown("column", name, known)


def columns_of(
    names: Sequence[str], arrays: Sequence[NDArray[Any]], row_numbers: Indices
) -> list[Column]:
    return [
        Column(names[index] if index < len(names) else "", index + 1, cells, row_numbers)
        for index, cells in enumerate(arrays)
    ]


def refuse_too_large(rows: int, width: int) -> None:
    if rows * width > limits.CELLS:
        raise GdanimError(
            f"{rows:,} rows of {width:,} columns are past the limit of {limits.CELLS:,} cells"
        )


def folded(name: object) -> str:
    """Equal for names that differ in letter case, spaces, a comment sign or accents' coding."""
    return normalize("NFKC", plain(name)).casefold().lstrip("# ")
