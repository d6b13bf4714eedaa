"""A web page's panels, side by side for a wide screen or stacked for a narrow one.

Under sliders, one scene after another is drawn in the same Axes, which hold still.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from gdanim.figure.axes.cell import Cell
from gdanim.figure.axes.kept import Kept
from gdanim.figure.labels.header import Header, HeaderLayout
from gdanim.figure.layout import Box, arrange
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.rendering.chart import panel_groups
from gdanim.rendering.movie import Movie
from gdanim.rendering.plan import Part
from gdanim.rendering.repeats import Placed, without_repeats
from gdanim.rendering.scene import Scene
from gdanim.rendering.section import Section
from gdanim.rendering.web.recorder import Mark, Recorder
from gdanim.rendering.web.recording import Recording, record_section

STACKED_WIDTH = 27  # in ems, which are then 14 pixels on a phone
_STACKED_SHAPES = (1.12, 1.75)
_MARGIN = 0.2  # in ems


class PageLayout:
    """`peers` are runs from other stops of the sliders, which the limits must hold too."""

    def __init__(
        self, movie: Movie, recorder: Recorder, peers: Sequence[ShownRun], *, is_stacked: bool
    ) -> None:
        self._movie, self._recorder, self._peers = movie, recorder, peers
        self._is_stacked, self._style = is_stacked, movie.style
        self._figure = Figure(dpi=movie.chart.figure.dpi)
        self._cells: dict[Hashable, list[Box]] = {}
        self._kept: dict[Hashable, Kept] = {}
        self._recorded: dict[Artist, list[Mark]] = {}
        self.panels: list[Panel] = []
        """Those of the last scene."""

    def record(self, scene: Scene, moments: Sequence[Moment]) -> Recording:
        placed = self._place(scene)
        self.panels = []
        for part, cell in placed:
            self.panels.append(self._panel(scene, part, cell))
        self._show_additions()
        body = self._movie.chart.body
        no_header = Header(self._figure, body, HeaderLayout({}), self._style)
        for panel in self.panels:
            panel.schedule(moments)
        section = Section(no_header, self.panels)
        moving = set(section.separate_moving(moments[-1]))
        background = [mark for panel in self.panels for mark in self._background(panel, moving)]
        size = wide_size(self._movie)
        if self._is_stacked:
            size = STACKED_WIDTH * self._style.em, placed[0][1].box.top + _MARGIN * self._style.em
        return record_section(self._recorder, section, size, background, moments)

    def _place(self, scene: Scene) -> list[Placed]:
        em = self._style.em
        groups = tuple(panel_groups(scene, em))
        if groups not in self._cells and self._is_stacked:
            (squarest, flattest), width = _STACKED_SHAPES, (STACKED_WIDTH - 2 * _MARGIN) * em
            heights = [
                max(width / min(max(group.shape, squarest), flattest), 1.3 * group.least[1])
                for group in groups[::-1]
                for _ in range(group.count)
            ]
            stack = zip(accumulate(heights, initial=_MARGIN * em), heights, strict=False)
            self._cells[groups] = [Box(_MARGIN * em, y, width, own) for y, own in stack][::-1]
        elif groups not in self._cells:
            self._cells[groups] = arrange(groups, self._movie.chart.body)
        parts = [part for group in scene.groups for part in group]
        boxed = list(zip(parts, self._cells[groups], strict=True))
        # On a phone, the panel that has the title is often out of sight.
        return (
            [(part, Cell(box)) for part, box in boxed]
            if self._is_stacked
            else without_repeats(boxed)
        )

    def _panel(self, scene: Scene, part: Part, cell: Cell) -> Panel:
        view, share = part.view, part.share

        def drawn(kept: Kept, peers: Sequence[ShownRun]) -> Panel:
            own = replace(part, share=replace(share, peers=peers, kept=kept))
            before = () if self._is_stacked else self.panels
            return scene.draw_panel(own, kept.ax, self._style, cell, before)

        limits = view.limits_key(share.runs[0], scene.context)
        key = cell, limits, bool(share.title)
        kept = self._kept.get(key)
        if not kept or not kept.frame:  # a view that doesn't leave the framing to us gets new Axes
            ax = self._figure.add_axes((0, 0, 1, 1))
            self._figure.delaxes(ax)  # or the figure would hold on to every stop's
            if kept:
                return drawn(kept.moved_to(ax), share.peers)
            others = [own for own in self._peers if view.limits_key(own, scene.context) == limits]
            kept = Kept(ax)
            panel = drawn(kept, [*share.peers, *others])
            if self._peers and not kept.is_empty:
                self._kept[key] = kept
            if not (self._peers and kept.frame):
                return panel
        kept.clear()
        return drawn(kept, share.peers)

    def _show_additions(self) -> None:
        """Each panel gets those of the same view's panel in the figure that the user has."""
        waiting = list(zip(self._movie.section.panels, self._movie.additions, strict=True))
        for panel in self.panels:
            for at, (original, additions) in enumerate(waiting):
                if type(original.settings) is type(panel.settings):
                    additions.show_in(panel.ax)
                    del waiting[at]
                    break

    def _background(self, panel: Panel, moving: set[Artist]) -> list[Mark]:
        """What `Axes.draw` does, without drawing again what has lasted from another scene."""
        ax, lasting = panel.ax, panel.kept.lasting
        ax.apply_aspect()
        frame = [ax.patch, *ax.spines.values()] if ax.axison and ax.get_frame_on() else []
        left_out = {ax.patch, *ax.spines.values(), *moving}.difference(frame[1:])
        if not ax.axison:
            left_out |= {ax.xaxis, ax.yaxis}
        children = [child for child in ax.get_children() if child not in left_out]
        marks = []
        for artist in frame[:1] + sorted(children, key=Artist.get_zorder):
            own = self._recorded.get(artist) or self._recorder.record([artist])
            if artist in lasting:
                self._recorded[artist] = own
            marks += own
        return marks


def wide_size(movie: Movie) -> tuple[float, float]:
    """The chart without its title and header, which a page has as real text."""
    return 72 * movie.chart.figure.get_figwidth(), movie.chart.body.top


def own_recording(movie: Movie, recorder: Recorder, moments: Sequence[Moment]) -> Recording:
    """Of the movie's own chart, with whatever its user has done to it."""
    with movie.chart.showing(moments[-1:], moving=False) as figure:
        background = recorder.record([figure])
    return record_section(recorder, movie.section, wide_size(movie), background, moments)
