"""Leaves out the labels and titles that a neighbouring panel already has."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from gdanim.figure.axes.cell import Cell
from gdanim.figure.layout import Box
from gdanim.rendering.plan import Part

type Placed = tuple[Part, Cell]


def without_repeats(boxed: Sequence[tuple[Part, Box]]) -> list[Placed]:
    parts = [
        replace(part, share=replace(part.share, title=""))
        if _is_under_its_title(part, box, boxed)
        else part
        for part, box in boxed
    ]
    keys, boxes = [_axes_key(part) for part in parts], [box for _, box in boxed]
    return [
        (part, _cell(box, [other for other, own in zip(boxes, keys, strict=True) if own == key]))
        for part, box, key in zip(parts, boxes, keys, strict=True)
    ]


def _is_under_its_title(part: Part, box: Box, boxed: Sequence[tuple[Part, Box]]) -> bool:
    return any(
        other.share.runs == part.share.runs and abs(own.left - box.left) < 1 < own.top - box.top
        for other, own in boxed
    )


def _axes_key(part: Part) -> Hashable:
    if not part.view.shares_labels:
        return object()
    return id(part.view), tuple(part.share.peers), bool(part.share.title)


def _cell(box: Box, alike: Sequence[Box]) -> Cell:
    """Those with the same axes share a grid, unless other panels stand between them."""
    lefts = sorted({round(own.left) for own in alike})
    tops = sorted({round(own.top) for own in alike}, reverse=True)
    whole = Box.around(alike)
    is_compact = whole.width < (len(lefts) + 0.5) * box.width
    if not is_compact or len(alike) <= len(lefts) * (len(tops) - 1):
        return Cell(box)
    if whole.height > (len(tops) + 0.5) * box.height:
        return Cell(box)
    return Cell(
        whole, lefts.index(round(box.left)), len(lefts), tops.index(round(box.top)), len(tops)
    )
