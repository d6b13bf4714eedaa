"""The validation loss beside the training loss, and the iteration at which it is least."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats
from gdanim.figure.artists.stroke import Marker, Pen
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import Moment

_DASHES = (1.6, 1.1)


def held_out_pen(panel: Panel, shown: ShownRun) -> Pen:
    pen = panel.pen(shown, 0.85)
    if len(panel.context.runs) == 1 and not panel.style.is_grey:
        return replace(pen, colour=panel.style.held_out)
    return replace(pen, width=0.8 * pen.width, dashes=_DASHES)


def explain(panel: Panel, pairs: list[tuple[Curve, Curve]]) -> None:
    """Each pair is a run's training and validation curves."""
    style, words = panel.style, panel.words
    training = words("training")
    if any(shown.run.objective.penalties for shown in panel.runs):
        training = words("penalized", training)
    turning = [own for _, own in pairs if own.shown.run.best_iteration != own.shown.run.iterations]
    for _, held_out in pairs:
        panel.follow(held_out.roughly, is_main=len(pairs) == 1)
    for held_out in turning if len(pairs) > 1 else pairs[0][1:]:
        shown = held_out.shown
        mark = panel.stroke(marker=_diamond(style, held_out_pen(panel, shown).colour))
        mark.set_clip_on(not panel.holds(_best(held_out)[0]))  # whole, even on the edge
        panel.updates.append(partial(_once_reached, shown, mark.set_points(_best(held_out))))
    if len(pairs) == 1:
        _label(panel, *pairs[0], training)
        return
    solid = Pen(style.muted, 0.7 * style.line_width)
    panel.keys += [
        Key(training, pen=solid),
        Key(words("validation"), pen=replace(solid, dashes=_DASHES)),
    ]
    panel.keys += [Key(words("best_iteration"), _diamond(style, style.muted))] * bool(turning)


def _label(panel: Panel, fitted: Curve, held_out: Curve, training: str) -> None:
    words, best, pen = panel.words, _best(held_out), held_out_pen(panel, held_out.shown)
    panel.fix(held_out.points, panel.faded(pen, 0.22, 0.7))  # what is to come
    panel.ax.axvline(best[0, 0], color=pen.colour, lw=panel.style.unit, ls=(0, (1, 2)), zorder=1.8)
    panel.space.add_line(panel.to_points(best) * (1, 0) + panel.size * [(0, 0), (0, 1)])
    panel.label(words("best", words.numerals.short(best[0, 0])), best, pen.colour)
    later_held_out, later_fitted = (
        own.points[panel.to_points(own.points)[:, 0] > 0.4 * panel.size[0]]
        for own in (held_out, fitted)
    )
    panel.label(words("validation"), later_held_out, pen.colour, rival=later_fitted)
    panel.label(training, later_fitted, fitted.shown.colour, rival=later_held_out)


def _diamond(style: Style, colour: str) -> Marker:
    return Marker("D", 0.48 * style.em, style.panel, colour, 1.5 * style.unit)


def _best(held_out: Curve) -> Floats:
    shown = held_out.shown
    return held_out.at(Moment((shown.run.best_iteration or 0) / shown.pace))[np.newaxis]


def _once_reached(shown: ShownRun, mark: Artist, moment: Moment) -> Iterator[Artist]:
    if shown.position(moment) >= (shown.run.best_iteration or 0):
        yield mark
