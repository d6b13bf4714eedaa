"""Two numeric predictors: a plane, or a curved sheet, moving through the points."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices, between_rows
from gdanim.data.dataset import Dataset
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Context, Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.three_d.camera import FLOOR, UPRIGHT_AZIMUTHS, Camera
from gdanim.figure.three_d.cloud import Cloud
from gdanim.figure.three_d.cube import Cube, clear_axes
from gdanim.figure.three_d.grid import is_inside, nodes, on_grid
from gdanim.figure.three_d.limits import Limits
from gdanim.figure.three_d.sheet import ABOVE, Sheet, wires
from gdanim.figure.timeline import Moment
from gdanim.views.fit.picture import Picture, is_straight

_FLAT_GRID, _CURVED_GRID = 2, 25
_ELEVATIONS = (14, 20, 28)
_BEST_FACING = 0.33  # the sine of the angle at which the fit is best seen
_MOST_STEMS = 60  # unless residuals are asked for
_ROOMY = 24  # ems across a panel: in a smaller one, the axes leave their scaling to a note


class PlanePicture(Picture):
    def __init__(self, panel: Panel, shows_exact: bool, log_sides: Collection[str]) -> None:
        super().__init__(panel, shows_exact, log_sides)
        for highlight in self._batches.values():
            highlight.set(transform=self._cube.picture, zorder=ABOVE + 2)

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        kinds = [own.kind for own in data.predictors]
        return len(kinds) == 2 and "category" not in kinds

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        """A point can be marked as above only one fit. But many cubes would each be tiny."""
        return None if len(context.runs) > 2 and is_straight(shown) else shown

    def draw(self) -> None:
        panel, style = self.panel, self.style
        clear_axes(panel)
        x, y = map(self.x_axis, self.data.predictors)
        x = panel.overridden_x(x)
        self._side = _FLAT_GRID if all(map(is_straight, panel.peers)) else _CURVED_GRID
        grid = self.x_scaler.undo(nodes(self._side) * (x.span, y.span) + (x.low, y.low))
        self._predictors = {own: self.predictor(own, grid) for own in panel.peers}
        # To its user, y is the response, as in every other fit.
        z = panel.overridden_y(panel.kept.once("height", self._height))
        self._limits = Limits(*self._named(x, y, z))
        top = FLOOR + np.array([0, 0, 1])
        camera = panel.kept.once("camera", self._camera)
        self._cube = cube = Cube(panel, self._limits, camera, top, np.zeros((2, 2)))
        cube.add_walls()
        self._is_alone = len(panel.runs) == 1
        self._sheets = {
            shown: Sheet(cube, style, panel.pen(shown, 0.75), is_alone=self._is_alone)
            for shown in panel.runs
        }
        self._draw_points()
        if (target := self.exact_solution()) is not None:
            rim = wires(self._heights(panel.runs[0], target), [0, 1])
            panel.fix(cube.camera.project(rim), panel.guide(), transform=cube.picture)
            panel.keys.append(Key(self.exact_name(), pen=panel.guide()))
        for shown in panel.runs:
            panel.follow_shares(partial(self._probes, shown))
        panel.name_runs({own: partial(self._anchor, own, at) for at, own in enumerate(panel.runs)})

    def _named(self, x: Axis, y: Axis, z: Axis) -> tuple[Axis, Axis, Axis]:
        if (
            not x.qualifier
            or x.qualifier != z.qualifier
            or self.panel.size.min() > _ROOMY * self.style.em
        ):
            return x, y, z
        self.panel.keys.append(Key(self.words("scaled_axes")))
        return replace(x, qualifier=""), replace(y, qualifier=""), replace(z, qualifier="")

    def _last_fits(self) -> list[tuple[ShownRun, Floats]]:
        peers = [own for own in self.panel.peers if not own.leaves] or self.panel.peers
        return [(own, own.run.path[0 if own.leaves else -1]) for own in peers]

    def _height(self) -> Axis:
        """It holds the data, and the first and last fits as far as they are near."""
        values = np.concatenate([self.shown(data)[1] for data in self.sets])
        low, high, span = values.min(), values.max(), np.ptp(values)
        ends = [low, high]
        for shown, point in self._last_fits():
            ends += np.clip(
                self._predictors[shown](point), low - 0.4 * span, high + 0.4 * span
            ).tolist()
            first = np.median(self._predictors[shown](shown.run.path[0]))
            if low - span < first < high + span:
                ends.append(first)
        return self.y_axis(np.array(ends), 0.03)

    def _heights(self, shown: ShownRun, point: Floats) -> Floats:
        heights = self._limits.shares(self._predictors[shown](point), 2)
        return np.nan_to_num(heights, nan=-1).clip(-1e9, 1e9).reshape(self._side, self._side)

    def _camera(self) -> Camera:
        """It sees the last fit from above, but aslant, so that points stand clear of it."""
        width, height = self.panel.size
        sides = 1, 1, float(np.interp(width / height, [0.7, 1.9], [1.1, 0.62]))
        heights = np.array([self._heights(*fit) for fit in self._last_fits()])
        rise_y, rise_x = np.gradient(sides[2] * heights, 1 / (self._side - 1), axis=(1, 2))
        normals = np.stack([-rise_x, -rise_y, np.ones_like(rise_x)], axis=-1)
        normals /= np.linalg.norm(normals, axis=-1, keepdims=True)

        def cost(camera: Camera) -> float:
            is_reversed = camera.azimuth not in UPRIGHT_AZIMUTHS
            unusual = abs(camera.elevation - 20) / 100 + 0.12 * is_reversed
            return float(np.abs(normals @ camera.eye - _BEST_FACING).mean()) + unusual

        azimuths = [*UPRIGHT_AZIMUTHS, *(own + 180 for own in UPRIGHT_AZIMUTHS)]
        return min(
            (Camera(up, around, sides) for up in _ELEVATIONS for around in azimuths), key=cost
        )

    def _in_cube(self, data: Dataset) -> Floats:
        points = self._limits.in_cube(np.column_stack(self.shown(data)))
        points[~is_inside(points)] = np.nan
        return points

    def _draw_points(self) -> None:
        panel, style, sets = self.panel, self.style, self.sampled_sets()
        count, marks = len(sets[0].y), [(style.ink, "o"), (style.held_out, "^")]
        self._clouds = [
            Cloud(self._cube, style, self._in_cube(data), count, *mark)
            for data, mark in zip(sets, marks, strict=False)
        ]
        self._fitted = {own: [self.predictor(own, data.x) for data in sets] for own in panel.runs}
        first, *held = self._clouds
        if self._is_alone:
            panel.keys += [
                Key(self.words("above"), first.filled),
                Key(self.words("below"), first.hollow),
            ]
        else:
            self._cube.fix(cloud.plain() for cloud in self._clouds)
            panel.space.add_points(
                self._cube.to_points(self._in_cube(sets[0])), radius=first.hollow.size / 2
            )
        panel.keys += [Key(self.words("validation"), own.hollow) for own in held]

        self._stem_pens: dict[ShownRun, Pen] = {}
        if self.shows_residuals:
            width = 0.5 * style.line_width * min(1, (60 / count / len(panel.runs)) ** 0.35)
            self._stem_pens = {shown: Pen(shown.colour, width) for shown in panel.runs}
        elif self._is_alone and count <= _MOST_STEMS:  # without them, depth can't be judged
            self._stem_pens = {panel.runs[0]: Pen(style.tint(style.ink, 0.8), 1.2 * style.unit)}

    def _probes(self, shown: ShownRun, iterations: Floats) -> Floats:
        stride, points = max(self._side // 3, 1), self.panel.points_of(shown, iterations)
        return np.array(
            [self._heights(shown, point)[::stride, ::stride].ravel() for point in points]
        )

    def _anchor(self, shown: ShownRun, number: int, moment: Moment) -> Floats:
        """Each run is named at a place of its own around the rim."""
        along = 4 * number / len(self.panel.runs)
        place = between_rows(FLOOR[:, :2], along)[np.newaxis]
        point = on_grid(self._heights(shown, shown.point(moment)), place).clip(0, 1)
        to_data = self._cube.picture + self.panel.ax.transData.inverted()
        anchor: Floats = to_data.transform(self._cube.camera.project(point))[0]
        return anchor

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self._cube.camera.project(self._in_cube(self.data.take(rows)))

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        point = shown.point(moment)
        yield from self._sheets[shown].at(self._heights(shown, point))
        fitted = [self._limits.shares(predict(point), 2) for predict in self._fitted[shown]]
        if pen := self._stem_pens.get(shown):
            yield from self._clouds[0].stems(fitted[0], pen)
        for cloud, own in zip(self._clouds, fitted, strict=True) if self._is_alone else ():
            yield from cloud.beside(own)
