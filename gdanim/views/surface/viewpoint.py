"""Where the camera stands, unless the user says."""

from collections.abc import Iterable
from itertools import product, starmap

import numpy as np

from gdanim.arrays import Floats, spread_over
from gdanim.figure.three_d.camera import UPRIGHT_AZIMUTHS, Camera
from gdanim.figure.three_d.horizon import Horizon

_ELEVATIONS = (28, 35, 44, 55)
_TALLNESS = (1, 0.65)
_PROBES = 60

_SHORT_TURN = 72  # degrees, which fit between two sides


def best_camera(
    heights: Floats,
    paths: Iterable[Floats],
    goals: Floats,
    sides: tuple[float, float, float],
    orbit: float,
) -> Camera:
    """The one that shows most of the paths as it turns. A low camera and a tall cube show
    heights best.
    """
    finite = [path[np.isfinite(path).all(axis=1)] for path in paths]
    probes = [path[spread_over(len(path), _PROBES)] for path in finite if len(path)]

    def merit(first: Camera) -> float:
        merits = [_visibility(view, heights, probes, goals) for view in first.views(orbit, 60)]
        # x should lie across, as it does on a map.
        aside = min(max(abs(first.azimuth + 90) - 30, 0), 40)
        # Square on it looks flat. A turn must not end so, nor pass that way if it is short.
        stops = first.views(orbit, 10) if abs(orbit) < _SHORT_TURN else [first.turned(orbit)]
        ends_square_on = any(abs((own.azimuth + 45) % 90 - 45) < 9 for own in stops)
        unusual = first.elevation / 55 + aside / 100 + ends_square_on + 0.4 * (first.sides != sides)
        return float(np.mean(merits)) + 0.15 * (merits[0] + merits[-1]) - unusual

    azimuths: list[float] = [*UPRIGHT_AZIMUTHS[: 4 if abs(orbit) >= 180 else None]]
    if 0 < abs(orbit) < _SHORT_TURN:
        azimuths += [corner - orbit / 2 for corner in (-45, -135)]
    if not len(goals) and not orbit:  # a path that falls away behind a ridge would seem to climb
        azimuths += [own + 180 for own in UPRIGHT_AZIMUTHS[:6]]
    # From high up, a turning surface would look like a flat picture that spins.
    elevations = _ELEVATIONS[: -1 if orbit else None]
    cubes = [(*sides[:2], share * sides[2]) for share in _TALLNESS]
    return max(starmap(Camera, product(elevations, azimuths, cubes)), key=merit)


def _visibility(camera: Camera, heights: Floats, paths: list[Floats], goals: Floats) -> float:
    """How well it sees the surface, the minima, and the paths, which shouldn't be end on."""
    horizon, merits = Horizon(camera, heights, 24), []
    for path in paths:
        is_seen, size = horizon.sees(path), np.linalg.norm(np.ptp(path, axis=0) * camera.sides)
        spread = np.hypot(*np.ptp(camera.project(path), axis=0)) / (size or 1)
        merit = 1.5 * is_seen.mean() + is_seen[-1] + 0.5 * spread
        if not len(goals):  # a run that falls without end is best seen coming
            way = (path[-1] - path[len(path) // 2])[:2]
            merit += 0.6 * min(-way @ camera.bearings[1] / (np.hypot(*way) or 1), 0.5)
        merits.append(merit)
    overview = 1.1 * horizon.share_seen() + 0.5 * int(horizon.sees(goals).sum()) / max(
        len(goals), 1
    )
    return overview + float(sum(merits)) / max(len(merits), 1)
