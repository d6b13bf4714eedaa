import numpy as np
import pytest
from objectives import LOGISTIC, MULTIPLE, SOFTMAX, objective_of
from pytest import approx  # noqa: PT013

import gdanim
from gdanim.problems.projection import ParameterPair, PrincipalPlane

GRID = np.stack(np.meshgrid([-3.0, 0.1, 2], [-1.0, 0, 4]), axis=-1)


@pytest.mark.parametrize("penalty", [{}, {"ridge": 0.05}, {"lasso": 0.05}], ids=str)
@pytest.mark.parametrize("problem", [MULTIPLE, LOGISTIC | {"x": ["wt", "hp", "cyl"]}], ids=str)
def test_a_profile_is_the_least_loss_with_its_pair_fixed(problem, penalty):
    objective = objective_of(**problem, **penalty)
    plane = ParameterPair(objective, (2, 1))
    for (hp, wt), loss in zip(GRID.reshape(-1, 2), plane.loss(GRID).ravel(), strict=True):
        fixed = objective_of(**problem, **penalty, fix={"hp": hp, "wt": wt})
        assert loss == approx(fixed.loss(fixed.minima[0]), rel=1e-5)
    assert not plane.is_slice


def test_a_lasso_profile_follows_a_weight_through_zero():
    problem = {"dataset": "mtcars", "x": ["wt", "hp"], "scale": "none", "lasso": 0.1}
    points = np.array([[60.0, 0], [-20, 0], [60, 1]])
    for (intercept, wt), loss in zip(
        points, objective_of(**problem).profile((0, 1), points), strict=True
    ):
        fixed = objective_of(**problem, fix={"intercept": intercept, "wt": wt})
        assert loss == approx(fixed.loss(fixed.minima[0]))


def test_a_profile_has_the_other_parameter_at_its_best():
    objective = objective_of(**LOGISTIC)
    intercepts = np.linspace(-6, 6, 24001)
    for slopes in ([0.5, -1.0], [-9.0, 4.0]):
        searched = objective.loss(np.c_[intercepts, np.tile(slopes, (len(intercepts), 1))]).min()
        assert objective.profile((1, 2), np.array([slopes])) == approx([searched], rel=1e-6)


@pytest.mark.parametrize("pair", [(1, 2), (0, 3)])
def test_a_softmax_profile_is_a_bowl_under_its_path(pair):
    run = gdanim.fit(**SOFTMAX, optimizer="adam", lr=0.1, iterations=50, init=np.arange(9.0))
    plane = ParameterPair(run.objective, pair)
    lowest, least = plane.place(run.target), run.optimum["loss"]
    assert plane.loss(lowest) == approx(least)
    assert (plane.loss(lowest + GRID) > least * 1.0001).all()
    assert (plane.loss(plane.place(run.path)) <= run.losses).all()


def test_a_network_s_pair_is_a_slice_through_the_anchor():
    objective = objective_of("xor", hidden=[2])
    anchor = objective.start(0)
    plane, moved = ParameterPair(objective, (4, 1), anchor=anchor), anchor.copy()
    moved[[4, 1]] = 2, -1
    assert plane.is_slice
    assert plane.loss(np.array([2.0, -1])) == approx(objective.loss(moved))


def test_the_principal_plane_is_that_of_a_full_svd():
    runs = gdanim.compare("moons", hidden=[8, 8], optimizer=["adam", "momentum"], iterations=200)
    objective, points = runs[0].objective, np.vstack([run.path for run in runs])
    plane = PrincipalPlane(objective, [run.path for run in runs])
    mean = points.mean(axis=0)
    _, values, directions = np.linalg.svd(points - mean, full_matrices=False)
    assert plane.explained == approx(np.sum(values[:2] ** 2) / np.sum(values**2))
    nearest = mean + (points - mean) @ directions[:2].T @ directions[:2]
    assert plane.loss(plane.place(points)) == approx(objective.loss(nearest), rel=1e-5)


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_a_short_path_lies_in_its_plane(steps):
    objective = objective_of(**MULTIPLE)
    path = np.random.default_rng(0).normal(size=(steps + 1, 5))
    plane = PrincipalPlane(objective, [path])
    assert plane.explained == approx(1)
    assert plane.loss(plane.place(path)) == approx(objective.loss(path))
