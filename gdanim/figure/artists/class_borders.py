"""The lines between the regions of a classifier's classes."""

import numpy as np

from gdanim.arrays import Floats, Indices, with_gaps
from gdanim.figure.artists.field import Grid
from gdanim.figure.three_d.grid import interpolate

type Pair = tuple[int, int]  # of classes, the lower first


def borders(grid: Grid, scores: Floats) -> Floats:
    """From the model's scores at the nodes of one rectangle: (outputs, nodes)."""
    if len(scores) == 1:
        return grid.areas(scores, [0])[0]
    # The outline of each region would cut its corners, and leave a triangle where three meet.
    tables = scores.reshape(len(scores), *grid.shares.shape[:2])
    lines, traced, waiting = [np.empty((0, 2))], set[Pair](), _neighbours(tables)
    while waiting:
        with np.errstate(all="ignore"):
            line, onward = _borders(grid, tables, np.array(sorted(waiting)))
        lines.append(line)
        traced |= waiting
        waiting = onward - traced  # these may be too short to part any nodes
    return np.vstack(lines)


def _pairs(ones: Indices, others: Indices) -> set[Pair]:
    return set(zip(*np.sort([ones, others], axis=0).tolist(), strict=True))


def _neighbours(tables: Floats) -> set[Pair]:
    """The classes that lead at neighbouring nodes."""
    best = tables.argmax(axis=0)
    pairs: set[Pair] = set()
    for one, other in ((best[1:], best[:-1]), (best[:, 1:], best[:, :-1])):
        differs = one != other
        pairs |= _pairs(one[differs], other[differs])
    return pairs


def _borders(grid: Grid, tables: Floats, pairs: Indices) -> tuple[Floats, set[Pair]]:
    """Where each pair is level and no third is ahead, and the pairs that go on from their ends."""
    levels = [grid.areas(tables[one] - tables[other], [0])[0] for one, other in pairs]
    level = with_gaps(levels)
    owners = np.repeat(pairs, [len(own) + 1 for own in levels], axis=0).T
    low, high = grid.nodes[0, 0, 0], grid.nodes[0, -1, -1]
    scores, points = interpolate(tables, *((level - low) / (high - low)).T), np.arange(len(level))
    leads = scores[owners[0], points] - scores
    leads[owners, points] = 0

    # Each third cuts a share off the start or the end of a segment, or all of it.
    before, after = leads[:, :-1], leads[:, 1:]
    crossings = np.where((before < 0) & (after < 0), np.inf, before / (before - after))
    starts, ends = np.where(before < 0, crossings, 0), np.where(after < 0, crossings, 1)
    start, end, steps = starts.max(axis=0), ends.min(axis=0), np.diff(level, axis=0)
    is_kept = (start < end) & ~np.isnan(steps[:, 0])
    late, early = np.flatnonzero(is_kept & (start > 0)), np.flatnonzero(is_kept & (end < 1))
    thirds = np.r_[starts[:, late].argmax(axis=0), ends[:, early].argmin(axis=0)]
    onward = _pairs(owners[:, np.r_[late, early]].ravel(), np.tile(thirds, 2))

    goes_on = is_kept[:-1] & is_kept[1:] & (end[:-1] == 1)
    shares = np.column_stack([start, end, np.full_like(end, np.nan)])
    is_needed = np.ones(shares.shape, bool)
    is_needed[1:, 0] = is_needed[:-1, 2] = ~goes_on
    segments, which = np.nonzero(is_needed & is_kept[:, np.newaxis])
    line = level[segments] + shares[segments, which, np.newaxis] * steps[segments]
    return line, onward
