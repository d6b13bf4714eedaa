"""A classifier's chances over a plane: the likeliest class as a hue, and its chance as a depth."""

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.field import Grid, Shape, Shapes, outlines, shade
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.labels.legend import ColourScale
from gdanim.figure.styling.style import Style
from gdanim.text.words import Words

_CHANCES = np.array([0.5, 0.7, 0.9])  # at which each band starts
_LOG_ODDS = np.log(_CHANCES / (1 - _CHANCES)).tolist()
_DEPTHS = np.array([0.04, 0.12, 0.25, 0.4])  # the first is for a chance under a half
_DEPTHS_OF_SEVERAL = np.array([0.1, 0.19, 0.29, 0.4])
_TENTHS = [0, 0, 0, 0, 0, 1, 1, 2, 2, 3]  # the band of each tenth of chance
_GREYS = 0.5 * _DEPTHS


def predicted_classes(scores: Floats) -> Indices:
    """From a model's scores: (outputs, rows)."""
    classes: Indices = scores[0] > 0 if len(scores) == 1 else scores.argmax(axis=0)
    return classes


def leads(scores: Floats) -> Floats:
    """By how much each class's score is ahead of all the others: (classes, rows)."""
    if len(scores) == 1:
        return np.vstack([-scores, scores])
    first, second = scores[0], np.full(scores.shape[1], -np.inf)
    for own in scores[1:]:  # sorting along this axis is several times as slow
        first, second = np.maximum(first, own), np.maximum(second, np.minimum(first, own))
    ahead: Floats = scores - np.where(scores == first, second, first)
    return ahead


def log_odds(scores: Floats) -> Floats:
    """Of each class. Unlike chances, they are nearly straight between a grid's nodes."""
    if len(scores) == 1:
        return leads(scores)
    shifted = scores - scores.max(axis=0)
    weights = np.exp(shifted)
    rest = (1 - np.eye(len(scores))) @ weights
    odds: Floats = shifted - np.log(np.maximum(rest, 1e-300))
    return odds


def _depths(classes: int) -> Floats:
    """Among several classes the faintest band is seen, and must tell its hue."""
    return _DEPTHS if classes == 2 else _DEPTHS_OF_SEVERAL


def shades(style: Style, classes: int, depth: float = 1) -> list[list[str]]:
    """Of each class, from faint to deep."""
    if not style.is_grey:
        hues = map(style.class_colour, range(classes))
        return [[style.tint(hue, depth * own) for own in _depths(classes)] for hue in hues]
    # Two classes get one run of greys, from white to dark.
    greys = [0.13 - 0.3 * _DEPTHS, 0.1 + 0.4 * _DEPTHS] if classes == 2 else [_GREYS] * classes
    return [[style.tint(style.ink, depth * own) for own in run] for run in greys]


def chance_scale(
    style: Style, words: Words, classes: int, response: str, depth: float = 1
) -> ColourScale:
    if classes == 2:
        first, second = (
            [own[band] for band in _TENTHS[5:]] for own in shades(style, classes, depth)
        )
        return ColourScale(response, "0", "1", [*first[::-1], *second])
    greys = [
        style.tint(style.ink, (_GREYS if style.is_grey else _depths(classes))[band])
        for band in _TENTHS
    ]
    return ColourScale(words("likeliest"), "0", "1", greys)


class ClassShading:
    """It covers framed Axes, beneath all else in them."""

    def __init__(
        self, panel: PanelAxes, classes: int, columns: int, rows: int, depth: float = 1
    ) -> None:
        corners = panel.view_limits.get_points()
        # The grid reaches past the Axes, which then hide where each outline closes.
        beyond = 0.4 * panel.style.em * (corners[1] - corners[0]) / panel.size
        self.grid = Grid(corners + np.outer([-1, 1], beyond), columns, rows)
        self._pens = [list(map(shade, own)) for own in shades(panel.style, classes, depth)]
        edge = panel.ax.spines["left"]  # whose inner half the shading hides
        self._border = (
            Pen(edge.get_edgecolor(), edge.get_linewidth()),
            outlines(corners[np.newaxis]),
        )
        self._artist = panel.adopt(Shapes())
        self._artist.set_zorder(0.9)  # under matplotlib's collections and patches, which have 1

    def of(self, scores: Floats) -> Shapes:
        """From the model's scores at the grid's nodes."""
        shapes: list[Shape] = []
        with np.errstate(all="ignore"):
            if len(scores) > 1:  # among several classes, the likeliest may be under a half
                for pens, lead in zip(self._pens, leads(scores), strict=True):
                    shapes.append((pens[0], self.grid.areas(lead, [0])[0]))
            for pens, odds in zip(self._pens, log_odds(scores), strict=True):
                shapes += zip(pens[1:], self.grid.areas(odds, _LOG_ODDS), strict=True)
        return self._artist.set_shapes([*shapes, self._border])
