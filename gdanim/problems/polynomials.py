"""The terms of a polynomial, and how to write one polynomial in another basis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import Scaler
from gdanim.errors import GdanimError
from gdanim.spelling import option

_RESERVED_NAMES = ("run", "iteration", "loss")  # the history's first columns


def exponents_of(data: Dataset, degree: int) -> Indices:
    """A row for each term, with the power of each column of x: 1, x₁, x₂, x₁², x₁x₂, x₂², …

    Categories only shift the curve, so they have no powers.
    """
    unit = np.eye(data.x.shape[1], dtype=np.intp)
    terms = [0 * unit[0], *unit]
    numbers = [unit[own.columns[0]] for own in data.predictors if own.kind != "category"]
    if degree > 1 and len(numbers) not in (1, 2):
        raise GdanimError(
            f"{option('degree', degree)} needs one or two numeric predictors, not {len(numbers)}"
        )
    for total in range(2, degree + 1):
        second_powers = range(total + 1) if len(numbers) == 2 else [0]
        terms += [(total - power) * numbers[0] + power * numbers[-1] for power in second_powers]
    coded = list(data.group.columns) if data.group else []  # a 0/1 code is its own square
    return np.array([term for term in terms if (term[coded] < 2).all()])


def term_names(exponents: Indices, columns: Sequence[str]) -> tuple[str, ...]:
    names: list[str] = []
    for term in exponents.tolist():
        factors = [
            column if power == 1 else f"{column}^{power}"
            for column, power in zip(columns, term, strict=True)
            if power
        ]
        name = "*".join(factors) if factors else "intercept"
        while name in names or name in _RESERVED_NAMES:
            name += "_"
        names.append(name)
    return tuple(names)


@dataclass(frozen=True, eq=False)
class Basis:
    """Terms in which the k-th power of a column is (x − root₁) ⋯ (x − rootₖ) / spreadᵏ."""

    exponents: Indices
    roots: Floats  # (degree, columns)
    spread: Floats

    @classmethod
    def powers(cls, exponents: Indices, scaler: Scaler) -> Self:
        """The plain powers of the scaled x."""
        return cls(exponents, np.tile(scaler.centre, (int(exponents.max()), 1)), scaler.spread)

    @classmethod
    def newton(cls, exponents: Indices, x: Floats, standard: Scaler) -> Self:
        """Each root is the data point at which the power before is largest (Leja's order).

        High powers of skewed data are all but equal, since a few rows dominate them. These terms
        vanish on those rows, and so stay distinct.
        """
        roots = np.zeros((exponents.max(), x.shape[1]))
        for at, column in enumerate(x.T):
            roots[0, at] = column[np.abs(column - standard.centre[at]).argmin()]
            product = np.ones(1)
            for power in range(1, exponents[:, at].max()):
                product = product * (column - roots[power - 1, at]) / standard.spread[at]
                roots[power, at] = column[np.abs(product).argmax()]
        return cls(exponents, roots, standard.spread)

    def at(self, x: Floats) -> Floats:
        """A row for each row of x, and a column for each term."""
        terms = np.ones((len(self.exponents), len(x)))
        for at, column in enumerate(x.T):
            for power in range(self.exponents[:, at].max()):
                factor = (column - self.roots[power, at]) / self.spread[at]
                for term in np.flatnonzero(self.exponents[:, at] > power):
                    terms[term] *= factor
        return terms.T

    def written_in(self, other: "Basis") -> Floats:
        """The matrix that turns coefficients on these terms into those on the other's."""
        matrix = np.ones((len(self.exponents),) * 2)
        for at, powers in enumerate(self.exponents.T):
            # Column k of the table is this basis's k-th power, in the other's powers.
            table = np.eye(powers.max() + 1)
            for power in range(powers.max()):
                before = table[:-1, power] / self.spread[at]
                table[1:, power + 1] = before * other.spread[at]
                shifts = other.roots[: len(before), at] - self.roots[power, at]
                table[0, power + 1] = 0
                table[:-1, power + 1] += before * shifts
            used = np.flatnonzero(powers)
            matrix[:, used] *= table[np.ix_(powers, powers[used])]
            matrix[np.ix_(used, powers == 0)] = 0
        return matrix
