"""The symbols that a course uses for the parameters, the rate and the loss."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from gdanim.checks import several, text
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import lowered, quoted

_LONGEST_SYMBOL = 3


@dataclass(frozen=True)
class Notation:
    parameter: str
    rate: str = "α"
    loss: str | None = None  # None leaves it to the problem: L, or a formula's own name
    momentum: str | None = None
    intercept: str | None = None  # where it has a letter of its own, and comes last

    @property
    def summary(self) -> str:
        return " and ".join(self.symbols(2)[:: -1 if self.intercept else 1])

    def renamed(self, symbols: Mapping[str, str]) -> dict[str, str]:
        """An optimizer's own symbols, by the names in its rule."""
        return {
            name: (name == "momentum" and self.momentum) or own for name, own in symbols.items()
        }

    def symbols(self, count: int) -> list[str]:
        """For an intercept, and then slopes."""
        if self.intercept and count == 2:
            return [self.intercept, self.parameter]
        indexed = [self.parameter + lowered(index) for index in range(count)]
        return [self.intercept or indexed[0], *indexed[1:]]


NOTATIONS = {
    "beta": Notation("β"),
    "theta": Notation("θ", loss="J"),
    "wb": Notation("w", intercept="b"),
    "mt": Notation("m", intercept="t"),
}


def check_notation(value: Any) -> str:
    """A notation's name, or symbols such as "w,η,J"."""
    parts = several(text)(value)
    if len(parts) == 1:
        if parts[0].lower() not in NOTATIONS:
            raise unknown("notation", parts[0], [*NOTATIONS, "three symbols such as w,eta,J"])
        return str(parts[0].lower())
    if len(parts) not in (3, 4):
        raise GdanimError(
            "needs three symbols, for the parameters, the rate and the loss: w,eta,J. "
            "A fourth is the momentum's"
        )
    return ",".join(map(_symbol, parts))


def notation(name: str) -> Notation:
    parameter, *others = name.split(",")
    own: dict[str, Any] = dict(zip(("rate", "loss", "momentum"), others, strict=False))
    return replace(NOTATIONS.get(parameter, Notation(parameter)), **own)


def _symbol(name: str) -> str:
    case = "CAPITAL" if name[:1].isupper() else "SMALL"
    try:
        # Unicode spells lambda without its b.
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBDA', 'MDA')}")
    except KeyError:
        if not 1 <= len(name) <= _LONGEST_SYMBOL:
            raise GdanimError(
                f"{quoted(name)} is no symbol. Give a letter, or a Greek letter's name"
            ) from None
        return name
