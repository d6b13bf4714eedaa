"""Text with `$maths$` in it. Only what a user types as a label can be that."""

import re
from collections.abc import Iterable

# Pandoc's rule: no space just inside either dollar sign, and no digit after the second.
_MATHS = re.compile(r"((?<!\\)\$(?![\s$])[^$]*(?<![\s\\])\$(?!\d))")


class Markup(str):
    """Text for matplotlib's mathtext, in which a plain dollar sign is escaped."""

    __slots__ = ()


def typed(text: str) -> str:
    """A title or label as its user meant it."""
    parts = _MATHS.split(text)
    if len(parts) == 1:
        return text
    parts[::2] = [_escaped(part.replace(r"\$", "$")) for part in parts[::2]]
    return Markup("".join(parts))


def joined(*parts: str) -> str:
    """The parts in a row, with plain ones staying plain beside maths."""
    if not any(isinstance(part, Markup) for part in parts):
        return "".join(parts)
    return Markup("".join(part if isinstance(part, Markup) else _escaped(part) for part in parts))


def separated(separator: str, parts: Iterable[str]) -> str:
    """Like `str.join`, for parts that may hold maths."""
    return joined(*[piece for part in parts for piece in (separator, part)][1:])


def pieces_of(text: Markup) -> list[str]:
    """Its plain text and its maths, in turn."""
    parts = enumerate(_MATHS.split(text))
    return [Markup(part) if at % 2 else part.replace(r"\$", "$") for at, part in parts if part]


def words_of(text: str) -> list[str]:
    """The pieces between which a line may break: never inside maths."""
    if not isinstance(text, Markup):
        return text.split(" ")
    return [Markup(word) for word in re.findall(r"(?:\\\$|\$[^$]*\$|\S)+", text)]


def _escaped(text: str) -> str:
    return text.replace("$", r"\$")
