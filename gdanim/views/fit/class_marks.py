"""Rows of data as their classes' markers, with a ring round each that the model gets wrong."""

from collections.abc import Callable, Iterator

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.figure.class_shading import predicted_classes
from gdanim.figure.panel_axes import Key
from gdanim.figure.scatter import point_marker, sample_rows
from gdanim.figure.stroke import Marker, Stroke
from gdanim.figure.style import MARKERS
from gdanim.figure.timeline import Moment
from gdanim.views.fit.picture import Picture

_ZORDER = 4


class ClassMarks:
    """Training rows are filled, and held-out ones hollow. Of many rows, `most` are shown."""

    def __init__(self, picture: Picture, place: Callable[[Dataset], Floats], most: int) -> None:
        self._panel, self._style, self._place = picture.panel, picture.style, place
        whole = [picture.data, *filter(None, [picture.held_out])]
        self._total = sum(len(data.y) for data in whole)
        share = min(most / self._total, 1)
        self._sets = [data.take(_sample(data, share)) for data in whole]
        self._classes = np.concatenate([data.y for data in self._sets])
        self._names = picture.data.classes or ()
        self._scores = picture.scorer(self._panel.runs[0], np.vstack([own.x for own in self._sets]))
        size = self._marker(0, is_held_out=False).size
        ring = Marker("o", 1.5 * size + 2.5 * self._style.unit, None, self._style.ink, size / 8)
        self._rings = self._panel.stroke(marker=ring) if len(self._panel.runs) == 1 else None

    def _marker(self, code: int, *, is_held_out: bool, count: int | None = None) -> Marker:
        style = self._style
        size = point_marker(style, count or len(self._classes), style.ink).size
        size *= {"o": 1.1, "s": 0.98, "D": 0.88, "*": 1.5}.get(MARKERS[code], 1.2)
        colour = style.class_colour(code)
        if is_held_out:
            return Marker(MARKERS[code], 0.85 * size, style.panel, colour, size / 6)
        return Marker(MARKERS[code], size, colour, style.panel, size / 11)

    def class_keys(self) -> list[Key]:
        return [
            Key(name, self._marker(code, is_held_out=False, count=20))
            for code, name in enumerate(self._names)
        ]

    def keys(self) -> list[Key]:
        """To all but the classes."""
        style, words, keys = self._style, self._panel.words, []
        if len(self._sets) > 1:
            keys.append(Key(words("validation"), point_marker(style, 100, style.muted)))
        if self._rings:
            ring = Marker("o", 0.75 * style.em, None, style.ink, style.unit)
            keys.append(Key(words("wrong"), ring))
        if len(self._classes) < self._total:
            counts = (words.numerals.fixed(n, 0) for n in (len(self._classes), self._total))
            keys.append(Key(words("sampled", *counts)))
        return keys

    def draw(self) -> None:
        """Once the Axes are framed."""
        panel, places = self._panel, list(map(self._place, self._sets))
        self._places = np.vstack(places)
        panel.space.add_points(panel.to_points(self._places), radius=0.25 * self._style.em)
        self._points = []
        for data, own in zip(self._sets, places, strict=True):
            # The commonest class lies beneath, where it hides no other.
            for code in np.argsort(-np.bincount(data.y.astype(int)), kind="stable").tolist():
                marker = self._marker(code, is_held_out=data is not self._sets[0])
                self._points.append(panel.stroke(marker=marker).set_points(own[data.y == code]))
                self._points[-1].set_zorder(_ZORDER)

    def at(self, moment: Moment) -> Iterator[Stroke]:
        """The rings are those of the iteration whose accuracy is printed."""
        yield from self._points
        if self._rings:
            (shown,) = self._panel.runs
            scores = self._scores(shown.run.path[shown.iteration(moment)])
            yield self._rings.set_points(self._places[predicted_classes(scores) != self._classes])


def _sample(data: Dataset, share: float) -> Indices:
    """The same share of each class, and a few of even the rarest."""
    classes = (np.flatnonzero(data.y == code) for code in range(len(data.classes or ())))
    return np.concatenate(
        [rows[sample_rows(len(rows), max(round(share * len(rows)), 3))] for rows in classes]
    )
