"""Small pieces of text for messages and labels."""

import re
from collections.abc import Iterable

_MOST_NAMES_LISTED = 20
_CONTROLS = re.compile("[\\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
_STRAY_SURROGATES = re.compile("[\ud800-\udc7f\udd00-\udfff]")
_SUPERSCRIPTS = str.maketrans("-−0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def plain(value: object) -> str:
    """A user's text on one line, with nothing that a font, XML or a terminal would choke on."""
    # In an ASCII locale, the UTF-8 that the user typed arrives as surrogates.
    typed = _STRAY_SURROGATES.sub("?", str(value)).encode(errors="surrogateescape")
    return _CONTROLS.sub(" ", typed.decode(errors="replace")).strip()


def quoted(value: object) -> str:
    """A value as messages show it: short, on one line and without control characters."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def listed(names: Iterable[str]) -> str:
    shown = list(names)
    more = len(shown) - _MOST_NAMES_LISTED
    return ", ".join(shown[:_MOST_NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")


def raised(exponent: int | str) -> str:
    return str(exponent).translate(_SUPERSCRIPTS)


def lowered(index: int | str) -> str:
    return str(index).translate(_SUBSCRIPTS)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
