"""The network view, read back from its artists and its pixels."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from reading_figures import drawn_texts, moving
from support import figure, panels

import gdanim

QUICK = {"view": "network", "size": "640x480", "frames": 40, "iterations": 60}
PENGUINS = {"dataset": "penguins", "y": "species"}


class Drawing:
    """The boxes of each layer from top to bottom, and what lies in and between them."""

    def __init__(self, animation, index=0):
        self.panel = panels(animation)[index]
        (self.artist,) = moving(animation, self.panel, -1)
        *self.shapes, (_, frames) = self.artist.shapes
        boxes = frames.reshape(-1, 6, 2)[:, [0, 2]]
        self.layers = [boxes[boxes[:, 0, 0] == left] for left in np.unique(boxes[:, 0, 0])]

    def unit_at(self, point):
        """Its layer and its number."""
        gaps = [np.abs(boxes - point).sum(axis=1).max(axis=1) for boxes in self.layers]
        depth = int(np.argmin([own.min() for own in gaps]))
        return depth, int(np.abs(self.layers[depth][:, :, 1].mean(axis=1) - point[1]).argmin())

    def wires(self):
        """The pen of each weight, by its layer, its unit and its input."""
        found = {}
        for pen, points in self.shapes:
            for start, end, _ in points.reshape(-1, 3, 2) if pen.width else ():
                (depth, source), (_, unit) = self.unit_at(start), self.unit_at(end)
                found[depth, unit, source] = pen
        return found


def weights_of(run):
    layers = run.objective.model.layers(run.path[-1])
    return {
        (depth, *place): weight
        for depth, (_, weights) in enumerate(layers)
        for place, weight in np.ndenumerate(weights)
    }


def is_warm(colour):
    red, _, blue = to_rgb(colour)
    return red > blue


def texts(animation):
    return {own.text for own in drawn_texts(animation)}


def test_each_weight_is_a_line_with_its_sign_and_size():
    animation = figure(**QUICK, dataset="moons", hidden=(4, 3))
    wires, weights = Drawing(animation).wires(), weights_of(animation.runs[0])
    assert wires.keys() == weights.keys()
    assert all(is_warm(wires[key].colour) == (weights[key] > 0) for key in wires)
    widths = [wires[key].width for key in sorted(weights, key=lambda key: abs(weights[key]))]
    assert widths == sorted(widths)
    assert len(set(widths)) >= 3
    assert f"weight +{np.ceil(max(map(abs, weights.values()))):.0f}" in texts(animation)


def test_a_weight_that_lasso_has_removed_has_no_line():
    animation = figure(**QUICK, dataset="circles", hidden=5, lasso=0.03)
    weights = weights_of(animation.runs[0])
    assert 0 in weights.values()
    assert Drawing(animation).wires().keys() == {key for key in weights if weights[key]}


def test_a_hidden_unit_s_picture_is_its_output_over_the_plane():
    animation = figure(**QUICK, dataset="xor", hidden=4)
    drawing, pixels, run = Drawing(animation), animation.frame(-1), animation.runs[0]
    x = run.objective.data.x
    shares = np.mgrid[0.1:0.95:0.1, 0.1:0.95:0.1].reshape(2, -1).T
    places = x.min(axis=0) + np.ptp(x, axis=0) * (1.12 * shares - 0.06)
    table = run.objective.original_units(run.path[-1])[:12].reshape(4, 3)
    for (low, high), (bias, *weights) in zip(drawing.layers[1], table, strict=True):
        outputs = np.tanh(bias + places @ weights)
        across, up = drawing.artist.get_transform().transform(low + shares * (high - low)).T
        colours = pixels[-1 - up.astype(int), across.astype(int), :3] / 255
        is_clear = np.abs(outputs) > 0.5
        assert is_clear.sum() > 20
        assert list(map(is_warm, colours[is_clear])) == list(outputs[is_clear] > 0)


def test_on_one_predictor_a_hidden_unit_s_picture_is_its_curve():
    animation = figure(**QUICK, dataset="sine", hidden=3)
    drawing, run = Drawing(animation), animation.runs[0]
    x = run.objective.data.x
    curves = drawing.shapes[-3][1].reshape(3, -1, 2)[:, :-1, 1]
    places = x.min() + np.ptp(x) * np.linspace(-0.06, 1.06, curves.shape[1])
    table = run.objective.original_units(run.path[-1])[:6].reshape(3, 2)
    for curve, (low, high), (bias, weight) in zip(curves, drawing.layers[1], table, strict=True):
        heights = 2.4 * ((curve - low[1]) / (high - low)[1] - 0.5)
        assert heights == pytest.approx(np.tanh(bias + weight * places))


def test_on_many_predictors_an_output_s_bars_are_its_mean_chance_in_each_class():
    animation = figure(**QUICK, **PENGUINS, x=["bill_length_mm", "body_mass_g", "sex"], hidden=4)
    bars = [points for pen, points in Drawing(animation).shapes if pen.fill][-9:]
    heights = np.array([own[1, 1] - own[0, 1] for own in bars]).reshape(3, 3)
    assert heights.argmax(axis=1).tolist() == [0, 1, 2]
    assert heights.sum(axis=0) == pytest.approx(heights.sum() / 3)
    assert texts(animation) >= {"sex[male]", "Adelie", "Gentoo", "mean output by species"}


def test_xor_with_and_without_a_hidden_layer_shows_both_networks():
    animation = figure(dataset="xor", hidden=["none", 4], iterations=30)
    sizes = [list(map(len, Drawing(animation, index).layers)) for index in (2, 3)]
    assert sizes == [[2, 1], [2, 4, 1]]


@pytest.mark.parametrize("size", ["640x480", "360x640"])
def test_wide_layers_show_their_strongest_units_and_say_so(size):
    settings = QUICK | {"size": size, "iterations": 3}
    animation = figure(**settings, dataset="moons", hidden=(128, 5, 40))
    drawing = Drawing(animation)
    shown = len(drawing.layers[1])
    assert list(map(len, drawing.layers)) == [2, shown, 5, shown, 1]
    assert any(str(shown) in text and "128" in text for text in texts(animation))
    assert texts(animation) >= {"x1", "x2", "P(class = 1)"}
    for one, other in combinations(drawn_texts(animation), 2):
        assert not one.box.overlaps(other.box), (one.text, other.text)


def test_a_frame_is_the_same_whichever_came_before():
    settings = {"dataset": "moons", "hidden": 4, "iterations": 6, "size": "640x360", "frames": 30}
    forwards = figure(**settings)
    frames = [forwards.frame(index).copy() for index in range(12)]
    for index in (11, 3):
        assert np.array_equal(figure(**settings).frame(index), frames[index])


def test_a_function_has_no_network():
    with pytest.raises(gdanim.GdanimError, match="no network view"):
        figure(function="ravine", view="network")
