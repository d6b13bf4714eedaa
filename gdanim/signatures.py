"""Shows a call's `**settings` to help() and tab completion, one keyword at a time."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any, get_args

from gdanim.request import RENDER_SETTINGS
from gdanim.settings import Setting, declared_in


def with_keywords[Call: Callable[..., Any]](call: Call) -> Call:
    """Give the call the signature and docstring of the TypedDict that its `**settings` unpacks."""
    signature = inspect.signature(call)
    *named, settings = signature.parameters.values()
    (keywords,) = get_args(settings.annotation)
    types = keywords.__annotations__
    declared = {name: own for name, own in declared_in(*RENDER_SETTINGS).items() if name in types}
    parameters = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=own.default, annotation=types[name]
        )
        for name, own in declared.items()
    ]
    vars(call)["__signature__"] = signature.replace(parameters=[*named, *parameters])
    entries = "\n".join(_entry(*item) for item in declared.items())
    call.__doc__ = f"{inspect.getdoc(call)}\n\nKeywords:\n{entries}"
    return call


def _entry(name: str, setting: Setting) -> str:
    help = re.sub(r"--([a-z][\w-]*)", lambda flag: f"`{flag[1].replace('-', '_')}`", setting.help)
    default = f" Default: {setting.default!r}." if setting.has_default else ""
    return textwrap.fill(
        f"{name}: {help}{default}", 88, initial_indent=" " * 4, subsequent_indent=" " * 8
    )
