"""The lines between the regions of a classifier's classes."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.artists.field import Grid
from gdanim.figure.three_d.grid import interpolate

type Pair = frozenset[int]


def borders(grid: Grid, scores: Floats) -> Floats:
    """From the model's scores at the nodes of one rectangle: (outputs, nodes)."""
    if len(scores) == 1:
        return grid.areas(scores, [0])[0]
    # The outline of each region would cut its corners, and leave a triangle where three meet.
    tables = scores.reshape(len(scores), *grid.shares.shape[:2])
    pairs = _neighbours(tables)
    lines: dict[Pair, Floats] = {}
    while waiting := pairs - lines.keys():
        pair = min(waiting, key=sorted)
        with np.errstate(all="ignore"):
            lines[pair], thirds = _border(grid, tables, *sorted(pair))
        # Two borders go on from where one ends, though they may be too short to part any nodes.
        pairs |= {frozenset((own, third)) for own in pair for third in thirds}
    return np.vstack([np.empty((0, 2)), *lines.values()])


def _neighbours(tables: Floats) -> set[Pair]:
    """The classes that lead at neighbouring nodes."""
    best = tables.argmax(axis=0)
    pairs: set[Pair] = set()
    for one, other in ((best[1:], best[:-1]), (best[:, 1:], best[:, :-1])):
        differs = one != other
        pairs.update(map(frozenset, np.column_stack([one[differs], other[differs]]).tolist()))
    return pairs


def _border(grid: Grid, tables: Floats, one: int, other: int) -> tuple[Floats, set[int]]:
    """Where two classes are level and no third is ahead, and the thirds at which that ends."""
    level = grid.areas(tables[one] - tables[other], [0])[0]
    low, high = grid.nodes[0, 0, 0], grid.nodes[0, -1, -1]
    scores = interpolate(tables, *((level - low) / (high - low)).T)
    thirds = np.delete(np.arange(len(tables)), [one, other])
    leads = scores[one] - scores[thirds]

    # Each third cuts a share off the start or the end of a segment, or all of it.
    before, after = leads[:, :-1], leads[:, 1:]
    crossings = np.where((before < 0) & (after < 0), np.inf, before / (before - after))
    starts, ends = np.where(before < 0, crossings, 0), np.where(after < 0, crossings, 1)
    start, end, steps = starts.max(axis=0), ends.min(axis=0), np.diff(level, axis=0)
    is_kept = (start < end) & ~np.isnan(steps[:, 0])
    met = {*starts.argmax(axis=0)[is_kept & (start > 0)], *ends.argmin(axis=0)[is_kept & (end < 1)]}

    goes_on = is_kept[:-1] & is_kept[1:] & (end[:-1] == 1)
    shares = np.column_stack([start, end, np.full_like(end, np.nan)])
    is_needed = np.ones(shares.shape, bool)
    is_needed[1:, 0] = is_needed[:-1, 2] = ~goes_on
    segments, which = np.nonzero(is_needed & is_kept[:, np.newaxis])
    line = level[segments] + shares[segments, which, np.newaxis] * steps[segments]
    return line, set(thirds[list(met)].tolist())
