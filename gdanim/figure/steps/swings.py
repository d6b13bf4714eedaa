"""A path that swings to and fro along one line, where its steps would hide each other."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, Indices
from gdanim.figure.artists.stroke import Marker
from gdanim.figure.artists.trail import Curve
from gdanim.figure.panel import Panel
from gdanim.figure.timeline import Moment

_IN_LINE = 0.08  # of the first step: how far to the side the path may drift
_MOST_NUMBERS = 4
_GRAZED = 2  # cells of line that a number may cover
_MOST_BOWED = 60  # steps
_BOW = 0.1  # of a step's length
_SHARES = np.linspace(0, 1, 17)[:-1]

# In ems.
_HIGHEST_BOW = 1.0
_DOTTED_STEP = 1.0
_NUMBER_GAP = 0.7


def swings(panel: Panel, curve: Curve) -> bool:
    spots = panel.to_points(curve.points[[*range(min(3, len(curve.points))), -1]])
    if len(spots) < 4 or curve.rows[2] != 2:
        return False
    first, second = np.diff(spots[:3], axis=0)
    if not (first @ second < 0 and np.hypot(*second) > panel.style.em):
        return False
    later = spots[2:3] if curve.shown.leaves else spots[2:]
    drift = np.abs((later - spots[0]) @ _left_of(first)).max()
    return bool(drift < _IN_LINE * (first @ first))


def draw_swings(panel: Panel, curve: Curve, *, as_arcs: bool) -> None:
    """The first iterates are numbered. Arcs bow each step to its left, but its ends stay true."""
    style, shown = panel.style, curve.shown
    spots = panel.to_points(curve.points)
    kept = panel.rows_until_gone(spots)
    spots, rows = spots[:kept].clip(-10 * panel.size, 10 * panel.size), curve.rows[:kept]
    line, positions = _bowed(spots, rows, _HIGHEST_BOW * style.em * as_arcs)
    panel.space.add_line(line)
    is_long = np.hypot(*np.diff(spots, axis=0).T) > _DOTTED_STEP * style.em
    dotted = np.flatnonzero(np.isin(positions, rows[1:][is_long]))
    pen = panel.pen(shown, 0.55)
    stroke = panel.stroke(pen, Marker("o", 3.2 * pen.width, pen.colour, pen.colour, 0))
    points = panel.to_data(line)
    numbers = _numbers(panel, curve, spots)
    if as_arcs:  # inside the panel, since a full heading would leave it out
        panel.label(panel.words("bowed"), points[: 2 * len(_SHARES)], style.ink)

    def tip(moment: Moment) -> Floats:
        if (position := shown.position(moment)) % 1 and position < positions[-1]:
            return np.array([np.interp(position, positions, own) for own in points.T])
        return curve.at(moment)

    def update(moment: Moment) -> Iterator[Artist]:
        passed = int(positions.searchsorted(shown.position(moment), side="right"))
        drawn = np.vstack([points[:passed], tip(moment)]) if passed < len(points) else points
        yield stroke.set_points(drawn, dotted[dotted < passed])
        yield from (text for number, text in numbers.items() if number <= shown.iteration(moment))

    panel.updates.append(update)
    panel.trails[0].place_head = tip


def _left_of(steps: Floats) -> Floats:
    left: Floats = steps[..., ::-1] * (-1, 1)
    return left


def _bowed(spots: Floats, rows: Indices, highest: float) -> tuple[Floats, Floats]:
    """The line through the spots, and the iteration at each of its points."""
    count = min(len(spots) - 1, _MOST_BOWED)
    steps, shares = np.diff(spots[: count + 1], axis=0)[:, np.newaxis], _SHARES[:, np.newaxis]
    bow = min(_BOW, highest / np.hypot(*steps[0, 0]))
    arcs = (
        spots[:count, np.newaxis]
        + shares * steps
        + 4 * bow * shares * (1 - shares) * _left_of(steps)
    )
    positions: Floats = np.r_[(rows[:count, np.newaxis] + _SHARES).ravel(), rows[count:]]
    return np.vstack([*arcs, spots[count:]]), positions


def _numbers(panel: Panel, curve: Curve, spots: Floats) -> dict[int, Artist]:
    """Each in the free place that is nearest to its iterate, if that is near enough to tell."""
    style, numbers = panel.style, dict[int, Artist]()
    size = np.full(2, 0.7 * style.em)
    for iteration, spot in enumerate(spots[1 : _MOST_NUMBERS + 1], 1):
        place, covered = panel.space.place(size, spot[np.newaxis], _NUMBER_GAP * style.em)
        if covered > _GRAZED or not panel.holds_points(spot[np.newaxis])[0]:
            break
        panel.space.add_box(place, 1.4 * size)
        text = panel.live_text(style.small, curve.shown.colour, bold=True, halo=True, ha="center")
        numbers[iteration] = text.show(str(iteration), (place[0], place[1] - style.small / 3))
    return numbers
