"""The symbols that a course uses for the parameters and the loss."""

from dataclasses import dataclass

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Notation:
    intercept: str
    slope: str
    loss: str
    school_form: bool = False  # the intercept comes last, and a lone slope has no index

    @property
    def summary(self) -> str:
        return " and ".join(self.symbols(2)[:: -1 if self.school_form else 1])

    @property
    def vector(self) -> str:
        return f"({self.intercept}, {self.slope})" if self.school_form else self.slope

    def symbols(self, count: int) -> list[str]:
        if self.school_form and count == 2:
            return [self.intercept, self.slope]
        slopes = [self.slope + str(index).translate(_SUBSCRIPTS) for index in range(1, count)]
        return [self.intercept, *slopes]


NOTATIONS = {
    "beta": Notation("β₀", "β", "L"),
    "theta": Notation("θ₀", "θ", "J"),
    "wb": Notation("b", "w", "L", school_form=True),
    "mt": Notation("t", "m", "L", school_form=True),
}
