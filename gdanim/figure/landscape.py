"""The loss over a plane of the parameters: the ground under contours and surfaces."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap
from PIL import Image

from gdanim.arrays import Floats
from gdanim.errors import GdanimError, InapplicableError, unknown
from gdanim.figure import window
from gdanim.figure.axis import Axis
from gdanim.figure.free_space import LABEL
from gdanim.figure.levels import HeightScale
from gdanim.figure.panel import Context, Panel
from gdanim.figure.panel_axes import Key
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.stroke import Marker
from gdanim.figure.style import Style
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective, Pair
from gdanim.problems.projection import ParameterPair, PrincipalPlane, Projection
from gdanim.settings import choice, setting, text
from gdanim.spelling import option

BEYOND = 0.6  # how far a landscape goes on past its minimum, as a share of the way there
_SHARED_LEVELS = 9
_GRID_WORK = 2e7
_COARSEST_GRID = 15
_EQUAL_ASPECT_RATIO = 15


def _colormap_name(value: object) -> str:
    if (name := text(value)) not in colormaps:
        raise unknown("colormap", name, colormaps)
    return name


def colormap_setting() -> Any:
    return setting(None, _colormap_name, "NAME", "One of matplotlib's, from low to high.")


def projection_setting() -> Any:
    help = "The plane of two parameters, or the principal plane of the paths"
    return choice(None, "projection", ("parameters", "pca"), help)


def colormap(style: Style, name: str | None) -> Colormap:
    return colormaps[name] if name else style.heights()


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
        panel.goals += [(place, star) for place in own]
        panel.space.add_points(panel.to_points(own), LABEL, 0.3 * star.size)


def mark_unpenalized(panel: Panel, places: Floats) -> None:
    style = panel.style
    if len(places):
        panel.fix(
            places,
            marker=Marker("P", 0.8 * style.em, style.ink, style.panel, 0.7 * style.unit),
            zorder=5,
        )
        panel.space.add_points(panel.to_points(places), LABEL, 0.3 * style.em)
        if panel.holds(places[0]):
            panel.label(panel.words("unpenalized"), places, style.ink)


def mark_starts(panel: Panel, places: Floats) -> None:
    """They lie above the paths that leave them."""
    distinct = np.unique(places, axis=0)
    starts = panel.stroke(marker=start_marker(panel.style)).set_points(distinct)
    panel.updates.append(lambda moment: [starts])
    panel.space.add_points(panel.to_points(distinct), LABEL, 0.25 * panel.style.em)
    if len(distinct) == 1:
        panel.label(panel.words("start"), distinct, panel.style.ink, needed=False)


def limits_key(shown: ShownRun, context: Context, projection: str | None) -> Hashable:
    """Landscapes of one model under different penalties share their window."""
    objective = shown.run.objective
    if not objective.data or is_principal(objective, context.settings, projection):
        return objective.key
    return objective.data.key, objective.names, objective.scaling


def chosen_parameters(objective: Objective, settings: FigureSettings) -> list[int]:
    """Those that the user named."""
    positions = {name.casefold(): index for index, name in enumerate(objective.names)}
    positions |= {name: index for index, name in enumerate(objective.names)}
    chosen = []
    for name in settings.parameters or ():
        if (index := positions.get(name, positions.get(name.casefold()))) is None:
            raise InapplicableError(str(unknown("parameter", name, objective.names)), "parameters")
        chosen.append(index)
    return chosen


def chosen_pair(objective: Objective, settings: FigureSettings) -> Pair:
    """By default the first two that aren't an intercept."""
    if len(objective.names) < 2:
        raise GdanimError(
            f"a landscape needs two parameters. For one, use {option('view', 'cost')}"
        )
    chosen = chosen_parameters(objective, settings)
    if settings.parameters and len(set(chosen)) != 2:
        raise GdanimError(f"{option('parameters')} needs two different parameters here")
    first = len(objective.names) > 2 and bool(objective.model) and "intercept" in objective.names[0]
    return (chosen[0], chosen[1]) if chosen else (int(first), first + 1)


def is_principal(objective: Objective, settings: FigureSettings, asked: str | None) -> bool:
    if asked == "pca" and settings.parameters:
        raise GdanimError(
            f"{option('parameters')} can't go with projection=pca, which uses them all"
        )
    has_no_profile = len(objective.names) > 2 and not objective.has_profile
    is_usual = (isinstance(objective.model, Network) or has_no_profile) and not settings.parameters
    return asked == "pca" if asked else is_usual


