"""The surface and the plane, read back from their pixels, labels and artists."""

import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from reading_figures import drawn_texts, moment_of, moving, number
from support import figure, panels

import gdanim
from gdanim.figure.artists.field import Shapes
from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import Stroke
from gdanim.figure.three_d.camera import Camera
from gdanim.figure.three_d.horizon import Horizon
from gdanim.views import Surface

approx = pytest.approx

RANDOM = np.random.default_rng(1).normal(size=(3, 40))
TABLE = pd.DataFrame({"a": RANDOM[0], "b": 5 + RANDOM[1]})
TABLE["y"] = 2 * TABLE.a - TABLE.b + TABLE.a * TABLE.b / 2 + RANDOM[2]
PLANE = {"dataset": TABLE, "x": ["a", "b"], "y": "y", "view": "fit", "units": "original"}
BOWL = {"function": "x^2 + 2*y^2", "init": (3, 2), "lr": 0.05, "iterations": 40, "frames": 41}
HILLS = np.sin(np.linspace(0, 9, 80)) * np.cos(np.linspace(0, 7, 80))[:, np.newaxis] / 2 + 0.5


def strokes(animation, frame):
    own = moving(animation, panels(animation)[0], frame)
    return [artist for artist in own if type(artist) is Stroke]


def pixels(stroke):
    return stroke.get_transform().transform(stroke.points)


def ruler(animation, name):
    """The printed numbers of one ruler, and the pixels at which its ticks start."""
    children = panels(animation)[0].ax.get_children()
    end = [getattr(own, "get_text", str)() for own in children].index(name)
    start = max(at for at in range(end) if not isinstance(children[at], LiveText))
    line = children[start]
    feet = line.get_transform().transform(line.get_xydata()[3::3])
    return np.array([number(own.get_text()) for own in children[start + 1 : end]]), feet


def pixels_per_unit(animation, name):
    values, feet = ruler(animation, name)
    slope, intercept = np.polyfit(values, feet, 1)
    assert np.outer(values, slope) + intercept == approx(feet, abs=1e-3)
    return slope


@pytest.mark.parametrize(("elevation", "azimuth"), [(15, -60), (35, 20), (25, -90), (50, 140)])
def test_the_horizon_hides_what_a_ray_to_the_eye_runs_into(elevation, azimuth):
    camera, nodes = Camera(elevation, azimuth, (1, 1, 0.6)), np.mgrid[2:78:3, 2:78:3].reshape(2, -1)
    points = np.column_stack([nodes[1] / 79, nodes[0] / 79, HILLS[*nodes]])
    up, around = np.radians([elevation, azimuth])
    eye = np.array([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up) / 0.6])
    x, y, z = (points[:, np.newaxis] + np.outer(np.linspace(0.02, 2, 600), eye)).T
    is_over_floor = (np.minimum(x, y) >= 0) & (np.maximum(x, y) <= 1)
    clearance = np.where(is_over_floor, z - np.sin(9 * x) * np.cos(7 * y) / 2 - 0.5, 1).min(axis=0)
    is_seen = Horizon(camera, HILLS, 200).sees(points)
    assert (clearance < -0.04).sum() > 50
    assert not is_seen[clearance < -0.04].any()
    assert is_seen[clearance > 0.01].all()


def test_a_point_of_the_axes_is_drawn_where_the_three_rulers_say():
    animation = figure(**BOWL, view=Surface(camera=(30, -50)))
    across, away, up = (pixels_per_unit(animation, name) for name in ("x", "y", "f(x, y)"))
    assert across[0] > 0
    assert away[1] > 0
    to_pixels = animation.axes["surface"].transData.transform
    assert to_pixels((2, -1)) - to_pixels((0, 0)) == approx(2 * across - away + 6 * up, abs=0.3)
    values, feet = ruler(animation, "x")
    assert to_pixels((values[0], animation.axes["surface"].get_ylim()[0]))[0] == approx(feet[0, 0])
    picked = animation.axes["surface"].transData.inverted().transform(to_pixels((0.5, 1)))
    assert picked == approx([0.5, 1], abs=0.05)


