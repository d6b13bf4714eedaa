"""How gdanim tells its user that something is wrong, or worth knowing."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

_MOST_NAMES_LISTED = 20


class GdanimError(ValueError):
    """A mistake that the user can mend; the message names the cause."""


class GdanimWarning(UserWarning):
    """A notice: the work goes on, but the user should know."""


def notify(message: str) -> None:
    warnings.warn(message, GdanimWarning, stacklevel=2)


def quoted(value: object) -> str:
    """A value as messages show it: short, on one line and without control characters."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def listed(names: Iterable[str]) -> str:
    shown = [name if name.isprintable() else quoted(name) for name in names]
    more = len(shown) - _MOST_NAMES_LISTED
    return ", ".join(shown[:_MOST_NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unknown(kind: str, name: object, known: Iterable[str]) -> GdanimError:
    """The error for a name that isn't among `known`, with the nearest that is."""
    from difflib import get_close_matches

    by_folded = {option.casefold(): option for option in known}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    if nearest:
        mend = f"Did you mean {quoted(by_folded[nearest[0]])}?"
    else:
        mend = f"Choose from: {listed(by_folded.values())}."
    return GdanimError(f"unknown {kind} {quoted(name)}. {mend}")


@contextmanager
def explaining(action: str, *paths: Path) -> Iterator[None]:
    """Turn the system's refusal into "cannot <action> <path>: <reason>"."""
    try:
        yield
    except OSError as error:
        names = ", ".join(map(str, paths))
        raise GdanimError(f"cannot {action} {names}: {error.strerror or error}") from error
