"""The properties of a panel's Axes that a user has set, and the view's keys that they amount to."""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from operator import attrgetter
from typing import Any

from matplotlib.axes import Axes

from gdanim.errors import GdanimError
from gdanim.figure.labels.heading import BLANK_TITLE

# With the flag by which matplotlib tells those that came with a scale from a user's own.
_TICKERS = {
    "major_locator": "isDefault_majloc",
    "major_formatter": "isDefault_majfmt",
    "minor_locator": "isDefault_minloc",
    "minor_formatter": "isDefault_minfmt",
}
_TEXTS = ("title", "xaxis.label", "yaxis.label")
# In the order in which they are set: a scale brings its own ticks and limits.
_PROPERTIES = (
    *("facecolor", "aspect", "xscale", "yscale"),
    *(f"{side}axis.{ticker}" for side in "xy" for ticker in _TICKERS),
    *(f"{text}.{name}" for text in _TEXTS for name in ("text", "color", "fontproperties")),
    *("xlim", "ylim"),
)


class Edits:
    """Those since it was made, and the `earlier` ones, which it applies again."""

    def __init__(self, ax: Axes, earlier: Mapping[str, Any]) -> None:
        self._ax, self._left_title = ax, ax.get_title("left")
        self._drawn = self._properties()
        self._drawn |= {name: None for name in earlier if not _is_label(name, earlier[name])}
        apply(earlier, ax)

    def _properties(self) -> dict[str, Any]:
        now = {name: _method(self._ax, "get", name)() for name in _PROPERTIES}
        return now | {name: copy(now[name]) for name in now if name.endswith("fontproperties")}

    def changed(self) -> dict[str, Any]:
        now = self._properties()
        for side in "xy":
            for ticker, is_default in _TICKERS.items():
                if attrgetter(f"{side}axis.{is_default}")(self._ax):
                    del now[f"{side}axis.{ticker}"]
        return {name: value for name, value in now.items() if value != self._drawn[name]}

    def view_keys(self, declared: Collection[str]) -> dict[str, Any]:
        """Of those `declared`. A title in the middle stays as it is, and only gets room."""
        changed, keys = self.changed(), dict[str, Any]()
        if (left := self._ax.get_title("left")) != self._left_title:
            keys["title"] = left
        elif "title.text" in changed:
            keys["title"] = BLANK_TITLE
        for side in "xy":
            scale, limits = changed.get(f"{side}scale"), changed.get(f"{side}lim")
            keys[f"{side}label"] = changed.get(f"{side}axis.label.text")
            keys[f"{side}lim"] = limits and tuple(sorted(map(float, limits)))
            keys[f"{side}scale"] = scale if scale in ("linear", "log") else None
        return {name: value for name, value in keys.items() if value and name in declared}


def apply(changed: Mapping[str, Any], ax: Axes) -> None:
    """The axes' labels stay as the view has written them, unless the user wants none."""
    for name, value in changed.items():
        if not _is_label(name, value) and value != _method(ax, "get", name)():
            _method(ax, "set", name)(copy(value))  # a locator serves only one axis


def finish_text(changed: Mapping[str, Any], ax: Axes) -> None:
    """A user's title may hold maths, as do the ticks of matplotlib's own scales and formatters."""
    ax.title.set_parse_math(True)
    for side, axis in zip("xy", (ax.xaxis, ax.yaxis), strict=True):
        if changed.get(f"{side}scale") == "log" and min(axis.get_view_interval()) <= 0:
            raise GdanimError(f"a log axis can't reach down to 0. Call set_{side}lim too")
        if {f"{side}scale", f"{side}axis.major_formatter"} & changed.keys():
            for label in axis.get_ticklabels(which="both"):
                label.set_parse_math(True)


def _is_label(name: str, value: Any) -> bool:
    return name.endswith("label.text") and bool(value)


def _method(ax: Axes, verb: str, name: str) -> Callable[..., Any]:
    *owners, own = name.split(".")
    found: Callable[..., Any] = attrgetter(".".join([*owners, f"{verb}_{own}"]))(ax)
    return found