def test_a_stretched_height_says_so_and_its_ticks_are_true():
    view = Surface(camera=(40, -89.99), zlabel="cost", xlim=(0, 2), ylim=(0, 1))
    animation = figure(function="exp(6*x) + sin(3*y)", init=(0.1, 0.5), iterations=1, view=view)
    values, feet = ruler(animation, "cost (uneven scale)")
    assert len(values) >= 3
    on_the_edge = np.column_stack([np.log(values) / 6, 0 * values])
    drawn = animation.axes["surface"].transData.transform(on_the_edge)
    assert drawn[:, 1] == approx(feet[:, 1], abs=1)


def test_the_bands_are_those_of_the_contours_beside_them():
    animation = figure(**BOWL, view=["contour", Surface(camera=(90, -90))])
    image = animation.frame(0).astype(int)
    flat, raised = (animation.axes[name] for name in ("contour", "surface"))
    mesh = next(own for own in raised.get_children() if isinstance(own, Shapes))
    mesh.set_shapes(own for own in mesh.shapes if len(own[0].fill or "") != len("#rrggbbaa"))
    unshaded, colours = animation.frame(0).astype(int), []
    assert np.abs(unshaded - image).max() > 15
    for point in np.random.default_rng(0).uniform((-1.5, -1.2), (2.5, 1.5), (200, 2)):
        places = (ax.transData.transform(point).astype(int) for ax in (flat, raised))
        colours.append([tuple(unshaded[-1 - y, x]) for x, y in places])
    assert len({one for one, other in colours if one == other}) >= 6
    assert np.mean([one == other for one, other in colours]) > 0.7


def test_while_it_turns_the_path_and_a_users_marks_stay_on_it():
    animation = figure(**BOWL, view=Surface(camera=(45, -60), orbit=200))
    (run,), ax = animation.runs, animation.axes["surface"]
    ax.plot(0.8, -0.6, "s", color="#FF00FF", markersize=9)
    seen = []
    for frame in (40, 7, 25):
        image = animation.frame(frame)
        head = strokes(animation, frame)[-1]
        point = run.path[moment_of(animation, frame).iteration]
        assert pixels(head)[0] == approx(ax.transData.transform(point), abs=0.01)
        x, y = ax.transData.transform((0.8, -0.6)).astype(int)
        assert image[-1 - y, x].tolist() == [255, 0, 255]
        seen.append(x)
    assert np.ptp(seen) > 50


def test_turning_labels_neither_jump_nor_collide_nor_leave():
    animation = figure(dataset="mtcars", view=Surface(orbit=360), frames=121, size="800x500")
    panel, before = panels(animation)[0], []
    for frame in range(len(animation)):
        texts = [own for own in moving(animation, panel, frame) if isinstance(own, LiveText)]
        now = [
            (own.get_text(), own.get_transform().transform(own.get_position()), own.get_color())
            for own in texts
        ]
        assert {"intercept β₀", "slope β₁"} <= {text for text, *_ in now}
        for text, place, colour in now if frame else ():
            is_faint = min(to_rgb(colour)) > 0.55
            steps = [np.hypot(*(place - old)) for same, old, _ in before if same == text]
            assert is_faint or min(steps) < 25
        before = now
    for frame in (9, 20, 41, 77):
        texts = drawn_texts(animation, frame)
        assert all(min(own.box.min) >= 0 and own.box.x1 <= 800 for own in texts)
        boxes = [own.box.padded(-0.2 * own.pixels) for own in texts if own.angle % 90 == 0]
        assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_a_path_behind_a_hill_is_dashed_and_the_default_camera_avoids_that():
    hill = {"function": "9*exp(-x^2 - y^2) + 0.3*(x - 3)^2 + 0.3*(y - 2)^2", "init": (-2.5, 2)}

    def hidden_share(view):
        lines = [own for own in strokes(figure(**hill, view=view, frames=2), -1) if own.pen]
        counts = {bool(own.pen.dashes): np.isfinite(own.points[:, 0]).sum() for own in lines}
        return counts.get(True, 0) / sum(counts.values())

    assert hidden_share(Surface(camera=(10, -90))) > 0.15
    assert hidden_share(Surface()) == 0


