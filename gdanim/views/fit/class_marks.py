"""Rows of data as their classes' markers, with a ring round each that the model gets wrong."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.data.dataset import Dataset, Variable
from gdanim.figure.artists.class_shading import predicted_classes
from gdanim.figure.artists.scatter import jitter, point_marker, sample_rows, shrinking
from gdanim.figure.artists.stroke import Marker, Stroke
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.styling.style import MARKERS
from gdanim.figure.timeline import Moment
from gdanim.views.fit.picture import Picture, sample_note

_ZORDER = 4
_SIZE_FACTORS = {"o": 1.1, "s": 0.98, "D": 0.88, "*": 1.5}  # so that the shapes look equally large
_CROWD_OF_RINGS = (80, 300)
_RAREST = 3  # rows that a sample keeps of any class


class ClassMarks:
    """Training rows are filled, and held-out ones hollow. Of many rows, `most` are shown.

    Where their place tells the class, colour and shape can tell a `group` instead.
    """

    def __init__(self, picture: Picture, most: int, group: Variable | None = None) -> None:
        self._panel, self._style = picture.panel, picture.style
        whole = picture.sets
        self._total = sum(len(data.y) for data in whole)
        samples = [_sample(data, min(most / self._total, 1)) for data in whole]
        sets = list(map(Dataset.take, whole, samples))
        self.offsets = jitter(self._total)
        """From 0 to 1 for every row, the training rows first, to keep like rows apart."""
        numbers = [rows + len(picture.data.y) * index for index, rows in enumerate(samples)]
        self.shown_offsets = self.offsets[np.concatenate(numbers)]
        x, y = np.vstack([data.x for data in sets]), np.concatenate([data.y for data in sets])
        self.rows = replace(picture.data, x=x, y=y)
        self.is_held_out: Mask = np.arange(len(y)) >= len(sets[0].y)
        self._variable = group or picture.data.outcome
        self._codes = (group.codes(x) if group else y).astype(int)
        self._scores = picture.scorer(self._panel.runs[0], x)
        self._has_rings = len(self._panel.runs) == 1

    def _marker(self, code: int, size: float, *, is_held_out: bool = False) -> Marker:
        shape, colour, background = MARKERS[code], self._style.class_colour(code), self._style.panel
        size *= _SIZE_FACTORS.get(shape, 1.2)
        # In greys, fill parts classes better than shade does, unless it must mark held-out rows.
        if is_held_out or (self._style.is_grey and code % 2 and not self.is_held_out.any()):
            return Marker(shape, 0.85 * size, background, colour, size / 6)
        return Marker(shape, size, colour, background, size / 11)

    def class_keys(self) -> list[Key]:
        """After the name of their column."""
        return [Key(f"{self._variable.name}:")] + [
            Key(name, self._marker(code, 0.6 * self._style.em))
            for code, name in enumerate(self._variable.levels)
        ]

    def keys(self) -> list[Key]:
        """The keys to everything but the classes."""
        style, words, keys = self._style, self._panel.words, []
        if self.is_held_out.any():
            hollow = Marker("o", 0.48 * style.em, style.panel, style.muted, 1.4 * style.unit)
            keys.append(Key(words("validation"), hollow))
        if self._has_rings:
            keys.append(Key(words("wrong"), self._ring(0.42 * style.em)))
        if len(self.rows.y) < self._total:
            keys.append(sample_note(words, len(self.rows.y), self._total))
        return keys

    def _ring(self, size: float) -> Marker:
        """For a point of this size."""
        unit = self._style.unit
        return Marker("o", 1.45 * size + 2.5 * unit, None, self._style.ink, size / 7)

    def draw(self, places: Floats) -> None:
        """Once the Axes are framed. Labels keep off the rows' last `places`."""
        panel, style = self._panel, self._style
        factor, counts = shrinking(panel), np.bincount(self._codes)
        # A rare class is as plain to see as if the others were no more common.
        sizes = [
            factor * point_marker(style, min(len(places), len(counts) * 2 * count), style.ink).size
            for count in counts.tolist()
        ]
        size = min(sizes)
        panel.space.add_points(panel.to_points(places), radius=size / 2)
        self._points = []
        # The commonest class lies beneath, where it hides no other.
        for code in np.argsort(-counts, kind="stable").tolist():
            for is_held_out in (False, True):
                rows = np.flatnonzero((self._codes == code) & (self.is_held_out == is_held_out))
                points = panel.stroke(
                    marker=self._marker(code, sizes[code], is_held_out=is_held_out)
                )
                points.set_zorder(_ZORDER)
                if len(rows):
                    self._points.append((points, rows))
        self._rings = [(panel.stroke(), self._ring(own)) for own in sizes]

    def at(self, moment: Moment, places: Floats) -> Iterator[Stroke]:
        """The rings are those of the iteration whose accuracy is printed."""
        for points, rows in self._points:
            yield points.set_points(places[rows])
        if self._has_rings:
            (shown,) = self._panel.runs
            scores = self._scores(shown.run.path[shown.iteration(moment)])
            is_wrong = predicted_classes(scores) != self.rows.y
            # Hundreds of rings would run together and hide the rows, so they pale and go beneath.
            strength = round(float(np.interp(is_wrong.sum(), _CROWD_OF_RINGS, (1, 0.3))), 1)
            for code, (rings, ring) in enumerate(self._rings):
                rings.set_zorder(_ZORDER + (0.5 if strength == 1 else -0.5))
                rings.marker = replace(ring, edge=self._style.tint(ring.edge, strength))
                yield rings.set_points(places[is_wrong & (self._codes == code)])


def _sample(data: Dataset, share: float) -> Indices:
    """The same share of each class."""
    classes = (np.flatnonzero(data.y == code) for code in range(len(data.classes or ())))
    return np.concatenate(
        [rows[sample_rows(len(rows), max(round(share * len(rows)), _RAREST))] for rows in classes]
    )
