"""The room that a panel's Axes and their labels may take."""

from dataclasses import dataclass, replace
from typing import Self

from gdanim.figure.layout import Box


@dataclass(frozen=True)
class Cell:
    """Panels with the same axes stand in a grid in one `box`, and label those axes once."""

    box: Box
    column: int = 0
    columns: int = 1
    row: int = 0
    rows: int = 1
    headroom: float = 0  # for a title above each panel

    @property
    def is_first(self) -> bool:
        return self.column == self.row == 0

    @property
    def width(self) -> float:
        return self.box.width / self.columns

    @property
    def height(self) -> float:
        return self.box.height / self.rows - self.headroom

    @property
    def own(self) -> Box:
        """The panel's share of the box."""
        share = self.box.grid(self.columns, self.rows)[self.row * self.columns + self.column]
        return share.inset(top=self.headroom)

    def inset(self, left: float = 0, bottom: float = 0, right: float = 0) -> Self:
        """Without a margin that the whole grid needs only once."""
        return replace(self, box=self.box.inset(left, bottom, right))
