"""The part of a landscape that is worth showing."""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats, Indices

ASIDE = 0.35
_MARGIN = 0.07
_UNDEFINED_MARGIN = 0.22  # room for the word
_SCAN = np.linspace(0, 1, 1201)[1:] ** 1.5  # finer near the middle
_LEAST_SCAN = 8.0
_SLIGHT = 2e-5  # a rise in one step of the scan, as a share of the rise so far


def holding(points: Floats, own: Floats) -> Floats:
    """A named function's own window, as rows of lows and highs, grown to hold the points."""
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.05 * (np.maximum(high, own[1]) - np.minimum(low, own[0]))
    return np.array([np.minimum(low - margin, own[0]), np.maximum(high + margin, own[1])])


def around(
    points: Floats,
    centres: Floats,
    sizes: Floats,
    beyond: float,
    least: float,
    aside: float = ASIDE,
) -> Floats:
    """Holds the points, and goes on past the centres by `beyond` of the way to them, and along
    every axis by `aside` of the longest way.

    `sizes` are the spans that look alike along each axis, and `least` of them will do where the
    points don't move.
    """
    reach = np.abs(points[:, np.newaxis] - centres).min(axis=1).max(axis=0)
    room = np.maximum(beyond * reach, aside * ((reach / sizes).max() or least) * sizes)
    ends = np.vstack([points, centres - room, centres + room])
    low, high = ends.min(axis=0), ends.max(axis=0)
    margin = np.maximum(_MARGIN * (high - low), 1e-12 * np.abs(ends).max(axis=0))
    return np.array([low - margin, high + margin])


def poles(heights: Floats) -> Indices:
    """The samples after which a curve jumps against its slope on both sides."""
    rises = np.diff(heights)
    before, rise, after = rises[:-2], rises[1:-1], rises[2:]
    is_against = (np.sign(rise) * before < 0) & (np.sign(rise) * after < 0)
    return np.flatnonzero(is_against & (np.abs(rise) > np.abs(before) + np.abs(after))) + 1


def within_domain(window: Floats, visited: Floats, height: Callable[[Floats], Floats]) -> Floats:
    """For a curve: with only a margin of where it has no value, and no unvisited branch."""
    places = np.linspace(window[0], window[1], len(_SCAN))
    heights = height(places)
    defined = places[~np.isnan(heights)]
    if len(defined) < 2:
        return window
    with np.errstate(all="ignore"):
        jumps, margin = poles(heights), _UNDEFINED_MARGIN * np.ptp(defined)
    lefts, rights = places[jumps + 1], places[jumps]
    low = lefts[lefts < visited.min()].max(initial=defined[0, 0] - margin)
    high = rights[rights > visited.max()].min(initial=defined[-1, 0] + margin)
    return window.clip(low, high)


def with_neighbours(
    window: Floats, centre: Floats, height: Callable[[Floats], Floats], *, valleys: bool
) -> Floats:
    """Grown to the next hills along each axis, or to the `valleys` behind them."""
    window, turns_wanted = window.copy(), 1 + valleys
    for axis, direction in enumerate(np.eye(len(centre))):
        length = max(3 * np.ptp(window[:, axis]), _LEAST_SCAN)
        for side, sign in enumerate((-1, 1)):
            distances = length * _SCAN
            with np.errstate(all="ignore"):
                heights = height(centre + sign * distances[:, np.newaxis] * direction)
                rises = np.diff(heights)
                # Far out on a plateau, turns are too slight to be seen.
                least = 1e-12 * np.abs(heights[1:]) + _SLIGHT * np.abs(heights[1:] - heights[0])
                slopes = np.sign(rises) * (np.abs(rises) > least)
            sloping = np.flatnonzero(np.nan_to_num(slopes))
            turns = distances[sloping[1:][np.diff(slopes[sloping]) != 0]][:turns_wanted]
            if len(turns):
                edge = centre[axis] + sign * (turns[-1] + 0.45 * turns[0])
                window[side, axis] = sign * max(sign * edge, sign * window[side, axis])
    return window
