"""Two numeric predictors: a plane, or a curved sheet, moving through the points."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.axis import Axis
from gdanim.figure.panel import Context, Panel
from gdanim.figure.panel_axes import Key
from gdanim.figure.scatter import MOST_MOVING_POINTS, point_marker, sample_rows
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.space.camera import FLOOR, UPRIGHT_AZIMUTHS, Camera
from gdanim.figure.space.cube import Cube, clear_axes
from gdanim.figure.space.grid import is_inside, nodes
from gdanim.figure.space.limits import Limits
from gdanim.figure.space.sheet import Sheet, wires
from gdanim.figure.stroke import Pen, segments
from gdanim.figure.timeline import Moment, Motion
from gdanim.problems.linear import Linear
from gdanim.views.fit.picture import Picture

_FLAT_GRID, _CURVED_GRID = 2, 25
_ELEVATIONS = (14, 20, 28)
_BEST_FACING = 0.33  # the sine of the angle at which the fit is best seen
_ON_THE_FIT = 1e-6  # of the cube's height: rounding mustn't send such a point from side to side
_MOST_STEMS = 120  # unless residuals are asked for
_BELOW, _SHEET, _ABOVE = 50, 51, 52  # zorders


class PlanePicture(Picture):
    """Points above the fit are filled. Those below are hollow, and are seen through it."""

    def __init__(self, panel: Panel, shows_exact: bool) -> None:
        super().__init__(panel, shows_exact)
        for highlight in self._batches.values():
            highlight.set(transform=self._cube.picture, zorder=_ABOVE + 1)

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return (
            not data.classes and [own.kind != "category" for own in data.predictors] == [True] * 2
        )

    @classmethod
    def panel_key(cls, shown: ShownRun, context: Context) -> Hashable:
        return shown  # a point can be marked as above only one plane

    def draw(self) -> None:
        panel, (shown,) = self.panel, self.panel.runs
        clear_axes(panel)
        x, y = panel.overridden(*map(self.x_axis, self.data.predictors))
        is_flat = all(
            isinstance(model := own.run.objective.model, Linear) and model.degree == 1
            for own in panel.peers
        )
        self._side = _FLAT_GRID if is_flat else _CURVED_GRID
        grid = self.x_scaler.undo(nodes(self._side) * (x.span, y.span) + (x.low, y.low))
        self._predictors = {own: self.predictor(own, grid) for own in panel.peers}
        self._limits = Limits(x, y, panel.kept.once("height", self._height))
        top = FLOOR + np.array([0, 0, 1])
        camera = panel.kept.once("camera", self._camera)
        self._cube = cube = Cube(panel, self._limits, camera, top, np.zeros((2, 2)))
        cube.add_walls()
        self._sheet = Sheet(cube, self.style, panel.pen(shown, 0.75), _SHEET)
        self._draw_points(shown)
        if (target := self.exact_solution()) is not None:
            rim = wires(self._heights(shown, target), [0, 1])
            panel.fix(cube.camera.project(rim), panel.guide(), transform=cube.picture)
            panel.keys.append(Key(self.exact_name(), pen=panel.guide()))
        panel.motions.append(Motion(self._probes, 1 if panel.is_lead else 0.12))

    def _last_fits(self) -> list[tuple[ShownRun, Floats]]:
        peers = [own for own in self.panel.peers if not own.leaves] or self.panel.peers
        return [(own, own.run.path[0 if own.leaves else -1]) for own in peers]

    def _height(self) -> Axis:
        """It holds the data, and the first and last fits as far as they are near."""
        values = np.concatenate(
            [self.shown(data)[1] for data in filter(None, [self.data, self.held_out])]
        )
        low, high, span = values.min(), values.max(), np.ptp(values)
        ends = [low, high]
        for shown, point in self._last_fits():
            ends += np.clip(
                self._predictors[shown](point), low - 0.4 * span, high + 0.4 * span
            ).tolist()
            first = np.median(self._predictors[shown](shown.run.path[0]))
            ends += [first] * bool(low - span < first < high + span)
        return self.y_axis(np.array(ends), 0.03)

    def _heights(self, shown: ShownRun, point: Floats) -> Floats:
        with np.errstate(all="ignore"):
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

        def demerit(camera: Camera) -> float:
            is_reversed = camera.azimuth not in UPRIGHT_AZIMUTHS
            unusual = abs(camera.elevation - 20) / 100 + 0.12 * is_reversed
            return float(np.abs(normals @ camera.eye - _BEST_FACING).mean()) + unusual

        azimuths = [*UPRIGHT_AZIMUTHS, *(own + 180 for own in UPRIGHT_AZIMUTHS)]
        return min(
            (Camera(up, around, sides) for up in _ELEVATIONS for around in azimuths), key=demerit
        )

    def _in_cube(self, data: Dataset) -> Floats:
        points = self._limits.in_cube(np.column_stack(self.shown(data)))
        points[~is_inside(points)] = np.nan
        return points

    def _draw_points(self, shown: ShownRun) -> None:
        panel, style, cube = self.panel, self.style, self._cube
        sets = [(self.data.take(self.sample()), style.ink, "o")]
        count = len(sets[0][0].y)
        if self.held_out:
            rows = sample_rows(len(self.held_out.y), MOST_MOVING_POINTS // 2)
            sets.append((self.held_out.take(rows), style.held_out, "^"))
        self._sets = []
        for data, colour, shape in sets:
            above, below = (
                point_marker(style, count, colour, shape, filled=own) for own in (True, False)
            )
            strokes = cube.stroke(None, above, _ABOVE), cube.stroke(None, below, _BELOW)
            self._sets.append((self._in_cube(data), self.predictor(shown, data.x), strokes))
        sides = zip(("above", "below"), self._sets[0][2], strict=True)
        keys = [Key(self.words(side), stroke.marker) for side, stroke in sides]
        keys += [Key(self.words("validation"), own[2][0].marker) for own in self._sets[1:]]
        panel.keys[:0] = keys
        pen = Pen(style.tint(style.ink, 0.55), 0.8 * style.unit)
        if self.shows_residuals:
            pen = Pen(shown.colour, 0.5 * style.line_width * min(1, (60 / count) ** 0.35))
        has_stems = self.shows_residuals or count <= _MOST_STEMS
        faint = replace(pen, colour=style.tint(pen.colour, 0.7))
        self._stems = [cube.stroke(pen, None, _ABOVE), cube.stroke(faint, None, _BELOW)] * has_stems

    def _probes(self, iterations: Floats) -> Floats:
        (shown,), stride = self.panel.runs, max(self._side // 3, 1)
        points = self.panel.points_of(shown, iterations)
        return 0.6 * np.array(
            [self._heights(shown, point)[::stride, ::stride].ravel() for point in points]
        )

    def locate(self, shown: ShownRun, moment: Moment, rows: Indices) -> Floats:
        return self._cube.camera.project(self._in_cube(self.data.take(rows)))

    def model_at(self, shown: ShownRun, moment: Moment) -> Iterator[Artist]:
        point, project = shown.point(moment), self._cube.camera.project
        yield from self._sheet.at(self._heights(shown, point))
        for number, (points, predict, strokes) in enumerate(self._sets):
            with np.errstate(all="ignore"):
                fitted = self._limits.shares(predict(point), 2)
            is_above = points[:, 2] > fitted - _ON_THE_FIT
            places, feet = (
                project(points),
                project(np.column_stack([points[:, :2], fitted.clip(0, 1)])),
            )
            for stems, own in zip(self._stems * (number == 0), (is_above, ~is_above), strict=False):
                yield stems.set_points(segments(places[own], feet[own]))
            for stroke, own in zip(strokes, (is_above, ~is_above), strict=True):
                yield stroke.set_points(places[own])
