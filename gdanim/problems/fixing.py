"""Which parameters are held constant, and at what."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gdanim import limits
from gdanim.checks import between
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import plain, quoted
from gdanim.spelling import option

type Assignments = tuple[tuple[str, float], ...]

_value = between(-limits.MAGNITUDE, limits.MAGNITUDE)


def assignments(given: Any) -> Assignments:
    """Takes "a=0", a list of those and {"a": 0} alike."""
    if isinstance(given, Mapping):
        given = given.items()
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    pairs = []
    for item in given if is_several else [given]:
        match item.rsplit("=", 1) if isinstance(item, str) else item:
            case (str(name), value):
                pairs.append((plain(name), _value(value)))
            case _:
                raise GdanimError(f"must be NAME=VALUE, such as intercept=0, not {quoted(item)}")
    return tuple(pairs)


def fixed_values(asked: Assignments, names: Sequence[str]) -> dict[str, float]:
    """The value of each fixed parameter. A term without its class stands for it in every class."""
    fixed: dict[str, float] = {}
    for name, value in asked:
        folded = name.casefold()
        found = (
            [own for own in names if own == name]
            or [own for own in names if own.casefold() == folded]
            or [own for own in names if own.casefold().endswith(f":{folded}")]
        )
        if not found:
            raise GdanimError(f"{option('fix')}: {unknown('parameter', name, names)}")
        for own in found:
            if fixed.setdefault(own, value) != value:
                raise GdanimError(f"{option('fix')} gives {quoted(own)} two values")
    if len(fixed) == len(names):
        raise GdanimError(f"{option('fix')} holds every parameter, so nothing is left to fit")
    return fixed
