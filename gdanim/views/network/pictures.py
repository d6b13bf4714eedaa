"""The small picture of what each unit computes. Its kind follows from the predictors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from gdanim.arrays import Floats, Indices, spread_over
from gdanim.data.dataset import Dataset
from gdanim.figure.artists.field import Grid, Shape, outlines, shade
from gdanim.figure.artists.stroke import Pen, segments
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.legend import ColourScale, Entry
from gdanim.figure.panel import Panel
from gdanim.views.network.layers import Layers

# From units' values as shares of their ranges, (units, samples), to the shapes that show them.
type Painter = Callable[[Floats], list[Shape]]

_CURVE_SAMPLES = 33
_NODES = 18  # along each side of a field
_DEPTH = 0.72  # of the deepest shade
_SIGNED_LEVELS = np.arctanh([0.2, 0.6]).tolist()  # five even bands from −1 to 1
_POSITIVE_LEVELS = (0.03, 0.25, 0.5, 0.75)
_BARS = 6
_ROWS_A_BAR = 60
_MARGIN = 0.1  # of a picture, above and below a curve or bars


class Pictures(ABC):
    original_x: Floats  # the rows at which the units' values are needed

    def __init__(self, panel: Panel, layers: Layers) -> None:
        self._panel, self._style, self._words = panel, panel.style, panel.words
        self._layers, self._data = layers, layers.model.data

    @abstractmethod
    def key(self) -> Entry:
        """What says how to read them."""

    @abstractmethod
    def painter(self, boxes: Floats, zeros: Floats, colour: str | None = None) -> Painter:
        """`zeros` tells where 0 lies in each unit's range. An output has a `colour` of its own."""

    def summarize(self, values: Floats) -> Floats:
        return values

    def _sides(self) -> list[Axis]:
        return [Axis.around(column, "") for column in self._data.x.T]


def pictures_for(panel: Panel, layers: Layers) -> Pictures:
    predictors = layers.model.data.predictors
    if len(predictors) > 2 or any(own.kind == "category" for own in predictors):
        return Bars(panel, layers)
    return Fields(panel, layers) if len(predictors) == 2 else Curves(panel, layers)


class Fields(Pictures):
    """Over the plane of two predictors, as the fit view has it."""

    def __init__(self, panel: Panel, layers: Layers) -> None:
        super().__init__(panel, layers)
        x, y = self._sides()
        corners = np.array([(x.low, y.low), (x.high, y.high)])
        self.original_x = Grid(corners, _NODES, _NODES).nodes.reshape(-1, 2)

    def _shades(self, colour: str, levels: Sequence[float]) -> list[str]:
        depths = np.linspace(0, _DEPTH, len(levels) + 1)
        return [self._style.tint(colour, depth) for depth in depths]

    def _bands(self, is_signed: bool, colour: str | None = None) -> list[str]:
        """From the lowest value to the highest."""
        style = self._style
        if style.is_grey:
            return self._shades(style.ink, _SIGNED_LEVELS * 2 if is_signed else _POSITIVE_LEVELS)
        if not is_signed:
            return self._shades(colour or style.class_colour(1), _POSITIVE_LEVELS)
        below, above = (self._shades(style.class_colour(side), _SIGNED_LEVELS) for side in (0, 1))
        return [*below[:0:-1], *above]

    def key(self) -> Entry:
        activation = self._layers.activation
        ends = {"tanh": ("−1", "1"), "sigmoid": ("0", "1"), "relu": ("0", self._words("high"))}
        low, high = ends.get(activation, (self._words("low"), self._words("high")))
        # The outputs of several classes have those classes' colours instead.
        name = self._words("hidden_output" if self._layers.sizes[-1] > 1 else "unit_output")
        return ColourScale(name, low, high, self._bands(activation != "relu"))

    def painter(self, boxes: Floats, zeros: Floats, colour: str | None = None) -> Painter:
        grid = Grid(boxes, _NODES, _NODES)
        is_class = colour is not None and self._layers.sizes[-1] > 1
        is_rectified = colour is None and self._layers.activation == "relu" and not zeros.any()
        if is_class or is_rectified:
            pens = list(map(shade, self._bands(False, colour)[1:]))
            return lambda shares: list(zip(pens, grid.areas(shares, _POSITIVE_LEVELS), strict=True))
        pens = list(map(shade, self._bands(True)))
        middle = len(_SIGNED_LEVELS)
        background = [(pens[middle], outlines(boxes))] * self._style.is_grey

        def paint(shares: Floats) -> list[Shape]:
            # Undoing the squashing keeps a steep step straight between the grid's nodes.
            sums = np.arctanh((2 * shares - 1).clip(-1 + 1e-15, 1 - 1e-15))
            below = zip(pens[:middle][::-1], grid.areas(-sums, _SIGNED_LEVELS), strict=True)
            above = zip(pens[middle + 1 :], grid.areas(sums, _SIGNED_LEVELS), strict=True)
            return [*background, *below, *above]

        return paint


