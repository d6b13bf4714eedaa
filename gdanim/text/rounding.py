"""Rounds the numbers of a calculation so that it comes out right when it is done by hand."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gdanim.phrases import raised
from gdanim.text.numerals import Numerals, magnitude

DIGITS = 4
_MOST_DIGITS = 15
_SMALLEST_PLACE = -323  # that a float has
_PLAIN = range(-4, 6)  # the magnitudes that are written without a power of ten
_CANCELLED = 5  # a result that is this many units out has digits that its terms never had
_NOISE = 1e-12


@dataclass(eq=False)
class Rounded:
    """A true value, printed down to the digit for 10^place."""

    value: float
    place: int
    finest: int  # the least that `place` may become

    def __post_init__(self) -> None:
        self.usual = self.place

    @classmethod
    def of(cls, value: float, digits: int = DIGITS, spare: int = 2) -> "Rounded":
        """With `spare` more digits to give, should a result need them."""
        first = magnitude(value) if math.isfinite(value) else 0
        place = first + 1 - min(digits, _MOST_DIGITS)
        place = min(place, 0) if first in _PLAIN else place
        return cls(float(value), place, max(place - spare, first + 1 - _MOST_DIGITS))

    @property
    def printed(self) -> float:
        return round(self.value, -self.place)

    @property
    def is_exact(self) -> bool:
        return math.isclose(self.printed, self.value, rel_tol=_NOISE)

    def text(self, numerals: Numerals) -> str:
        """A number that is exact has no trailing zeros."""
        printed = self.printed
        if not math.isfinite(printed):
            return numerals.short(printed).replace("inf", "∞").replace("nan", "?")
        if not printed:
            return numerals.fixed(0, -self.place if self.value and -8 < self.place < 0 else 0)
        first, place = magnitude(printed), self.place
        while self.is_exact and place < first and round(printed, -place - 1) == printed:
            place += 1
        if first in _PLAIN and (place <= 0 or self.is_exact):
            return numerals.fixed(printed, max(-place, 0))
        leading = float(f"{printed:.{_MOST_DIGITS - 1}e}".partition("e")[0])
        mantissa = numerals.fixed(leading, max(first - place, 0))
        return f"{mantissa}×" * (mantissa != "1" or not self.is_exact) + f"10{raised(first)}"


@dataclass(frozen=True)
class Calculation:
    terms: Sequence[Rounded]
    compute: Callable[[Sequence[float]], float]
    result: Rounded

    @property
    def is_true(self) -> bool:
        """Whether it holds before any rounding. The formula of a user's optimizer may not."""
        values = [term.value for term in self.terms]
        size = max(map(abs, [*values, self.result.value]))
        return abs(self.compute(values) - self.result.value) <= 1e-8 * size < math.inf

    def miss(self, exact: Rounded | None = None) -> float:
        """How far the printed terms lead from the printed result, in units of its last digit."""
        by_hand = self.compute([own.value if own is exact else own.printed for own in self.terms])
        aim = self.result.value if exact else self.result.printed
        return abs(by_hand - aim) / 10.0 ** max(self.result.place, _SMALLEST_PLACE)

    @property
    def holds(self) -> bool:
        return not 0.5 + 1e-6 < self.miss() < math.inf

    def mend(self) -> None:
        """Give a term a digit, or take one from the result."""
        miss, result = self.miss(), self.result
        rough = [term for term in self.terms if term.place > term.finest and not term.is_exact]
        has_digits_to_spare = magnitude(result.value) - result.place >= 2
        # Digits that a later line has asked for are no sign of cancellation.
        has_cancelled = miss > _CANCELLED and has_digits_to_spare and result.place >= result.usual
        if rough and not has_cancelled:
            min(rough, key=self.miss).place -= 1
        else:
            result.place = result.finest = result.place + 1


def settle(calculations: Sequence[Calculation]) -> None:
    """Choose digits for which every one holds. A result may be a term of later ones."""
    checkable = [own for own in calculations if own.is_true]

    while wrong := next((own for own in checkable if not own.holds), None):
        wrong.mend()
    # Later changes may have made some of the added digits needless.
    for term in dict.fromkeys(term for own in checkable for term in own.terms):
        affected = [own for own in checkable if term in (*own.terms, own.result)]
        needed, term.place = term.place, max(term.usual, term.place)
        while term.place > needed and not all(own.holds for own in affected):
            term.place -= 1