def test_a_long_step_follows_the_ground_and_one_that_leaves_is_cut_at_the_edge():
    view = Surface(camera=(60, -70), xlim=(-3, 3), ylim=(-3, 3))
    animation = figure(function="x^2 + y^2", init=(2, 0), lr=1.1, iterations=6, view=view, frames=7)
    (line,) = (own for own in strokes(animation, -1) if own.pen)
    drawn = pixels(line)[np.isfinite(line.points[:, 0])]
    ground = np.column_stack([np.linspace(-3, 3, 3000), np.zeros(3000)])
    ground = animation.axes["surface"].transData.transform(ground)
    gaps = np.linalg.norm(drawn[:, np.newaxis] - ground, axis=2)
    assert gaps.min(axis=1).max() < 0.5
    assert gaps[:, [0, 1500]].min(axis=0) == approx(0, abs=4)


def test_a_runs_own_loss_stands_off_the_surface_by_what_the_other_parameters_add():
    view = Surface(camera=(30, -60), zlabel="f")
    settings = {"function": "x^2 + y^2 + z^2", "init": (2, 2, 1), "lr": 0.1, "iterations": 5}
    animation = figure(**settings, view=view, parameters="x,y", frames=6)
    (stem,) = (own for own in strokes(animation, 1) if own.marker and own.marker.shape == "D")
    rise = np.diff(pixels(stem)[:, 1])[0] / pixels_per_unit(animation, "f")[1]
    ground = {"profiled": 0, "sliced": animation.runs[0].path[-1, 2] ** 2}
    words, notes = panels(animation)[0].words, [own.text for own in drawn_texts(animation)]
    (base,) = (value for key, value in ground.items() if words(key) in notes)
    assert rise == approx(0.8**2 - base, abs=0.01)
    assert "the run's own loss" in notes


@pytest.mark.parametrize(
    "settings",
    [
        {"function": "sqrt(4 - x^2 - y^2)", "init": (0.3, 0.2)},
        {"function": "1/(x^2 + y^2)", "init": (1, 1)},
        {"function": "0*x + 0*y + 3", "init": (1, 1)},
        {"function": "1e-200*(x^2 + y^2)", "init": (1, 1), "lr": 0.1},
        {"function": "x^2 + y^2", "init": (1, 1), "lr": 1e6},
        {"function": "log(x) + y^2", "init": (1, 1), "set": "surface.xlim=-9,-1"},
        {"function": "beale", "set": ["surface.camera=0,0", "surface.orbit=-400"]},
        PLANE | {"lr": 50},
        PLANE | {"degree": 3, "lr": 50},
    ],
)
def test_awkward_ground_is_drawn_inside_its_figure(settings):
    view = ["fit", "surface"] if "dataset" in settings else "surface"
    animation = figure(
        **settings | {"view": view, "iterations": 30, "frames": 4, "size": "640x400"}
    )
    for frame in range(4):
        image = animation.frame(frame)
        assert image[60:].min() < 128
        assert min(image[-1].min(), image[:, 0].min(), image[:, -1].min()) == 255


@pytest.mark.parametrize("camera", ["-5,30", "91,0", "30", "30,40,50", "up,left"])
def test_a_camera_that_means_nothing_is_refused(camera):
    with pytest.raises(gdanim.GdanimError, match=r"surface\.camera"):
        figure(**BOWL, view="surface", set=f"surface.camera={camera}")


