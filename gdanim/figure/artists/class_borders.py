"""The lines between the regions of a classifier's classes."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.artists.field import Grid
from gdanim.figure.three_d.grid import interpolate


def borders(grid: Grid, scores: Floats) -> Floats:
    """From the model's scores at the nodes of one rectangle: (outputs, nodes)."""
    if len(scores) == 1:
        return grid.areas(scores, [0])[0]
    # The outline of each region would cut its corners, and leave a triangle where three meet.
    tables = scores.reshape(len(scores), *grid.shares.shape[:2])
    with np.errstate(all="ignore"):
        lines = [_border(grid, tables, one, other) for one, other in _neighbours(tables)]
    return np.vstack([np.empty((0, 2)), *lines])


def _neighbours(tables: Floats) -> list[list[int]]:
    """The pairs of classes whose regions touch."""
    best, touches = tables.argmax(axis=0), np.zeros((len(tables),) * 2, bool)
    touches[best[1:], best[:-1]] = touches[best[:, 1:], best[:, :-1]] = True
    pairs: list[list[int]] = np.argwhere(np.triu(touches | touches.T, 1)).tolist()
    return pairs


def _border(grid: Grid, tables: Floats, one: int, other: int) -> Floats:
    """Where two classes are level, as far as no third is ahead of them. It ends in a gap."""
    level = np.vstack([grid.areas(tables[one] - tables[other], [0])[0], (np.nan, np.nan)])
    low, high = grid.nodes[0, 0, 0], grid.nodes[0, -1, -1]
    thirds = np.delete(tables, [one, other], axis=0)
    x, y = ((level - low) / (high - low)).T
    lead = np.min([interpolate(tables[one] - third, x, y) for third in thirds], axis=0)

    ends = np.flatnonzero(lead[:-1] * lead[1:] < 0)
    shares = (lead[ends] / (lead[ends] - lead[ends + 1]))[:, np.newaxis]
    meetings = level[ends] + shares * (level[ends + 1] - level[ends])
    level[lead < 0] = np.nan
    line = np.insert(level, ends + 1, meetings, axis=0)
    is_gap = np.isnan(line[:, 0])
    return np.asarray(line[~is_gap | ~np.r_[True, is_gap[:-1]]])
