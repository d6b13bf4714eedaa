"""Numbers as a figure prints them."""

import math
import re
from dataclasses import dataclass

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPTS)


def typeset_formula(formula: str) -> str:
    powers = re.sub(
        r"(?:\^|\*\*)(\d+)(?![\d.e^]|\*\*)", lambda found: raised(int(found[1])), formula
    )
    return powers.replace("**", "^").replace("*", "·").replace("-", "−")


@dataclass(frozen=True)
class Numerals:
    decimal: str

    def short(self, value: float, digits: int = 4) -> str:
        """For a number that stands still: no trailing zeros."""
        is_long_whole = 10**digits <= abs(value) + 0.5 < 1e6
        return self._typeset(f"{value:z.0f}" if is_long_whole else f"{value:z.{digits}g}")

    def significant(self, value: float) -> str:
        """Four significant digits, trailing zeros too, so that it keeps its length as it moves."""
        if 999.95 <= abs(value) < 1e6:
            return self.fixed(value, 0)
        return self._typeset(f"{value:z#.4g}") if value else "0"

    def steady(self, value: float, size: float) -> str:
        """With the decimal places that give a number of this size four digits."""
        magnitude = math.floor(math.log10(size * 1.001))
        if not -3 <= magnitude <= 6:
            return self._typeset(f"{value:z.3e}")
        if abs(value) >= 10 ** max(magnitude + 3, 3):
            return self._typeset(f"{value:.1e}")
        return self.fixed(value, max(0, 3 - magnitude))

    def fixed(self, value: float, places: int) -> str:
        return self._typeset(f"{value:z.{places}f}")

    def power_of_ten(self, exponent: int) -> str:
        return self.short(10.0**exponent) if -2 <= exponent <= 3 else "10" + raised(exponent)

    def point(self, values: tuple[float, ...]) -> str:
        shown = [self.short(value, 3) for value in values[:3]] + ["…"] * (len(values) > 3)
        return self.joined(shown) if len(values) == 1 else f"({self.joined(shown)})"

    def joined(self, parts: list[str]) -> str:
        return ("; " if self.decimal == "," else ", ").join(parts)

    def _typeset(self, plain: str) -> str:
        mantissa, _, exponent = plain.partition("e")
        typeset = mantissa.replace("-", "−").replace(".", self.decimal)
        return f"{typeset}×10{raised(int(exponent))}" if exponent else typeset
