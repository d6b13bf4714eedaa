import subprocess
import sys

import numpy as np
import pytest
from reading import least_squares, load

import gdanim
from gdanim.data.source import Source
from gdanim.data.split import split


def test_penguins_give_the_published_line():
    data = load("penguins")
    assert (len(data.y), data.dropped_rows) == (342, 2)
    assert least_squares(data) == pytest.approx([-5780.831358, 49.685566])


def test_built_ins_load_without_pandas():
    program = (
        "import sys, gdanim; gdanim.fit('penguins', x=['sex', 'year'], y='species', iterations=1);"
        "gdanim.fit('xor', iterations=1); sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("dataset", "y", "expected"),
    [("xor", None, True), ("xor", "x2", False), ("penguins", None, False), ("penguins", 1, True)],
)
def test_a_built_in_knows_whether_its_response_is_classes(dataset, y, expected):
    assert Source.pick({"dataset": dataset, "y": y}).has_classes is expected


@pytest.mark.parametrize("name", ["xor", "circles", "moons", "spirals"])
def test_neighbours_tell_the_classes_apart_and_a_line_does_not(name):
    data = load(name, classes=True)
    distances = np.linalg.norm(data.x[:, np.newaxis] - data.x, axis=-1)
    assert (data.y[distances.argsort()[:, 1]] == data.y).mean() > 0.98
    intercept, *slopes = least_squares(data)
    assert ((intercept + data.x @ slopes > 0.5) == data.y).mean() < 0.92


def test_sine_is_underfitted_at_degree_1_and_overfitted_at_9():
    training, held_out = split(load("sine"), 0.3, seed=0)

    def error(degree):
        curve = np.polynomial.Polynomial.fit(training.x[:, 0], training.y, degree)
        return np.mean((curve(held_out.x[:, 0]) - held_out.y) ** 2)

    assert min(error(1), error(9)) > 3 * error(3)


def test_a_setting_for_files_is_not_ignored():
    with pytest.raises(gdanim.GdanimError, match="`header` is only for files"):
        gdanim.fit("mtcars", header=2)
