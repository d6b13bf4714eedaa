"""A landscape in the cube: its heights, the runs' routes over it, and the best place to see them."""

from dataclasses import replace
from functools import partial

import numpy as np

from gdanim.arrays import Floats, Indices, between_rows, spread_over
from gdanim.figure import landscape
from gdanim.figure.axis import Axis
from gdanim.figure.landscape import Landscape
from gdanim.figure.levels import HeightScale
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.space.camera import UPRIGHT_AZIMUTHS, Camera
from gdanim.figure.space.cube import viewpoints
from gdanim.figure.space.grid import nodes, on_grid
from gdanim.figure.space.horizon import Horizon
from gdanim.figure.space.limits import Limits
from gdanim.figure.space.track import Route
from gdanim.figure.timeline import Moment
from gdanim.figure.trail import Curve
from gdanim.text.markup import typed

_GRID = 130
_ELEVATIONS = (30, 37, 45, 55)
_NARROWEST = 0.65  # the floor's shorter side, over its longer
_LINEAR_BEND = 3.3  # past this, a linear height would flatten the valleys
_CONVEX_BEND = 6.5  # a bowl must look like one, so it is stretched only as a last resort


class Relief:
    def __init__(self, panel: Panel, projection: str | None, zlabel: str) -> None:
        self._panel, self.ground = panel, Landscape(panel, projection)
        self.place = self.ground.projection.place
        x, y = panel.overridden(*self.ground.axes(landscape.BEYOND))
        *_, losses = self.ground.heights(x, y, _GRID)
        self.is_off_surface = len(panel.objective.names) > 2
        """Whether a run's own loss can differ from that of its place on the plane."""
        scale = HeightScale.of(losses)
        self.limits = self._limits(x, y, scale, zlabel)
        self.heights = self.limits.shares(losses, 2).clip(0, 1)
        levels = self.ground.shared_levels(x, y)
        self.levels = self.limits.shares(levels, 2)
        self.curves = {shown: Curve(shown, partial(self._locate, shown)) for shown in panel.peers}
        with np.errstate(all="ignore"):
            self.routes = {
                shown: Route(
                    curve.rows.astype(float), self.limits.in_cube(curve.points), self.heights
                )
                for shown, curve in self.curves.items()
            }

    def _locate(self, shown: ShownRun, iterations: Indices) -> Floats:
        return self.place(shown.run.path[iterations])

    def _own_losses(self, shown: ShownRun, iterations: Indices) -> Floats:
        return shown.quantities.shown_loss(shown.run.series("loss", iterations))

    def _limits(self, x: Axis, y: Axis, scale: HeightScale, zlabel: str) -> Limits:
        panel, quantities = self._panel, self._panel.quantities
        if self.is_off_surface:
            own = np.concatenate(
                [
                    self._own_losses(shown, spread_over(panel.framed_rows(shown), 50))
                    for shown in panel.runs
                ]
            )
            self._highest_own = np.nanmax(own)
            scale = replace(
                scale, low=min(scale.low, np.nanmin(own)), high=max(scale.high, np.nanmax(own))
            )
        z = Axis(
            scale.low, scale.high, typed(zlabel) or quantities.loss_label, quantities.y_scaling
        )
        if abs(scale.bend) <= (_CONVEX_BEND if panel.objective.is_convex else _LINEAR_BEND):
            return Limits(x, y, z)
        names = {value: panel.words.numerals.short(value, 7) for value in scale.levels(5).tolist()}
        qualifier = ", ".join(filter(None, [z.qualifier, panel.words("uneven")]))
        return Limits(x, y, replace(z, qualifier=qualifier, names=names), scale)

    def extent(self) -> Floats:
        """Points of the cube that the picture must hold."""
        points = [on_grid(self.heights, nodes(40))]
        for shown in self._panel.runs if self.is_off_surface else ():
            rows = spread_over(self._panel.framed_rows(shown), 50)
            own = np.column_stack([self._locate(shown, rows), self._own_losses(shown, rows)])
            points.append(self.limits.in_cube(own).clip(0, 1))
        return np.vstack(points)

    def head(self, shown: ShownRun, moment: Moment) -> Floats:
        """The point of the surface that a run has reached; NaN once it is outside."""
        place = self.limits.in_cube(self.curves[shown].at(moment)[np.newaxis])
        is_inside = (np.abs(place - 0.5) <= 0.5).all()
        return on_grid(self.heights, place)[0] if is_inside else np.full(3, np.nan)

    def own_height(self, shown: ShownRun, moment: Moment) -> float:
        position = shown.position(moment)
        rows = np.minimum(int(position) + np.arange(2), shown.run.iterations)
        loss = between_rows(self._own_losses(shown, rows), position % 1)
        return float(self.limits.shares(loss, 2))

    def camera(self, angles: tuple[float, float] | None, orbit: float) -> Camera:
        """Unless its angles are given, the one that shows most of the paths as it turns."""
        x, y, _ = self.limits.axes
        ratio = np.clip(y.span / x.span / self.ground.aspect, _NARROWEST, 1 / _NARROWEST)
        width, height = self._panel.size
        tallness = np.interp(width / height, [0.7, 1.9], [0.8, 0.5])
        sides = float(ratio**-0.5), float(ratio**0.5), float(tallness)
        if angles:
            return Camera(*angles, sides)
        paths = [
            route.points[np.isfinite(route.points).all(axis=1)] for route in self.routes.values()
        ]
        paths = [path[spread_over(len(path), 60)] for path in paths if len(path)]
        cameras = [
            Camera(up, around, sides)
            for up in _ELEVATIONS
            for around in UPRIGHT_AZIMUTHS[: 2 if abs(orbit) >= 180 else None]
        ]
        return max(cameras, key=lambda first: self._merit(viewpoints(first, orbit, 45), paths))

    def _merit(self, views: list[Camera], paths: list[Floats]) -> float:
        """Paths and their ends are seen, and not end on; a low camera shows heights best."""
        merits = []
        for view in views:
            horizon = Horizon(view, self.heights, 30)
            merit = 0.8 * horizon.shares_seen()[0]
            for path in paths:
                _, is_seen = horizon.top(path)
                spread = np.hypot(*np.ptp(view.project(path), axis=0))
                spread /= np.linalg.norm(np.ptp(path, axis=0) * view.sides) or 1
                merit += (1.5 * is_seen.mean() + 0.7 * is_seen[-1] + 0.5 * spread) / len(paths)
            merits.append(merit)
        first = views[0]
        return (
            float(np.mean(merits))
            - first.elevation / 70
            - 0.02 * UPRIGHT_AZIMUTHS.index(int(first.azimuth))
        )
