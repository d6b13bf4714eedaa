"""How gdanim tells its user that something is wrong, or worth knowing."""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack

from gdanim.phrases import listed, quoted


class GdanimError(ValueError):
    """A mistake that the user can mend; the message names the cause."""


class InapplicableError(GdanimError):
    """A sound setting, or view's options, that this figure has no use for.

    Where two settings exclude each other, `names` has both.
    """

    def __init__(self, message: str, *names: str, is_view: bool = False) -> None:
        super().__init__(message)
        self.names, self.is_view = names, is_view


class GdanimWarning(UserWarning):
    """A notice: the work goes on, but the user should know."""


class MissingFontWarning(GdanimWarning):
    """The figure would come out otherwise once a font is installed."""


def notify(message: str, category: type[GdanimWarning] = GdanimWarning) -> None:
    # The warning should point at the user's own line, however deep it was raised.
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in walk_stack(inspect.currentframe())
    )
    depth = sum(
        1 for _ in takewhile(lambda name: name.startswith(("gdanim.", "contextlib")), modules)
    )
    warnings.warn(message, category, stacklevel=depth + 1)


def unknown(
    kind: str, name: object, known: Iterable[str], likely: str | None = None
) -> GdanimError:
    """The error for a name that isn't among `known`, with the nearest that is."""
    from difflib import get_close_matches

    by_folded = {option.casefold(): option for option in known}
    nearest = get_close_matches(likely or str(name).casefold(), by_folded, n=1)
    if nearest:
        hint = f"Did you mean {quoted(by_folded[nearest[0]])}?"
    else:
        hint = f"Choose from: {listed(by_folded.values())}."
    return GdanimError(f"unknown {kind} {quoted(name)}. {hint}")


@contextmanager
def explaining(action: str, *paths: Path) -> Iterator[None]:
    """Turn the system's refusal into "cannot <action> <path>: <reason>"."""
    try:
        yield
    except OSError as error:
        names = ", ".join(map(str, paths))
        raise GdanimError(f"cannot {action} {names}: {error.strerror or error}") from error
