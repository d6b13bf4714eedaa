"""A classifier's chances over a plane: the likeliest class as a hue, and its chance as a depth."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.field import Grid, Shape, shade
from gdanim.figure.legend import ColourScale
from gdanim.figure.style import Style
from gdanim.text.words import Words

_CHANCES = np.array([0.5, 0.6, 0.7, 0.8, 0.9])  # at which each band starts
_LOG_ODDS = np.log(_CHANCES / (1 - _CHANCES)).tolist()
_DEPTHS = np.linspace(0.04, 0.42, len(_CHANCES) + 1)  # the first is for a chance under a half


def predicted_classes(scores: Floats) -> Floats:
    """From a model's scores: (outputs, rows)."""
    classes: Floats = scores[0] > 0 if len(scores) == 1 else scores.argmax(axis=0)
    return classes


def leads(scores: Floats) -> Floats:
    """By how much each class's score is ahead of all the others: (classes, rows)."""
    if len(scores) == 1:
        return np.vstack([-scores, scores])
    second, first = np.sort(scores, axis=0)[-2:]
    return scores - np.where(scores == first, second, first)


def log_odds(scores: Floats) -> Floats:
    """Of each class. Unlike chances, they are nearly straight between a grid's nodes."""
    if len(scores) == 1:
        return leads(scores)
    shifted = scores - scores.max(axis=0)
    weights = np.exp(shifted)
    rest = (1 - np.eye(len(scores))) @ weights
    odds: Floats = shifted - np.log(np.maximum(rest, 1e-300))
    return odds


def boundaries(grid: Grid, scores: Floats) -> Floats:
    """The lines between the classes' regions."""
    sides = scores if len(scores) == 1 else leads(scores)
    gap = np.full((1, 2), np.nan)
    return np.vstack([part for side in sides for part in (*grid.areas(side, [0]), gap)])


class ClassShading:
    def __init__(self, style: Style, classes: int) -> None:
        self._style = style
        hues = [style.ink if style.is_grey else style.class_colour(own) for own in range(classes)]
        depths = [_DEPTHS * (0.7 if style.is_grey else 1)] * classes
        if style.is_grey and classes == 2:  # one run of greys, from white to dark
            depths = [0.17 - 0.4 * _DEPTHS, 0.13 + 0.5 * _DEPTHS]
        self._shades = [
            [style.tint(hue, depth) for depth in own] for hue, own in zip(hues, depths, strict=True)
        ]
        self._pens = [[shade(colour) for colour in own] for own in self._shades]

    def shapes(self, grid: Grid, scores: Floats) -> list[Shape]:
        shapes: list[Shape] = []
        if len(scores) > 1:
            for pens, lead in zip(self._pens, leads(scores), strict=True):
                shapes.append((pens[0], *grid.areas(lead, [0])))
        for pens, odds in zip(self._pens, log_odds(scores), strict=True):
            shapes += zip(pens[1:], grid.areas(odds, _LOG_ODDS), strict=True)
        return shapes

    def scale(self, response: str, words: Words) -> ColourScale:
        if len(self._shades) == 2:
            first, second = (own[1:] for own in self._shades)
            return ColourScale(response, "0", "1", [*first[::-1], *second])
        faint, *bands = (self._style.tint(self._style.ink, 0.7 * depth) for depth in _DEPTHS)
        return ColourScale(words("likeliest"), "0", "1", [faint] * len(bands) + bands)
