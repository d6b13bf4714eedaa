"""A figure's panels as recorded marks: those that stay, and those of each frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist

from gdanim.figure.timeline import Moment
from gdanim.rendering.section import Section
from gdanim.rendering.web.recorder import Mark, Recorder


@dataclass(frozen=True)
class Recording:
    """A frame shows the first so many marks of the ground, and its own above them."""

    size: tuple[float, float]  # in points
    ground: list[Mark]  # the background, and then each piece of trail as it is finished
    frames: list[tuple[int, list[Mark]]]


def record_section(
    recorder: Recorder,
    section: Section,
    size: tuple[float, float],
    background: Sequence[Mark],
    moments: Sequence[Moment],
) -> Recording:
    """Call it once the section has lifted its moving artists off the background."""
    fixed = {own: recorder.record([own]) for panel in section.panels for own in panel.foreground}

    def marks_of(artist: Artist) -> list[Mark]:
        return fixed[artist] if artist in fixed else recorder.record([artist])

    ground, finished = list(background), 0
    frames: dict[Moment, tuple[int, list[Mark]]] = {}
    for moment in dict.fromkeys(moments):
        count = section.finished_count(moment)
        ground += recorder.record(section.finished(finished, count))
        finished = count
        moving = (artist for panel in section.panels for artist in panel.moving(moment))
        frames[moment] = len(ground), [mark for artist in moving for mark in marks_of(artist)]
    return Recording(size, ground, [frames[moment] for moment in moments])
