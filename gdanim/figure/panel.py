"""What a view is given to draw with: the runs, and their Axes with helpers."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.figure.artists.stroke import ABOVE_FIXED, Pen
from gdanim.figure.artists.trail import Curve, Trail, mute_shared, stacked
from gdanim.figure.axes.cell import Cell
from gdanim.figure.axes.kept import Kept
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.labels.name_anchors import path_anchors
from gdanim.figure.labels.run_names import Anchor, RunNames
from gdanim.figure.settings import FigureSettings, PanelSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import Moment, Motion
from gdanim.text.words import Words

type Update = Callable[[Moment], Iterable[Artist]]

_NOISY_WEIGHT = 0.55
_SIDE_PANEL_WEIGHT = 0.12  # of its motion in the animation's time, where the lead's is 1


@dataclass(frozen=True)
class Context:
    """What holds for the whole figure."""

    settings: FigureSettings
    style: Style
    words: Words
    runs: Sequence[ShownRun]
    view_names: tuple[str, ...]

    def is_mid_step(self, moment: Moment) -> bool:
        """Whether a step is under way that is slow enough for the figure to say so."""
        return moment.is_named or (
            moment.position % 1 > 0 and all(own.is_short for own in self.runs)
        )


@dataclass(frozen=True)
class Share:
    """The runs of one panel."""

    runs: Sequence[ShownRun]
    peers: Sequence[ShownRun]  # all that set its limits, so that panels side by side compare
    is_lead: bool = True  # it belongs to the figure's first view
    names_runs: bool = True  # it is the one to say which run is which
    title: str = ""  # what its runs have in common, where the figure has others
    first: "Panel | None" = None  # of the grid that it stands in, unless it is that itself
    kept: Kept | None = None  # from the stops of a slider that these Axes have shown before


class Panel(PanelAxes):
    """A view draws what stays, asks for trails and names here, and returns what else moves."""

    def __init__(
        self, ax: Axes, settings: PanelSettings, context: Context, share: Share, cell: Cell | None
    ) -> None:
        super().__init__(ax, settings, context.style, context.words, cell, share.first)
        self.kept = share.kept or self.kept
        if not self.kept.held:
            self.place_roughly()
        self.context, self.runs, self.peers = context, share.runs, share.peers
        self.is_lead, self.names_runs = share.is_lead, share.names_runs
        self.has_title = bool(share.title)
        self.is_first = not cell or cell.is_first
        """Of any grid that it stands in, whose other panels needn't name the same marks again."""
        self.grid_box = cell.box if cell else None
        """That of its cell before any legend took from it, which the panels of a grid share."""
        self.has_neighbours = len(context.view_names) > 1
        self.objective, self.quantities = self.runs[0].run.objective, self.runs[0].quantities
        self.parameters: Sequence[int] = ()
        """Those that lie along its axes, where a reader can point at a start."""
        self.trails: list[Trail] = []
        self.motions: list[Motion] = []
        self.updates: list[Update] = []
        self.appearance: Callable[[Moment], Hashable] = lambda _: object()
        """A view may make this equal for moments that look the same, which are then drawn once."""
        self.after_names: list[Callable[[], None]] = []
        """What must wait until the runs' names have their ways, so as to keep out of those."""
        self._anchors: dict[ShownRun, Anchor] = {}
        self._paths: dict[ShownRun, Floats] = {}
        self._names: RunNames | None = None
        self.foreground: list[Artist] = []
        self.above_paths: list[Artist] = []
        """Marks that never change, but that no path may cover."""

    def pen(self, shown: ShownRun, weight: float = 1, *, halo: bool = False) -> Pen:
        """For a run's line. Where many share the panel, it is thinner."""
        width = weight * self.style.line_width * (1 if len(self.runs) <= 3 else 0.8)
        if self.style.is_grey and len(self.runs) > 1 and shown.run.batch(0) is not None:
            width *= _NOISY_WEIGHT  # it has no dashes to tell it by
        return Pen(
            shown.colour,
            width,
            shown.dashes * (len(self.runs) > 1),
            self.style.panel if halo else None,
        )

    def guide(self, colour: str | None = None) -> Pen:
        """For a dashed line that runs are measured against."""
        return Pen(colour or self.style.muted, 1.3 * self.style.unit, (4, 3))

    def trail(
        self,
        curve: Curve,
        pen: Pen,
        *,
        dots: bool = True,
        head: bool = True,
        on_top: bool = False,
        line: bool = True,
    ) -> None:
        """Draw a run's path as far as it has come, with a dot at its head."""

        trail = Trail(self, curve, pen, dots=dots, head=head, on_top=on_top, runs=self.runs)
        self.trails = stacked([*self.trails, trail])
        if line:
            self.space.add_line(self.to_points(curve.points))
        else:
            trail.hide_line()

    def follow(
        self, places: Callable[[Floats], Floats], axes: slice = slice(2), *, is_main: bool = False
    ) -> None:
        """Spend more frames where these move. From the figure's iterations, `places`
        gives points in data coordinates: one for each, or several along a second axis.
        """

        def in_shares(iterations: Floats) -> Floats:
            points = places(iterations).reshape(-1, 2)
            shares: Floats = (self.to_points(points) / self.size)[:, axes]
            return shares.reshape(len(iterations), -1)

        self.follow_shares(in_shares, is_main=is_main)

    def follow_shares(self, shares: Callable[[Floats], Floats], *, is_main: bool = False) -> None:
        """Likewise for what changes in place: a row of numbers from 0 to 1 for each iteration."""
        self.motions.append(Motion(shares, 1 if self.is_lead or is_main else _SIDE_PANEL_WEIGHT))

    def name_runs(self, anchors: Mapping[ShownRun, Anchor]) -> None:
        """Label each run at a point that may move, if the figure leaves that to this panel."""
        if self.names_runs and len(self.runs) > 1:
            self._anchors = dict(anchors)

    def name_paths(self, curves: Sequence[Curve], *, at_starts: bool = False) -> None:
        if self.names_runs and len(self.runs) > 1:
            self._paths = {curve.shown: self.to_points(curve.points) for curve in curves}
            self.name_runs(path_anchors(self, curves, at_starts))

    def framed_rows(self, shown: ShownRun) -> int:
        """How many rows may set the limits. Beside a run that stays, a diverging one has one."""
        has_company = not all(peer.leaves for peer in self.peers)
        return 1 if has_company and shown.has_diverged else shown.framed

    def schedule(self, moments: Sequence[Moment]) -> None:
        """Say when the panel will be shown, so that its labels can plan their way."""
        self._names = RunNames(self, self._anchors, moments, self._paths) if self._anchors else None
        if self._names and self.context.settings.still == "last":
            self.label_boxes += self._names.last_boxes
        for draw in self.after_names:
            draw()

    def separate_moving(self, moments: Sequence[Moment]) -> list[Artist]:
        """The children of the Axes that a background must leave out: those that move, and the
        fixed ones that lie above something that moves.
        """
        own = {artist for moment in moments for update in self.updates for artist in update(moment)}
        floor = min((artist.zorder for artist in own), default=ABOVE_FIXED)
        ax, legend = self.ax, self.ax.get_legend()
        children: list[Artist] = [*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.images]
        children += [*ax.artists, *([legend] if legend else [])]
        self.foreground = [
            child
            for child in children
            if floor < child.zorder
            and floor < ABOVE_FIXED
            and child not in own
            and child.get_visible()
        ]
        return [*self.foreground, *(child for child in children if child in own)]

    def moving(self, moment: Moment, *, whole_trails: bool = False) -> Iterator[Artist]:
        """All that moves, from the bottom up. Finished pieces of trail are left out."""
        own = [artist for update in self.updates for artist in update(moment)]
        layers = sorted(self.foreground + own, key=lambda artist: artist.zorder)
        yield from (artist for artist in layers if artist.zorder < ABOVE_FIXED)
        for trail in self.trails:
            yield trail.whole(moment) if whole_trails else trail.tail(moment)
        yield from (artist for artist in layers if artist.zorder >= ABOVE_FIXED)
        yield from self.above_paths
        if self._names:
            yield from self._names.at(moment)
        trails = sorted(self.trails, key=lambda own: own.curve.shown.rank_in_race)
        yield from mute_shared([head for own in trails for head in own.head(moment)], self.style)

    def faded(self, pen: Pen, strength: float, weight: float = 1) -> Pen:
        colour = self.style.tint(pen.colour, strength)
        return replace(pen, colour=colour, width=weight * pen.width, halo=None)

    def points_of(self, shown: ShownRun, iterations: Floats) -> Floats:
        """A run's parameters at each of the figure's iterations."""
        points: Floats = shown.run.path[shown.positions(iterations).astype(np.intp)]
        return points
