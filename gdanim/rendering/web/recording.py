"""A figure's panels as recorded marks: those that stay, and those of each frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist

from gdanim.figure.timeline import Moment
from gdanim.rendering.section import Section
from gdanim.rendering.web.recorder import Mark, Recorder


@dataclass(frozen=True)
class Recording:
    """A frame shows the first so many marks of the background, and its own above them."""

    size: tuple[float, float]  # in points
    background: list[Mark]  # what is fixed, and then each piece of trail as it is finished
    frames: list[tuple[int, list[Mark]]]


def record_section(
    recorder: Recorder,
    section: Section,
    size: tuple[float, float],
    fixed_marks: Sequence[Mark],
    moments: Sequence[Moment],
) -> Recording:
    """Call it after `section.separate_moving`, which finds each panel's foreground."""
    fixed = (own for panel in section.panels for own in (*panel.foreground, *panel.above_paths))
    foreground = {own: recorder.record([own]) for own in fixed}

    def marks_of(artist: Artist) -> list[Mark]:
        return foreground[artist] if artist in foreground else recorder.record([artist])

    background, finished = list(fixed_marks), 0
    frames: dict[Moment, tuple[int, list[Mark]]] = {}
    for moment in dict.fromkeys(moments):
        count = section.finished_count(moment)
        background += recorder.record(section.finished(finished, count))
        finished = count
        moving = (artist for panel in section.panels for artist in panel.moving(moment))
        frames[moment] = len(background), [mark for artist in moving for mark in marks_of(artist)]
    return Recording(size, background, [frames[moment] for moment in moments])
