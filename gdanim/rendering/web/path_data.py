"""matplotlib's paths as SVG path data: whole numbers, each counted from the point before."""

from copy import copy
from operator import sub

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Transform

from gdanim.arrays import Floats

type Bounds = tuple[float, float, float, float]

_MOVE, _LINE, _CLOSE = int(Path.MOVETO), int(Path.LINETO), int(Path.CLOSEPOLY)
_CURVES = {int(Path.CURVE3): ("q", 2), int(Path.CURVE4): ("c", 3)}
_THINNED_FROM = 30  # points
_NEAR = 500_000  # for all of a short line's coordinates together
_TOLERANCE = 1.0  # of a thinned line, in the whole numbers' unit


def path_data(
    path: Path, transform: Transform | None, scale: float, bounds: Bounds | None = None
) -> str:
    """The path is transformed, cut off at the bounds, and then scaled."""
    is_thinned = len(path) >= _THINNED_FROM and not _has_curves(path)
    if is_thinned:
        path = copy(path)
        path.simplify_threshold = _TOLERANCE / scale
    clean = path.cleaned(transform, True, bounds, simplify=is_thinned, curves=True)
    points = (np.asarray(clean.vertices) * scale).round().tolist()
    return _written(points[:-1], np.asarray(clean.codes).tolist())  # without its STOP


def line_data(points: Floats, scale: float, bounds: Bounds | None) -> str:
    """The same for bare points, of which a frame has many short runs that need no cleaning."""
    flat = (points * scale).round().ravel().tolist()
    if len(points) >= _THINNED_FROM or not sum(map(abs, flat)) < _NEAR:  # NaN is not near
        return path_data(Path(points), None, scale, bounds)
    steps = [*flat[:2], *map(sub, flat[2:], flat)]
    return "m" + " ".join(map(str, map(int, steps))).replace(" -", "-")


def _has_curves(path: Path) -> bool:
    return path.codes is not None and not _CURVES.keys().isdisjoint(np.asarray(path.codes).tolist())


def _written(points: list[list[float]], codes: list[int]) -> str:
    parts = []
    x = y = first_x = first_y = 0.0
    before = controls = 0
    for (to_x, to_y), code in zip(points, codes, strict=False):
        if code == _CLOSE:
            parts.append("z")
            x, y = first_x, first_y
        elif code in _CURVES:
            verb, count = _CURVES[code]
            parts.append(f"{' ' if code == before else verb}{to_x - x:.0f} {to_y - y:.0f}")
            if not (controls := (controls + 1) % count):
                x, y = to_x, to_y
        else:
            verb = "m" if code == _MOVE else " " if before in (_MOVE, _LINE) else "l"
            parts.append(f"{verb}{int(to_x - x)} {int(to_y - y)}")
            x, y = to_x, to_y
            if code == _MOVE:
                first_x, first_y = x, y
        before = code
    return "".join(parts).replace(" -", "-")
