import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading_figures import header, moving
from support import figure, panels

from gdanim.figure.timeline import Moment, Motion, Pacing


@given(st.sets(st.integers(1, 5000), max_size=60), st.integers(2, 400), st.floats(0, 1))
def test_the_timeline_stops_at_every_recorded_iteration_that_fits(later, frames, decay):
    recorded = [0, *sorted(later)]
    pacing = Pacing(recorded[-1], [Motion(lambda times: decay ** times[:, np.newaxis])])
    timeline = pacing.timeline(recorded, frames)
    positions = [moment.position for moment in timeline.moments]
    assert len(positions) == frames
    assert positions == sorted(positions)
    assert (positions[0], positions[-1]) == (0, recorded[-1])
    if frames >= len(recorded):
        assert [positions[stop] for stop in timeline.stops] == recorded


@pytest.mark.parametrize(
    "settings",
    [
        {"dataset": "mtcars"},
        {"dataset": "cars", "degree": 2},
        {"dataset": "penguins"},
        {"dataset": "mtcars", "y": "am", "model": "logistic"},
    ],
    ids=str,
)
def test_the_fit_moves_in_most_frames(settings):
    animation = figure(**settings)
    fit = panels(animation)[0]
    line = next(own for own in moving(animation, fit, 0) if own.pen and own.pen.colour == "#cb181d")
    lines = [moving(animation, fit, frame) and fit.to_points(line.points) for frame in range(200)]
    is_still = np.abs(np.diff(lines, axis=0)).max(axis=(1, 2)) < 0.1  # points
    assert is_still.mean() < 0.15


def test_one_leap_doesn_t_take_most_of_a_short_run_s_time():
    animation = figure(function="x^4 - 3x^2 + x", optimizer="newton", init=2)
    assert sum(own.iteration == 0 for own in animation._movie.timeline.moments) < 0.42 * 200


@pytest.mark.parametrize(
    "settings",
    [
        {"function": "x^4 - 4x^2 + x", "init": 2.2},
        {"function": "x^2 + 12y^2", "init": (5, 1), "lr": 0.082},
        {"dataset": "cars", "batch_size": 1, "lr": 0.2},
    ],
    ids=str,
)
def test_a_long_run_is_near_its_printed_iteration_unless_the_header_names_the_step(settings):
    animation = figure(**settings)
    for frame, moment in enumerate(animation._movie.timeline.moments[:80]):
        assert ("→" in header(animation, frame)[0]) == moment.is_named
        for panel in panels(animation) if not moment.is_named else ():
            for curve in (trail.curve for trail in panel.trails):
                ends = panel.to_points(
                    np.array([curve.at(moment), curve.at(Moment(moment.iteration))])
                )
                assert (np.ptp(ends, axis=0) <= 0.13 * panel.size).all()


def test_the_ball_stays_at_the_end_of_its_line_during_a_leap():
    animation = figure(function="2x^2", init=1, lr=0.45, iterations=4)
    for panel in panels(animation):
        (trail,) = panel.trails
        for moment in map(Moment, (0.3, 1.5, 2.9)):
            assert trail.head(moment)[0].points[0] == pytest.approx(trail.tail(moment).points[-1])


def test_a_full_batch_waits_for_the_end_of_its_epoch():
    animation = figure(dataset="cars", batch_size=["full", 1], epochs=3)
    full, _ = animation._movie.scene.context.runs
    assert [full.position(Moment(t)) for t in (20, 49.5, 50, 149, 150)] == [0, 0, 1, 2, 3]


def test_a_zigzag_is_never_shown_on_the_valley_s_floor_without_a_word():
    animation = figure(function="3x^2 + 3y^2 + 5.4x*y", init=(-5, 2), lr=0.165, iterations=60)
    early = [own for own in animation._movie.timeline.moments if own.position < 12]
    assert all(own.is_named or own.position == own.iteration for own in early)


def test_the_ball_follows_a_bent_step():
    animation = figure(dataset="mtcars", lr=0.85, iterations=15, view="contour")
    (panel,), halfway = panels(animation), Moment(0.53)
    *others, ball = panel.moving(halfway)
    (arc,) = (own for own in others if len(getattr(own, "points", ())) > 5)
    assert ball.points[0] == pytest.approx(arc.points[-1])
    assert np.abs(ball.points[0] - panel.trails[0].curve.at(halfway)).max() > 0.03


def test_a_runaway_s_time_goes_to_the_swings_that_can_be_seen():
    animation = figure(dataset="cars", lr=1.1)
    moments = animation._movie.timeline.moments
    assert moments[150].position < 14 < animation.runs[0].iterations
    assert "diverged" not in header(animation, 0)
    assert "diverged" in header(animation, 170)


def test_the_printed_line_stays_faintly_while_a_step_is_under_way():
    animation = figure(dataset="cars", lr=0.9, iterations=4, view="fit")
    (panel,) = panels(animation)
    (resting,) = (own.points.copy() for own in panel.moving(Moment(1)))
    faint, line = (own.points for own in panel.moving(Moment(1.5)))
    assert faint == pytest.approx(resting)
    assert line != pytest.approx(resting)
