"""Holding rows out for validation."""

import numpy as np

from gdanim.arrays import Indices
from gdanim.data.dataset import Dataset
from gdanim.errors import GdanimError
from gdanim.phrases import counted, quoted
from gdanim.spelling import option

# Apart from the seed's streams for the start and the batches. With this one, the default seed
# splits `sine` in a way that shows overfitting plainly.
_STREAM = 2**40 + 6


def split(data: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset]:
    """The training rows and the held-out rows, each in the data's order.

    Every class gives up the same share, and every class and category keeps a row to train on.
    """
    rows = len(data.y)
    order = np.random.default_rng([seed, _STREAM]).permutation(rows)
    is_spare = np.ones(rows, dtype=bool)
    for labels in _groupings(data):
        is_spare[np.unique(labels[order], return_index=True)[1]] = False
    spare = order[is_spare][::-1]
    count = max(1, round(share * rows))
    if count > min(len(spare), rows - 2):
        raise GdanimError(
            f"{option('validation', share)} leaves too few of the {counted(rows, 'row')} to fit"
        )
    if data.classes:
        spare = _stratified(spare, data.y.astype(np.intp))
    is_held = np.zeros(rows, dtype=bool)
    is_held[spare[:count]] = True
    training = data.take(np.flatnonzero(~is_held))
    for name, column in zip((*data.x_names, data.y_name), (*training.x.T, training.y), strict=True):
        if column.min() == column.max():
            raise GdanimError(
                f"column {quoted(name)} is constant in the rows left to fit. "
                f"Give a smaller {option('validation')} or another {option('seed')}"
            )
    return training, data.take(np.flatnonzero(is_held))


def _groupings(data: Dataset) -> list[Indices]:
    """For the classes and for each category, the number of every row's level."""
    levels = [predictor.codes(data.x) for predictor in data.predictors if predictor.levels]
    return [labels.astype(np.intp) for labels in ([data.y, *levels] if data.classes else levels)]


def _stratified(rows: Indices, classes: Indices) -> Indices:
    """The rows in an order whose every beginning has the classes in their proportions."""
    progress = np.empty(len(rows))
    for label, size in enumerate(np.bincount(classes)):
        is_member = classes[rows] == label
        progress[is_member] = (np.arange(is_member.sum()) + 0.5) / size
    return rows[np.argsort(progress, kind="stable")]
