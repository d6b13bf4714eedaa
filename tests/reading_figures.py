"""Reads a figure back as a student would: from the text and the lines that are drawn."""

import re
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from gdanim.figure.artists.live_text import LiveText
from gdanim.rendering.painter import Canvas

_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",$€%")
NUMBER = r"−?[\d,]+\.?\d*(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"


@dataclass
class Drawn:
    text: str
    box: Bbox
    angle: float
    pixels: float  # its size
    is_live: bool


def number(text):
    """The value of a number as an English figure prints it."""
    text = re.sub("^10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1×10", text)
    return float(text.replace("×10", "e").translate(_PLAIN))


def moment_of(animation, frame):
    return animation._movie.timeline.moments[frame]


def header(animation, frame):
    return [
        text.get_text()
        for text in animation._movie.section.header.moving(moment_of(animation, frame))
    ]


def moving(animation, panel, frame):
    with animation._movie.style.applied():
        return list(panel.moving(moment_of(animation, frame)))


def polynomial(equation):
    """A printed "ŷ = …" in one predictor, as a function."""
    terms = re.findall(rf"([=+−]) ({NUMBER}) ?(x|\(x [+−] {NUMBER}\))?([²³])?", equation)
    assert (
        " ".join(f"{sign} {f'{value} {base}{power}'.strip()}" for sign, value, base, power in terms)
        == equation[2:]
    )

    def term(x, sign, value, base, power):
        shift = number(base[3:-1].replace("+", "").replace(" ", "")) if len(base) > 1 else 0
        exponent = {"²": 2, "³": 3}.get(power, int(bool(base)))
        return (-1 if sign == "−" else 1) * number(value) * (x + shift) ** exponent

    return lambda x: sum(term(x, *own) for own in terms)


def ticks(axis):
    """Each tick's place, and the number that is printed there."""
    places = list(axis.get_majorticklocs())
    formatter = axis.get_major_formatter()
    labels = formatter.format_ticks(places)
    offset = number(formatter.get_offset().replace("+", "").replace(" ", "") or "0")
    return np.array(places), np.array([number(label) + offset for label in labels])


def drawn_texts(animation, frame=-1):
    found, movie = [], animation._movie

    def recording(draw):
        def record(text, renderer):
            draw(text, renderer)
            if text.get_visible() and text.get_text().strip():
                box, size = (
                    text.get_window_extent(renderer).frozen(),
                    renderer.points_to_pixels(text.get_size()),
                )
                found.append(
                    Drawn(
                        text.get_text(), box, text.get_rotation(), size, isinstance(text, LiveText)
                    )
                )

        return record

    with (
        patch.object(Text, "draw", recording(Text.draw)),
        patch.object(LiveText, "draw", recording(LiveText.draw)),
        movie.chart.showing([moment_of(animation, frame)]),
    ):
        movie.chart.draw(Canvas(movie.chart).renderer)
    return found
