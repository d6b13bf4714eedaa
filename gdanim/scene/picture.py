"""A laid-out figure: one stage for an animation, or several side by side for a strip."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from gdanim import limits
from gdanim.scene.header import MARGIN, HeaderLayout
from gdanim.scene.plan import Part, grid_shape
from gdanim.scene.stage import HEADING_HEIGHT, Stage
from gdanim.timeline import Moment
from gdanim.views.lettering import Font
from gdanim.views.sheet import Sheet
from gdanim.views.style import TITLE_TEXT, Style

# A panel's cell in points: as designed, and the least that holds its labels.
_CELL = (420.0, 385.0)
_LONE_CELL_WIDTH = 540.0
_LEAST_CELL = (350.0, 285.0)
_USUAL_PIXELS_PER_POINT = 8 / 7
_TITLE_HEIGHT = 31.0
_STRIP_COLUMNS = 6


class Layout:
    """The size of a picture and of its type, worked out before anything is drawn."""

    def __init__(
        self, style: Style, parts: Sequence[Part], iterations: Sequence[int], stages: int
    ) -> None:
        self.style, self.parts, self.stages = style, parts, stages
        self.header = HeaderLayout(style, iterations)
        look = style.look
        rows = math.ceil(stages / _STRIP_COLUMNS)
        self.stage_grid = math.ceil(stages / rows), rows
        shape = look.size[0] / (0.9 * look.size[1]) if look.size else None
        self.panel_grid = (1, len(parts)) if stages > 1 else grid_shape(parts, look, shape)

        columns = self.stage_grid[0] * self.panel_grid[0]
        width = max(columns * _CELL[0], _LONE_CELL_WIDTH)
        height = self._height(width, _CELL[1])
        usual = min(_USUAL_PIXELS_PER_POINT, limits.LARGEST_SIDE / max(width, height))
        self.size = look.size or (2 * int(width * usual / 2), 2 * int(height * usual / 2))

        wide, high = self.size
        scale = min(
            math.sqrt(wide * high / (columns * _CELL[0] * height)),
            wide / (columns * _LEAST_CELL[0]),
        )
        while scale * self._height(wide / scale, _LEAST_CELL[1]) > high:
            scale *= 0.98
        self.pixels_per_point = scale if look.size else usual

    def _height(self, width: float, cell_height: float) -> float:
        cell_height += HEADING_HEIGHT * any(part.heading for part in self.parts)
        stage = (
            self.header.arrange(width / self.stage_grid[0]).height
            + self.panel_grid[1] * cell_height
        )
        return _TITLE_HEIGHT * len(self.title_lines(width)) + self.stage_grid[1] * stage

    def title_lines(self, width: float) -> list[str]:
        title = self.style.look.title
        # Lines may run a little long, since text that doesn't fit is set smaller.
        lines = Font(bold=True).width(title, TITLE_TEXT) / (1.1 * (width - 2 * MARGIN))
        return textwrap.wrap(title, max(10, int(len(title) / max(lines, 1))))


class _Overlay(Artist):
    """Draws the moving artists when matplotlib draws the whole figure."""

    zorder = 100

    def __init__(self, artists: Sequence[tuple[Stage, Moment, Sequence[int]]]) -> None:
        super().__init__()
        self._shown = artists

    def draw(self, renderer: RendererBase) -> None:
        for stage, moment, traced in self._shown:
            for artist in stage.everything(moment, traced):
                artist.draw(renderer)


class Picture:
    """Make and use it while its style is applied."""

    def __init__(self, layout: Layout) -> None:
        sheet = Sheet(layout.size, layout.pixels_per_point, layout.style)
        box = sheet.box
        for line in layout.title_lines(box.width):
            room = box.width - 2 * MARGIN
            sheet.write(MARGIN, box.top - TITLE_TEXT - 5, line, TITLE_TEXT, room, bold=True)
            box = box.inset(top=_TITLE_HEIGHT)
        self.figure = sheet.figure
        self.stages = [
            Stage(sheet, cell, layout.parts, layout.panel_grid, layout.header)
            for cell in box.grid(*layout.stage_grid)[: layout.stages]
        ]

    @contextmanager
    def posed(self, moments: Sequence[Moment], traced: Sequence[int] = ()) -> Iterator[Figure]:
        """The whole figure, with each stage at its moment, ready for any backend to draw."""
        poses = [
            (stage, moment, traced) for stage, moment in zip(self.stages, moments, strict=True)
        ]
        overlay = self.figure.add_artist(_Overlay(poses))
        try:
            yield self.figure
        finally:
            overlay.remove()

    @contextmanager
    def without_background(self) -> Iterator[None]:
        fixed = self.figure.get_children()
        for artist in fixed:
            artist.set_visible(False)
        try:
            yield
        finally:
            for artist in fixed:
                artist.set_visible(True)
