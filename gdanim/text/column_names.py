"""The names of columns and terms, as short as equations and labels need them."""

import re
from collections.abc import Sequence
from itertools import takewhile

from gdanim.data.logarithms import argument
from gdanim.phrases import raised

_BRACKETED_UNIT = re.compile(r"(?<=\S) ?\([^()]*\)| \[[^\[\]]*\]")
_UNIT_WORD = re.compile(
    r"[_ .]([kcm]?m[23]?|[km]?g|ml|ms|kwh|[km]w|mph|kmh|(sq_?)?ft|lbs?|pct|percent|usd|eur|gbp)$"
    r"|(^|[_ .])(minutes|hours|days|weeks|months|years|miles|dollars|euros)($|[_ .])",
    re.IGNORECASE,
)
_WORDS = re.compile(r"\[.*|[^\s_\[]+[\s_]*|[\s_]+")  # a level in its brackets is one
SHORT_NAME = 12
LONGEST_NAME = 20  # that an equation has room for


def term_name(powers: Sequence[int], columns: Sequence[str]) -> str:
    """Such as "wt²·hp". That of the intercept is empty."""
    pairs = zip(columns, powers, strict=True)
    return "·".join(name + raised(power) * (power > 1) for name, power in pairs if power)


def names_a_unit(name: str) -> bool:
    """As "Temperature (°C)" does, and "trip_km", "hours studied" and "log10(dose)"."""
    is_bracketed = _BRACKETED_UNIT.search(name) and " " in name
    return bool(is_bracketed or _UNIT_WORD.search(name) or argument(name) != name)


def brief_names(names: Sequence[str]) -> list[str]:
    """A long "Study time (hours/week)" becomes "Study time", unless that is another's name too.
    Those that are still long lose the first words that they share.
    """
    briefer = list(names)
    for shorten in (_without_units, _without_shared_words):
        if len(set(shorter := shorten(briefer))) == len(briefer):
            briefer = shorter
    return briefer


def _without_units(names: Sequence[str]) -> list[str]:
    return list(map(_without_unit, names))


def _without_unit(name: str) -> str:
    if (inner := argument(name)) != name:  # a logarithm's brackets hold its column
        return name.replace(f"({inner})", f"({_without_unit(inner)})")
    return _BRACKETED_UNIT.sub("", name) if len(name) > SHORT_NAME or " " in name else name


def _without_shared_words(names: Sequence[str]) -> list[str]:
    words = {name: _WORDS.findall(argument(name)) for name in names}

    def shortened(name: str) -> str:
        alike = [own for own in words.values() if own[:1] == words[name][:1]]
        if len(alike) == 1 or max(len("".join(own)) for own in alike) <= LONGEST_NAME:
            return name
        places = zip(*(own[:-1] for own in alike), strict=False)
        shared = list(takewhile(lambda own: len(set(own)) == 1, places))
        return name.replace(argument(name), "".join(words[name][len(shared) :]), 1)

    return list(map(shortened, names))
