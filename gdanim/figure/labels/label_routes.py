"""Routes for labels that follow moving points, without colliding and without jumping.

Each label in turn takes the cheapest route through a coarse grid of places and times, by dynamic
programming. It may only move a few cells at a time, and pays for moving, for straying from its
point and for covering anything.
"""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.labels.free_space import POINT, FreeSpace

_STRIDE = 2  # cells of the free space for each of this grid's
_LONGEST_MOVE = 3
_MOVE = 0.5  # the cost of moving by one cell
_STRAYING = 1.6  # of each em between a label and its point
_CROSSING = 0.6  # of what the free space charges
_LEADER_CROSSING = 1.6  # a leader across another path seems to point at that
_LONGEST_LEADER = 4  # ems, as far as crossings are counted
_MISTAKEN = 5.0  # for being nearer to another path than to its own
_COVERING_POINT = 60.0
_COLLISION = 1e4


def route_labels(
    space: FreeSpace,
    anchors: Sequence[Floats],
    sizes: Sequence[Floats],
    em: float,
    paths: Sequence[Floats] = (),
) -> list[Floats]:
    """For each label, its centre at each of the times for which its anchor is given.

    Where labels name `paths`, each ends up nearer to its own than to the others, if it can.
    """
    x, y = space.x[::_STRIDE], space.y[::_STRIDE]
    routes: list[Floats] = []
    for number, (anchor, size) in enumerate(zip(anchors, sizes, strict=True)):
        across, up = _gaps(x, y, anchor, anchor, size)
        costs = _STRAYING / em * np.hypot(across.clip(0), up.clip(0))
        costs += 0.3 / em * np.abs(y[:, np.newaxis] - anchor[:, np.newaxis, 1:])
        covering = _CROSSING * space.costs(size)[::_STRIDE, ::_STRIDE]
        costs += covering
        for other in anchors:
            across, up = _gaps(x, y, other, other, size + em)
            costs += _COVERING_POINT * ((across < 0) & (up < 0))
        for route, other_size in zip(routes, sizes, strict=False):
            # All that the other label passes over, just before and after, is taken.
            around = np.stack([route, np.r_[route[:1], route[:-1]], np.r_[route[1:], route[-1:]]])
            across, up = _gaps(x, y, around.min(axis=0), around.max(axis=0), size + other_size)
            costs += _COLLISION * ((across < 0) & (up < 0))
        costs[-1] += covering + _leader_costs(space, x, y, anchor[-1], size, em)
        if paths:
            gaps = [_distances(x, y, path, size) for path in paths]
            costs[-1] += _MISTAKEN * ((gaps[number] - np.min(gaps, axis=0)) / em).clip(0, 1)
        costs[-1] *= 3  # the last frame is held the longest
        rows, columns = _cheapest_route(costs)
        routes.append(np.column_stack([x[columns], y[rows]]))
    return routes


def _distances(x: Floats, y: Floats, points: Floats, size: Floats) -> Floats:
    """From a box centred on each cell to the nearest of these points."""
    across, up = (own.clip(0).astype(np.float32) for own in _gaps(x, y, points, points, size))
    return np.asarray(np.sqrt((across**2 + up**2).min(axis=0, initial=1e12)))


def _leader_costs(
    space: FreeSpace, x: Floats, y: Floats, point: Floats, size: Floats, em: float
) -> Floats:
    """For a label centred on each cell, of what a line from it to its point would cross."""
    centres = np.stack(np.meshgrid(x, y), axis=-1)
    leaders = point.clip(centres - size / 2, centres + size / 2) - point
    lengths = np.linalg.norm(leaders, axis=-1)
    costs = np.zeros(lengths.shape)
    for distance in np.arange(0.6 * em, _LONGEST_LEADER * em, space.cell):
        crossed = space.at(
            point + leaders * (distance / np.maximum(lengths, distance))[..., np.newaxis]
        )
        costs += _LEADER_CROSSING * np.minimum(crossed, POINT) * (distance < lengths)
    return costs


def _gaps(x: Floats, y: Floats, low: Floats, high: Floats, size: Floats) -> tuple[Floats, Floats]:
    """Between a box centred on each cell and another from low to high, by time, row and column."""
    across, up = (
        np.maximum(low[:, [axis]] - own, own - high[:, [axis]]) - size[axis] / 2
        for axis, own in enumerate((x, y))
    )
    return across[:, np.newaxis, :], up[:, :, np.newaxis]


def _cheapest_route(costs: Floats) -> tuple[list[int], list[int]]:
    for time in range(1, len(costs)):
        costs[time] += _reachable(_reachable(costs[time - 1]).T).T
    rows, columns = (np.arange(count) for count in costs.shape[1:])
    route = [np.unravel_index(costs[-1].argmin(), costs[-1].shape)]
    for earlier in costs[-2::-1]:
        up, across = (
            np.where(np.abs(own - at) <= _LONGEST_MOVE, _MOVE * np.abs(own - at), np.inf)
            for own, at in zip((rows, columns), route[-1], strict=True)
        )
        route.append(
            np.unravel_index((earlier + up[:, np.newaxis] + across).argmin(), earlier.shape)
        )
    return [int(row) for row, _ in route[::-1]], [int(column) for _, column in route[::-1]]


def _reachable(totals: Floats) -> Floats:
    """For each row, the least total from which one move leads to it, with that move's cost."""
    best = totals.copy()
    for _ in range(_LONGEST_MOVE):
        moved = best + _MOVE
        np.minimum(best[1:], moved[:-1], out=best[1:])
        np.minimum(best[:-1], moved[1:], out=best[:-1])
    return best
