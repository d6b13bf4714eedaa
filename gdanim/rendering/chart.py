"""A scene laid out on a matplotlib Figure: once for a movie, or several times for a strip."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from gdanim import limits
from gdanim.figure.axes.framed_axes import TITLE_HEIGHT
from gdanim.figure.labels.header import MARGIN, Header, HeaderLayout
from gdanim.figure.labels.readouts import header_readouts
from gdanim.figure.layout import Box, Group, arrange
from gdanim.figure.panel import Panel
from gdanim.figure.settings import DEFAULT_SIZE, PRINT_DPI, PRINT_EM, Size
from gdanim.figure.styling.style import SLIDE_EM
from gdanim.figure.timeline import Moment
from gdanim.rendering.plan import needs_legend
from gdanim.rendering.repeats import without_repeats
from gdanim.rendering.scene import Scene
from gdanim.rendering.section import Section
from gdanim.text.markup import Markup, typed

_SLIDE_AREA = 960 * 540  # in points: a figure sized in pixels counts as a slide of its own shape

_LEAST_EM_PIXELS = 14
_SMALLEST_EM_PIXELS = 2  # FreeType refuses text of under a pixel
_TITLE_SIZE, _TITLE_PITCH = 1.5, 1.9
_HEADER_SHARE = 0.16  # of the height, at most
_STRIP_COLUMNS = 6
_MOST_INDENT = 1.6  # in ems, by which one header may close in on the next
_STRIP_CELL = (480, 420)  # in pixels


class _ChartFigure(Figure):
    """A Figure that draws its chart's moving artists too, whoever saves it."""

    chart: "Chart"

    def draw(self, renderer: RendererBase) -> None:
        self.chart.draw(renderer)


