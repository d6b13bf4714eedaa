"""How a path is drawn, which depends on how long its steps are and how much it winds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_hex

from gdanim.arrays import Floats, Indices, Mask, distances_along
from gdanim.figure.artists.stroke import Marker, Pen
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style

# In ems.
_DOTTED_STEP = 0.6  # a longer step gets a dot at its start
_COUNTED_STEP = 0.15  # and so does this, in a run whose few steps can be counted
_MARKER_SPACING = 4.5

_DOTTED_SHARE = 0.5  # of a path's length

FEW_DASHES = 4  # runs; more look alike, and need their markers along the way

# A path that is so many times as long as it is wide:
_RETRACING = 4.5  # would cut itself to pieces with a halo
_TANGLED = 14  # has no room for dots, and from here on is sheer, so as not to be a blot
_SOLID = 40


class TrailStyle(NamedTuple):
    pen: Pen
    dot: Marker
    is_dotted: Mask  # of each row
    tangle: float  # its length over its width


def trail_style(
    style: Style,
    shown: ShownRun,
    runs: Sequence[ShownRun],
    rows: Indices,
    places: Floats,
    pen: Pen,
    *,
    dots: bool,
) -> TrailStyle:
    """For one of a panel's `runs`. The `places` of its `rows` are in points."""
    lengths = distances_along(places)
    tangle = max(lengths[-1] / max(np.hypot(*np.ptp(places, axis=0)), 4 * style.em), 1)
    steps = np.diff(lengths, append=lengths[-1]) * (np.diff(rows, append=0) == 1)
    is_plain = shown.marker == "o" or len(runs) == 1
    is_dotted = steps > (_COUNTED_STEP if shown.is_short else _DOTTED_STEP) * style.em
    width = pen.width * float(np.clip(1.55 / np.sqrt(tangle), 0.27, 1))
    size = width + 3.6 * style.unit * min(1, 8 / tangle) ** 0.5
    if shown.is_short and is_dotted.any():  # or they would run together
        size = min(size, max(0.8 * float(np.median(steps[is_dotted])), 1.6 * width))
    # Where dots mark only a part of the way, the rest would pass for one long step.
    is_told = shown.is_short or steps[is_dotted].sum() >= _DOTTED_SHARE * lengths[-1]
    is_dotted &= dots and is_told and tangle <= (_TANGLED if is_plain else _RETRACING)
    if style.is_grey and len(runs) > 2 and not shown.is_short:  # marked alike, or not at all
        marks = (lengths / (_MARKER_SPACING * style.em) + runs.index(shown) / len(runs)) // 1
        is_dotted, size = (np.diff(marks, prepend=0) > 0) & (len(runs) > FEW_DASHES), 1.3 * size
    elif pen.dashes and not shown.is_short:
        is_dotted[:] = False

    dot = Marker("o", size, pen.colour, pen.colour, 0)
    if not is_plain:  # it tells the run, in place of colour
        is_dotted &= (steps > size) | (not shown.is_short)
        dot = Marker(shown.marker, 0.9 * size, style.panel, pen.colour, 0.8 * style.unit)
    opacity = float(np.interp(tangle, (_TANGLED, _SOLID), (1, 0.45)))
    colour = pen.colour if opacity == 1 else to_hex((pen.colour, opacity), keep_alpha=True)
    pen = replace(pen, colour=colour, width=width, halo=pen.halo if tangle <= _RETRACING else None)
    return TrailStyle(pen, dot, is_dotted & (rows > 0), tangle)