def test_in_3d_axes_everything_is_in_the_datas_own_coordinates():
    run = gdanim.fit(function="x^2 + 2*y^2", init=(3, 2), lr=0.05, iterations=40)
    canvas = Figure()
    ax = gdanim.draw(run, Surface(camera=(25, 10)), ax=canvas.add_subplot(projection="3d"), at=9)
    (path,) = (line for line in ax.lines if line.get_linestyle() == "-")
    x, y, z = path.get_data_3d()
    assert (x[-1], y[-1]) == approx(run.path[9])
    assert z == approx(x**2 + 2 * y**2, abs=0.02)
    assert (ax.elev, ax.azim, ax.get_zlabel()) == (25, 10, "f(x, y)")
    with pytest.raises(gdanim.GdanimError, match="needs ordinary Axes"):
        gdanim.draw(run, "loss", ax=ax)


def test_axes_that_held_a_surface_are_flat_again_once_cleared():
    run, ax = gdanim.fit("mtcars"), Figure().add_subplot()
    gdanim.draw(run, "surface", ax=ax).clear()
    assert ax.transData.transform((0.25, 1)) == approx(ax.transAxes.transform((0.25, 1)))
    assert gdanim.draw(run, "contour", ax=ax).transData.is_affine


def test_a_still_surface_is_small_as_a_vector(tmp_path):
    figure(function="himmelblau", view="surface").save("a.svg")
    svg = (tmp_path / "a.svg").read_text()
    assert len(svg) < 260_000
    assert "<image" not in svg


@pytest.mark.parametrize("degree", [1, 2])
def test_the_filled_points_are_those_above_the_fit_and_residuals_end_on_it(degree):
    animation = figure(**PLANE, degree=degree, residuals=True, frames=3)
    a, b, y = TABLE.to_numpy().T
    terms = np.array([a**0, a, b, a * a, a * b, b * b][: 3 * degree]).T
    residuals = y - terms @ np.linalg.lstsq(terms, y)[0]
    across, away, up = (pixels_per_unit(animation, name) for name in "aby")
    places = np.outer(a, across) + np.outer(b, away) + np.outer(y, up)
    own = strokes(animation, -1)
    below, above = (stroke for stroke in own if stroke.marker)
    assert (above.marker.face, below.marker.edge) == (animation._movie.style.ink,) * 2
    origin = pixels(above)[0] - places[residuals > 0][0]
    assert pixels(above) == approx(places[residuals > 0] + origin, abs=0.01)
    assert pixels(below) == approx(places[residuals < 0] + origin, abs=0.01)
    tops, feet, _ = pixels(own[own.index(above) - 1]).reshape(-1, 3, 2).swapaxes(0, 1)
    assert (tops - feet)[:, 1] / up[1] == approx(residuals[residuals > 0], abs=0.06)


def test_held_out_rows_and_the_batch_are_marked_on_the_plane():
    animation = figure(**PLANE, validation=0.25, batch_size=4, iterations=20, frames=21)
    *points, batch = (own for own in strokes(animation, 5) if own.marker)
    training, held_out = (
        np.vstack([pixels(own) for own in points if own.marker.shape == shape]) for shape in "o^"
    )
    assert (len(training), len(held_out), len(batch.points)) == (30, 10, 4)
    assert np.abs(pixels(batch)[:, np.newaxis] - training).sum(axis=2).min(axis=1) == approx(0)


def test_many_planes_share_one_cube_and_are_named_there():
    animation = figure(**PLANE, optimizer=["gd", "adam", "momentum"], frames=9)
    assert list(animation.axes) == ["fit"]
    rims = [own.pen.colour for own in strokes(animation, 4) if own.pen and len(own.points) > 2]
    assert len(set(rims)) == 3
    assert {"Adam", "momentum"} <= {own.text for own in drawn_texts(animation)}


def test_compared_planes_share_their_limits_and_camera():
    animation = figure(**PLANE, optimizer=["gd", "adam"], frames=2)
    corners = [(0, 4), (1, 4), (0, 6)]
    one, other = (panel.ax.transData.transform(corners) for panel in panels(animation))
    assert one - one[0] == approx(other - other[0], rel=1e-3)
