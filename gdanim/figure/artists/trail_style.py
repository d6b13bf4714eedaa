"""How a path is drawn, which depends on how long its steps are and how much it winds."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices, Mask, distances_along
from gdanim.figure.artists.stroke import Marker, Pen
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style

# In ems.
_DOTTED_STEP = 0.6  # a longer step gets a dot at its start
_COUNTED_STEP = 0.15  # and so does this, in a run whose few steps can be counted
_MARKER_SPACING = 4.5

_FEW_STEPS = 30
_FEW_DASHES = 2  # runs; more look alike, and need their markers along the way

# A path that is so many times as long as it is wide:
_RETRACING = 4.5  # would cut itself to pieces with a halo
_TANGLED = 14  # has no room for dots, and from here on it pales, so as not to be a blot
_SOLID = 40


class TrailStyle(NamedTuple):
    pen: Pen
    dot: Marker
    is_dotted: Mask  # of each row


def tangle_of(places: Floats, style: Style) -> float:
    """A path's length over its width."""
    width = max(float(np.hypot(*np.ptp(places, axis=0))), 4 * style.em)
    return float(distances_along(places)[-1] / width)


def trail_style(
    style: Style,
    shown: ShownRun,
    rows: Indices,
    places: Floats,
    pen: Pen,
    *,
    dots: bool,
    company: tuple[int, int],
) -> TrailStyle:
    """`places` are in points. `company` is the run's number among the panel's, and their count."""
    tangle, lengths = max(tangle_of(places, style), 1), distances_along(places)
    steps = np.diff(lengths, append=lengths[-1]) * (np.diff(rows, append=0) == 1)
    is_countable, is_plain = shown.run.iterations <= _FEW_STEPS, shown.marker == "o"
    is_dotted = steps > (_COUNTED_STEP if is_countable else _DOTTED_STEP) * style.em
    width = pen.width * float(np.clip(1.9 / np.sqrt(tangle), 0.4, 1))
    size = width + 3.6 * style.unit * min(1, 8 / tangle) ** 0.5
    if is_countable and is_dotted.any():  # or they would run together
        size = min(size, max(0.8 * float(np.median(steps[is_dotted])), 1.6 * width))
    is_dotted &= dots and tangle <= (_TANGLED if is_plain else _RETRACING)
    if pen.dashes and not is_countable:
        number, count = company
        marks = (lengths / (_MARKER_SPACING * style.em) + number / count) // 1
        is_dotted = (np.diff(marks, prepend=0) > 0) & (count > _FEW_DASHES)
        size *= 1.3

    dot = Marker("o", size, pen.colour, pen.colour, 0)
    if not is_plain:  # it tells the run, in place of colour
        dot = Marker(shown.marker, 0.9 * size, style.panel, pen.colour, 0.8 * style.unit)
    colour = style.tint(pen.colour, float(np.interp(tangle, (_TANGLED, _SOLID), (1, 0.55))))
    pen = replace(pen, colour=colour, width=width, halo=pen.halo if tangle <= _RETRACING else None)
    return TrailStyle(pen, dot, is_dotted & (rows > 0))
