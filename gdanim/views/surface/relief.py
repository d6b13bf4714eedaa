"""A landscape in the cube: its limits, heights and contours, and the runs' routes over it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gdanim.arrays import Floats, Indices, between_rows, spread_over
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.landscapes.landmarks import stars
from gdanim.figure.landscapes.landscape import BEYOND, Landscape
from gdanim.figure.landscapes.levels import HeightScale
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.three_d.grid import is_inside, nodes, on_grid
from gdanim.figure.three_d.limits import Limits
from gdanim.figure.timeline import Moment
from gdanim.text.markup import typed
from gdanim.views.surface.route import Route

_NARROWEST = 0.65  # the floor's shorter side, over its longer
_LINEAR_BEND = 3.3  # past this, a linear height would flatten the valleys
_CONVEX_BEND = 6.5  # a bowl must look like one, so it is stretched only as a last resort
_EASING = 0.75  # of the colours' bend, which would turn a valley into a funnel too deep to see into
_HEADROOM = 0.3  # of the surface's range, for a run's own loss above it
_WIDENED_RANGE = 1.7
_SAMPLED_LOSSES = 50


class Relief:
    """`count` is that of the grid's nodes along a side."""

    def __init__(
        self, panel: Panel, projection: str | None, zlabel: str, count: int, *, may_stretch: bool
    ) -> None:
        self._panel, self.landscape = panel, Landscape(panel, projection)
        self.place = self.landscape.projection.place
        self.is_off_surface = len(panel.objective.names) > 2
        """Whether a run's own loss can differ from that of its place on the plane."""
        usual, (x, y) = panel.kept.once("window", self._windows)
        self.minima = self.landscape.minima(x, y)
        *_, losses = self.landscape.heights(x, y, count)
        own = [self._own_points(shown) for shown in panel.runs if self.is_off_surface]
        self._own = panel.kept.once(self.landscape.key, lambda: np.vstack([np.empty((0, 3)), *own]))
        self.limits = self._limits(x, y, HeightScale.of(losses), zlabel, may_stretch)
        self.heights = self.limits.shares(losses, 2).clip(0, 1)
        levels = self.limits.shares(self.landscape.shared_levels(*usual), 2)
        self.levels: Floats = np.unique(levels[(levels > 1e-9) & (levels < 1)])
        self.curves = {shown: Curve(shown, partial(self._locate, shown)) for shown in panel.peers}
        self.routes = {
            shown: Route(curve.rows, self.limits.in_cube(curve.points), self.heights)
            for shown, curve in self.curves.items()
        }

    def _windows(self) -> tuple[tuple[Axis, Axis], tuple[Axis, Axis]]:
        """That of the contour view, and its own."""
        usual = self._panel.overridden(*self.landscape.axes(BEYOND))
        return usual, self._panel.overridden(*self._squarer(*usual))

    def _squarer(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        """A strip of a bowl or a saddle doesn't look like one. It is widened, within reason."""
        if not self._panel.objective.is_convex and len(self.landscape.minima(x, y)):
            return x, y
        aspect, rise = self.landscape.aspect, np.ptp(self.landscape.heights(x, y, 3)[2])
        for share in (1, 0.8, 0.6):
            wider = x.widened(share * y.span / aspect), y.widened(share * x.span * aspect)
            if np.ptp(self.landscape.heights(*wider, 3)[2]) <= _WIDENED_RANGE * rise:
                return wider
        return x, y

    def _locate(self, shown: ShownRun, iterations: Indices) -> Floats:
        return self.place(shown.run.path[iterations])

    def _own_points(self, shown: ShownRun) -> Floats:
        rows = spread_over(self._panel.framed_rows(shown), _SAMPLED_LOSSES)
        return np.column_stack([self._locate(shown, rows), shown.losses(rows)])

    def _limits(
        self, x: Axis, y: Axis, scale: HeightScale, zlabel: str, may_stretch: bool
    ) -> Limits:
        panel, quantities = self._panel, self._panel.quantities
        room = _HEADROOM * (scale.high - scale.low)
        own = self._own[:, 2].clip(scale.low - room, scale.high + room)
        low = float(np.fmin.reduce(own, initial=scale.low))
        high = float(np.fmax.reduce(own, initial=scale.high))
        z = Axis(low, high, typed(zlabel) or quantities.loss_label, quantities.y_scaling)
        most = _CONVEX_BEND if panel.objective.is_convex else _LINEAR_BEND
        if abs(scale.bend) <= most or not may_stretch:
            return Limits(x, y, z)
        scale = HeightScale(low, high, _EASING * scale.bend)
        names = {value: panel.words.numerals.exact(value) for value in scale.levels(5).tolist()}
        qualifier = ", ".join(filter(None, [z.qualifier, panel.words("uneven")]))
        return Limits(x, y, replace(z, qualifier=qualifier, names=names), scale)

    def sides(self) -> tuple[float, float, float]:
        """The floor keeps the landscape's shape within reason. A wide panel gets a low cube."""
        (x, y, _), (width, height) = self.limits.axes, self._panel.size
        ratio = float(np.clip(y.span / x.span / self.landscape.aspect, _NARROWEST, 1 / _NARROWEST))
        return ratio**-0.5, ratio**0.5, float(np.interp(width / height, [0.7, 1.9], [0.8, 0.5]))

    def extent(self) -> Floats:
        """Points of the cube that the picture must hold."""
        surface = on_grid(self.heights, nodes(len(self.heights)))
        return np.vstack([surface, self.limits.in_cube(self._own).clip(0, 1)])

    def on_surface(self, places: Floats) -> Floats:
        """The points of the cube at these x and y; NaN for those outside it."""
        shares = self.limits.in_cube(places)
        return np.where(is_inside(shares)[:, np.newaxis], on_grid(self.heights, shares), np.nan)

    def stars(self) -> Iterator[tuple[Floats, Marker]]:
        return stars(self._panel, self.minima, self.place(self.minima))

    def head(self, shown: ShownRun, moment: Moment) -> Floats:
        point: Floats = self.on_surface(self.curves[shown].at(moment)[np.newaxis])[0]
        return point

    def own_height(self, shown: ShownRun, moment: Moment) -> float:
        position = shown.position(moment)
        rows = np.minimum(int(position) + np.arange(2), shown.run.iterations)
        loss, z = between_rows(shown.losses(rows), position % 1), self.limits.z
        is_within = z.low <= loss <= z.high
        return float(self.limits.shares(loss, 2) if is_within else (loss - z.low) / z.span)
