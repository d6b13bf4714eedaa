"""The marks of starts and minima on a landscape."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.labels.free_space import LABEL
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import count_starts
from gdanim.figure.styling.style import Style
from gdanim.problems.objective import Objective

_DEEPER = 1e-9  # of the loss
_FEW_MINIMA = 3


def start_marker(style: Style) -> Marker:
    return Marker("o", 0.62 * style.em, style.panel, style.ink, 1.3 * style.unit)


def minimum_marker(style: Style) -> Marker:
    face, edge = (style.ink, style.panel) if style.is_dark else (style.panel, style.ink)
    return Marker("*", 1.5 * style.em, face, edge, style.unit)


def minima(panel: Panel) -> Floats:
    """The parameters of each minimum worth marking."""
    objective = panel.objective
    runs = [shown.run for shown in panel.peers if shown.run.objective.key == objective.key]
    targets = [run.target for run in runs if run.target is not None]
    points = np.array([*(objective.minima if objective.window else []), *targets])
    points = points.reshape(-1, len(objective.names))
    distinct: Floats = points[np.unique(points.round(6), axis=0, return_index=True)[1]]
    return distinct


def is_local(panel: Panel, objective: Objective, minimum: Floats) -> bool:
    """Whether something is known to be lower, as a student would infer from that word."""
    if objective.is_global(minimum):
        return False
    height = float(objective.loss(minimum))
    ends = [own.run.loss for own in panel.peers if own.run.objective.key == objective.key]
    known = np.r_[ends, objective.losses_around(minimum)]
    return bool((known < height - _DEEPER * max(abs(height), 1)).any())


def name_minima(panel: Panel, points: Floats, places: Floats) -> None:
    """Of a few minima in view, the highest and the lowest, if they differ."""
    seen = np.flatnonzero([panel.holds(place) for place in places])
    heights = panel.objective.loss(points[seen])
    if 1 < len(seen) <= _FEW_MINIMA and np.ptp(heights) > _DEEPER * np.abs(heights).max(initial=1):
        for word, at in (("local_minimum", heights.argmax()), ("lowest_minimum", heights.argmin())):
            if word == "local_minimum" or not is_local(panel, panel.objective, points[seen[at]]):
                panel.label(panel.words(word), places[seen[[at]]], panel.style.ink, needed=False)


def may_have_deeper(objective: Objective) -> bool:
    """Than the minima that are known, or that the runs head for."""
    return not (objective.model or objective.is_convex or objective.window)


def with_deepest(objective: Objective, marked: Floats, grid: Floats, heights: Floats) -> Floats:
    """And the deepest minimum on this grid of parameters, though no run heads for it."""
    if not len(marked) or np.isnan(heights).all():
        return marked
    lowest, low, high = grid[np.nanargmin(heights)], grid.min(axis=0), grid.max(axis=0)
    is_deeper = np.nanmin(heights) < objective.loss(marked).min() - _DEEPER * objective.loss_scale
    if not is_deeper or not ((low < lowest) & (lowest < high)).all():
        return marked
    found = objective.optimum_near(lowest)
    return marked if found is None else np.vstack([marked, found])


def stars(panel: Panel, points: Floats, places: Floats) -> Iterator[tuple[Floats, Marker]]:
    """The places of minima, by marker. Those that aren't known to be the lowest are smaller."""
    star = minimum_marker(panel.style)
    is_global = np.array([panel.objective.is_global(point) for point in points], dtype=bool)
    for own, size in ((is_global, star.size), (~is_global, 0.8 * star.size)):
        if own.any():
            yield places[own], replace(star, size=size)


def mark_minima(panel: Panel, points: Floats, places: Floats) -> None:
    for own, star in stars(panel, points, places):
        panel.fix(own, marker=star, zorder=5)
        panel.above_paths.append(panel.stroke(marker=star).set_points(own))
        panel.goals += [(place, star) for place in own]
        for spot in panel.to_points(own):
            panel.space.add_box(spot, np.full(2, 0.95 * star.size))


def mark_other_minimum(panel: Panel, places: Floats, word: str) -> None:
    """That of some other problem than the runs' own."""
    style = panel.style
    if len(places):
        panel.fix(
            places,
            marker=Marker("P", 0.8 * style.em, style.ink, style.panel, 0.7 * style.unit),
            zorder=5,
        )
        panel.space.add_points(panel.to_points(places), LABEL, 0.3 * style.em)
        if panel.holds(places[0]):
            panel.label(panel.words(word), places, style.ink)


def mark_starts(panel: Panel, places: Floats) -> None:
    distinct = np.unique(places, axis=0)
    panel.above_paths.append(panel.stroke(marker=start_marker(panel.style)).set_points(distinct))
    panel.space.add_points(panel.to_points(distinct), LABEL, 0.25 * panel.style.em)
    if len(distinct) == 1 and (panel.is_first or count_starts(panel.peers) > 1):
        panel.label(panel.words("start"), distinct, panel.style.ink, needed=False)