class Landscape:
    def __init__(self, panel: Panel, projection: str | None) -> None:
        self._panel, objective, words = panel, panel.objective, panel.words
        quantities, settings = panel.quantities, panel.context.settings
        pair = chosen_pair(objective, settings)
        framed = [shown.run.path[: panel.framed_rows(shown)] for shown in panel.peers]
        self.projection: Projection
        self.key: Hashable = objective.key
        """Within one panel, landscapes with equal keys have equal heights."""
        self._pair: list[int] | None = None
        if is_principal(objective, settings, projection):
            plane = panel.kept.once("plane", lambda: PrincipalPlane(objective, framed))
            self.projection = plane
            self._labels = [words("direction", number) for number in (1, 2)]
            panel.keys.append(Key(words("explained", words.numerals.percent(plane.explained))))
        else:
            own = panel.runs[0]
            self.projection = pairing = ParameterPair(
                objective, pair, anchor=own.run.path[own.framed - 1]
            )
            self._pair = list(pair)
            if len(objective.names) > 2 and pairing.is_slice:
                self.key = own
            self._labels = [quantities.parameter_label(index) for index in pair]
            if len(objective.names) > 2:
                panel.keys.append(Key(words("sliced" if pairing.is_slice else "profiled")))
        # Beside data in its own units, the parameters would pass for being in those too.
        is_said = quantities.is_original or (
            objective.model and objective.model.scaling == "whiten"
        )
        self._qualifier = (
            quantities.parameter_scaling if is_said and self._pair and not panel.has_title else ""
        )
        self._framed = self.projection.place(np.vstack(framed))

    @property
    def pair(self) -> list[int] | None:
        return self._pair

    @property
    def is_pair(self) -> bool:
        return self._pair is not None

    def unpenalized_minima(self) -> Floats:
        free = self._panel.objective.unpenalized
        optimum = free.optimum_near(self._panel.runs[0].run.path[0]) if free else None
        return np.array([] if optimum is None else optimum).reshape(
            -1, len(self._panel.objective.names)
        )

    @property
    def aspect(self) -> float:
        """The span of y to draw as long as a unit of x: one, unless their sizes are far apart."""
        if not self._pair:
            return 1.0
        across, up = self._panel.objective.balanced_spans()[self._pair]
        ratio = float(up / across)
        if max(ratio, 1 / ratio) <= _EQUAL_ASPECT_RATIO:
            return 1.0
        # Where scalings are compared, the valley is the lesson, and must still look like one.
        scalings = {
            own.run.objective.model.scaling
            for own in self._panel.context.runs
            if own.run.objective.model
        }
        kept = 6.0 if len(scalings) > 1 else 1.5
        return ratio / kept if ratio > 1 else ratio * kept

    def axes(self, beyond: float) -> tuple[Axis, Axis]:
        """They hold the paths and the minima, and go on past those by `beyond` of the way."""
        panel, objective, points = self._panel, self._panel.objective, self._framed
        if objective.window and self._pair:
            limits = window.holding(points, np.array(objective.window, dtype=float)[self._pair].T)
        else:
            targets = [own.run.target for own in panel.peers if own.run.target is not None]
            centres = self.projection.place(np.array(targets)) if targets else points[-1:]
            if not targets and not objective.model:
                centres = np.array([(points.min(axis=0) + points.max(axis=0)) / 2])
            if all(own.leaves for own in panel.peers) or len(panel.runs) < len(panel.peers):
                beyond = max(beyond, 1.2 * any(own.run.status == "diverged" for own in panel.peers))
            free = self.projection.place(self.unpenalized_minima())
            is_near = np.abs(free - centres[0]).max(axis=1) < 12 * np.abs(points - centres[0]).max()
            points = np.vstack(
                [points, free[is_near], *[np.zeros(2)] * bool(objective.penalties and self._pair)]
            )
            least = float(objective.parameter_sizes()[self._pair[0]]) if self._pair else 1
            limits = window.around(
                points,
                centres,
                np.array([1, self.aspect]),
                beyond if targets else beyond / 2,
                least,
            )
            if not objective.model and not objective.is_convex and self.projection.cost < 100:
                limits = window.with_neighbours(limits, centres[0], self.projection.loss)
        x, y = (
            Axis(low, high, label, self._qualifier)
            for (low, high), label in zip(limits.T.tolist(), self._labels, strict=True)
        )
        return x, y

    def heights(self, x: Axis, y: Axis, count: int) -> tuple[Floats, Floats, Floats]:
        """x, y and the loss as it is shown, on a square grid; NaN outside a function's domain."""

        def grid(side: int) -> Sequence[Floats]:
            return np.meshgrid(np.linspace(x.low, x.high, side), np.linspace(y.low, y.high, side))

        side = min(count, max(_COARSEST_GRID, int(math.sqrt(_GRID_WORK / self.projection.cost))))
        with np.errstate(all="ignore"):
            z = self.projection.loss(np.stack(grid(side), axis=-1))
        z = self._panel.quantities.shown_loss(np.where(np.abs(z) < 1e250, z, np.nan))
        if side < count and self._panel.objective.model and np.isfinite(z).all():
            z = _refined(z, count)
        across, up = grid(len(z))
        return across, up, z

    def shared_levels(self, x: Axis, y: Axis) -> Floats:
        """Contours that don't depend on a panel's size, so that two views can have the same."""
        *_, heights = self.heights(x, y, 80)
        return HeightScale.of(heights).levels(_SHARED_LEVELS)


def _refined(z: Floats, count: int) -> Floats:
    # Pillow resamples pixel centres, so the grid gets a margin and the box picks out its corners.
    low, span = z.min(), np.ptp(z) or 1
    padded = np.pad((z - low) / span, 2, mode="reflect", reflect_type="odd").astype(np.float32)
    half = (len(z) - 1) / (count - 1) / 2
    first, last = 2.5 - half, len(z) + 1.5 + half
    image = Image.fromarray(padded).resize(
        (count, count), Image.Resampling.BICUBIC, (first, first, last, last)
    )
    refined: Floats = np.asarray(image, dtype=float) * span + low
    return refined
