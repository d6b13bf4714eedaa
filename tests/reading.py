"""What the tests of reading share."""

from pathlib import Path

import numpy as np

from gdanim.data.source import Source

DATA = Path(__file__).with_name("data")


def load(dataset, *, classes=False, **settings):
    return Source.pick({"dataset": dataset, **settings}).load(as_classes=classes)


def read(content, **settings):
    Path("data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load("data.csv", **settings)


def read_column(cells, **settings):
    """The cells as the predictor of a tab-separated file."""
    rows = "".join(f"{cell}\t{row * row % 7}\n" for row, cell in enumerate(cells))
    return read("x\ty\n" + rows, **settings)


def least_squares(data):
    return np.linalg.lstsq(np.c_[np.ones(len(data.y)), data.x], data.y)[0]


def short_id(value):
    return ascii(value)[1:-1][:30] if isinstance(value, str | bytes) else ""
