"""The settings that choose the views and their options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gdanim.checks import described, items_of, one_of, several
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import quoted
from gdanim.settings import Setting, Settings, setting
from gdanim.views import VIEWS, view_class
from gdanim.views.view import View

type Option = tuple[str, str, Any]  # a view's name, a key and its value


def view_keys() -> dict[str, Setting]:
    """Every key that `set` takes: first those of all views, then each view's own."""
    common = View.declared()
    return {f"VIEW.{key}": own for key, own in common.items()} | {
        f"{name}.{key}": own
        for name in VIEWS
        for key, own in view_class(name).declared().items()
        if key not in common
    }


def _views(value: Any) -> tuple[str | View, ...]:
    views: list[str | View] = []
    for item in items_of(value):
        if isinstance(item, type) and issubclass(item, View):
            raise GdanimError(f"takes a view, not its class: write {item.__name__}()")
        views += [item] if isinstance(item, View) else several(one_of("view", VIEWS))(item)
    if not views:
        raise GdanimError("the list is empty")
    return tuple(view for at, view in enumerate(views) if view not in views[:at])


def _options(value: Any) -> tuple[Option, ...]:
    options = [_checked(*option) for option in unpacked(value)]
    keys = [f"{name}.{key}" for name, key, _ in options]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise GdanimError(f"{twice[0]} is given twice")
    return tuple(options)


def unpacked(value: Any) -> list[Option]:
    """From "contour.xlim=0,1", {"contour.xlim": …}, {"contour": {"xlim": …}} or a list of those."""
    return [option for item in items_of(value) for option in _options_in(item)]


def _options_in(item: Any) -> list[Option]:
    if isinstance(item, str) and "=" in item:
        item = dict([item.split("=", 1)])
    if not isinstance(item, Mapping):
        raise GdanimError(
            f"must be VIEW.KEY=VALUE, such as contour.xlim=-1,4, not {described(item)}"
        )
    options = []
    for path, value in item.items():
        name, _, key = str(path).strip().partition(".")
        if not key and not isinstance(value, Mapping):
            raise GdanimError(f"{quoted(path)} must name a view and a key, as contour.xlim does")
        options += [(name, own, given) for own, given in ({key: value} if key else value).items()]
    return options


def _checked(name: str, key: str, value: Any) -> Option:
    name = one_of("view", VIEWS)(name)
    declared = view_class(name).declared()
    if key not in declared:
        raise unknown(f"key of {name}", key, declared)
    try:
        return name, key, declared[key].check(value)
    except GdanimError as error:
        raise GdanimError(f"{name}.{key}: {error}") from None


@dataclass(frozen=True)
class ViewSettings(Settings):
    view: tuple[str | View, ...] | None = setting(
        None,
        _views,
        "A,B,...",
        f"The panels: {', '.join(VIEWS)}. By default, those that suit the problem.",
        repeats=True,
    )
    set: tuple[Option, ...] = setting(
        (),
        _options,
        "VIEW.KEY=VALUE",
        "An option of one view, such as contour.xlim=-1,4. `gdanim list` shows the keys.",
        repeats=True,
    )

    def shareable(self) -> dict[str, Any]:
        views = [view if isinstance(view, str) else view.name for view in self.view or ()]
        own = [
            (view.name, *option)
            for view in self.view or ()
            if isinstance(view, View)
            for option in view.shareable().items()
        ]
        options = {f"{name}.{key}": value for name, key, value in [*own, *self.set]}
        return {name: value for name, value in {"view": views, "set": options}.items() if value}
