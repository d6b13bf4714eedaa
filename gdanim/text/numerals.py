"""Numbers as a figure prints them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gdanim.phrases import raised

_FIRST_GROUPED = 10_000  # so that years stay as they are
_MOST_WRITTEN_OUT = 1e10


def magnitude(value: float) -> int:
    """The power of ten of the first digit."""
    return math.floor(math.log10(abs(value)) + 1e-9) if value else 0


@dataclass(frozen=True)
class Numerals:
    decimal: str = "."
    thousands: str = ","
    first_scientific: float = 1e7

    def alike_up_to(self, largest: float) -> "Numerals":
        """For numbers that are compared: 1.5×10⁷ would look smaller than 1,600,000."""
        if largest < self.first_scientific:
            return self
        is_written_out = largest < _MOST_WRITTEN_OUT
        return replace(self, first_scientific=_MOST_WRITTEN_OUT if is_written_out else 1e4)

    def short(self, value: float, digits: int = 4) -> str:
        """For a number that stands still: no trailing zeros."""
        if 10**digits <= abs(value) + 0.5 < self.first_scientific:
            return self.fixed(value, 0)
        return self._typeset(f"{value:z.{digits}g}")

    def exact(self, value: float) -> str:
        """With all the digits that it has, for a value that was chosen to be round."""
        digits = next(n for n in range(2, 18) if n == 17 or float(f"{value:.{n}g}") == value)
        return self.short(value, digits)

    def significant(self, value: float, digits: int = 4) -> str:
        """Trailing zeros too, so that it keeps its length as it changes."""
        if 10 ** (digits - 1) - 0.05 <= abs(value) < self.first_scientific:
            return self.fixed(value, 0)
        return self._typeset(f"{value:z#.{digits}g}") if value else "0"

    def within(self, value: float, error: float, size: float) -> str:
        """With the digits that keep it within `error`, for a number that is usually of this size.

        A number that has run away far past that size gets two digits.
        """
        if abs(value) >= 1e3 * max(size, 1):
            return self._typeset(f"{value:.1e}")
        places = math.ceil(-math.log10(2 * error))
        if -4 <= magnitude(size) < 7:
            return self.fixed(value, max(places, 0))
        digits = magnitude(value) + places
        return self._typeset(f"{value:.{min(digits, 15)}e}") if value and digits >= 0 else "0"

    def fixed(self, value: float, places: int, beside: float = 0) -> str:
        """Its thousands are grouped if it is large, or stands `beside` a number that is."""
        grouping = "," if max(abs(value), beside) >= _FIRST_GROUPED else ""
        return self._typeset(f"{value:z{grouping}.{places}f}")

    def percent(self, share: float, places: int = 0) -> str:
        """Rounding never makes it all or nothing."""
        least = 10.0**-places
        shown = min(max(100 * share, least), 100 - least) if 0 < share < 1 else 100 * share
        return self.with_unit(self.fixed(shown, places), "%")

    def with_unit(self, number: str, unit: str) -> str:
        """English puts a currency's sign first, and the other languages last."""
        if not unit:
            return number
        if self.decimal == ",":
            return f"{number}\N{NARROW NO-BREAK SPACE}{unit}"
        if unit == "%":
            return number + unit
        return f"−{unit}{number[1:]}" if number.startswith("−") else unit + number

    def scientific(self, value: float) -> str:
        """With no trailing zeros, as in 2.5×10⁹."""
        mantissa, exponent = f"{value:.9e}".split("e")
        return self._typeset(f"{float(mantissa):g}e{exponent}") if value else "0"

    def point(self, values: Sequence[float]) -> str:
        shown = [self.short(value, 3) for value in values[:3]] + ["…"] * (len(values) > 3)
        return self.joined(shown) if len(values) == 1 else f"({self.joined(shown)})"

    @property
    def separator(self) -> str:
        return "; " if self.decimal == "," else ", "

    def joined(self, parts: Sequence[str]) -> str:
        return self.separator.join(parts)

    def punctuated(self, formula: str) -> str:
        """With the language's decimal mark, and its mark between arguments."""
        return formula.replace(",", ";").replace(".", ",") if self.decimal == "," else formula

    def _typeset(self, plain: str) -> str:
        mantissa, _, exponent = plain.partition("e")
        marks = {ord("-"): "−", ord("."): self.decimal, ord(","): self.thousands}
        typeset = mantissa.translate(marks)
        return f"{typeset}×10{raised(int(exponent))}" if exponent else typeset
