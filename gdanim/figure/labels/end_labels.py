"""Names beside the Axes, each at the height where its line ends."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats
from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.styling.typeface import Typeface
from gdanim.text.markup import Markup, separated

_LINE_HEIGHT = 1.1  # these three in sizes of the text
_GAP = 0.7
_LEADER = 1.1
_MOST_WIDTH = 0.28  # of the panel


class End(NamedTuple):
    name: str
    colour: str
    height: float  # in data coordinates
    suffix: str = ""  # that is true only at some moments


def margin_for(panel: PanelAxes, names: Iterable[str]) -> float:
    """The room to leave on the right of the Axes, in points."""
    style = panel.style
    widest = max(style.regular.width(name, style.small) for name in names)
    most = _MOST_WIDTH * (panel.cell.width if panel.cell else panel.size[0])
    return float(min(1.02 * widest, most)) + (_LEADER + _GAP) * style.small


class _Name(NamedTuple):
    """In points."""

    text: str
    place: tuple[float, float]
    size: float
    leader: Floats


def name_ends(panel: PanelAxes, ends: Sequence[End], margin: float) -> dict[End, LiveText]:
    """Returns their suffixes, for the view to show."""
    style, suffixes = panel.style, {}
    for end, (text, (x, y), size, leader) in _names(panel, ends, margin).items():
        pen = Pen(end.colour, style.unit)
        panel.fix(leader, pen, transform=panel.points, clip_on=False, zorder=0)
        panel.write(text, (x, y), size, color=end.colour, zorder=0)
        if end.suffix:
            place = x + style.regular.width(text, size), y
            suffixes[end] = panel.live_text(size, end.colour).show(end.suffix, place)
    return suffixes


def live_names(panel: PanelAxes, ends: Sequence[End], margin: float) -> dict[End, list[Artist]]:
    """The same names with their leaders, for the view to show when it will."""
    artists: dict[End, list[Artist]] = {}
    for end, (text, place, size, leader) in _names(panel, ends, margin).items():
        line = panel.stroke(Pen(end.colour, panel.style.unit)).set_points(leader)
        line.set(transform=panel.points, clip_on=False)
        artists[end] = [line, panel.live_text(size, end.colour).show(text, place)]
    return artists


def _names(panel: PanelAxes, ends: Sequence[End], margin: float) -> dict[End, _Name]:
    """Where there are too many, those that are farthest from zero."""
    style, face, (width, height) = panel.style, panel.style.regular, panel.size
    room = margin - (_LEADER + _GAP) * style.small
    size = min(face.fit(end.name + end.suffix, style.small, room, 0.85)[1] for end in ends)
    size = max(min(size, height / (_LINE_HEIGHT * len(ends))), 0.85 * style.small)
    pitch = _LINE_HEIGHT * size
    named = sorted(ends, key=lambda end: -abs(end.height))[: max(int(height / pitch), 1)]
    named.sort(key=lambda end: end.height)
    wanted = panel.to_points(np.array([(0, end.height) for end in named]))[:, 1].clip(0, height)
    levels = _spread_apart(wanted, pitch, pitch / 2, height - pitch / 2)
    return {
        end: _Name(
            _fitted(face, end.name, size, room - face.width(end.suffix, size)),
            (width + _LEADER * size, level - size / 3),
            size,
            np.array([(width, own), (width + (_LEADER - 0.2) * size, level)]),
        )
        for end, own, level in zip(named, wanted, levels, strict=True)
    }


def _fitted(face: Typeface, name: str, size: float, room: float) -> str:
    """A product keeps its sign."""
    is_cut = face.width(name, size) > room and not isinstance(name, Markup)
    factors = name.split("·") if is_cut else [name]
    each = (room - face.width("·" * (len(factors) - 1), size)) / len(factors)
    return separated("·", [face.fit(own, size, each, least=0.99)[0] for own in factors])


def _spread_apart(heights: Floats, pitch: float, low: float, high: float) -> Floats:
    """Ascending heights, moved as little as keeps them a line apart and within bounds."""
    stack = pitch * np.arange(len(heights))
    pushed_up = np.maximum.accumulate(heights - stack)
    pushed_down = np.minimum.accumulate((heights - stack)[::-1])[::-1]
    spread: Floats = np.clip((pushed_up + pushed_down) / 2, low, high - stack[-1]) + stack
    return spread
