"""Shares a figure's area among its panels, so that each gets a shape that suits it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, pairwise, product

_LEAD_FACTORS = {2.0: 0.0, 1.5: 0.015, 1.1: 0.03}  # the lead's extra area, and the misfit of less
_EVENNESS = {1.0: 0.0, 0.6: 0.015, 0.3: 0.03}  # likewise, powers that even out the strips
_SLIVER = 0.92  # a cell's width over its height, below which its Axes look squeezed
_MOST_STRETCH = 1.6  # past this much taller than it would like to be, a cell leaves room unused


@dataclass(frozen=True)
class Box:
    """In points, from the figure's lower left corner."""

    left: float
    bottom: float
    width: float
    height: float

    @classmethod
    def around(cls, boxes: Sequence["Box"]) -> "Box":
        left, bottom = min(own.left for own in boxes), min(own.bottom for own in boxes)
        right, top = max(own.right for own in boxes), max(own.top for own in boxes)
        return cls(left, bottom, right - left, top - bottom)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    def inset(self, left: float = 0, bottom: float = 0, right: float = 0, top: float = 0) -> "Box":
        width, height = self.width - left - right, self.height - bottom - top
        return Box(self.left + left, self.bottom + bottom, max(width, 1), max(height, 1))

    def split(self, shares: Sequence[float], *, across: bool) -> list["Box"]:
        """From left to right, or else from top to bottom."""
        spans = pairwise(edge / sum(shares) for edge in accumulate(shares, initial=0.0))
        return [
            self.inset(left=start * self.width, right=(1 - end) * self.width)
            if across
            else self.inset(top=start * self.height, bottom=(1 - end) * self.height)
            for start, end in spans
        ]

    def grid(self, columns: int, rows: int) -> list["Box"]:
        """Equal cells, in reading order."""
        lines = self.split([1] * rows, across=False)
        return [cell for line in lines for cell in line.split([1] * columns, across=True)]


@dataclass(frozen=True)
class Group:
    """The panels of one view, which stand together in equal cells."""

    count: int
    area: float  # of each, in relation to other views'
    shape: float  # the width over the height that suits each
    least: tuple[float, float]  # the width and height that hold a panel's labels, in points
    margin: float = 0  # the width that unusual labels take from each

    def fill(self, cell: Box) -> float:
        """Below 1 where the cell is too small."""
        return min(cell.width / self.least[0], cell.height / self.least[1])


def arrange(groups: Sequence[Group], box: Box) -> list[Box]:
    """A cell for each panel of each group. The first group is the lead, and gets the most."""
    _, cells = min(_candidates(groups, box), key=lambda candidate: candidate[0])
    lead, *others = groups
    places = math.prod(
        len({round(getattr(own, edge)) for own in cells[: lead.count]}) for edge in ("left", "top")
    )
    if [group.count for group in others] == [places - lead.count] == [1]:  # it fills the gap
        _, cells = _best_grid(replace(lead, count=places), box)
        cells[-1] = cells[-1].inset(left=0.08 * cells[-1].width)  # the others move over for a label
    shapes = [group.shape for group in groups for _ in range(group.count)]
    return [_trimmed(cell, shape) for cell, shape in zip(cells, shapes, strict=True)]


def _candidates(groups: Sequence[Group], box: Box) -> Iterator[tuple[float, list[Box]]]:
    """Every way to put the groups, in their order, into columns or into rows."""
    for factor, power, across, lines in product(
        _LEAD_FACTORS, _EVENNESS, (True, False), list(_partitions(len(groups)))
    ):
        areas = [group.area * group.count for group in groups]
        areas[0] = groups[0].count * max(group.area for group in groups)
        areas[0] *= factor ** (1 / groups[0].count)
        shares = [sum(areas[line]) ** power for line in lines]
        if across:
            margins = [max(group.margin for group in groups[line]) for line in lines]
            rest = max(box.width - sum(margins), box.width / 2) / sum(shares)
            shares = [rest * share + own for share, own in zip(shares, margins, strict=True)]
        strips = box.split(shares, across=across)
        boxes = [
            own
            for strip, line in zip(strips, lines, strict=True)
            for own in strip.split(areas[line], across=not across)
        ]
        grids = list(map(_best_grid, groups, boxes))
        misfit = sum(own * area**0.5 for area, (own, _) in zip(areas, grids, strict=True))
        misfit /= sum(area**0.5 for area in areas)
        fill = min(group.fill(cells[0]) for group, (_, cells) in zip(groups, grids, strict=True))
        misfit += _LEAD_FACTORS[factor] + _EVENNESS[power] - 2 * math.log(min(fill, 1))
        lead, *others = (cells[0].width * cells[0].height for _, cells in grids)
        misfit += lead < 0.999 * max(others, default=0) and groups[0].count == 1
        yield (
            misfit + _misalignment([cells for _, cells in grids]),
            [cell for _, cells in grids for cell in cells],
        )


def _misalignment(cells: Sequence[Sequence[Box]]) -> float:
    """Where every run has a panel of each view, a run's panels should stand in line."""
    if len({len(own) for own in cells}) > 1:
        return 0
    in_line = (
        all(
            len({round(getattr(cell, edge)) for cell in own}) == 1
            for own in zip(*cells, strict=True)
        )
        for edge in ("left", "top")
    )
    return 0.45 * (len(cells[0]) > 1 and not any(in_line))


def _partitions(count: int) -> Iterator[list[slice]]:
    for cuts in range(min(count, 4) if count < 7 else 3):
        for inner in combinations(range(1, count), cuts):
            yield [slice(*ends) for ends in pairwise((0, *inner, count))]


def _best_grid(group: Group, box: Box) -> tuple[float, list[Box]]:
    def misfit(rows: int) -> float:
        columns = math.ceil(group.count / rows)
        shape = max(box.width / columns - group.margin, 1) / (box.height / rows)
        empty = 1 - group.count / (rows * columns)
        too_tall = max(math.log(min(group.shape, _SLIVER) / shape), 0)
        fill = group.fill(Box(0, 0, box.width / columns, box.height / rows))
        return (
            math.log(shape / group.shape) ** 2
            + 4 * empty
            + 6 * too_tall**2
            - math.log(min(fill, 1))
        )

    rows = min(range(1, group.count + 1), key=misfit)
    return misfit(rows), box.grid(math.ceil(group.count / rows), rows)[: group.count]


def _trimmed(cell: Box, shape: float) -> Box:
    spare = max(cell.height - _MOST_STRETCH * cell.width / min(shape, 1.25), 0)
    # A little less height would only put it out of line with its neighbours.
    return cell.inset(top=spare / 2, bottom=spare / 2) if spare > 0.15 * cell.height else cell
