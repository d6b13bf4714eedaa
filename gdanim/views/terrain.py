"""The loss over a window of its parameters: the ground for contours, surfaces and curves."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from gdanim.arrays import Floats
from gdanim.errors import GdanimError, unknown
from gdanim.problems.objective import Objective, Pair
from gdanim.views.axis import Axis
from gdanim.views.look import Look
from gdanim.views.numerals import typeset_formula
from gdanim.views.panel import Panel

START = {"marker": "o", "markersize": 9, "markeredgewidth": 1.6, "linestyle": ""}
MINIMUM = {"marker": "x", "markersize": 16, "markeredgewidth": 2, "linestyle": ""}

_LONGEST_FORMULA = 28  # that fits above a panel
_GRID_WORK = 3e7
_COARSEST_GRID = 21
_EQUAL_ASPECT_RATIO = 15


def chosen_pair(objective: Objective, look: Look) -> Pair:
    names = objective.names
    if len(names) < 2:
        raise GdanimError("contour and surface need two variables. For one, use --view fit")
    if look.parameters is None:
        return (0, 1) if len(names) == 2 else (1, 2)
    positions = {name.casefold(): index for index, name in enumerate(names)}
    for name in look.parameters:
        if name.casefold() not in positions:
            raise unknown("parameter", name, names)
    first, second = (positions[name.casefold()] for name in look.parameters)
    if first == second:
        raise GdanimError("--parameters needs two different parameters")
    return first, second


def minima(panel: Panel) -> Floats:
    """Each optimum worth marking: all of a function's, or those that the runs are heading for."""
    objective = panel.objective
    if objective.window or not len(objective.minima):
        return objective.minima
    return np.array([run.target for run in panel.peers])


def key(panel: Panel) -> str:
    """What the markers, and the heights, stand for."""
    say, objective = panel.say, panel.objective
    parts = [f"○ {say('start')}", *[f"✕ {say('minimum')}"] * bool(len(objective.minima))]
    if len(objective.names) > 2:
        parts = [say("profiled")]
    if panel.look.units == "original" and objective.scaling != "none":
        parts.append(f"({say(objective.scaling)})")  # unlike the equation above
    if len(formula := str(objective.traits.get("function", ""))) in range(1, _LONGEST_FORMULA):
        parts.append(f"f = {typeset_formula(formula)}")
    return "\N{EM SPACE}".join(parts)


def window(panel: Panel, indices: Sequence[int], beyond: float) -> list[Axis]:
    """Axes that hold the paths and the optimum, and go on past it by `beyond` of their length."""
    objective, chosen = panel.objective, list(indices)
    labels = [panel.subject.labels[index] for index in chosen]
    points = np.vstack([run.path[panel.framed_rows(run)][:, chosen] for run in panel.peers])
    low, high = points.min(axis=0), points.max(axis=0)
    if objective.window:
        own = np.array(objective.window, dtype=float)[chosen].T
        margin = 0.05 * (np.maximum(high, own[1]) - np.minimum(low, own[0]))
        low, high = np.minimum(low - margin, own[0]), np.maximum(high + margin, own[1])
        return [Axis(*limits) for limits in zip(low, high, labels, strict=True)]

    optima = minima(panel)[:, chosen]
    centres = optima if len(optima) else points[-1:]
    if any(run.framed < len(run.path) for run in panel.peers):
        beyond = max(beyond, 1.35)  # swings go as far past the optimum as they start before it
    sizes = proportions(panel, chosen)
    reach = np.maximum(high - centres[0], centres[0] - low)
    least = (reach / sizes).max() or objective.parameter_sizes()[chosen][0] / sizes[0]
    room = np.maximum(beyond * reach, 0.3 * least * sizes)
    ends = np.vstack([low, high, centres - room, centres + room])
    return [Axis.around(own, label, 0.08) for own, label in zip(ends.T, labels, strict=True)]


def proportions(panel: Panel, indices: Sequence[int]) -> Floats:
    """The spans to draw equally long: equal ones, unless the parameters' sizes are far apart."""
    sizes = panel.objective.balanced_spans()[list(indices)]
    # Where scalings are compared, stretching would hide the very valley that is the lesson.
    is_lesson = len({actor.run.objective.scaling for actor in panel.style.actors}) > 1
    is_equal = is_lesson or sizes.max() <= _EQUAL_ASPECT_RATIO * sizes.min()
    return np.ones(len(sizes)) if is_equal else sizes


def heights(objective: Objective, pair: Pair, x: Axis, y: Axis, count: int) -> tuple[Floats, ...]:
    """x, y and the loss on a square grid; NaN outside a function's domain."""

    def grid(side: int) -> tuple[Floats, ...]:
        return tuple(
            np.meshgrid(np.linspace(x.low, x.high, side), np.linspace(y.low, y.high, side))
        )

    side = min(count, max(_COARSEST_GRID, int(math.sqrt(_GRID_WORK / objective.cost))))
    z = objective.profile(pair, np.stack(grid(side), axis=-1))
    z = np.where(np.abs(z) < 1e290, z, np.nan)
    if side < count and objective.is_smooth:
        z = _refined(z, count)
    return (*grid(len(z)), z)


def _refined(z: Floats, count: int) -> Floats:
    # Pillow resamples pixel centres, so the grid gets a margin and the box picks out its corners.
    padded = np.pad(z - z.min(), 2, mode="reflect", reflect_type="odd").astype(np.float32)
    half = (len(z) - 1) / (count - 1) / 2
    low, high = 2.5 - half, len(z) + 1.5 + half
    image = Image.fromarray(padded).resize(
        (count, count), Image.Resampling.BICUBIC, (low, low, high, high)
    )
    refined: Floats = np.asarray(image, dtype=float) + z.min()
    return refined


def levels(z: Floats, count: int) -> Floats:
    """Heights that enclose areas as evenly spaced rings do, a little closer at the bottom."""
    finite = z[np.isfinite(z)]
    if not finite.size:
        return finite
    shares = (np.arange(1, count + 1) / (count + 0.5)) ** 2.2
    found: Floats = np.sort(finite)[(shares * (finite.size - 1)).astype(int)]
    return found[np.diff(found, prepend=finite.min()) > 0]
