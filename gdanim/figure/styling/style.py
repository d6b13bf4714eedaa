"""A figure's colours, fonts and sizes.

Lengths are in points, and all follow from `em`, the size of an axis label.
"""

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import copy
from pathlib import Path
from typing import Any, Self

import matplotlib as mpl
import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_hex, to_rgb, to_rgba
from matplotlib.font_manager import FontProperties

from gdanim.arrays import Floats
from gdanim.errors import GdanimError, explaining
from gdanim.figure.styling import rc
from gdanim.figure.styling.fonts import BUNDLED, families_for
from gdanim.figure.styling.themes import THEMES
from gdanim.figure.styling.typeface import Typeface

SLIDE_EM = 15.0  # on a slide of 960 by 540 points, for which line widths are given
MARKERS = "osD^vPXph*"

_DASHES = [
    *((), (3, 1.3), (0.9, 1), (4, 1.1, 1, 1.1), (7, 1.5)),
    *((2.6, 1, 1, 1, 1, 1), (1.8, 1.8), (1, 2.4)),
]
# A style file chooses colours, strokes and fonts. Sizes, layout and saving stay gdanim's own.
_STYLE_KEYS = (
    *("figure.facecolor", "axes.facecolor", "axes.edgecolor", "axes.labelcolor", "axes.linewidth"),
    *("axes.prop_cycle", "axes.grid", "axes.spines.", "grid.", "lines.linewidth", "text.color"),
    *("font.family", "font.serif", "font.sans-serif", "font.monospace", "mathtext.fontset"),
    *(f"{axis}tick.{key}" for axis in "xy" for key in ("color", "labelcolor", "direction")),
)
_FIXED = {
    "axes.axisbelow": True,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # so that text is as wide as it was measured, at any dpi
    "pdf.fonttype": 42,
    "svg.hashsalt": "gdanim",
}
_font_log = logging.getLogger("matplotlib.font_manager")


