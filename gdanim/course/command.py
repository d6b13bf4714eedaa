"""The command that makes a figure of a course, from the course's folder."""

import shlex
from typing import Any

from gdanim.course.figure import DECLARED, Figure
from gdanim.spelling import flag

_JOINTS = {"size": "x"}


def command(figure: Figure) -> str:
    words = ["gdanim", "render"]
    for key, value in figure.entries.items():
        if "." in key:
            is_list_of_one = isinstance(value, list) and len(value) == 1  # a level, not a count
            words += [flag("set"), f"{key}={_typed(value)}{',' * is_list_of_one}"]
        elif isinstance(value, bool):
            words += [flag(key)] * value
        else:
            for one in _repeated(key, value):
                words += [flag(key), _typed(one, _JOINTS.get(key, ","))]
    return shlex.join(words)


def _repeated(name: str, value: Any) -> list[Any]:
    """A value for each time that the option is typed."""
    if isinstance(value, dict):
        return [f"{key}={_typed(own)}" for key, own in value.items()]
    if DECLARED[name].compares:
        return DECLARED[name].values(value)
    is_repeated = DECLARED[name].repeats and isinstance(value, list) and name != "view"
    return value if is_repeated else [value]


def _typed(value: Any, joint: str = ",") -> str:
    if isinstance(value, list):
        return joint.join(map(_typed, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
