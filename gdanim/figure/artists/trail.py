"""A path that grows with the descent, at a cost per frame that doesn't grow with it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from gdanim.arrays import Floats, Indices, Mask, between_rows, distances_along
from gdanim.figure.artists.stroke import Marker, Pen, Stroke
from gdanim.figure.artists.trail_style import trail_style
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.labels.free_space import LINE
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import Moment

type Locate = Callable[[Indices], Floats]  # iterations → a point in data coordinates for each

_WHOLE_PATH = 2000  # iterations: a longer path is thinned
_BUCKETS = 300  # the stretches that it is then cut into
_AFFORDABLE_WORK = 3e7  # in rows of data
_PIECE = 12  # rows
_VISIBLE_MOVE = 0.05  # in ems
_SAME_GOAL, _SAME_PLACE = 3, 0.5  # pixels
_ARRIVED = 0.06  # a head this near a goal has reached it
_BURYING = 25  # a path this many times as long as it is wide covers what it crosses
_NOT_YET: tuple[Moment, Floats] = Moment(-1), np.empty(2)


class Curve:
    """Where a run is in a panel. Where `cost` rows of data go into each place, and the run is
    long, only those that are shown are worked out.
    """

    def __init__(self, shown: ShownRun, locate: Locate, cost: int = 1) -> None:
        self.shown, self._locate = shown, locate
        self._is_log: Mask | None = None
        self._floor: float | None = None
        self._latest = _NOT_YET
        count = len(shown.run.path)
        if count * cost <= _AFFORDABLE_WORK or count <= 2 * _BUCKETS:
            self._all: Floats | None = locate(np.arange(count))
            self.rows = _shape_rows(self._all)
            self.points: Floats = self._all[self.rows]
        else:
            self._all = None
            self.rows = _stretch_ends(count, 0, _BUCKETS // 2)
            self.points = locate(self.rows)

    def set_logarithmic(self, has_log_x: bool, floor: float | None) -> None:
        """Steps then look straight on log axes. `floor`, for a log y, stands in for zero."""
        self._is_log = np.array([has_log_x, floor is not None])
        self._floor = floor
        self.points, self._latest = self._floored(self.points), _NOT_YET

    def _floored(self, points: Floats) -> Floats:
        if not self._floor:
            return points
        is_y = (False, True)
        return np.where((points <= 0) & is_y, self._floor, points)

    def at(self, moment: Moment) -> Floats:
        if moment != self._latest[0]:  # its trail, its head and its name all ask
            self._latest = moment, self._between_rows(self.shown.position(moment))
        return self._latest[1]

    def _between_rows(self, position: float) -> Floats:
        row, part = int(position), position % 1
        rows = np.arange(row, row + 1 + bool(part))
        ends = self._locate(rows) if self._all is None else self._all[rows]
        if self._is_log is None:
            return between_rows(ends, part)
        ends = self._floored(ends)
        with np.errstate(all="ignore"):
            return np.where(
                self._is_log, np.exp(between_rows(np.log(ends), part)), between_rows(ends, part)
            )

    def up_to(self, row: float, moment: Moment) -> Floats:
        """Where it is, until it stops at this row."""
        return self.at(Moment(min(moment.position, row / self.shown.pace)))

    def roughly(self, of_figure: Floats) -> Floats:
        """The places at many of the figure's iterations, from those that are known."""
        positions = self.shown.positions(of_figure)
        return np.column_stack([np.interp(positions, self.rows, own) for own in self.points.T])


def _stretch_ends(count: int, first: int, stretches: int) -> Indices:
    spacings = (
        np.geomspace(max(first, 1), count - 1, stretches),
        np.linspace(first, count - 1, stretches),
    )
    return np.unique(np.concatenate(spacings).round().astype(np.intp))


def _shape_rows(points: Floats) -> Indices:
    """The rows that keep a long path's shape: its first steps, then each stretch's extremes."""
    if len(points) <= _WHOLE_PATH:
        return np.arange(len(points))
    rows = {*range(_BUCKETS), len(points) - 1}
    for start, end in pairwise(_stretch_ends(len(points), _BUCKETS, _BUCKETS).tolist()):
        stretch = points[start:end]
        rows.update((start + np.r_[stretch.argmin(axis=0), stretch.argmax(axis=0)]).tolist())
    return np.array(sorted(rows))


def head_marker(panel: PanelAxes, dot: Marker, point: Floats) -> Marker:
    """A run that has reached a goal fills that goal's marker. Near one, it leaves that in sight."""
    for goal, marker in panel.goals:
        gap = np.hypot(*(point - goal) / panel.view_limits.size * panel.size) / panel.style.em
        if gap < _ARRIVED:
            return replace(marker, face=dot.face, edge=panel.style.panel)
        if gap < 1:
            return replace(dot, size=dot.size * round(0.65 + 0.35 * gap, 1))
    return dot


