"""What the pictures of a model on its data share: units, points, batches and traces."""

import math
from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb

from gdanim.arrays import Floats, Indices
from gdanim.descent.run import Run
from gdanim.problems.linear import Linear
from gdanim.timeline import Moment
from gdanim.views.axis import Axis
from gdanim.views.look import Look
from gdanim.views.panel import Panel
from gdanim.views.stroke import Marker, Stroke
from gdanim.views.style import Actor

MOST_POINTS = 2000
MOST_MOVING_POINTS = 400
_DENSITY_CELL = 3.0  # points
_DENSITY_STEPS = 12


def model_of(run: Run) -> Linear:
    return cast(Linear, run.objective.model)


class DataPanel(Panel):
    @classmethod
    def ground(cls, run: Run, look: Look) -> Hashable:
        model = model_of(run)
        is_scaled = look.units == "scaled"
        return (
            model.data.key,
            model.data.classes,
            is_scaled and model.scales_x,
            is_scaled and model.scales_y,
        )

    @cached_property
    def model(self) -> Linear:
        return model_of(self.peers[0])

    def shown_x(self, x: Floats) -> Floats:
        return self.model.x_scaler.apply(x) if self.look.units == "scaled" else x

    def shown_y(self, y: Floats) -> Floats:
        return self.model.y_scaler.apply(y) if self.look.units == "scaled" else y

    def original_x(self, shown: Floats) -> Floats:
        return self.model.x_scaler.undo(shown) if self.look.units == "scaled" else shown

    @cached_property
    def data_x(self) -> Floats:
        return self.shown_x(self.model.data.x)

    @cached_property
    def data_y(self) -> Floats:
        return self.shown_y(self.model.data.y)

    def predicted(self, run: Run, point: Floats, x: Floats) -> Floats:
        """The model's values for x in original units, in the panel's units."""
        model = model_of(run)
        values = model.predict(point, model.inputs(x))
        return self.shown_y(model.y_scaler.undo(values))

    def x_axis(self, column: int) -> Axis:
        label = self.with_units(self.model.data.x_names[column], self.model.scales_x)
        return Axis.around(self.data_x[:, column], label)

    def y_label(self) -> str:
        return self.with_units(self.model.data.response, self.model.scales_y)

    def y_axis(self, x: Floats, label: str) -> Axis:
        """Holds the data, and the first and last fits at x where they are near it."""
        low, high = self.data_y.min(), self.data_y.max()
        ends = [low, high]
        for run in self.peers:
            for point in run.path[self.framed_rows(run)][[0, -1]]:
                fitted = self.predicted(run, point, x)
                nearest = fitted[np.abs(fitted - (low + high) / 2).argmin()]
                if abs(nearest - (low + high) / 2) < 1.8 * (high - low):
                    ends.append(nearest)
            if self.look.residuals and run.status == "converged":  # they must end in the frame
                ends += self.predicted(
                    run, run.path[-1], self.model.data.x[self.sample(MOST_MOVING_POINTS)]
                ).tolist()
        return Axis.around(ends, label, 0.08)

    def with_units(self, name: str, is_scaled: bool) -> str:
        return self.say("standardized", name) if is_scaled and self.look.units == "scaled" else name

    def sample(self, most: int) -> Indices:
        rows = len(self.model.data.y)
        if rows <= most:
            return np.arange(rows)
        return np.random.default_rng(0).choice(rows, most, replace=False)

    def count(self, shown: float = math.inf) -> str:
        rows = len(self.model.data.y)
        return f"n = {rows}" + (f" ({self.say('sampled', shown)})" if shown < rows else "")

    def point_marker(
        self, count: int, colour: str, shape: str = "o", *, filled: bool = False
    ) -> Marker:
        size = float(np.interp(math.log10(max(count, 1)), [0.5, 1.6, 3.3], [10, 7, 3.5]))
        return Marker(shape, size, colour if filled else None, colour, size / 5.5)

    def fix(self, x: Floats, y: Floats, marker: Marker) -> None:
        """Markers that stay in the background."""
        self.ax.add_artist(self.markers(marker).set_data(x, y)).set_zorder(5)

    def scatter(self, x: Floats, y: Floats, colour: str, *, filled: bool = False) -> None:
        """Hollow points or, where they would be a blot, their density."""
        rows = len(self.model.data.y)
        if rows <= MOST_POINTS:
            shade = self.style.tint(colour, 0.9 if rows < 300 else 0.6)
            self.fix(x, y, self.point_marker(rows, shade, filled=filled))
            return
        width, height = (
            max(1, int(side / _DENSITY_CELL)) for side in (self.box.width, self.box.height)
        )
        across = ((x - self.x.low) * (width / self.x.span)).astype(int).clip(0, width - 1)
        up = ((y - self.y.low) * (height / self.y.span)).astype(int).clip(0, height - 1)
        counts = np.bincount(up * width + across, minlength=width * height).reshape(height, width)
        # The root keeps both the crowd's shape and a lone outlier visible.
        density = np.ceil(np.sqrt(counts / counts.max()) * _DENSITY_STEPS) / _DENSITY_STEPS
        image = np.empty((height, width, 4))
        image[..., :3], image[..., 3] = to_rgb(colour), (0.14 + 0.66 * density) * (counts > 0)
        extent = (self.x.low, self.x.high, self.y.low, self.y.high)
        self.ax.imshow(
            image, extent=extent, origin="lower", aspect="auto", interpolation="none", zorder=2
        )

    def batch_rows(self, run: Run, position: float) -> Indices | None:
        if not run.stepper or not run.stepper.batches:
            return None
        return run.stepper.batches.of(run.step_at(position))[:MOST_MOVING_POINTS]

    @cached_property
    def _highlights(self) -> list[Stroke]:
        size = self.point_marker(len(self.model.data.y), self.style.ink).size + 5
        return [self.dots(actor, size) for actor in self.actors]

    @abstractmethod
    def locate(self, run: Run, point: Floats, rows: Indices) -> tuple[Floats, Floats]:
        """Where these rows of the data are drawn."""

    @abstractmethod
    def fit(self, actor: Actor, point: Floats) -> Iterator[Artist]:
        """The model at these parameters."""

    def outline(self, run: Run, point: Floats) -> tuple[Floats, Floats] | None:
        """The model as one line, for a trace of it."""
        return None

    def moving(self, moment: Moment) -> Iterator[Artist]:
        for actor in self.actors:
            yield from self.fit(actor, actor.run.point(moment.position))
        for actor, highlight in zip(self.actors, self._highlights, strict=True):
            run = actor.run
            if (rows := self.batch_rows(run, moment.position)) is not None:
                highlight.set_data(*self.locate(run, run.point(moment.position), rows))
                yield highlight

    def traces(self, iterations: Sequence[int]) -> Iterator[Artist]:
        for actor in self.actors:
            earlier = [t for t in iterations if t < actor.run.iterations]
            for t, alpha in zip(earlier, np.linspace(0.14, 0.45, len(earlier)), strict=True):
                if line := self.outline(actor.run, actor.run.path[t]):
                    yield self.faint_line(actor, 0.5, alpha / len(self.actors) ** 0.5).set_data(
                        *line
                    )

    def stems(self, actor: Actor) -> Stroke:
        return self.faint_line(actor, 0.5, alpha=0.6)


def segments(starts: tuple[Floats, Floats], ends: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """Many segments as one line with gaps, which is far cheaper to draw than a collection."""
    x, y = (
        np.column_stack([start, end, np.full(len(start), np.nan)]).ravel()
        for start, end in zip(starts, ends, strict=True)
    )
    return x, y
