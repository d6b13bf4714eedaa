"""The lines between a classifier's regions."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from gdanim.figure.artists.class_borders import borders
from gdanim.figure.artists.field import Grid


@pytest.mark.parametrize("spread", [0.4, 0.02])  # at the second, junctions share a grid cell
@pytest.mark.parametrize("classes", [3, 4, 5, 6, 10])
def test_straight_borders_lie_where_the_best_two_are_level_and_meet_in_a_point(classes, spread):
    angles = 0.3 + 2 * np.pi * np.arange(classes) / classes
    weights = np.column_stack([np.cos(angles), np.sin(angles)])
    biases = np.random.default_rng(classes).uniform(0, spread, classes)
    grid = Grid(np.array([(-2.0, -2), (2, 2)]), 40, 40)
    line = borders(grid, (grid.nodes.reshape(-1, 2) @ weights.T + biases).T)
    inside = line[(np.abs(line) < 1.99).all(axis=1)]
    *_, third, second, first = np.sort(inside @ weights.T + biases, axis=1).T
    assert first == approx(second, abs=1e-9)
    assert np.sum(first - third < 1e-9) == 3 * (classes - 2)


@pytest.mark.parametrize("scores", [(0, 0, 0), (1, 0, 0), (np.nan, 0, np.inf)])
def test_scores_that_are_the_same_everywhere_have_no_border(scores):
    grid = Grid(np.array([(-2.0, -2), (2, 2)]), 10, 10)
    assert borders(grid, np.outer(scores, np.ones(100))).shape == (0, 2)
