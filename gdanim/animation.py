"""A figure that can be saved, looked at frame by frame, or left to play in a notebook."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdanim.arrays import Bytes, rgb
from gdanim.descent.run import Run
from gdanim.descent.sliders import check_sliders
from gdanim.errors import GdanimError
from gdanim.export import outputs
from gdanim.export.files import check_writable
from gdanim.figure.settings import FigureSettings
from gdanim.spelling import option
from gdanim.views.settings import ViewSettings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from gdanim.rendering.movie import Movie


class Animation:
    """Made by `gdanim.animate`. Its length is its number of frames."""

    def __init__(self, runs: Sequence[Run], settings: FigureSettings, views: ViewSettings) -> None:
        # matplotlib loads only once something is to be drawn.
        from gdanim.rendering.editor import Editor
        from gdanim.rendering.movie import Movie
        from gdanim.rendering.scene import Scene

        self.runs = tuple(runs)
        if settings.slider and not all(run.optimizer for run in self.runs):
            raise GdanimError(f"{option('slider')} can't vary a replay, which is your own loop's")
        check_sliders(settings.slider, [(run.origin.problem, run.origin.method) for run in runs])
        self._editor = Editor(Movie(Scene(self.runs, settings, views)))

    @property
    def _movie(self) -> "Movie":
        return self._editor.movie

    @property
    def axes(self) -> "dict[str, Axes]":
        """Each panel's matplotlib Axes, by its view's name. What you add shows in every format.

        A view's later panels are "fit 2", "fit 3" and so on.
        """
        return self._editor.lend_axes()

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._movie.size

    @property
    def alt_text(self) -> str:
        """A description for those who can't see the figure, from the runs' own numbers."""
        return self._movie.alt_text

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write each file in the format of its ending, from one drawing pass."""
        if not paths:
            raise GdanimError("save needs a file name")
        checked = outputs.Outputs.pick({"output": [Path(path) for path in paths]}).output
        outputs.check_formats(checked, self._movie.settings)
        sources = [run.objective.data.file for run in self.runs if run.objective.data]
        check_writable(checked, filter(None, sources))
        outputs.save(self._editor.current(), checked)

    def frame(self, index: int) -> Bytes:
        """One frame as an RGB array. Negative indices count from the end."""
        if not -len(self) <= index < len(self):
            raise IndexError(f"frame {index} is out of range: there are {len(self)}")
        movie = self._editor.current()
        with movie.style.applied():
            return rgb(movie.pixels(index)).copy()

    def __len__(self) -> int:
        return self._movie.settings.frames

    def __repr__(self) -> str:
        return self.alt_text

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # Quarto and nbconvert ignore GIFs. They take the HTML, or the PNG for paper.
        from gdanim.export import player, still

        movie = self._editor.current()
        with movie.style.applied():
            png = still.png(movie)
            page = player.fragment(movie, png)
        bundle = {"text/html": page, "image/png": png, "text/plain": repr(self)}
        return bundle, {"image/png": {"alt": self.alt_text}}
