"""What a model sees of x: its terms, scaled and perhaps whitened."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gdanim import limits
from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.data.scaling import SCALES, Scaler
from gdanim.errors import GdanimError
from gdanim.problems.polynomials import Basis, exponents_of
from gdanim.problems.span import Span
from gdanim.spelling import option


@dataclass(frozen=True, eq=False)
class Factors:
    """The training rows' features as `orthonormal @ coordinates`.

    Exact solutions are worked out on these, whatever the descent sees, because raw years or high
    powers would cost them most of their digits.
    """

    orthonormal: Floats  # (rows, rank); the first column is the intercept's
    coordinates: Floats  # (rank, terms)
    null: Floats  # a column for each combination of terms that is zero in every row


class Features:
    """The first feature is the intercept's column of ones."""

    def __init__(self, data: Dataset, scale: str, degree: int, held: Collection[int] = ()) -> None:
        """Whitening leaves the `held` terms out, so that it never changes what a model can fit."""
        self.exponents = exponents_of(data, degree)
        self.standard = Scaler.of(data.x)
        self.scaler = self.standard if SCALES[scale].x else self.standard.identity()
        if not SCALES[scale].x and np.abs(data.x).max() > limits.MAGNITUDE ** (1 / degree):
            raise GdanimError(
                f"x^{degree} is too large to descend on. Use {option('scale', 'whiten')}"
            )
        self._x = data.x
        self._basis = Basis.powers(self.exponents, self.scaler)
        self._whitening: Floats | None = None
        if scale == "whiten":
            self._basis = self._basis if held else self._newton
            self._whitening = _whitening(self._basis.at(data.x), held)

    def at(self, x: Floats) -> Floats:
        terms = self._basis.at(x)
        return terms if self._whitening is None else (self._whitening.T @ terms.T).T

    @cached_property
    def training(self) -> Floats:
        return self.at(self._x)

    def to_powers(self, scaler: Scaler) -> Floats:
        """The matrix that turns coefficients on the features into those on powers of scaler(x)."""
        matrix = _in_powers(self._basis, scaler)
        return matrix if self._whitening is None else matrix @ self._whitening

    def factors(self) -> Factors:
        if self._whitening is not None:
            span = Span(self.training)
            return Factors((span.mixing.T @ self.training.T).T, span.coordinates, span.null)
        terms = self._newton.at(self._x)
        span = Span(terms)
        return Factors(
            (span.mixing.T @ terms.T).T,
            span.coordinates @ self._basis.written_in(self._newton),
            self._newton.written_in(self._basis) @ span.null,
        )

    @cached_property
    def _newton(self) -> Basis:
        return Basis.newton(self.exponents, self._x, self.standard)


def _whitening(terms: Floats, held: Collection[int]) -> Floats:
    """The mix of the terms that is uncorrelated, with a sample standard deviation of 1."""
    rows, count = terms.shape
    free = np.flatnonzero([term not in held for term in range(count)])
    span = Span(terms[:, free])
    matrix = np.eye(count)
    matrix[free, free] = 0  # a redundant term has nothing left to add
    matrix[np.ix_(free, free[span.is_independent])] = span.mixing * np.sqrt(1 - 1 / rows)
    matrix[0, 0] = 1
    return matrix


@lru_cache(16)  # a figure's equation asks in every frame
def _in_powers(basis: Basis, scaler: Scaler) -> Floats:
    return basis.written_in(Basis.powers(basis.exponents, scaler))
