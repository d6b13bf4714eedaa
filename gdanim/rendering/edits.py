"""The properties of a panel's Axes that a user has set, and the view's keys that they amount to."""

from collections.abc import Collection, Mapping
from copy import copy
from operator import attrgetter
from typing import Any

from matplotlib.axes import Axes

# With the flag by which matplotlib tells those that came with a scale from a user's own.
_TICKERS = {
    "major_locator": "isDefault_majloc",
    "major_formatter": "isDefault_majfmt",
    "minor_locator": "isDefault_minloc",
    "minor_formatter": "isDefault_minfmt",
}
_OF_AN_AXIS = (
    *_TICKERS,
    *("tick_params", "label_position", "ticklabel.rotation", "ticklabel.horizontalalignment"),
)
_OF_A_TEXT = ("text", "color", "fontproperties", "rotation")
_TITLES = ("title", "_left_title", "_right_title")  # matplotlib has no other way to the last two
_TEXTS = (*_TITLES, "xaxis.label", "yaxis.label")
_SPINES = [f"spines.{side}" for side in ("left", "right", "top", "bottom")]
# In the order in which they are set: a scale brings its own ticks and limits.
_PROPERTIES = (
    *("facecolor", "aspect", "xscale", "yscale"),
    *(f"{own}.{name}" for own in _SPINES for name in ("visible", "edgecolor", "linewidth")),
    *(f"{own}.position" for own in _SPINES),
    *(f"{side}axis.{name}" for side in "xy" for name in _OF_AN_AXIS),
    *(f"{text}.{name}" for text in _TEXTS for name in _OF_A_TEXT),
    *("xlim", "ylim"),
)


class Edits:
    """Those since it was made, and the `earlier` ones, which it applies again."""

    def __init__(self, ax: Axes, earlier: Mapping[str, Any]) -> None:
        self._ax = ax
        self._drawn = {name: _get(ax, name) for name in _PROPERTIES}
        for name, value in earlier.items():
            if isinstance(value, dict):
                self._drawn[name] |= dict.fromkeys(value)
            elif not _is_label(name, value):
                self._drawn[name] = None
        apply(earlier, ax)

    def changed(self) -> dict[str, Any]:
        now = {name: _get(self._ax, name) for name in _PROPERTIES}
        for side in "xy":
            for ticker, is_default in _TICKERS.items():
                if attrgetter(f"{side}axis.{is_default}")(self._ax):
                    del now[f"{side}axis.{ticker}"]
        changed = {name: value for name, value in now.items() if value != self._drawn[name]}
        for name in {"xaxis.tick_params", "yaxis.tick_params"} & changed.keys():
            drawn = self._drawn[name]
            changed[name] = {key: own for key, own in now[name].items() if own != drawn.get(key)}
        return changed

    def titles(self) -> list[str]:
        """The places of those that the user has set."""
        changed, places = self.changed(), ("center", "left", "right")
        return [at for at, own in zip(places, _TITLES, strict=True) if changed.get(f"{own}.text")]

    def view_keys(self, declared: Collection[str]) -> dict[str, Any]:
        """Of those that are `declared`."""
        changed, keys = self.changed(), {}
        for side in "xy":
            scale, limits = changed.get(f"{side}scale"), changed.get(f"{side}lim")
            keys[f"{side}label"] = changed.get(f"{side}axis.label.text")
            keys[f"{side}lim"] = limits and tuple(sorted(map(float, limits)))
            keys[f"{side}scale"] = scale and ("log" if scale == "log" else "linear")
        return {name: value for name, value in keys.items() if value and name in declared}


def apply(changed: Mapping[str, Any], ax: Axes) -> None:
    """The axes' labels stay as the view has written them, unless the user wants none."""
    for name, value in changed.items():
        own = name.rpartition(".")[2]
        if _is_label(name, value) or value == _get(ax, name):
            continue
        for owner in _owners(ax, name):
            setter = getattr(owner, f"set_{own}")
            if isinstance(value, dict):
                setter(**value)
            else:  # a locator serves only one axis
                setter(copy(value) if own in _TICKERS else value)


def _is_label(name: str, value: Any) -> bool:
    return name.endswith(".label.text") and bool(value)


def _get(ax: Axes, name: str) -> Any:
    own = name.rpartition(".")[2]
    value = getattr(_owners(ax, name)[0], f"get_{own}")()
    return copy(value) if own == "fontproperties" else value


def _owners(ax: Axes, name: str) -> list[Any]:
    """The artists that have this property."""
    path = name.rpartition(".")[0]
    owner: Any = attrgetter(path.removesuffix(".ticklabel"))(ax) if path else ax
    return [tick.label1 for tick in owner.majorTicks] if "ticklabel" in path else [owner]
