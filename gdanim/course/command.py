"""The command that makes a figure of a course, from the course's folder."""

import shlex
from typing import Any

from gdanim.checks import items_of
from gdanim.course.figure import DECLARED, Figure
from gdanim.spelling import flag

_SEPARATORS = {"size": "x"}


def command(figure: Figure) -> str:
    words = ["gdanim", "render"]
    for key, value in figure.entries.items():
        if "." in key:
            is_list_of_one = isinstance(value, list) and len(value) == 1  # a level, not a count
            words += [flag("set"), f"{key}={_typed(value)}{',' * is_list_of_one}"]
        elif isinstance(value, bool):
            words += [flag(key)] if value else []
        else:
            for one in _repeated(key, value):
                words += [flag(key), _typed(one, _SEPARATORS.get(key, ","))]
    return shlex.join(words)


def _repeated(name: str, value: Any) -> list[Any]:
    """A value for each time that the option is typed."""
    if DECLARED[name].compares:
        return DECLARED[name].values(value)
    if name == "view" or not DECLARED[name].repeats:
        return [value]
    values = []
    for item in items_of(value):
        if isinstance(item, dict):
            values += [_assignment(*entry) for entry in item.items()]
        else:
            values.append(_assignment(*item) if isinstance(item, list) else item)
    return values


def _assignment(name: str, value: Any) -> str:
    """A fixed parameter or a slider, as NAME=VALUES."""
    if value is True:
        return name
    values = [_typed(one) for one in items_of(value)]
    separator = ";" if any("," in one for one in values) else ","
    return f"{name}={separator.join(values)}"


def _typed(value: Any, separator: str = ",") -> str:
    if isinstance(value, list):
        return separator.join(map(_typed, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)
