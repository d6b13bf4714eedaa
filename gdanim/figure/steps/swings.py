"""Numbers the first iterates of a path that swings along one line, which hides their order."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.figure.artists.trail import Curve
from gdanim.figure.panel import Panel
from gdanim.figure.timeline import Moment

_MOST = 4
_IN_LINE = 0.08  # of the first step
_SIDEWAYS = 1.0  # in ems


def number_swings(panel: Panel, curve: Curve) -> bool:
    """Returns whether it has numbered any."""
    style, shown = panel.style, curve.shown
    spots = panel.to_points(curve.points[: _MOST + 1])
    steps = np.diff(spots, axis=0)
    lengths = np.hypot(*steps.T)
    if len(steps) < 2 or curve.rows[len(steps)] != len(steps) or not lengths[1] > style.em:
        return False
    size, normal = np.full(2, 0.7 * style.em), steps[0][::-1] * (1, -1) / (lengths[0] or 1)
    end = spots[2] if shown.leaves else panel.to_points(curve.points[-1])
    drift = np.abs((np.array([spots[2], end]) - spots[0]) @ normal).max()
    if not (steps[0] @ steps[1] < 0 and drift < _IN_LINE * lengths[0]):
        return False
    numbers = {}
    for iteration, spot in enumerate(spots[1:], 1):
        places = (spot + side * (_SIDEWAYS * style.em * normal) for side in (1, -1, 1.5, -1.5))
        free = (place for place in places if panel.space.is_free(place, size))
        if (place := next(free, None)) is not None:
            panel.space.add_box(place, 1.6 * size)
            text = panel.live_text(style.small, shown.colour, bold=True, halo=True, ha="center")
            numbers[iteration] = text.show(str(iteration), (place[0], place[1] - style.small / 3))

    def reached(moment: Moment) -> Iterator[Artist]:
        return (text for number, text in numbers.items() if number <= shown.iteration(moment))

    panel.updates.append(reached)
    return bool(numbers)
