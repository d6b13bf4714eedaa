"""The path across the contours of the loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gdanim import limits
from gdanim.arrays import Floats, Indices
from gdanim.checks import finite, items_of, several, whole
from gdanim.errors import GdanimError
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.landscapes import domain
from gdanim.figure.landscapes.contours import Contours, draw_contours, label_contours
from gdanim.figure.landscapes.landmarks import (
    is_local,
    mark_minima,
    mark_other_minimum,
    mark_starts,
    name_minima,
)
from gdanim.figure.landscapes.landscape import BEYOND, Landscape
from gdanim.figure.landscapes.levels import HeightScale
from gdanim.figure.landscapes.path_pens import path_pens
from gdanim.figure.landscapes.ravines import follow_level_ravine, have_marks_aside
from gdanim.figure.landscapes.window import ASIDE
from gdanim.figure.panel import Panel, Update
from gdanim.figure.shown_run import ShownRun, count_starts
from gdanim.figure.steps import trials
from gdanim.figure.steps.step_marks import StepMarks, mark_false_ends
from gdanim.figure.steps.swings import draw_swings, swings
from gdanim.settings import choice, setting
from gdanim.views.landscape_view import LandscapeView
from gdanim.views.view import Room

_GRID = 170
_RAVINE_SHAPE = 3.5
_LITTLE_ASIDE = 0.1  # equal units widen a window to its panel's shape anyway
_MOST_DOTTED = 4  # runs whose steps are marked
_MOST_SHRINKING = 1.3  # of a side of the panel, for the sake of equal units


def _levels(value: Any) -> int | tuple[float, ...]:
    """One number is a count, unless it is in a list or has a comma after it."""
    if items_of(value) == [value] and "," not in str(value):
        count: int = whole(1, limits.CONTOUR_LEVELS)(value)
        return count
    heights = several(finite)(value.rstrip(", ") if isinstance(value, str) else value)
    if len(heights) > limits.CONTOUR_LEVELS:
        raise GdanimError(f"{len(heights)} levels are past the limit of {limits.CONTOUR_LEVELS}")
    return tuple(sorted(set(heights)))


@dataclass(frozen=True, kw_only=True)
class Contour(LandscapeView):
    """The path across the contours of the loss."""

    area, shape, names_runs = 1.65, 1.3, True

    levels: int | tuple[float, ...] | list[float] | None = setting(
        None, _levels, "N|A,B,...", "How many contours, or their heights."
    )
    aspect: str | None = choice(None, "aspect", ("equal", "auto"), "Whether units are equally long")

    def shared_room(self, runs: Sequence[ShownRun]) -> Room:
        is_flat = self.aspect != "auto" and follow_level_ravine(runs, (self.xlim, self.ylim))
        return Room(self.area, _RAVINE_SHAPE if is_flat else self.shape)

    def draw(self, ax: Axes, panel: Panel) -> Update:
        landscape = Landscape(panel, self.projection)
        place = landscape.projection.place
        x, y, wanted = self._frame(panel, landscape)
        lines = panel.kept.once(
            landscape.key, lambda: self._draw_landscape(panel, landscape, x, y, wanted)
        )
        if panel.objective.penalties and landscape.pair:
            self._mark_origin(panel)
        curves = [Curve(shown, partial(_locate, landscape, shown)) for shown in panel.runs]
        # In someone else's Axes, a path is left as the plain line that they can read and restyle.
        is_swing = bool(panel.cell) and len(curves) == 1 and swings(panel, curves[0])
        is_swing &= not trials.backtracks(panel)  # whose trials lie on the straight line
        _draw_paths(panel, landscape, curves, has_lines=not is_swing)
        lowest = landscape.minima(x, y)
        _mark_ends(panel, landscape, lowest)
        marks = [
            StepMarks(panel, shown, place)
            for shown in panel.runs
            if shown.run.optimizer and shown.run.iterations
        ]
        if lines and lines.has_gaps:
            shade = partial(domain.shade_undefined, panel, landscape.projection.loss)
            panel.kept.once(("domain", landscape.key), shade)
        if is_swing:
            # Across a ravine, arcs would seem to make way along it.
            draw_swings(panel, curves[0], as_arcs=not landscape.compares_scalings)
        mark_starts(panel, np.array([curve.points[0] for curve in curves]))
        _explain(panel, landscape, lowest)
        panel.name_paths(curves, at_starts=True)
        # In a grid, heights beside the numbers of steps are left to the first panel.
        if not is_swing or panel.is_first:
            is_fixed = not panel.context.settings.slider
            label = partial(label_contours, panel, lines, panel.label_boxes if is_fixed else [])
            panel.after_names.append(partial(panel.kept.once, ("labels", landscape.key), label))
        return lambda moment: (artist for own in marks for artist in own.at(moment))

    def _frame(self, panel: Panel, landscape: Landscape) -> tuple[Axis, Axis, tuple[Axis, Axis]]:
        """Its axes, and the window that the paths alone would need."""
        # For a function, the path matters most. A model's bowl, and any surface, must show whole.
        is_whole = panel.objective.model or "surface" in panel.context.view_names
        aside = ASIDE if is_whole or have_marks_aside(panel.peers) else _LITTLE_ASIDE
        wanted = landscape.axes(BEYOND * (1 if is_whole else 0.5), aside)
        growth = 0.35 if panel.objective.window else 1  # a named function's window is its picture
        marked = np.vstack([trials.nearer_trials(panel), domain.exits(panel)])
        x, y = trials.holding(wanted, landscape.projection.place(marked), growth)
        aspect = self._aspect(panel, landscape, *panel.overridden(x, y))
        x, y = panel.set_axes(x, y, aspect=aspect)
        if aspect and aspect != 1 and landscape.compares_scalings:
            stretch = panel.words.numerals.short(float(f"{max(aspect, 1 / aspect):.1g}"))
            panel.keys.append(Key(panel.words("stretched", stretch)))
        panel.parameters = landscape.pair or ()
        return x, y, wanted

    def _draw_landscape(
        self, panel: Panel, landscape: Landscape, x: Axis, y: Axis, wanted: tuple[Axis, Axis]
    ) -> Contours | None:
        panel.ax.grid(False)
        across, up, heights = landscape.heights(x, y, _GRID)
        scale = HeightScale.of(heights)
        usual = int(np.clip(np.sqrt(panel.size.prod()) / panel.style.em / 2.2, 6, 11))
        levels = self.levels or usual
        chosen = coloured = scale.levels(levels) if isinstance(levels, int) else np.array(levels)
        if "surface" in panel.context.view_names and not (self.levels or self.xlim or self.ylim):
            # A wider window than the surface's has lines of its own, but no more colours.
            coloured = landscape.shared_levels(*wanted)
            low, high = coloured[[0, -1]] + np.array([-0.15, 0.15]) * np.ptp(coloured)
            beyond = chosen[(chosen < low) | (chosen > high)]
            if len(beyond) > len(chosen) / 3:  # too much would be of one colour
                coloured = chosen
            else:
                chosen = np.union1d(coloured, beyond)
        colours = self.height_colours(panel.style)
        return draw_contours(panel, (across, up, heights), chosen, coloured, colours)

    def _aspect(self, panel: Panel, landscape: Landscape, x: Axis, y: Axis) -> float | None:
        """Limits that the user has set come first, unless they ask for equal units too."""
        if self.aspect:
            return 1.0 if self.aspect == "equal" else None
        tallness = y.span / x.span / landscape.aspect * panel.size[0] / panel.size[1]
        is_bound = (self.xlim and tallness > _MOST_SHRINKING) or (
            self.ylim and 1 / tallness > _MOST_SHRINKING
        )
        return None if is_bound else landscape.aspect

    def _mark_origin(self, panel: Panel) -> None:
        """A penalty pulls towards these lines."""
        pen = Pen(panel.style.muted, 0.8 * panel.style.unit)
        for draw in (panel.ax.axhline, panel.ax.axvline):
            draw(0, color=pen.colour, linewidth=pen.width, zorder=2.2)


def _draw_paths(
    panel: Panel, landscape: Landscape, curves: list[Curve], *, has_lines: bool
) -> None:
    pens = path_pens(panel, curves)
    # Of several starts, one whose steps are too short for dots would seem to take a single one.
    is_counted = count_starts(panel.runs) == 1 or all(own.is_short for own in panel.runs)
    has_dots = is_counted and len(curves) <= _MOST_DOTTED
    for curve in curves:
        (pen, on_top), run = pens[curve.shown], curve.shown.run
        panel.trail(curve, pen, dots=has_dots, on_top=on_top, line=has_lines)
        panel.follow(curve.roughly)
        if run.undefined_end is not None:
            ends = landscape.projection.place(np.array([run.path[-1], run.undefined_end]))
            domain.mark_exit(panel, curve.shown, ends)


def _mark_ends(panel: Panel, landscape: Landscape, lowest: Floats) -> None:
    """The minima, and the places that might be taken for them."""
    place = landscape.projection.place
    mark_minima(panel, lowest, place(lowest))
    mark_other_minimum(panel, place(landscape.unpenalized_minima()), "unpenalized")
    if landscape.lowest is not None:
        mark_other_minimum(panel, place(landscape.lowest[np.newaxis]), "lowest_here")
    mark_false_ends(panel, place)


def _explain(panel: Panel, landscape: Landscape, lowest: Floats) -> None:
    """Name a lone minimum and what the contours are of, in a panel that has little else to say."""
    if len(panel.runs) == len(panel.context.runs) <= 2:
        places = landscape.projection.place(lowest)
        if len(lowest) == 1:
            name = "local_minimum" if is_local(panel, panel.objective, lowest[0]) else "minimum"
            panel.label(panel.words(name), places, panel.style.ink, needed=False)
        else:
            name_minima(panel, lowest, places)
    is_said = panel.has_title or not all(key.has_sample for key in panel.keys)
    if panel.objective.model and not is_said:
        panel.keys.append(Key(panel.words("contours", panel.quantities.loss_name)))


def _locate(landscape: Landscape, shown: ShownRun, iterations: Indices) -> Floats:
    return landscape.projection.place(shown.run.path[iterations])
