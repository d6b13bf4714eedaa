import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading_figures import moving
from support import figure, panels

from gdanim.figure.timeline import Motion, Pacing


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
