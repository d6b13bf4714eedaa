"""A figure that can be saved, looked at frame by frame, or left to play in a notebook."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gdanim.arrays import Bytes, rgb
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.export import outputs
from gdanim.export.files import check_writable
from gdanim.views.look import Look


class Animation:
    """Made by `gdanim.animate`. Its length is its number of frames."""

    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        from gdanim.scene.film import Film  # matplotlib loads only once something is to be drawn

        self.runs = tuple(runs)
        self._film = Film(self.runs, look)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._film.size

    @property
    def alt_text(self) -> str:
        """A description for those who can't see the figure, from the runs' own numbers."""
        return self._film.alt_text

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write each file in the format of its ending, from one drawing pass."""
        if not paths:
            raise GdanimError("save needs a file name")
        checked = outputs.Outputs.pick({"output": [Path(path) for path in paths]}).output
        outputs.check_formats(checked, self._film.look)
        sources = [run.objective.data.file for run in self.runs if run.objective.data]
        check_writable(checked, filter(None, sources))
        outputs.save(self._film, checked)

    def frame(self, index: int) -> Bytes:
        """One frame as an RGB array. Negative indices count from the end."""
        if not -len(self) <= index < len(self):
            raise IndexError(f"frame {index} is out of range: there are {len(self)}")
        film = self._film
        with film.style.applied():
            return rgb(film.pixels(index)).copy()

    def __len__(self) -> int:
        return self._film.look.frames

    def __repr__(self) -> str:
        return self.alt_text

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # Quarto and nbconvert ignore GIFs. They take the HTML, or the PNG for paper.
        from gdanim.export import player, still

        with self._film.style.applied():
            png = still.png(self._film)
            page = player.fragment(self._film, png)
        bundle = {"text/html": page, "image/png": png, "text/plain": repr(self)}
        return bundle, {"image/png": {"alt": self.alt_text}}
