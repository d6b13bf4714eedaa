"""One figure of a course: its own keys over the defaults that apply to it.

A table is kept flat, with a view's options under keys such as "contour.xlim", so that two tables
merge key by key.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from gdanim.course.folders import Folders
from gdanim.errors import GdanimError, InapplicableError, unknown
from gdanim.request import DATA_SETTINGS, RENDER_SETTINGS, RenderRequest
from gdanim.settings import declared_in, refuse_unknown
from gdanim.spelling import as_flags
from gdanim.views import VIEWS
from gdanim.views.settings import unpacked

DECLARED = declared_in(*RENDER_SETTINGS)


@dataclass(frozen=True)
class Figure:
    name: str
    own: Mapping[str, Any]
    inherited: Mapping[str, Any]
    folders: Folders

    @classmethod
    def of(cls, name: str, table: Any, defaults: Mapping[str, Any], folders: Folders) -> Self:
        if not isinstance(table, dict):
            raise GdanimError("must be a table, as in [figures.NAME]")
        own = flattened(table)
        inherited = {key: value for key, value in defaults.items() if key not in own}
        figure = cls(name, own, inherited, folders)
        if "function" in own:
            figure = figure.without(DATA_SETTINGS)
        elif "dataset" in own:
            figure = figure.without(["function"])
        return figure.checked(lambda request: None)

    @property
    def entries(self) -> dict[str, Any]:
        """The flat table, as the file gives its values."""
        entries = {**self.inherited, **self.own}
        ending = "html" if entries.get("slider") else "gif"
        entries["output"] = entries.pop("output", None) or f"outputs/{self.name}.{ending}"
        return entries

    @cached_property
    def request(self) -> RenderRequest:
        """With paths that hold from the working folder."""
        settings: dict[str, Any] = {}
        for key, value in self.entries.items():
            if "." in key:
                settings.setdefault("set", {})[key] = value
            else:
                settings[key] = value
        with as_flags(False):  # a course file's keys are spelled as Python's are
            request = RenderRequest.of(settings)
        for name, value in settings.items():
            is_single_text = isinstance(value, str) and not DECLARED[name].compares
            if is_single_text and isinstance(path := DECLARED[name].check(value), Path):
                settings[name] = self.folders.to_read(path)
        settings["output"] = [self.folders.to_write(path) for path in request.outputs]
        return RenderRequest.of(settings)

    def checked(self, check: Callable[[RenderRequest], None]) -> Self:
        """The figure less the defaults that it turns out to have no use for."""
        try:
            check(self.request)
        except InapplicableError as error:
            useless = [
                key
                for key in self.inherited
                if ("." in key) == error.is_view and key.split(".")[0] in error.names
            ]
            if not useless:
                raise
            return self.without(useless).checked(check)
        return self

    def without(self, defaults: Iterable[str]) -> Self:
        left_out = set(defaults)
        kept = {key: value for key, value in self.inherited.items() if key not in left_out}
        return replace(self, inherited=kept)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.own, self.inherited, self.folders)  # not the request


def flattened(table: Mapping[str, Any]) -> dict[str, Any]:
    """The settings and view options of [defaults] or of one figure."""
    flat, views = {}, []
    for key, value in table.items():
        if key == "set":
            views += [(view.lower(), {name: own}) for view, name, own in unpacked(value)]
        elif isinstance(value, dict) and (key in VIEWS or key not in DECLARED):
            views.append((key, value))  # `loss` is a setting as a string, and a view as a table
        elif key in VIEWS and key not in DECLARED:
            raise GdanimError(f"{key} must be a table of that view's options")
        else:
            refuse_unknown([key], *RENDER_SETTINGS)
            flat[key] = value
    for view, options in views:
        if view not in VIEWS:
            raise unknown("view", view, VIEWS)
        for name, value in options.items():
            if f"{view}.{name}" in flat:
                raise GdanimError(f"{view}.{name} is given twice")
            flat[f"{view}.{name}"] = value
    return flat
