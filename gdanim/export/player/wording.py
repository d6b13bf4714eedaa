"""The player's real text: its header, and what stands beside its sliders."""

import math
from collections.abc import Sequence
from typing import Any

from gdanim.descent.sliders import unused_by
from gdanim.figure.labels.alt_text import alt_text
from gdanim.figure.labels.readouts import Readout, counter, header_readouts, labelled_numbers
from gdanim.figure.styling.typeface import Typeface
from gdanim.figure.timeline import Moment
from gdanim.rendering.plan import needs_legend
from gdanim.rendering.scene import Scene
from gdanim.rendering.web.path_data import path_data
from gdanim.text.markup import Markup, pieces_of
from gdanim.text.run_labels import describe

type Rich = str | list[str | dict[str, Any]]

_MATHS_UNITS = 500
_PALEST = 0.3  # the strength of colour of a run that only just converges


def rich(text: str, face: Typeface) -> Rich:
    """Plain text as it is, and any maths as an outline with its source."""
    if not isinstance(text, Markup):
        return text
    return [
        {
            "source": piece.strip("$"),
            "outline": path_data(face.outline(piece), None, _MATHS_UNITS),
            "size": _MATHS_UNITS,
            "width": round(face.width(piece, _MATHS_UNITS)),
        }
        if isinstance(piece, Markup)
        else piece
        for piece in pieces_of(text)
    ]


def header(scene: Scene, moments: Sequence[Moment]) -> dict[str, Any]:
    """A page has room to give every run's numbers, where a picture may only name them."""
    context, style = scene.context, scene.style
    if scene.settings.readout or len(context.runs) == 1:
        readouts = header_readouts(context, needs_legend(scene.groups, context))
    else:
        readouts = header_readouts(context, needs_legend=False)
        readouts += [Readout(labelled_numbers(own), own.colour, key=own) for own in context.runs]
    reached = [Moment(moment.iteration) for moment in moments]

    def described(readout: Readout) -> dict[str, Any]:
        face = style.face(readout.bold)
        texts = {moment: rich(readout.text(moment), face) for moment in set(reached)}
        return {
            "colour": readout.colour,
            "isBold": readout.bold,
            "dashes": readout.key and readout.key.dashes,
            "texts": [texts[moment] for moment in reached],
        }

    return {
        "readouts": list(map(described, readouts)),
        "times": list(map(counter(context), reached)),
        "end": moments.index(moments[-1]),
        "alt": alt_text(context),
    }


def outcome(scene: Scene, longest: float) -> dict[str, str] | None:
    """How a lone run ends, in words and as a colour: the sooner it converges, the stronger."""
    if len(scene.context.runs) > 1:
        return None
    (shown,), style = scene.context.runs, scene.style
    run, words = shown.run, scene.context.words
    iteration = run.iterations if run.converged_at is None else run.converged_at
    slowness = math.log1p(iteration) / math.log1p(max(longest, iteration, 1))
    colours = {
        "converged": style.tint(style.class_colour(0), min(_PALEST + 1.6 * (1 - slowness), 1)),
        "stopped": style.tint(style.muted, 0.2),
        "diverged": style.ink if style.is_grey else style.class_colour(1),
    }
    text = words(f"outcome_{run.status}", iteration, shown.failure)
    return {"text": text, "colour": colours[run.status]}


def slider_name(scene: Scene, name: str) -> str:
    words = scene.context.words
    return words(f"slider_{name}") if f"slider_{name}" in words else name.replace("_", " ")


def slider_value(scene: Scene, name: str, value: Any) -> str:
    """Nothing, where no run of this scene uses the setting."""
    for shown in scene.context.runs:
        origin = shown.run.origin
        if name not in unused_by((origin.problem, origin.method), {}):
            return describe(scene.context.words, shown.run, {name: value})
    return ""