class Curves(Pictures):
    """Along the one predictor."""

    def __init__(self, panel: Panel, layers: Layers) -> None:
        super().__init__(panel, layers)
        (x,) = self._sides()
        self.original_x = np.linspace([x.low], [x.high], _CURVE_SAMPLES)

    def key(self) -> Entry:
        return Key(self._words("output_against", self._data.predictors[0].name))

    def painter(self, boxes: Floats, zeros: Floats, colour: str | None = None) -> Painter:
        style = self._style
        pen = Pen(colour or style.ink, min(2 * style.unit, np.ptp(boxes[0, :, 0]) / 16))
        points = np.full((len(boxes), _CURVE_SAMPLES + 1, 2), np.nan)
        left, right = boxes[:, 0, 0] + pen.width / 2, boxes[:, 1, 0] - pen.width / 2
        points[:, :-1, 0] = np.linspace(left, right, _CURVE_SAMPLES, axis=1)
        axis = _zero_lines(self._panel, boxes, zeros)

        def paint(shares: Floats) -> list[Shape]:
            inside = np.where(np.abs(shares - 0.5) < 0.5 + _MARGIN, shares, np.nan)
            points[:, :-1, 1] = _heights(boxes, inside)
            return [axis, (pen, points.reshape(-1, 2).copy())]

        return paint


class Bars(Pictures):
    """Where the predictors make no picture: the mean for each class, or as the response rises."""

    def __init__(self, panel: Panel, layers: Layers) -> None:
        super().__init__(panel, layers)
        groups = [rows[spread_over(len(rows), _ROWS_A_BAR)] for rows in _groups(self._data)]
        self.original_x = self._data.x[np.concatenate(groups)]
        members = np.eye(len(groups)).repeat(list(map(len, groups)), axis=0)
        self._averaging = members / np.maximum(members.sum(axis=0), 1)

    def key(self) -> Entry:
        kind = "output_by_class" if self._data.classes else "output_by_response"
        return Key(self._words(kind, self._data.y_name))

    def summarize(self, values: Floats) -> Floats:
        means: Floats = values @ self._averaging
        return means

    def painter(self, boxes: Floats, zeros: Floats, colour: str | None = None) -> Painter:
        style, count = self._style, self._averaging.shape[1]
        colours = [
            style.class_colour(bar) if self._data.classes else colour or style.muted
            for bar in range(count)
        ]
        shares_across = (np.arange(count)[:, np.newaxis] + (0.35, 0.35, 1.15, 1.15)) / (count + 0.5)
        left, width = boxes[:, :1, 0], np.diff(boxes[:, :, 0])
        points = np.full((count, len(boxes), 5, 2), np.nan)
        points[:, :, :4, 0] = left + width * shares_across[:, np.newaxis]
        points[:, :, [0, 3], 1] = _heights(boxes, zeros.clip(0, 1)[:, np.newaxis])
        axis = _zero_lines(self._panel, boxes, zeros)

        def paint(shares: Floats) -> list[Shape]:
            tops = _heights(boxes, shares.clip(-_MARGIN, 1 + _MARGIN))
            points[:, :, 1:3, 1] = tops.T[..., np.newaxis]
            bars = points.reshape(count, -1, 2).copy()
            return [axis, *zip(map(shade, colours), bars, strict=True)]

        return paint


def _groups(data: Dataset) -> Sequence[Indices]:
    if data.classes:
        return [np.flatnonzero(data.y == code) for code in range(len(data.classes))]
    return np.array_split(np.argsort(data.y, kind="stable"), min(_BARS, len(data.y)))


def _heights(boxes: Floats, shares: Floats) -> Floats:
    heights: Floats = boxes[:, :1, 1] + np.diff(boxes[:, :, 1]) * (
        (shares + _MARGIN) / (1 + 2 * _MARGIN)
    )
    return heights


def _zero_lines(panel: Panel, boxes: Floats, zeros: Floats) -> Shape:
    level = _heights(boxes, np.where((zeros >= 0) & (zeros <= 1), zeros, np.nan)[:, np.newaxis])
    ends = (np.column_stack([boxes[:, side, 0], level]) for side in (0, 1))
    return Pen(panel.style.tint(panel.style.border, 0.6), 0.7 * panel.style.unit), segments(*ends)
