"""A run's path over a surface, faint where the surface hides it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.panel import Panel
from gdanim.figure.space.cube import Cube
from gdanim.figure.space.grid import on_grid
from gdanim.figure.space.horizon import Horizon
from gdanim.figure.stroke import Marker, Stroke
from gdanim.figure.timeline import Moment
from gdanim.figure.trail import Curve

_SPACING = 0.008  # of the floor's side, between the points of a path
_MOST_POINTS = 2500
_DOTTED_STEP = 0.035
_TANGLED = 8  # a path this many sides long has no room for dots or a halo


class Route:
    """The part of a path over the floor, in steps short enough to follow the ground.

    `places` are those of the iterations in `rows`, in the unit square.
    """

    def __init__(self, rows: Floats, places: Floats, heights: Floats) -> None:
        is_inside = (np.abs(places - 0.5) <= 0.5).all(axis=1)
        # Once it has left for good, its swings would only cross everything out.
        kept = np.flatnonzero(is_inside).max(initial=0) + 2
        rows, places = rows[:kept], np.nan_to_num(places[:kept]).clip(-1e9, 1e9)
        steps = np.diff(places, axis=0, append=places[-1:])
        sizes = np.hypot(*steps.T)
        enters, leaves = spans_inside(places, steps)
        lengths = np.maximum(leaves - enters, 0) * sizes
        self.length = float(lengths.sum())
        spacing = max(_SPACING, self.length / _MOST_POINTS)

        is_cut = (enters > 0) | (leaves < 1)
        counts = np.maximum(np.ceil(lengths / spacing), 1).astype(np.intp)
        step = np.repeat(np.arange(len(rows)), counts + is_cut)
        part = np.arange(len(step)) - step.searchsorted(step)
        shares = np.clip(enters[step] + (leaves - enters)[step] * part / counts[step], 0, 1)
        points = on_grid(heights, places[step] + shares[:, np.newaxis] * steps[step])
        points[(np.abs(points[:, :2] - 0.5) > 0.5 + 1e-6).any(axis=1)] = np.nan
        skipped = np.diff(rows, append=rows[-1])
        is_dotted = (shares == 0) & (step > 0) & ((sizes > _DOTTED_STEP) & (skipped == 1))[step]

        moved = np.diff(np.cumsum(np.r_[0, lengths[:-1]]) // (_SPACING / 2), prepend=-1) != 0
        is_needed = (moved | (lengths > _SPACING / 2) | is_cut | (skipped == 0))[step]
        self.points, self.is_dotted = points[is_needed], is_dotted[is_needed]
        self.rows = (rows[step] + shares * skipped[step])[is_needed]
        # It mustn't be joined across the time that it spends outside.
        gaps = np.flatnonzero(((leaves < 1)[step] & (part == counts[step]))[is_needed]) + 1
        self.points = np.insert(self.points, gaps, np.nan, axis=0)
        self.is_dotted = np.insert(self.is_dotted, gaps, False)
        self.rows = np.insert(self.rows, gaps, self.rows[gaps - 1])


def spans_inside(starts: Floats, steps: Floats) -> tuple[Floats, Floats]:
    """The shares of each step at which it enters the range from 0 to 1, and leaves it."""
    with np.errstate(all="ignore"):
        crossings = np.array([-starts, 1 - starts]) / np.where(steps == 0, 1e-200, steps)
    return crossings.min(axis=0).max(axis=-1).clip(0, 1), crossings.max(axis=0).min(axis=-1).clip(
        0, 1
    )


class Track:
    def __init__(self, panel: Panel, cube: Cube, curve: Curve, route: Route) -> None:
        self._cube, self._curve, self._route, shown = cube, curve, route, curve.shown
        pen = panel.pen(curve.shown, halo=True)
        pen = replace(
            pen, width=pen.width * float(np.clip(1.5 / np.sqrt(route.length + 1e-9), 0.4, 1))
        )
        dot: Marker | None = Marker("o", 2.1 * pen.width, pen.colour, pen.colour, 0)
        if route.length > _TANGLED:
            pen, dot = replace(pen, halo=None), None
        self._line = cube.stroke(pen, dot)
        self._behind = cube.stroke(
            replace(pen, width=0.45 * pen.width, dashes=(1.5, 2.2), halo=None)
        )
        head = panel.head(shown).marker
        assert head
        self._heads = [
            cube.stroke(marker=own, zorder=52) for own in (hidden(head, shown.colour), head)
        ]

    def at(self, moment: Moment, head: Floats, horizon: Horizon) -> Iterator[Stroke]:
        """`head` is the point of the cube that the run has reached, or NaN."""
        route = self._route
        passed = int(route.rows.searchsorted(self._curve.shown.position(moment), side="right"))
        points = np.vstack([route.points[:passed], head])
        places, (_, is_seen) = self._cube.camera.project(points), horizon.top(points)
        if not is_seen.all():
            is_behind = np.convolve(~is_seen, [1, 1, 1])[1:-1] > 0
            yield self._behind.set_points(np.where(is_behind[:, np.newaxis], places, np.nan))
        dotted = np.flatnonzero(route.is_dotted[:passed] & is_seen[:-1])
        yield self._line.set_points(np.where(is_seen[:, np.newaxis], places, np.nan), dotted)
        if np.isfinite(head).all():
            yield self._heads[int(is_seen[-1])].set_points(places[-1:])


def hidden(marker: Marker, colour: str) -> Marker:
    """How a mark shows through a hill."""
    return Marker(marker.shape, 0.75 * marker.size, None, colour, 0.8 * marker.edge_width)
