"""Where the rates of a backtracking search's trials are written."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.panel import Panel

_ACROSS = np.array([0.25, -0.25])  # turns from a step's direction, in which a label is tried
_AROUND = np.r_[_ACROSS, 0.375, -0.375, 0.125, -0.125, 0]
_PLAINLY = 2  # how much farther than its own a refusal's label must be from any other trial

# In ems.
_FROM_CROSS, _FROM_RING = 0.75, 0.95
_SAME_PLACE = 0.5
_NEAR = 3


class TrialLabel(NamedTuple):
    text: str
    centre: Floats
    size: Floats
    is_taken: bool  # and so bold, and in the run's colour


class TrialLabels:
    """In points: the `spots` of one step's trials from the one taken outwards, and the `path` that
    ends with that step.
    """

    def __init__(self, panel: Panel, spots: Floats, path: Floats) -> None:
        self._panel, self._spots, self._em = panel, spots, panel.style.em
        self._path = panel.space.along(path, 0.3 * self._em)
        self._start, self._last_step = path[-2], path[-2] - path[max(len(path) - 3, 0)]
        self._boxes = [
            *panel.label_boxes,
            *((panel.to_points(at), np.full(2, star.size)) for at, star in panel.goals),
            *((spot, np.full(2, 0.4 * self._em)) for spot in spots[1:]),
        ]

    def placed(self, texts: Sequence[str]) -> list[TrialLabel]:
        """Those that have room."""
        labels = self._fitting(texts[0], self._spots[0], is_taken=True)
        # Near the one taken, a label would pass for its missing one.
        least = 0 if labels else _NEAR * self._em
        for text, spot in zip(texts[1:], self._spots[1:], strict=True):
            if math.dist(spot, self._spots[0]) >= least:
                labels += self._fitting(text, spot, is_taken=False)
        return labels

    def _fitting(self, text: str, spot: Floats, *, is_taken: bool) -> list[TrialLabel]:
        panel, style = self._panel, self._panel.style
        if not panel.holds_points(spot[np.newaxis])[0]:
            return []
        size = np.array([style.face(is_taken).width(text, style.small), style.small])
        sides = self._sides(spot, _AROUND if is_taken else _ACROSS)
        gap = self._em * (_FROM_RING if is_taken else _FROM_CROSS)
        centres = spot + gap * sides + np.clip((3, 1.2) * sides, -1, 1) * size / 2
        for centre in centres.clip(size / 2, panel.size - size / 2):
            if self._is_clear(centre, size) and (is_taken or self._is_plain(centre, size, spot)):
                self._boxes.append((centre, size))
                return [TrialLabel(text, centre, size, is_taken)]
        return []

    def _sides(self, spot: Floats, turns: Floats) -> Floats:
        """Directions at these turns from the step's own, first on the side away from the path."""
        across, up = spot - self._start
        away = np.sign(np.dot((-up, across), np.add(self._last_step, (1, 0.01)))) or 1
        angles = np.arctan2(up, across) + away * 2 * np.pi * turns
        return np.column_stack([np.cos(angles), np.sin(angles)])

    def _is_clear(self, centre: Floats, size: Floats) -> bool:
        is_crossed = (np.abs(self._path - centre) < size / 2).all(axis=1).any()
        apart = ((np.abs(centre - at) > 0.55 * (size + own)).any() for at, own in self._boxes)
        return bool(size[0] < self._panel.size[0] and not is_crossed and all(apart))

    def _is_plain(self, centre: Floats, size: Floats, spot: Floats) -> bool:
        """Whether a label there is plainly that of this spot."""
        others = self._spots[np.hypot(*(self._spots - spot).T) > _SAME_PLACE * self._em]
        gaps = np.hypot(*(np.abs(np.vstack([spot, others]) - centre) - size / 2).clip(0).T)
        return not (gaps[1:] < _PLAINLY * gaps[0]).any()
