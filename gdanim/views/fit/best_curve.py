"""The curve at which an overfitting run should have stopped, which stays behind as it goes on."""

from collections.abc import Callable
from dataclasses import replace

from gdanim.arrays import Floats
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel, Update
from gdanim.figure.shown_run import ShownRun, overfits


def keep_best_curve(panel: Panel, curves: Callable[[ShownRun, Floats], Floats]) -> Update:
    """Only for a figure's lone run. `curves` gives its lines for some parameters."""
    style, (shown, *others) = panel.style, panel.context.runs
    best = shown.run.best_iteration
    if others or not best or not overfits(shown.run):
        return lambda moment: []
    colour = style.muted if style.is_grey else style.held_out
    pen = replace(panel.pen(shown, 0.7), colour=colour, dashes=(3, 1.5))
    # First, since keys that lack room are left out, and it might pass for the exact solution.
    panel.keys.insert(
        0, Key(panel.words("at_iteration", panel.words.numerals.short(best)), pen=pen)
    )
    lines = [panel.stroke(pen).set_points(own) for own in curves(shown, shown.run.path[best])]
    return lambda moment: lines if shown.iteration(moment) >= best else []