class Style:
    """`overlay` holds the matplotlib settings to draw with; without any, the caller's own hold."""

    def __init__(self, overlay: Mapping[str, Any], user_text: str, paper: Any = None) -> None:
        self._overlay, self._has_all_glyphs = dict(overlay), True
        with self.applied():
            settings = mpl.rcParams
            self.paper = _opaque(settings["figure.facecolor"], "white")
            self.panel = _opaque(paper or settings["axes.facecolor"], self.paper)
            self.ink, self.muted = to_hex(settings["text.color"]), to_hex(settings["xtick.color"])
            self.border = to_hex(settings["axes.edgecolor"])
            self.em = FontProperties(size=settings["axes.labelsize"]).get_size_in_points()
            families, self._has_all_glyphs = families_for(user_text, settings["font.family"])
        with self.applied():
            self.regular, self.bold = Typeface(families), Typeface(families, "bold")

        self.is_dark = _is_dark(self.panel)
        own = overlay.get("axes.prop_cycle")
        self._colours = [to_hex(colour) for colour in own.by_key().get("color", ())] if own else []
        self.is_grey = {len(set(to_rgb(colour))) for colour in self._colours} == {1}
        self._theme = THEMES["dark" if self.is_dark else "print" if self.is_grey else "bw"]
        self._colours = self._colours or list(self._theme.colours)
        self._line_width = float(np.clip(overlay.get("lines.linewidth", 3), 1, 6))
        if "font.family" in overlay:
            self._overlay["font.family"] = families
            self._overlay |= {"figure.facecolor": self.paper, "axes.facecolor": self.panel}

    @classmethod
    def of_theme(cls, theme: str | Path, user_text: str) -> Self:
        return cls(rc.on_defaults(_theme_settings(theme) | _FIXED), user_text)

    @classmethod
    def of_caller(cls, theme: str | Path | None, user_text: str, paper: Any) -> Self:
        """For drawing in someone else's figure: a theme lends only the colours of the runs."""
        cycle = rc.on_defaults(_theme_settings(theme))["axes.prop_cycle"] if theme else None
        return cls({"axes.prop_cycle": cycle} if cycle else {}, user_text, paper)

    def sized(self, em: float) -> Self:
        """The same style with labels of this size, and everything else in proportion."""
        other = copy(self)
        other.em = em
        sizes = {"font.size": other.small, "axes.labelsize": em, "axes.labelpad": 0.3 * em}
        sizes |= {
            key: other.unit * self._overlay[key] for key in ("axes.linewidth", "grid.linewidth")
        }
        for axis in ("xtick", "ytick"):
            sizes |= {f"{axis}.labelsize": other.small, f"{axis}.major.size": 0.22 * em}
            sizes |= {f"{axis}.major.pad": 0.2 * em, f"{axis}.major.width": 0.8 * other.unit}
        other._overlay = self._overlay | sizes
        return other

    def with_maths(self) -> Self:
        """For a user's own calls of matplotlib, in which $…$ is maths as usual."""
        other = copy(self)
        other._overlay = self._overlay | {"text.parse_math": True}
        return other

    def for_additions(self) -> Self:
        """For what a user adds to the Axes, where no line may pass for a run."""
        other = self.with_maths()
        other._overlay |= {
            "lines.linewidth": 1.5 * self.unit,
            "axes.titlesize": self.em,
            "axes.titleweight": "bold",
        }
        other._overlay |= {"lines.color": self.ink, "patch.edgecolor": self.ink}
        return other

    @contextmanager
    def applied(self) -> Iterator[None]:
        with rc.overlaid(self._overlay), ExitStack() as stack:
            if not self._has_all_glyphs:
                # The user has had one notice of missing glyphs, and needs none of a missing bold.
                stack.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
                stack.callback(_font_log.setLevel, _font_log.level)
                _font_log.setLevel(logging.ERROR)
            yield

    @property
    def unit(self) -> float:
        """What a point on a slide comes to here."""
        return self.em / SLIDE_EM

    @property
    def small(self) -> float:
        """The size of ticks and notes."""
        return 0.88 * self.em

    @property
    def line_width(self) -> float:
        return self._line_width * self.unit

    def face(self, bold: bool) -> Typeface:
        return self.bold if bold else self.regular

    def colour(self, index: int) -> str:
        return self._colours[index % len(self._colours)]

    @property
    def held_out(self) -> str:
        """The colour of validation rows, and of their loss."""
        return self.class_colour(0)

    @property
    def landscape_line(self) -> str:
        """The colour of a landscape of one dimension."""
        return self.tint(self.ink, 0.35) if self.is_grey else self.tint(self.class_colour(0), 0.55)

    def class_colour(self, index: int) -> str:
        return self._theme.classes[index % len(self._theme.classes)]

    def dashes(self, index: int) -> tuple[float, ...]:
        """Lines are solid, unless colour can't tell them apart."""
        return _DASHES[(index if self.is_grey else index // len(self._colours)) % len(_DASHES)]

    def heights(self) -> Colormap:
        return LinearSegmentedColormap.from_list("heights", self._theme.heights)

    def tint(self, colour: Any, strength: float) -> str:
        """The colour, faded towards the panel's."""
        return mix(colour, self.panel, strength)


def mix(colour: Any, background: Any, strength: float) -> str:
    pairs = zip(to_rgb(colour), to_rgb(background), strict=True)
    red, green, blue = (min(strength * own + (1 - strength) * other, 1) for own, other in pairs)
    return to_hex((red, green, blue))


def contrasting(colours: Floats) -> str:
    """Black or white, whichever stands out on these rows of RGBA."""
    return "black" if colours[:, :3].mean() > 0.5 else "white"


def _is_dark(colour: Any) -> bool:
    return sum(to_rgb(colour)) < 1.5


def _opaque(colour: Any, background: str) -> str:
    return mix(colour, background, to_rgba(colour)[3])


def _theme_settings(theme: str | Path) -> dict[str, Any]:
    if isinstance(theme, str):
        return THEMES[theme].rc() | {"font.family": [BUNDLED]}
    try:
        with explaining("read", theme):
            # Resolved, because matplotlib would fetch a name that looks like a web address.
            own = mpl.rc_params_from_file(theme.resolve(), True, use_default_template=False)
    except GdanimError:
        raise
    except ValueError as error:
        raise GdanimError(f"{theme} is not a valid style file: {error}") from error
    is_dark = _is_dark(own.get("axes.facecolor", own.get("figure.facecolor", "white")))
    base = THEMES["dark" if is_dark else "bw"].rc()
    return base | {key: own[key] for key in own if key.startswith(_STYLE_KEYS)}
