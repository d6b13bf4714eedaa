"""Messages name a setting as its user writes it: `batch_size=8` in Python, `--batch-size 8` in a
shell.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_command_line = ContextVar("is_command_line", default=False)


def flag(name: str) -> str:
    return ("-" if len(name) == 1 else "--") + name.replace("_", "-")


def option(name: str, value: object = None) -> str:
    """The setting, with its value if one is given, for use in a message."""
    if _is_command_line.get():
        return flag(name) if value is None else f"{flag(name)} {value}"
    if value is None:
        return f"`{name}`"
    return f'`{name}="{value}"`' if isinstance(value, str) else f"`{name}={value}`"


def either(name: str, values: Iterable[str]) -> str:
    """The setting with a choice of values: `--optimizer momentum or nesterov`."""
    first, *others = values
    spelt = others if _is_command_line.get() else [f'`"{value}"`' for value in others]
    return " or ".join([option(name, first), *spelt])


@contextmanager
def as_flags(is_command_line: bool = True) -> Iterator[None]:
    token = _is_command_line.set(is_command_line)
    try:
        yield
    finally:
        _is_command_line.reset(token)