def mute_shared(heads: Sequence[Stroke], style: Style) -> Sequence[Stroke]:
    """A place that several runs share takes the colour of none, or one would seem to have won."""
    if len(heads) < 2:
        return heads
    marks = [(head, head.marker, head.pixels(None)[0].tolist()) for head in heads if head.marker]
    for (_, under, there), (head, marker, here) in combinations(marks, 2):
        near = _SAME_GOAL if marker.shape == under.shape == "*" else _SAME_PLACE
        if marker.face not in (None, under.face) and math.dist(here, there) < near:
            head.marker = replace(marker, face=style.muted)
    return heads


class Trail:
    """The path is cut into pieces. A finished piece never changes, so it need be painted only
    once, and only the piece under way is drawn for every frame.
    """

    def __init__(
        self,
        panel: PanelAxes,
        curve: Curve,
        pen: Pen,
        *,
        dots: bool,
        head: bool,
        on_top: bool,
        runs: Sequence[ShownRun],
    ) -> None:
        self.curve, self._panel, style, shown = curve, panel, panel.style, curve.shown
        places = np.nan_to_num(panel.to_points(curve.points)).clip(-panel.size, 2 * panel.size)

        # Once it has left for good, its swings would only cross everything out.
        kept = panel.rows_until_gone(places)
        rows, places = curve.rows[:kept], places[:kept]
        lengths = distances_along(places)
        moved = np.diff(lengths // (_VISIBLE_MOVE * style.em), prepend=-1) != 0
        moved[-1] = True
        self.stays_on_top = on_top
        self.place_head: Callable[[Moment], Floats] = curve.at

        self._head = panel.head(shown, pen.colour) if head else None
        self._dot = self._head.marker if self._head else None

        pen, dot, is_dotted, self.tangle = trail_style(
            style, shown, runs, rows, places, pen, dots=dots
        )
        moved |= is_dotted
        self._rows, self._points = rows[moved], curve.points[:kept][moved]
        self._lengths, self._dotted = lengths[moved], is_dotted[moved]
        self._line = panel.stroke(pen, dot if is_dotted.any() else None)
        panel.space.add_points(places[is_dotted], 2 * LINE, dot.size / 2)
        if head:  # a label beside its last place would seem to name that
            panel.space.add_points(places[-1:], 2 * LINE, 0.6 * style.em)

    def hide_line(self) -> None:
        """For a view that draws the way itself, and wants only the head."""
        self._line.set_visible(False)

    def piece_ends(self) -> list[float]:
        """For each piece, the figure's iteration that finishes it."""
        ends = [] if self.stays_on_top else self._rows[_PIECE::_PIECE].tolist()
        return [row / self.curve.shown.pace - 1e-6 for row in ends]  # or rounding might skip it

    def piece(self, number: int) -> Stroke:
        return self._stretch(number * _PIECE, (number + 1) * _PIECE + 1)

    def tail(self, moment: Moment) -> Stroke:
        if self.stays_on_top:
            return self.whole(moment)
        return self._up_to(moment, lambda passed: (passed - 1) // _PIECE * _PIECE)

    def whole(self, moment: Moment) -> Stroke:
        return self._up_to(moment, lambda passed: 0)

    def head(self, moment: Moment) -> list[Stroke]:
        """Nothing, while the run is out of view."""
        panel, point, shown = self._panel, self.place_head(moment), self.curve.shown
        is_gone = shown.position(moment) > self._rows[-1]  # its swings would still cross the panel
        if not self._head or not self._dot or is_gone or not panel.holds(point):
            return []
        self._head.marker = head_marker(panel, self._dot, point)
        return [self._head.set_points(point[np.newaxis])]

    def _up_to(self, moment: Moment, first_row: Callable[[int], int]) -> Stroke:
        passed = int(self._rows.searchsorted(self.curve.shown.position(moment), side="right"))
        tip = self.curve.at(moment) if passed < len(self._rows) else None
        return self._stretch(first_row(passed), passed, tip)

    def _stretch(self, first: int, end: int, tip: Floats | None = None) -> Stroke:
        # A halo would cut into the line just before it, so that is drawn again.
        lead = min(first, _PIECE) if self._line.pen and self._line.pen.halo else 0
        rows = slice(first - lead, end)
        points = self._points[rows] if tip is None else np.vstack([self._points[rows], tip])
        self._line.dash_offset = self._lengths[rows.start]  # where the last piece left the pattern
        return self._line.set_points(points, np.flatnonzero(self._dotted[rows]), halo_from=lead)


def stacked(trails: Sequence[Trail]) -> list[Trail]:
    """From the bottom up. A tangle or a runaway would bury the calmer paths, so those are drawn
    whole on it.
    """
    most = max(trail.tangle for trail in trails)
    has_runaway = any(trail.curve.shown.has_diverged for trail in trails)
    for trail in trails:
        is_calmer = most > _BURYING and trail.tangle < most / 3
        trail.stays_on_top |= is_calmer or (has_runaway and not trail.curve.shown.has_diverged)
    return sorted(trails, key=lambda trail: trail.stays_on_top)