class Chart:
    """Make it and draw it while the scene's style is applied.

    It takes over the Figure and the emptied Axes of a chart that it is `in_place_of`.
    """

    def __init__(
        self, scene: Scene, strip: Sequence[Moment] = (), in_place_of: "Chart | None" = None
    ) -> None:
        self.scene, settings, sections = scene, scene.settings, len(strip) or 1
        rows = math.ceil(sections / _STRIP_COLUMNS)
        self._grid, self._count = (math.ceil(sections / rows), rows), sections
        readouts = header_readouts(scene.context, needs_legend(scene.groups, scene.context))
        self._header = HeaderLayout.of(readouts, scene.style, strip or scene.sample_moments)

        size = settings.size or self._usual_size()
        self.size = width, height = size.pixels
        dpi = PRINT_DPI if size.inches else 72 * math.sqrt(width * height / _SLIDE_AREA)
        if sections > 1 and not settings.size:
            dpi = 96 * width / (self._grid[0] * _STRIP_CELL[0])
        inches = size.inches or (width / dpi, height / dpi)
        self._box = Box(0, 0, 72 * inches[0], 72 * inches[1])
        em = settings.font_size or self._readable_em(dpi, bool(size.inches))
        section = self._section_boxes(em)[0]
        if sections == 1 or settings.size:
            self._header = self._header.within(section.width, _HEADER_SHARE * section.height, em)
        em = settings.font_size or self._fitting_em(em)
        self.style = scene.style.sized(max(em, _SMALLEST_EM_PIXELS * 72 / dpi))

        with self.style.applied():
            self.figure, self._spare_axes = self._blank(inches, dpi, in_place_of)
            self.figure.chart, others = self, set(self.figure.get_children())
            self._write_title()
            boxes, columns = self._section_boxes(self.style.em), self._grid[0]
            self.sections = [
                section
                for first in range(0, sections, columns)
                for section in self._sections(boxes[first : first + columns])
            ]
        self.own: list[Artist] = [
            own for own in (*self.figure.texts, *self.figure.artists) if own not in others
        ]
        self.moments: Sequence[Moment] = [Moment(scene.recorded[-1])] * sections
        """What the Figure shows when it is drawn whole."""
        self._layers = (True, True)

    @staticmethod
    def _blank(
        inches: tuple[float, float], dpi: float, old: "Chart | None"
    ) -> tuple[_ChartFigure, list[Axes]]:
        if not old:
            # A hair over the size, because matplotlib truncates inches × dpi to whole pixels.
            return _ChartFigure(figsize=(inches[0] + 1e-9, inches[1] + 1e-9), dpi=dpi), []
        for artist in old.own:
            artist.remove()
        return old.figure, [panel.ax for section in old.sections for panel in section.panels]

    def _usual_size(self) -> Size:
        if self._count == 1:
            return DEFAULT_SIZE
        panels = sum(map(len, self.scene.groups))
        width = self._grid[0] * _STRIP_CELL[0]
        header, title = 70, 40 if self.scene.settings.title else 0
        height = self._grid[1] * (_STRIP_CELL[1] * panels**0.85 + header) + title
        share = min(1, limits.LARGEST_SIDE / height)
        return Size(round(share * width), round(share * height))

    def _readable_em(self, dpi: float, is_physical: bool) -> float:
        """From the back row, or on paper."""
        area = self._box.width * self._box.height
        em = max(
            SLIDE_EM * math.sqrt(area / _SLIDE_AREA),
            min(self._box.height / 40, self._box.width / 27),
        )
        if self._count > 1:
            em = min(em, self._box.width / self._grid[0] / 24)
        return max(em, PRINT_EM if is_physical else _LEAST_EM_PIXELS * 72 / dpi)

    def _fitting_em(self, em: float) -> float:
        """As near to this as the panels have room for."""
        while True:
            cells = self._cells(self._section_boxes(em)[0], em)
            groups = [group for group in panel_groups(self.scene, em) for _ in range(group.count)]
            share = min(map(Group.fill, groups, cells))
            if share >= 0.99:
                return em
            em *= max(share, 0.85)

    def _title_lines(self, em: float) -> list[str]:
        room = self._box.width - 2 * MARGIN * em
        # Lines may run a little long, since text that doesn't fit is set smaller.
        return self.scene.style.bold.wrap(
            typed(self.scene.settings.title), _TITLE_SIZE * em, 1.12 * room, 5
        )

    def _write_title(self) -> None:
        style, em, lines = self.style, self.style.em, self._title_lines(self.style.em)
        room = self._box.width - 2 * MARGIN * em
        size = min((style.bold.fit(line, _TITLE_SIZE * em, room)[1] for line in lines), default=0)
        points = Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans
        for number, line in enumerate(lines, 1):
            text, _ = style.bold.fit(line, size, room, least=0.99)
            y = self._box.top - (_TITLE_PITCH * number + 0.1) * em
            self.figure.text(
                MARGIN * em,
                y,
                text,
                size=size,
                weight="bold",
                transform=points,
                parse_math=isinstance(text, Markup),
            )

    def _section_boxes(self, em: float) -> list[Box]:
        lines = len(self._title_lines(em))
        below = self._box.inset(top=(_TITLE_PITCH * lines + 0.3 * bool(lines)) * em)
        return below.grid(*self._grid)[: self._count]

    def _body(self, box: Box, em: float) -> Box:
        gap = 0.35 if any(map(self.scene.has_titles, self.scene.views)) else 0.1
        return box.inset(
            0.2 * em, 0.15 * em, 0.1 * em, self._header.height(box.width, em) + gap * em
        )

    @property
    def body(self) -> Box:
        """The room of the first section's panels."""
        return self._body(self._section_boxes(self.style.em)[0], self.style.em)

    def _cells(self, box: Box, em: float) -> list[Box]:
        body, groups = self._body(box, em), panel_groups(self.scene, em)
        if self._count > 1:
            return body.split(
                [group.area**0.6 for group in groups for _ in range(group.count)], across=False
            )
        return arrange(groups, body)

    def _sections(self, row: Sequence[Box]) -> list[Section]:
        """Those that stand side by side, and so need their axes named only once."""
        parts = [part for group in self.scene.groups for part in group]
        boxed = [
            own for box in row for own in zip(parts, self._cells(box, self.style.em), strict=True)
        ]
        panels: list[Panel] = []
        for part, cell in without_repeats(boxed):
            ax = self._spare_axes.pop(0) if self._spare_axes else self.figure.add_axes((0, 0, 1, 1))
            panels.append(self.scene.draw_panel(part, ax, self.style, cell, panels))
        sections: list[Section] = []
        em, indent = self.style.em, 0.0
        for at, box in reversed(list(enumerate(row))):
            own = panels[at * len(parts) : (at + 1) * len(parts)]
            # A header starts above its Axes, which have moved over for the labels that they share.
            wanted = own[0].ax.bbox.x0 * 72 / self.figure.dpi - box.left - MARGIN * em
            indent = min(max(wanted, -MARGIN * em), indent + _MOST_INDENT * em)
            indented = replace(box, left=box.left + indent * (len(row) > 1))
            sections.append(Section(Header(self.figure, indented, self._header, self.style), own))
        return sections[::-1]

    @contextmanager
    def showing(
        self, moments: Sequence[Moment], *, fixed: bool = True, moving: bool = True
    ) -> Iterator[Figure]:
        """The Figure with each section at its moment, ready for any backend to draw."""
        before = self.moments, self._layers
        self.moments, self._layers = moments, (fixed, moving)
        try:
            yield self.figure
        finally:
            self.moments, self._layers = before

    def draw(self, renderer: RendererBase) -> None:
        fixed, moving = self._layers
        with self.style.applied():
            posed = list(zip(self.sections, self.moments, strict=True))
            left_out = [
                artist for section, moment in posed for artist in section.separate_moving(moment)
            ]
            if fixed:
                with _hidden(left_out):
                    Figure.draw(self.figure, renderer)
            for section, moment in posed if moving else ():
                for artist in section.everything(moment):
                    artist.draw(renderer)


def panel_groups(scene: Scene, em: float) -> list[Group]:
    groups = []
    for parts in scene.groups:
        view = parts[0].view
        runs = [shown for part in parts for shown in part.share.runs]
        area, shape, width, height, margin = view.shared_room(runs)
        height += TITLE_HEIGHT * scene.has_titles(view)
        groups.append(Group(len(parts), area, shape, (em * width, em * height), em * margin))
    return groups


@contextmanager
def _hidden(artists: Sequence[Artist]) -> Iterator[None]:
    shown = [artist for artist in artists if artist.get_visible()]
    for artist in shown:
        artist.set_visible(False)
    try:
        yield
    finally:
        for artist in shown:
            artist.set_visible(True)
