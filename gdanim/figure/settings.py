"""The settings of a figure as a whole, and those that every panel takes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gdanim import limits
from gdanim.checks import (
    between,
    finite,
    name_or_file,
    one_of,
    positive,
    several,
    switch,
    text,
    whole,
    word_or,
)
from gdanim.data.dates import decimal_years
from gdanim.descent.sliders import Slider, sliders
from gdanim.errors import GdanimError, unknown
from gdanim.figure.styling.themes import THEMES
from gdanim.phrases import quoted
from gdanim.settings import Settings, choice, setting
from gdanim.spelling import option
from gdanim.text.languages import LANGUAGES
from gdanim.text.notations import NOTATIONS, check_notation

READOUTS = ("iteration", "equation", "loss", "rate")
PRINT_DPI = 300
PRINT_EM = 9.0  # in points
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_SIZE = re.compile(r"([^a-z]+?) *(in|cm|mm|px)? *[x×] *([^a-z]+?) *(in|cm|mm|px)?")


class Size(NamedTuple):
    width: float
    height: float
    unit: str = "px"

    @property
    def inches(self) -> tuple[float, float] | None:
        per_inch = _PER_INCH.get(self.unit)
        return (self.width / per_inch, self.height / per_inch) if per_inch else None

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = (PRINT_DPI * side for side in self.inches) if self.inches else self[:2]
        return round(width), round(height)


DEFAULT_SIZE = Size(896, 504)  # the largest at which the default figure's GIF is under 450 kB
SCALES = ("linear", "log")  # of an axis


def _size(value: Any) -> Size:
    if isinstance(value, str) and (found := _SIZE.fullmatch(value.strip().lower())):
        if found[2] not in (None, found[4]):
            raise GdanimError("takes one unit, at the end, as in 8.5x6cm")
        value = Size(positive(found[1]), positive(found[3]), found[4] or "px")
    if isinstance(value, Size) and value.inches:
        if min(value.pixels) < limits.SMALLEST_SIDE or max(value.pixels) > limits.LARGEST_SIDE:
            low, high = (
                side / PRINT_DPI * _PER_INCH[value.unit]
                for side in (limits.SMALLEST_SIDE, limits.LARGEST_SIDE)
            )
            raise GdanimError(f"each side must be from {low:.4g} to {high:.4g} {value.unit}")
        return value
    if isinstance(value, Size):
        value = value.width, value.height
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise GdanimError(
            f"must be a width and a height such as 1280x720 or 8.5x6cm, not {quoted(value)}"
        )
    return Size(*map(whole(limits.SMALLEST_SIDE, limits.LARGEST_SIDE), value))


def _parameters(value: Any) -> tuple[str, ...]:
    is_list = isinstance(value, list | tuple) and len(value) > 1  # a column's name may hold a comma
    names: tuple[str, ...] = tuple(map(text, value)) if is_list else several(text)(value)
    if len(names) > 2:
        raise GdanimError(f"takes two parameters, or one for the cost view, not {len(names)}")
    return names


def _theme(value: Any) -> Any:
    theme = name_or_file(THEMES)(value)
    if isinstance(theme, Path) and theme.suffix.lower() != ".mplstyle":
        raise unknown("theme", value, [*THEMES, "FILE.mplstyle"])
    return theme


def _readout(value: Any) -> tuple[str, ...]:
    names: tuple[str, ...] = several(one_of("readout", (*READOUTS, "none")))(value)
    if "none" in names and len(names) > 1:
        raise GdanimError("none can't go with other readouts")
    return names


def _limit(value: Any) -> float:
    """An axis of dates counts in years."""
    if moment := re.match(r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?|$)", str(value).strip()):
        with suppress(ValueError):
            return float(decimal_years(np.array([moment[0]], "datetime64[us]"))[0])
    return finite(value)


def _limits(value: Any) -> tuple[float, float]:
    ends = several(_limit)(value)
    if len(ends) != 2 or not -1e150 < ends[0] < ends[1] - 1e-13 * abs(ends[1]) < 1e150:
        raise GdanimError(f"must be two numbers, the lower first, not {quoted(value)}")
    return ends[0], ends[1]


@dataclass(frozen=True)
class FigureSettings(Settings):
    title: str = setting("", text, "TEXT", "A title above the panels. It may hold $maths$.")
    xlabel: str = setting("", text, "TEXT", "The fit panel's horizontal label, or the first's.")
    ylabel: str = setting("", text, "TEXT", "Its vertical label.")
    units: str | None = choice(
        None,
        "units",
        ("scaled", "original"),
        "Of the data, the equation and the loss",
        for_data=True,
    )
    residuals: bool = setting(False, switch, None, "Join each point to the fit.", for_data=True)
    facet: bool = setting(False, switch, None, "One set of panels for each run.")
    parameters: tuple[str, ...] | None = setting(
        None,
        _parameters,
        "A,B",
        "The two parameters of contour, surface and step, or the one of cost, by name.",
        repeats=True,
    )
    size: Size | None = setting(
        None, _size, "WxH", "In pixels, or in in, cm or mm, as in 8.5x6cm. By default 896x504."
    )
    font_size: float | None = setting(
        None, between(3, 72), "PT", "The size of axis labels; other text follows."
    )
    theme: str | Path = setting(
        "bw", _theme, "NAME|FILE", f"A .mplstyle file, or: {', '.join(THEMES)}."
    )
    lang: str = choice("en", "language", LANGUAGES, "The figure's language")
    notation: str = setting(
        "beta",
        check_notation,
        "NAME|P,R,L[,M]",
        f"{', '.join(NOTATIONS)}, or symbols for parameters, rate, loss and any momentum, "
        "such as w,eta,J.",
    )
    readout: tuple[str, ...] | None = setting(
        None, _readout, "A,B|none", f"What the header prints: {', '.join(READOUTS)}."
    )
    frames: int = setting(200, whole(2, limits.FRAMES), "N", "The file lasts frames / fps + pause.")
    fps: int = setting(25, whole(1, limits.FPS), "N", "Frames each second.")
    pause: float = setting(2, between(0, limits.PAUSE_SECONDS), "S", "Seconds to hold the end.")
    no_loop: bool = setting(False, switch, None, "The GIF plays once.")
    still: int | str | None = setting(
        None,
        word_or(["last"], whole(0, limits.ITERATIONS)),
        "N|last",
        "PNG, SVG and PDF show this one iteration.",
    )
    strip: bool = setting(False, switch, None, "A still shows the --at iterations side by side.")
    slider: tuple[Slider, ...] = setting(
        (),
        sliders,
        "NAME=VALUES|init",
        "In HTML, a slider over A,B,... or LOW..HIGH[:STOPS]. With init, a click picks the start.",
        repeats=True,
    )

    def __post_init__(self) -> None:
        if self.strip and self.still is not None:
            raise GdanimError(
                f"{option('still')} shows one iteration and {option('strip')} several"
            )


@dataclass(frozen=True, kw_only=True)
class PanelSettings(Settings):
    title: str = setting("", text, "TEXT", "A title above the panel.")
    xlabel: str = setting("", text, "TEXT", "The horizontal axis's label.")
    ylabel: str = setting("", text, "TEXT", "The vertical axis's label.")
    xlim: tuple[float, float] | None = setting(None, _limits, "LOW,HIGH", "The horizontal limits.")
    ylim: tuple[float, float] | None = setting(None, _limits, "LOW,HIGH", "The vertical limits.")
