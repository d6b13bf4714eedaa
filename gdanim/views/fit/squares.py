"""Residuals drawn as the sides of squares, whose areas are what the loss adds up."""

from collections.abc import Iterator

import numpy as np
from matplotlib.backend_bases import RendererBase

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.field import outlines
from gdanim.figure.artists.stroke import Marker, Pen, Stroke
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel

_MOST_SQUARES = 40  # of more rows, one stands for the rest
_GOOD_SIDE = 0.1  # of the panel's height
_LAYERS = 4  # of fill, so that squares which overlap show through each other
_OPACITY = 0.09


class _SquaresOnSides(Stroke):
    """Its points are the two ends of each upright side. A square lies to the right of its side,
    or to the left where `ways` has −1. It is square whatever becomes of the Axes.
    """

    def __init__(self, pen: Pen, ways: Floats) -> None:
        super().__init__(pen)
        self._ways = ways

    def pixels(self, renderer: RendererBase | None) -> Floats:
        boxes = super().pixels(renderer).reshape(-1, 2, 2)
        boxes[:, 1, 0] += self._ways * np.abs(boxes[:, 1, 1] - boxes[:, 0, 1])
        return outlines(np.sort(boxes, axis=1))  # all turn one way, or overlaps would be holes


class Squares:
    """`rows` are the data's places. `first` and `last` are the first and last fits there."""

    def __init__(self, panel: Panel, rows: Floats, first: Floats, last: Floats) -> None:
        style, colour, self._rows = panel.style, panel.runs[0].colour, rows
        starts, ends = (_rises(panel, rows, fitted) for fitted in (first, last))
        has_all = len(rows) <= _MOST_SQUARES
        chosen = np.arange(len(rows)) if has_all else _example(panel, starts, ends)
        ways = _ways(panel, rows, last, starts, ends)
        pen = Pen(style.tint(colour, 0.35), style.unit, fill=(colour, _OPACITY))
        self._layers = [
            (panel.adopt(_SquaresOnSides(pen, ways[own])), own)
            for own in (chosen[start::_LAYERS] for start in range(min(_LAYERS, len(chosen))))
        ]
        for layer in self.at(last):
            layer.set_zorder(2.5)  # under the points
            panel.space.add_line(
                (layer.pixels(None) - panel.ax.bbox.min) * panel.size / panel.ax.bbox.size
            )

        words, objective = panel.words, panel.objective
        assert objective.data
        count = words.numerals.fixed(len(objective.data.y), 0)
        sample = Marker("s", 0.7 * style.em, style.tint(colour, _OPACITY), pen.colour, style.unit)
        panel.keys += [
            Key(words("square" if has_all else "one_square"), sample),
            Key(words(f"squares={objective.loss_name}", panel.quantities.error_name, count)),
        ]

    def at(self, fitted: Floats) -> Iterator[Stroke]:
        sides = np.stack([self._rows, np.column_stack([self._rows[:, 0], fitted])], axis=1)
        return (layer.set_points(sides[own].reshape(-1, 2)) for layer, own in self._layers)


def _rises(panel: Panel, rows: Floats, fitted: Floats) -> Floats:
    """From each row to the fit, in points."""
    rises: Floats = (fitted - rows[:, 1]) * panel.size[1] / panel.view_limits.height
    return np.nan_to_num(rises)


def _example(panel: Panel, starts: Floats, ends: Floats) -> Indices:
    """A row whose square shrinks, as their mean does, and can still be seen at the end."""
    before, after = np.abs([starts, ends]) / panel.size[1]
    return np.array([(np.abs(after - _GOOD_SIDE) + np.abs(before - 2.5 * _GOOD_SIDE) / 2).argmin()])


def _ways(panel: Panel, rows: Floats, last: Floats, starts: Floats, ends: Floats) -> Floats:
    """Away from the last line, unless less of the square would be cut off on the other side."""
    rises = (rows[:, 0] - rows[:, 0].mean()) @ last > 0
    away = np.where((ends > 0) == rises, 1.0, -1.0)
    across, half = panel.to_points(rows)[:, 0], panel.size[0] / 2
    cuts = [
        np.maximum(np.abs(across + way * np.abs([starts, ends]) - half) - half, 0).sum(axis=0)
        for way in (away, -away)
    ]
    sides: Floats = np.where(cuts[1] < cuts[0], -away, away)
    return sides
