"""Directions in which a linear model's parameters can move without changing what it predicts."""

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.problems.features import Factors
from gdanim.problems.span import null_space


class FlatDirections:
    """They come from redundant terms, and from shifting all classes of a softmax alike.

    Each method gives orthonormal columns over the free parameters, which leave the `kept` alone.
    """

    def __init__(self, factors: Factors, outputs: int, free: Indices) -> None:
        sizes = np.linalg.norm(factors.coordinates, axis=0)
        self._sizes, self._free = np.tile(np.where(sizes, sizes, 1), outputs), free
        self.term_sizes: Floats = self._sizes[free]  # root mean squares
        self._redundant = self._all = np.asarray(np.kron(np.eye(outputs), factors.null), float)
        self._shifts = np.empty((len(self._sizes), 0))
        if outputs > 1:
            self._shifts = np.tile(np.eye(len(sizes)), (outputs, 1))
            # The first class's redundant directions follow from the others' and the shifts.
            self._all = np.hstack([self._redundant[:, factors.null.shape[1] :], self._shifts])

    def all(self, kept: Mask) -> Floats:
        return self._restricted(self._all, kept)

    def redundant(self, kept: Mask) -> Floats:
        return self._restricted(self._redundant, kept)

    def shifts(self, kept: Mask) -> Floats:
        return self._restricted(self._shifts, kept)

    def _restricted(self, directions: Floats, kept: Mask) -> Floats:
        sizes = self._sizes[:, np.newaxis]
        balanced = np.linalg.qr(directions * sizes).Q
        is_still = np.ones(len(sizes), dtype=bool)
        is_still[self._free] = kept
        if is_still.any() and balanced.size:
            balanced = balanced @ null_space(balanced[is_still])
        balanced[is_still] = 0
        return np.asarray(np.linalg.qr((balanced / sizes)[self._free]).Q)
