"""What a set of columns spans, which of them are redundant, and their orthonormal basis."""

import numpy as np

from gdanim.arrays import Floats

RANK_TOLERANCE = 1e-11


def triangle(matrix: Floats) -> Floats:
    """The R of a QR factorization: a small matrix with the same ‖Mv‖ for every v."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def null_space(matrix: Floats) -> Floats:
    """Orthonormal columns that a matrix with entries of ordinary size sends to zero."""
    _, values, right = np.linalg.svd(matrix)
    return right[np.count_nonzero(values > RANK_TOLERANCE) :].T


class Span:
    """Gram–Schmidt on the columns, in their order. Orthonormal here means a mean square of 1."""

    def __init__(self, columns: Floats) -> None:
        small = triangle(columns) / np.sqrt(len(columns))
        count, sizes = small.shape[1], np.linalg.norm(small, axis=0)
        directions, coordinates = np.zeros((count, len(small))), np.zeros((count, count))
        for at, column in enumerate(small.T):
            rest = column
            for _ in range(2):  # the second pass removes the first one's rounding
                along = directions @ rest
                coordinates[:, at] += along
                rest = rest - along @ directions
            if (length := np.linalg.norm(rest)) > RANK_TOLERANCE * sizes[at]:
                directions[at], coordinates[at, at] = rest / length, length

        self.is_independent = is_independent = np.diag(coordinates) > 0
        # columns = basis @ coordinates, and basis = columns @ mixing
        self.coordinates: Floats = coordinates[is_independent]
        self.mixing: Floats = np.zeros((count, len(self.coordinates)))
        self.mixing[is_independent] = np.linalg.inv(self.coordinates[:, is_independent])
        # columns @ null = 0
        null = (np.eye(count) - self.mixing @ self.coordinates)[:, ~is_independent]
        shares = np.abs(null) * sizes[:, np.newaxis]
        self.null: Floats = null * (shares >= RANK_TOLERANCE * shares.max(axis=0))
