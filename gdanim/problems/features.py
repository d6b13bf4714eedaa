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

_CONSTANT = 1e-11  # a term's spread, as a share of its mean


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
        """Mixing leaves the `held` terms out, so that it never changes what a model can fit."""
        self.exponents = exponents_of(data, degree)
        self.standard = Scaler.of(data.x)
        self.scaler = self.standard if SCALES[scale].x else self.standard.identity()
        if not SCALES[scale].x and np.abs(data.x).max() > limits.MAGNITUDE ** (1 / degree):
            raise GdanimError(
                f"x^{degree} is too large to descend on. Use {option('scale', 'whiten')}"
            )
        self._x = data.x
        self._basis = Basis.powers(self.exponents, self.scaler)
        self._is_white = scale == "whiten"
        if self._is_white and not held:
            self._basis = self._newton
        mixing = _MIXINGS.get(scale)
        self._mixing = mixing(self._basis.at(data.x), held) if mixing else None

    def at(self, x: Floats) -> Floats:
        terms = self._basis.at(x)
        return terms if self._mixing is None else (self._mixing.T @ terms.T).T

    @cached_property
    def training(self) -> Floats:
        return self.at(self._x)

    def to_powers(self, scaler: Scaler) -> Floats:
        """The matrix that turns coefficients on the features into those on powers of scaler(x)."""
        matrix = _in_powers(self._basis, scaler)
        return matrix if self._mixing is None else matrix @ self._mixing

    def factors(self) -> Factors:
        if self._is_white:
            span = Span(self.training)
            return Factors((span.mixing.T @ self.training.T).T, span.coordinates, span.null)
        terms = self._newton.at(self._x)
        span = Span(terms)
        coordinates = span.coordinates @ self._basis.written_in(self._newton)
        null = self._newton.written_in(self._basis) @ span.null
        if self._mixing is not None:
            coordinates, null = coordinates @ self._mixing, np.linalg.solve(self._mixing, null)
        return Factors((span.mixing.T @ terms.T).T, coordinates, null)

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


def _standardizing(terms: Floats, held: Collection[int]) -> Floats:
    """Each term by itself. A held intercept can't take up their means, so those then stay."""
    scaler = Scaler.of(terms)
    is_free = np.array([term not in held for term in range(terms.shape[1])])
    is_free &= scaler.spread > _CONSTANT * np.abs(scaler.centre)
    matrix = np.diag(1 / np.where(is_free, scaler.spread, 1))
    if 0 not in held:
        matrix[0] -= is_free * scaler.centre * matrix.diagonal()
    return matrix


_MIXINGS = {"terms": _standardizing, "whiten": _whitening}


@lru_cache(16)  # a figure's equation asks in every frame
def _in_powers(basis: Basis, scaler: Scaler) -> Floats:
    return basis.written_in(Basis.powers(basis.exponents, scaler))
