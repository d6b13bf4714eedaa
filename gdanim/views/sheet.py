"""The figure as a sheet of paper measured in points, for all that lies outside the axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from gdanim.views.lettering import Font, LiveText
from gdanim.views.style import Style

AnyArtist = TypeVar("AnyArtist", bound=Artist)


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    def inset(self, left: float = 0, bottom: float = 0, right: float = 0, top: float = 0) -> "Box":
        width, height = self.width - left - right, self.height - bottom - top
        return Box(self.left + left, self.bottom + bottom, max(width, 1), max(height, 1))

    def grid(self, columns: int, rows: int) -> list["Box"]:
        """Equal cells, in reading order."""
        width, height = self.width / columns, self.height / rows
        return [
            Box(self.left + column * width, self.top - (row + 1) * height, width, height)
            for row in range(rows)
            for column in range(columns)
        ]


class Sheet:
    def __init__(self, size: tuple[int, int], pixels_per_point: float, style: Style) -> None:
        self.style = style
        self.box = Box(0, 0, size[0] / pixels_per_point, size[1] / pixels_per_point)
        # A hair over the size, because matplotlib truncates inches × dpi to whole pixels.
        inches = (self.box.width / 72 + 1e-9, self.box.height / 72 + 1e-9)
        self.figure = Figure(figsize=inches, dpi=72 * pixels_per_point)
        self.points = Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans
        self.font, self.bold = Font(), Font(bold=True)

    def fractions(self, box: Box) -> tuple[float, float, float, float]:
        width, height = self.box.width, self.box.height
        return box.left / width, box.bottom / height, box.width / width, box.height / height

    def write(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        room: float,
        *,
        bold: bool = False,
        **how: Any,
    ) -> Text:
        """Fixed text on the baseline y, no wider than `room`."""
        font = self.bold if bold else self.font
        text, size = font.fit(text, size, room)
        return self.figure.text(
            x, y, text, size=size, weight=font.weight, transform=self.points, **how
        )

    def rule(self, x: Sequence[float], y: Sequence[float], **how: Any) -> None:
        self.figure.add_artist(Line2D(x, y, transform=self.points, **how))

    def live_text(self, x: float, y: float, *, bold: bool = False, **how: Any) -> LiveText:
        return self.loose(
            LiveText(x, y, self.bold if bold else self.font, transform=self.points, **how)
        )

    def loose(self, artist: AnyArtist) -> AnyArtist:
        """Ready an artist that moves. It is no child of the figure, so no background holds it."""
        artist.set_figure(self.figure)
        return artist
