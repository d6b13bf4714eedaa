"""How recorded marks are painted, in the terms of a browser's canvas."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, cast

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Transform

from gdanim.rendering.web.path_data import path_data

_CAPS = {"projecting": "square"}


class Table(list[Any]):
    """Entries that marks refer to by number, each made only once."""

    def __init__(self) -> None:
        super().__init__()
        self._numbers: dict[Hashable, int] = {}

    def number(self, key: Hashable, make: Callable[[], Any]) -> int:
        if (number := self._numbers.get(key)) is None:
            self.append(make())
            number = self._numbers[key] = len(self) - 1
        return number


class Styles(Table):
    def __init__(self, units_per_point: float, units_per_pixel: float) -> None:
        super().__init__()
        self._units_per_point, self._units_per_pixel = units_per_point, units_per_pixel

    def of(self, style: dict[str, Any]) -> int:
        return self.number(tuple(style.items()), lambda: style)

    def painting(
        self, gc: GraphicsContextBase, face: Any, matrix: tuple[float, float] | None = None
    ) -> int:
        style: dict[str, Any] = self.clips(gc)
        if matrix:
            style["matrix"] = matrix
        if face is not None:
            has_alpha = len(face) == 4 and not gc.get_forced_alpha()
            style["fill"] = css_colour((*face[:3], face[3] if has_alpha else gc.get_alpha()))
        if width := gc.get_linewidth():
            cap, scale = gc.get_capstyle(), self._units_per_point
            style |= {"stroke": css_colour(gc.get_rgb()), "width": round(width * scale, 1)}
            style |= {"cap": _CAPS.get(cap, cap), "join": gc.get_joinstyle()}
            offset, dashes = gc.get_dashes()
            if dashes is not None:
                style["dashes"] = tuple(round(scale * length, 1) for length in np.ravel(dashes))
                style["dashOffset"] = round(scale * offset)
        return self.of(style)

    def clips(self, gc: GraphicsContextBase) -> dict[str, Any]:
        clips: dict[str, Any] = {}
        if (box := gc.get_clip_rectangle()) is not None:
            clips["box"] = tuple(
                (box.get_points() * self._units_per_pixel).round().ravel().tolist()
            )
        path, transform = cast(tuple[Path | None, Transform], gc.get_clip_path())
        if path is not None:
            clips["clip"] = path_data(path, transform, self._units_per_pixel)
        return clips


@lru_cache(1024)
def css_colour(colour: Any) -> str:
    return to_hex(colour, keep_alpha=True)
