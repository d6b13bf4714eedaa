"""A step on a plane as an arrow, and its parts as arrows that add up to it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.patches import Rectangle

from gdanim.arrays import Floats
from gdanim.figure.artists.stroke import Arrow, Marker, Pen
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps.trials import Place
from gdanim.phrases import raised
from gdanim.text.numerals import magnitude

# Each lies on the one before, so that all show where they are in line.
_WEIGHTS = {"momentum": 1.25, "gradient": 0.85, "lasso": 0.7}
_SUM_WEIGHT = 1.9
_COLOURS = {"momentum": 1, "gradient": 2, "lasso": 4}
_GREYS = {"momentum": 0.55, "gradient": 1.0, "lasso": 0.75}
_INSET_SHARES = (0.4, 0.33, 0.27)  # of the panel's shorter side
_INSET_SIDES = (4.5, 11.0)  # in ems
_ZOOMS = (1, 1.5, 2, 3, 4, 5, 7)


class StepArrows:
    """Steps are mostly too short to take apart by eye, so an inset enlarges one that has parts."""

    def __init__(self, panel: Panel, shown: ShownRun, place: Place) -> None:
        self._panel, self._run, self._place = panel, shown.run, place
        style, stepper = panel.style, shown.run.stepper
        assert stepper
        has_momentum = self._run.step(0).carried is not None
        shrinks = stepper.is_proximal and not stepper.optimizer.is_second_order
        self._parts = ["momentum"] * has_momentum + ["gradient"] * (has_momentum or shrinks)
        self._parts += ["lasso"] * shrinks

        width, whole = style.line_width, style.tint(style.ink, 0.3 if style.is_grey else 0.45)
        pens = {"step": Pen(whole, _SUM_WEIGHT * width) if self._parts else Pen(style.ink, width)}
        for name in self._parts:
            grey, colour = style.tint(style.ink, _GREYS[name]), style.colour(_COLOURS[name])
            pens[name] = Pen(grey if style.is_grey else colour, _WEIGHTS[name] * width)
        panel.keys += [
            Key(
                panel.words(f"arrow_{name}"),
                Marker(">", 0.6 * style.em, pen.colour, pen.colour, 0),
                pen,
            )
            for name, pen in pens.items()
        ]
        self._arrows, self._enlarged = (
            [panel.adopt(Arrow(pen.colour, style.panel, pen.width)) for pen in pens.values()]
            for _ in range(2)
        )
        for arrow in self._enlarged:
            arrow.set_transform(panel.points)
        self._zoom = panel.live_text(0.9 * style.small, style.muted)
        self._inset = self._draw_inset() if self._parts else None

    def _draw_inset(self) -> tuple[Floats, float] | None:
        """Its centre and side, in a corner that no path enters."""
        panel, style = self._panel, self._panel.style
        for share in _INSET_SHARES:
            side = min(share * panel.size.min(), _INSET_SIDES[1] * style.em)
            reach = panel.size / 2 - side / 2 - 0.4 * style.em
            for corner in ((1, 1), (-1, 1), (1, -1), (-1, -1)):
                centre, size = panel.size / 2 + reach * corner, np.full(2, side)
                if side >= _INSET_SIDES[0] * style.em and panel.space.is_free(centre, size):
                    panel.space.add_box(centre, size)
                    frame = Rectangle(tuple(centre - side / 2), side, side, zorder=4)
                    frame.set(facecolor=style.panel, edgecolor=style.border, linewidth=style.unit)
                    frame.set_transform(panel.points)
                    panel.ax.add_artist(frame)
                    return centre, side
        return None

    def _joints(self, iteration: int) -> Floats:
        """The step's start, and then where each part leads."""
        step, (old, new) = self._run.step(iteration), self._run.path[iteration : iteration + 2]
        ends = {"gradient": old - step.rate * step.direction, "lasso": new}
        ends["momentum"] = old if step.carried is None else old - step.rate * step.carried
        return self._place(np.array([old, *([ends[name] for name in self._parts] or [new])]))

    def at(self, iteration: int) -> Iterator[Artist]:
        joints = self._joints(iteration)
        yield from _joined(self._arrows, joints)
        places = self._panel.to_points(joints)
        extent = float(np.ptp(places, axis=0).max())
        if self._inset and 1e-9 < extent < np.inf:
            (centre, side), em = self._inset, self._panel.style.em
            zoom = _round_down((side - 2.4 * em) / extent)
            middle = (places.min(axis=0) + places.max(axis=0)) / 2
            yield from _joined(self._enlarged, centre + (0, 0.35 * em) + zoom * (places - middle))
            numerals = self._panel.words.numerals
            factor = numerals.short(zoom) if 1e-3 <= zoom < 1e4 else f"10{raised(magnitude(zoom))}"
            yield self._zoom.show(f"×{factor}", tuple(centre - side / 2 + 0.35 * em))


def _joined(arrows: list[Arrow], joints: Floats) -> Iterator[Artist]:
    """The first from end to end, and the others tip to tail."""
    for arrow, ends in zip(arrows, [joints[[0, -1]], *pairwise(joints)], strict=False):
        yield arrow.set_points(np.array(ends))


def _round_down(zoom: float) -> float:
    power = 10.0 ** magnitude(zoom)
    zooms = _ZOOMS if 1e-3 <= zoom < 1e4 else (1,)
    return power * max(own for own in zooms if own * power <= zoom * (1 + 1e-6))
