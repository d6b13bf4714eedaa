"""A figure's colours and strokes, kept apart from the caller's own matplotlib settings.

Lengths are in points. The scene picks the dpi, so that everything scales with the figure.
"""

import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_hex, to_rgb, to_rgba

from gdanim.descent.run import Run
from gdanim.errors import GdanimError, explaining
from gdanim.problems.objective import Objective
from gdanim.views.fonts import BUNDLED, families_for
from gdanim.views.look import Look
from gdanim.views.subjects import Subject, subject_of
from gdanim.views.themes import THEMES
from gdanim.views.wording import Wording

SMALL_TEXT = 14.0
LABEL_TEXT = 16.0
LARGE_TEXT = 20.0
TITLE_TEXT = 23.0

_DASHES = [
    (),
    (3.2, 1.4),
    (1, 1.1),
    (4, 1.2, 1, 1.2),
    (7, 1.6),
    (2.6, 1, 1, 1, 1, 1),
    (2, 2),
    (1, 2.4),
]
_MARKERS = "osD^vPXp"
_GROUND = "#4F7396"

# A style file chooses colours, strokes and fonts. Sizes, layout and saving stay gdanim's own.
_STYLE_KEYS = (
    *("figure.facecolor", "axes.facecolor", "axes.edgecolor", "axes.labelcolor", "axes.linewidth"),
    *("axes.prop_cycle", "axes.grid", "axes.spines.", "grid.", "lines.linewidth", "text.color"),
    *("font.family", "font.serif", "font.sans-serif", "font.monospace"),
    *(f"{axis}tick.{key}" for axis in "xy" for key in ("color", "labelcolor", "direction")),
)
_FIXED = {
    "axes.axisbelow": True,
    "font.size": SMALL_TEXT,
    "axes.labelsize": LABEL_TEXT,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "gdanim",
}
_font_log = logging.getLogger("matplotlib.font_manager")
_rc_lock = threading.RLock()  # rcParams is one dict for the whole process


@dataclass(frozen=True)
class Actor:
    """A run as a figure shows it."""

    run: Run
    label: str
    colour: str
    dashes: tuple[float, ...]
    marker: str

    @property
    def linestyle(self) -> Any:
        return (0, self.dashes) if self.dashes else "-"


class Style:
    def __init__(self, look: Look, runs: Sequence[Run]) -> None:
        self.look, self.say = look, Wording(look)
        defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
        self._rc: dict[Any, Any] = defaults | _theme(look.theme) | _FIXED
        labels = self.say.run_labels(runs)
        with self.applied():
            rc = mpl.rcParams
            self.paper = _opaque(rc["figure.facecolor"], "white")
            self.panel = _opaque(rc["axes.facecolor"], self.paper)
            self.ink, self.muted = to_hex(rc["text.color"]), to_hex(rc["xtick.color"])
            self.stroke = float(np.clip(rc["lines.linewidth"], 1, 6))
            cycle = rc["axes.prop_cycle"].by_key().get("color", [self.ink])
            self._colours = [to_hex(colour) for colour in cycle]
            user_text = "".join([look.title, look.xlabel, look.ylabel, *labels, *map(_names, runs)])
            self._rc["font.family"] = families_for(user_text, rc["font.family"])
            self._rc |= {"figure.facecolor": self.paper, "axes.facecolor": self.panel}
        self.actors = [
            Actor(run, label, self.colour(index), self.dashes(index), _MARKERS[index])
            for index, (run, label) in enumerate(zip(runs, labels, strict=True))
        ]

    def subject(self, objective: Objective) -> Subject:
        return subject_of(objective, self.say, self.look.units)

    @contextmanager
    def applied(self) -> Iterator[None]:
        with _rc_lock, mpl.rc_context(self._rc), warnings.catch_warnings(), ExitStack() as stack:
            # The user has had one notice of missing glyphs.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            # A fallback font seldom has a bold face, and matplotlib would log that for each label.
            stack.callback(_font_log.setLevel, _font_log.level)
            _font_log.setLevel(logging.ERROR)
            yield

    def colour(self, index: int) -> str:
        return self._colours[index % len(self._colours)]

    def dashes(self, index: int) -> tuple[float, ...]:
        return _DASHES[index % len(_DASHES)]

    def tint(self, colour: str, strength: float) -> str:
        """The colour, faded towards the panel's."""
        return _mix(colour, self.panel, strength)

    def shade(self, depth: float) -> str:
        """The colour of low ground, from the panel's own at depth 0. Greys stay grey."""
        is_grey = all(len(set(to_rgb(colour))) == 1 for colour in self._colours)
        return self.tint(self.muted if is_grey else _GROUND, 0.26 * depth)


def _mix(colour: Any, ground: Any, strength: float) -> str:
    red, green, blue = strength * np.array(to_rgb(colour)) + (1 - strength) * np.array(
        to_rgb(ground)
    )
    return to_hex((min(red, 1), min(green, 1), min(blue, 1)))


def _opaque(colour: Any, ground: str) -> str:
    return _mix(colour, ground, to_rgba(colour)[3])


def _names(run: Run) -> str:
    data = run.objective.data
    return "".join([*data.x_names, data.y_name, *(data.classes or ())]) if data else ""


def _theme(theme: str | Path) -> dict[str, Any]:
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
    return THEMES["bw"].rc() | {key: own[key] for key in own if key.startswith(_STYLE_KEYS)}
