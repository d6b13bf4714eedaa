"""The settings that say what is drawn."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gdanim import limits
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import quoted
from gdanim.settings import (
    Settings,
    between,
    choice,
    name_or_file,
    one_of,
    setting,
    several,
    switch,
    text,
    whole,
)
from gdanim.views import VIEWS
from gdanim.views.languages import LANGUAGES
from gdanim.views.notations import NOTATIONS
from gdanim.views.themes import THEMES


def _size(value: Any) -> tuple[int, ...]:
    sides = value.lower().replace("×", "x").split("x") if isinstance(value, str) else value
    if not isinstance(sides, list | tuple) or len(sides) != 2:
        raise GdanimError(f"must be a width and a height such as 1280x720, not {quoted(value)}")
    return tuple(map(whole(limits.SMALLEST_SIDE, limits.LARGEST_SIDE), sides))


def _pair(value: Any) -> tuple[str, ...]:
    is_list = isinstance(value, list | tuple) and len(value) > 1  # a column's name may hold a comma
    names: tuple[str, ...] = tuple(map(text, value)) if is_list else several(text)(value)
    if len(names) != 2:
        raise GdanimError(f"needs two parameters, not {len(names)}")
    return names


def _theme(value: Any) -> Any:
    theme = name_or_file(THEMES)(value)
    if isinstance(theme, Path) and theme.suffix.lower() != ".mplstyle":
        raise unknown("theme", value, [*THEMES, "FILE.mplstyle"])
    return theme


@dataclass(frozen=True)
class Look(Settings):
    view: tuple[str, ...] | None = setting(
        None,
        several(one_of("view", VIEWS)),
        "A,B,...",
        f"The panels: {', '.join(VIEWS)}. By default, those that suit the problem.",
        repeats=True,
    )
    facet: bool = setting(False, switch, None, "One set of panels for each run.")
    residuals: bool = setting(False, switch, None, "Join each point to the fit.", for_data=True)
    parameters: tuple[str, str] | None = setting(
        None,
        _pair,
        "A,B",
        "The two parameters of contour and surface, by name.",
        repeats=True,
        for_data=True,
    )
    units: str = choice(
        "scaled", "units", ("scaled", "original"), "The fit panel's axes", for_data=True
    )
    size: tuple[int, int] | None = setting(None, _size, "WxH", "Exact pixels.")
    frames: int = setting(200, whole(2, limits.FRAMES), "N", "The file lasts frames / fps + pause.")
    fps: int = setting(25, whole(1, limits.FPS), "N", "Frames each second.")
    pause: float = setting(2, between(0, limits.PAUSE_SECONDS), "S", "Seconds to hold the end.")
    strip: bool = setting(False, switch, None, "PNG and SVG show the --at iterations side by side.")
    theme: str | Path = setting(
        "bw", _theme, "NAME|FILE", f"A .mplstyle file, or: {', '.join(THEMES)}."
    )
    lang: str = choice("en", "language", LANGUAGES, "The figure's language")
    notation: str = choice("beta", "notation", NOTATIONS, "The parameters' symbols")
    title: str = setting("", text, "TEXT", "A title above the panels.")
    xlabel: str = setting(
        "", text, "TEXT", "The fit panel's horizontal label, or else the first's."
    )
    ylabel: str = setting("", text, "TEXT", "Its vertical label.")
