"""The loss over a plane of the parameters: what contours and surfaces are drawn from."""

import math
from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np
from PIL import Image

from gdanim.arrays import Floats, log_spread_over
from gdanim.descent.sliders import Slider
from gdanim.figure.axes.axis import Axis
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.landscapes import window
from gdanim.figure.landscapes.landmarks import may_have_deeper, minima, with_deepest
from gdanim.figure.landscapes.levels import HeightScale
from gdanim.figure.landscapes.options import (
    chosen_pair,
    is_principal,
)
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import count_starts
from gdanim.problems.local_minimum import level_point
from gdanim.problems.objective import Pair
from gdanim.problems.projection import ParameterPair, PrincipalPlane, Projection, Section, Slice

BEYOND = 0.6  # how far a landscape goes on past its minimum, as a share of the way there
_SAMPLED_STEPS = 20
_SHARED_LEVELS = 9
_GRID_WORK = 2e7
_COARSEST_GRID = 15
_EQUAL_ASPECT_RATIO = 15
FAR_APART = 200


class Landscape:
    def __init__(self, panel: Panel, projection: str | None) -> None:
        self._panel, objective, words = panel, panel.objective, panel.words
        quantities, settings = panel.quantities, panel.context.settings
        pair = chosen_pair(objective, settings)
        framed = [shown.run.path[: panel.framed_rows(shown)] for shown in panel.peers]
        self.projection: Projection
        self.key: Hashable = objective.key
        """Within one panel, landscapes with equal keys have equal heights."""
        self.lowest: Floats | None = None
        """Where a stuck run's slice is lowest. The minimum itself isn't on it."""
        self.pair: list[int] | None = None
        """The parameters along its axes, or None on the principal plane."""
        if is_principal(objective, settings, projection):
            plane = panel.kept.once("plane", lambda: PrincipalPlane(objective, framed))
            self.projection = plane
            self._labels = [words("direction", number) for number in (1, 2)]
            panel.keys.append(Key(words("explained", words.numerals.percent(plane.explained))))
        else:
            self.projection, self.pair = self._pairing(pair), list(pair)
            self._labels = [quantities.parameter_label(index) for index in self.pair]
        # Beside data in its own units, the parameters would pass for being in those too.
        is_said = quantities.is_original or (
            objective.model and objective.model.scaling == "whiten"
        )
        is_titled = panel.has_title and self.compares_scalings
        self._qualifier = (
            quantities.parameter_scaling if is_said and self.pair and not is_titled else ""
        )
        self._framed = self.projection.place(np.vstack(framed))

    def _pairing(self, pair: Pair) -> ParameterPair:
        """With more than two parameters, the panel says so if its heights aren't the run's."""
        panel, objective, own = self._panel, self._panel.objective, self._panel.runs[0]
        anchor = own.run.path[own.framed - 1]
        pairing = ParameterPair(objective, pair, anchor)
        hidden = [name for at, name in enumerate(objective.names) if at not in pair]
        if not hidden:
            return pairing
        if pairing.is_slice:
            self.key = own
        elif len(panel.peers) == 1 and not (panel.context.settings.slider or own.leaves):
            path = own.run.path[log_spread_over(own.framed, _SAMPLED_STEPS)]
            if pairing.has_losses_of(path):
                return pairing
            is_raw = self.compares_scalings and objective.scaling == "none"
            if is_raw and (truer := self._of_stalled_run(pair, path, hidden)):
                return truer
        note = "profiled_intercept" if hidden == ["intercept"] else "profiled"
        panel.keys.append(Key(panel.words("sliced" if pairing.is_slice else note)))
        return pairing

    def _of_stalled_run(self, pair: Pair, path: Floats, hidden: list[str]) -> ParameterPair | None:
        """On raw data the intercept lags far from its best, and on the profile the run would seem
        to stop on a slope, or even to climb. Some plane may hold the path, and so its own losses.
        """
        panel = self._panel
        objective, target = panel.objective, panel.runs[0].run.target
        if target is not None:
            section = Section(objective, pair, np.array([path[0], path[-1], target]))
            if section.has_losses_of(np.vstack([path, target])):
                return section
        held = Slice(objective, pair, path[-1])
        with np.errstate(all="ignore"):
            self.lowest = held.lowest() if held.has_losses_of(path) else None
        if self.lowest is None:
            return None
        note = "stuck_intercept" if hidden == ["intercept"] else "sliced"
        panel.keys.append(Key(panel.words(note, panel.words.numerals.short(path[-1, 0], 2))))
        return held

    def minima(self, x: Axis, y: Axis) -> Floats:
        """Those that lie on it, with a function's deepest in this window."""
        found, objective = minima(self._panel), self._panel.objective
        if self.lowest is not None:
            return found[:0]
        if not (self.pair and len(objective.names) == 2 and may_have_deeper(objective)):
            return found
        *places, heights = self._panel.kept.once(
            ("depths", self.key, x.low, x.high, y.low, y.high), lambda: self.heights(x, y, 60)
        )
        grid = np.stack(places, axis=-1).reshape(-1, 2)[:, np.argsort(self.pair)]
        return with_deepest(objective, found, grid, heights.ravel())

    def unpenalized_minima(self) -> Floats:
        free = self._panel.objective.unpenalized
        optimum = free.optimum_near(self._panel.runs[0].run.path[0]) if free else None
        return np.array([] if optimum is None else optimum).reshape(
            -1, len(self._panel.objective.names)
        )

    @cached_property
    def aspect(self) -> float:
        """The span of y to draw as long as a unit of x: one, unless their sizes are far apart."""
        if not isinstance(self.projection, ParameterPair):
            return 1.0
        across, up = self._far_apart_spans() or self.projection.balanced_spans()
        ratio = float(up / across)
        if max(ratio, 1 / ratio) <= _EQUAL_ASPECT_RATIO:
            return 1.0
        kept = 4.0 if self.compares_scalings else 1.5
        return ratio / kept if ratio > 1 else ratio * kept

    def _far_apart_spans(self) -> list[float] | None:
        """Those of a function's paths, if one is tiny and yet makes a difference to its value."""
        spans, end = np.ptp(self._framed, axis=0), self._framed[-1]
        if self._panel.objective.model or not 0 < spans.min() < spans.max() / FAR_APART:
            return None
        aside = end + spans * (spans == spans.min())
        with np.errstate(all="ignore"):
            first, last, beside = self.projection.loss(np.array([self._framed[0], end, aside]))
        return spans.tolist() if beside - last > abs(first - last) / FAR_APART else None

    @property
    def compares_scalings(self) -> bool:
        """The narrow valley is then the point, and must stay narrow."""
        models = (own.run.objective.model for own in self._panel.context.runs)
        return len({model.scaling for model in models if model}) > 1

    def axes(self, beyond: float, aside: float = window.ASIDE) -> tuple[Axis, Axis]:
        """They hold the paths and the minima, and go on past those by `beyond` of the way."""
        panel, objective, points = self._panel, self._panel.objective, self._framed
        if objective.window and self.pair:
            limits = window.holding(points, np.array(objective.window, dtype=float)[self.pair].T)
        else:
            targets = [own.run.target for own in panel.peers if own.run.target is not None]
            targets = targets if self.lowest is None else [self.lowest]
            centres = self.projection.place(np.array(targets)) if targets else points[-1:]
            if not targets and not objective.model:
                centres, beyond = self._without_minimum(beyond)
            elif not targets:
                beyond /= 2
            if all(own.leaves for own in panel.peers) or len(panel.runs) < len(panel.peers):
                has_diverged = any(own.run.status == "diverged" for own in panel.peers)
                beyond = max(beyond, (1.2 if targets else 0.6) * has_diverged)
            free = self.projection.place(self.unpenalized_minima())
            is_near = np.abs(free - centres[0]).max(axis=1) < 12 * np.abs(points - centres[0]).max()
            is_penalized = any(own.run.objective.penalties for own in panel.peers)
            origin = [np.zeros(2)] if is_penalized and self.pair else []
            points = np.vstack([points, free[is_near], *origin])
            least = float(objective.parameter_sizes()[self.pair[0]]) if self.pair else 1
            limits = window.around(
                points, centres, np.array([1, self.aspect]), beyond, least, aside
            )
            # Several runs show a function's shape themselves, and need the room.
            is_bare = len(panel.runs) == 1 or count_starts(panel.runs) == 2
            if (
                is_bare
                and not (objective.model or objective.is_convex)
                and self.projection.cost < 100
            ):
                # A reader who picks the start should find another basin to pick it in.
                picks_start = Slider("init", ()) in panel.context.settings.slider
                limits = window.with_neighbours(
                    limits, centres[0], self.projection.loss, valleys=picks_start
                )
        x, y = (
            Axis(low, high, label, self._qualifier)
            for (low, high), label in zip(limits.T.tolist(), self._labels, strict=True)
        )
        return x, y

    def _without_minimum(self, beyond: float) -> tuple[Floats, float]:
        """The centre, and the room past it. A saddle beside the path is shown from all sides."""
        low, high = self._framed.min(axis=0), self._framed.max(axis=0)
        middle = np.array([(low + high) / 2])
        saddle = level_point(self._panel.objective, self._panel.runs[0].run.path[0])
        if saddle is not None:
            place = self.projection.place(saddle[np.newaxis])
            if np.abs(place - middle).max() <= (high - low).max():
                return place, 1
        return middle, beyond / 2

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
