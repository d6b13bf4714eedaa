import pickle

import numpy as np
import pytest
from objectives import SOFTMAX, objective_of
from pytest import approx  # noqa: PT013

import gdanim

PATTERNS = {"xor": [8, 8], "circles": [8, 8], "moons": [8, 8], "spirals": [16, 16]}


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize("name", PATTERNS)
def test_the_defaults_learn_each_pattern(name, activation):
    for run in gdanim.compare(name, hidden=PATTERNS[name], activation=activation, seed=[0, 1, 2]):
        assert run.series("accuracy")[-1] >= 0.95
        assert (run.optimum, run.status, run.iterations) == (None, "stopped", 500)


@pytest.mark.parametrize("loss", ["mse", "sse"])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"])
def test_each_optimizer_s_default_rate_fits_a_curve(optimizer, loss):
    run = gdanim.fit("sine", hidden=[8], optimizer=optimizer, loss=loss)
    assert run.loss < 0.15 * run.objective.loss_scale


def test_many_rows_are_learnt_in_batches():
    x = np.random.default_rng(0).uniform(-1, 1, (5000, 2))
    run = gdanim.fit(x=x, y=np.hypot(*x.T) < 0.7, model="logistic", hidden=[8])
    assert run.steps_per_epoch > 1
    assert run.objective.metrics["accuracy"](run.path[-1]) > 0.97


def test_parameters_run_unit_by_unit_with_the_bias_first():
    model = objective_of("xor", hidden=[2], activation="relu").model
    parameters = np.array([1.0, 2, 3, -4, 5, 6, 7, 8, 9])
    assert " ".join(model.names) == "b1_1 w1_1_1 w1_1_2 b1_2 w1_2_1 w1_2_2 b2_1 w2_1_1 w2_1_2"
    (biases, weights), _ = model.layers(parameters)
    assert (biases.tolist(), weights.tolist()) == ([1, -4], [[2, 3], [5, 6]])
    inputs = np.array([[1.0, -0.5]])
    assert model.activations(parameters, inputs)[0].tolist() == [[1.5, 0]]
    assert model.predict(parameters, inputs) == approx(1 / (1 + np.exp(-19)), abs=1e-15)


def test_original_units_are_the_same_network_on_raw_data():
    scaled, raw = (
        objective_of("cars", hidden=[3, 2], degree=3, scale=scale).model
        for scale in ("whiten", "none")
    )
    point, x = scaled.start(0), scaled.data.x
    expected = scaled.y_scaler.undo(scaled.predict(point, scaled.inputs(x)))
    assert raw.predict(scaled.original_units(point), raw.inputs(x)) == approx(expected)


def test_a_stack_of_points_has_the_loss_of_each():
    objective = objective_of(**SOFTMAX, hidden=[4])
    points = np.random.default_rng(0).normal(size=(2, 40, len(objective.names)))
    assert objective.loss(points) == approx(np.apply_along_axis(objective.loss, -1, points))


def test_no_hidden_layer_is_the_linear_model():
    flat, deep = gdanim.compare("xor", hidden=["none", "4"], activation="relu")
    assert flat.objective.names == ("intercept", "x1", "x2")
    assert flat.series("accuracy")[-1] < 0.75 < deep.series("accuracy")[-1]


def test_an_objective_can_be_sent_to_another_process():
    objective = objective_of("xor", hidden=[2], validation=0.2)
    point = objective.start(0)
    assert pickle.loads(pickle.dumps(objective)).loss(point) == objective.loss(point)
