"""Leaves out the labels and titles that a neighbouring panel already has."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from gdanim.figure.axes.framed_axes import LABEL_WIDTH
from gdanim.figure.layout import Box
from gdanim.rendering.plan import Part

Placed = tuple[Part, Box]


def without_repeats(placed: Sequence[Placed], em: float) -> list[Placed]:
    untitled = [
        (_changed(part, title="") if _is_under_its_title(part, cell, placed) else part, cell)
        for part, cell in placed
    ]
    rows = groupby(untitled, lambda own: (own[0].view, own[0].share.peers, round(own[1].top)))
    return [own for _, row in rows for own in _with_one_ylabel(list(row), LABEL_WIDTH * em)]


def _is_under_its_title(part: Part, cell: Box, placed: Sequence[Placed]) -> bool:
    return any(
        other.share.runs == part.share.runs and abs(box.left - cell.left) < 1 < box.top - cell.top
        for other, box in placed
    )


def _with_one_ylabel(row: list[Placed], label_width: float) -> list[Placed]:
    """The panels of one row that share their axes, with the room that is saved shared out."""
    (_, first), (_, last) = row[0], row[-1]
    width = (last.right - first.left - label_width) / len(row)
    return [
        (
            _changed(part, has_ylabel=not index),
            replace(
                cell,
                left=first.left + index * width + label_width * bool(index),
                width=width + label_width * (not index),
            ),
        )
        for index, (part, cell) in enumerate(row)
    ]


def _changed(part: Part, **changes: Any) -> Part:
    return replace(part, share=replace(part.share, **changes))
