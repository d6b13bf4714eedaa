"""A network's units in columns, with their names, their pictures and the weights between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.transforms import Affine2D

from gdanim.arrays import Floats
from gdanim.figure.artists.field import Shapes, outlines
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.axes.panel_axes import Key
from gdanim.figure.labels.legend import Legend
from gdanim.figure.panel import Panel
from gdanim.figure.timeline import Moment
from gdanim.text.markup import Markup, typed
from gdanim.views.network.layers import Layers
from gdanim.views.network.pictures import pictures_for
from gdanim.views.network.wires import Wires, WireScale

_MOST_UNITS = 16  # that a layer shows
_PROBES = 64  # parameters whose motion paces the animation
_SHAPE = 1.6  # that the diagram must keep, to have its legend beside it
_FILLED = 0.86  # of a unit's room, by its picture
_NAME_SHARE = 0.22  # of the width, on each side

# In ems.
_LEAST_PITCH = 0.92
_WIRING = 0.36  # of width that a layer needs for each unit, or its lines are a blur
_LARGEST_PICTURE = 5.5
_CAPTION = 1.25
_LABEL = 1.6
_SPACE = 0.35


class Diagram:
    """It is laid out in points. The Axes' data coordinates run from 0 to 1."""

    def __init__(self, panel: Panel) -> None:
        self._panel, self._style, self._words = panel, panel.style, panel.words
        (self._shown,) = panel.runs
        self._is_cropped = bool(panel.settings.xlim or panel.settings.ylim)
        self._layers = layers = Layers(self._shown)
        self._pictures = pictures_for(panel, layers)
        self._scale = self._wire_scale()
        keys = [self._pictures.key()]
        keys += [Key(self._words("whitened_inputs"))] * (layers.model.scaling == "whiten")
        legend = Legend(panel, self._scale.keys(self._words), keys, _SHAPE)
        self._frame()
        legend.draw()

        # The captions go in the line above the Axes, unless a title or a run's numbers are there.
        is_taken = panel.settings.title or (panel.is_lead and len(panel.context.runs) > 1)
        is_inside = bool(is_taken or self._is_cropped or not panel.cell)
        self._height = panel.size[1] - _CAPTION * self._style.em * is_inside
        fitting = int(self._height / (_LEAST_PITCH * self._style.em))
        fitting = min(fitting, int(panel.size[0] / len(layers.sizes) / (_WIRING * self._style.em)))
        self._kept = layers.strongest(min(max(fitting, 2), _MOST_UNITS))
        boxes = self._lay_out()
        self._wires = Wires(boxes, self._kept, self._scale)
        self._prepare_pictures(boxes)
        self._moving = panel.adopt(self._shapes())
        # Gliding between whole iterations would hardly be seen at this size.
        panel.appearance = self._shown.iteration
        panel.follow_shares(self._last_weights)

    def _wire_scale(self) -> WireScale:
        """One for all the figure's networks, so that they compare."""
        peers = [Layers(shown) for shown in self._panel.peers]
        largest = max(
            float(np.abs(weights).max(initial=0))
            for layers in peers
            for point in layers.points
            for weights in layers.weights(point)
        )
        crowd = max(
            min(earlier, _MOST_UNITS) * min(later, _MOST_UNITS)
            for layers in peers
            for earlier, later in pairwise(layers.sizes)
        )
        return WireScale(self._style, largest, crowd)

    def _frame(self) -> None:
        panel, ax, own, em = self._panel, self._panel.ax, self._panel.settings, self._style.em
        panel.place((0.6 + _LABEL * bool(own.ylabel)) * em, (0.5 + _LABEL * bool(own.xlabel)) * em)
        ax.set(xlim=own.xlim or (0, 1), ylim=own.ylim or (0, 1), xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
        for axis, label, room in zip(
            (ax.xaxis, ax.yaxis), (own.xlabel, own.ylabel), panel.size, strict=True
        ):
            text, size = self._style.regular.fit(typed(label), em, room)
            axis.label.set(text=text, size=size, parse_math=isinstance(text, Markup))
        self._transform = Affine2D().scale(*(1 / panel.size)) + ax.transData

    def _shapes(self) -> Shapes:
        shapes = Shapes()
        shapes.set_transform(self._transform)
        return shapes

    def _lay_out(self) -> list[Floats]:
        """Write the names and captions. Returns the corners of each layer's pictures."""
        layers, em, width = self._layers, self._style.em, self._panel.size[0]
        names = [layers.input_names[unit] for unit in self._kept[0]], layers.output_names
        (left, is_left_turned), (right, is_right_turned) = map(self._name_room, names)
        largest = min(_LARGEST_PICTURE * em, (width - left - right) / (2.1 * len(self._kept) - 1))
        pitches = [self._height / len(units) for units in self._kept]
        sides = np.minimum(_FILLED * np.array(pitches), largest)
        sides[0] = min(sides[0], max(sides[1], 0.6 * largest))  # the inputs never change
        gap = (width - left - right - sides.sum()) / (len(sides) - 1)
        starts = left + np.cumsum(np.r_[0, sides[:-1] + gap])

        boxes = []
        for units, start, side, pitch in zip(self._kept, starts, sides, pitches, strict=True):
            middles = self._height - pitch * (np.arange(len(units)) + 0.5)
            corners = np.column_stack([np.full(len(units), start), middles - side / 2])
            boxes.append(np.stack([corners, corners + side], axis=1))
        self._write_names(names[0], boxes[0], left, is_left_turned, side=0)
        self._write_names(names[1], boxes[-1], right, is_right_turned, side=1)
        self._write_captions(starts + sides / 2)
        return boxes

    def _name_room(self, names: Sequence[str]) -> tuple[float, bool]:
        """Its width, and whether the names are turned upright, as a few long ones are."""
        style = self._style
        widest = max(style.regular.width(name, style.small) for name in names)
        most = _NAME_SHARE * self._panel.size[0]
        fits_upright = self._height / len(names) > min(widest, 1.5 * most)
        is_turned = widest > min(most, 3 * style.em) and fits_upright
        width = 1.15 * style.small if is_turned else min(1.02 * widest, most)
        return width + _SPACE * style.em, is_turned

    def _write_names(
        self, names: Sequence[str], boxes: Floats, room: float, is_turned: bool, side: int
    ) -> None:
        style, space = self._style, _SPACE * self._style.em
        pitch = self._height / len(names)
        length = pitch - space if is_turned else room - space
        may_break = not is_turned and pitch > 2.6 * style.small
        broken = [
            _halves(name)
            if may_break and style.regular.width(name, style.small) > length
            else [name]
            for name in names
        ]
        size = min(
            style.regular.fit(line, style.small, length, least=0.82)[1]
            for lines in broken
            for line in lines
        )
        how: dict[str, Any] = {"ha": ("right", "left")[side], "va": "center"}
        for lines, box in zip(broken, boxes, strict=True):
            place = box[side, 0] + (2 * side - 1) * space, box[:, 1].mean()
            text = "\n".join(style.regular.fit(line, size, length, least=0.98)[0] for line in lines)
            self._write(text, place, min(size, pitch), rotation=90 * is_turned, **how)

    def _write_captions(self, middles: Floats) -> None:
        """Over each hidden layer, and over the inputs where some are left out."""
        style, words, width = self._style, self._words, self._panel.size[0]
        size, room = 0.88 * style.small, np.diff(middles).min() - _SPACE * style.em
        for depth, (middle, units) in enumerate(zip(middles[:-1], self._kept, strict=False)):
            count, shown = self._layers.sizes[depth], len(units)
            if shown < count:
                choices = [words("largest", shown, count), words("some_of", shown, count)]
                choices.append(f"{shown}/{count}")
            elif depth:
                choices = [
                    f"{count} × {words(f'activation={self._layers.activation}')}",
                    str(count),
                ]
            else:
                continue
            fitting = (text for text in choices if style.regular.width(text, size) <= room)
            text = next(fitting, choices[-1])
            half = style.regular.width(text, size) / 2
            place = np.clip(middle, half, width - half), self._height + 0.3 * style.em
            self._write(text, place, size, ha="center", color=style.muted)

    def _write(self, text: str, place: tuple[float, float], size: float, **how: Any) -> None:
        written = self._panel.write(text, place, size, clip_on=self._is_cropped, **how)
        written.set_transform(self._transform)

    def _prepare_pictures(self, boxes: list[Floats]) -> None:
        """The inputs stay. All hidden units are painted at once."""
        layers, pictures, style = self._layers, self._pictures, self._style
        self._inputs = layers.model.inputs(pictures.original_x)
        ranges = layers.ranges(self._inputs)
        low, high = np.hstack([own[:, kept] for own, kept in zip(ranges, self._kept, strict=True)])
        self._low, self._span = low[:, np.newaxis], (high - low)[:, np.newaxis]
        frame = Pen(style.border if style.is_dark else style.muted, 0.75 * style.unit)
        inner = np.vstack(boxes) + np.array([[1], [-1]]) * frame.width / 2
        zeros = -low / (high - low)

        first, last = len(boxes[0]), len(inner) - len(boxes[-1])
        groups: list[tuple[slice, str | None]] = [(slice(first, last), None)] * (last > first)
        groups += [
            (
                slice(last + code, last + code + 1),
                style.class_colour(code) if len(boxes[-1]) > 1 else self._shown.colour,
            )
            for code in range(len(boxes[-1]))
        ]
        self._painters = [
            (units, pictures.painter(inner[units], zeros[units], colour))
            for units, colour in groups
        ]
        given = pictures.painter(inner[:first], zeros[:first])(
            self._shares(layers.points[0])[:first]
        )
        self._frames = frame, outlines(inner)
        self._panel.ax.add_artist(self._shapes().set_shapes(given)).set_zorder(2)

    def _shares(self, point: Floats) -> Floats:
        """The values of all the units that are shown, as shares of their ranges."""
        values = self._layers.values(point, self._inputs)
        shown = np.vstack([own[kept] for own, kept in zip(values, self._kept, strict=True)])
        shares: Floats = (self._pictures.summarize(shown) - self._low) / self._span
        return shares

    def _last_weights(self, iterations: Floats) -> Floats:
        points = self._panel.points_of(self._shown, iterations)[:, -_PROBES:]
        return 0.5 + points / (2 * self._scale.largest)

    def update(self, moment: Moment) -> Iterator[Artist]:
        point = self._shown.run.path[self._shown.iteration(moment)]
        with np.errstate(all="ignore"):
            shapes, shares = self._wires.shapes(self._layers.weights(point)), self._shares(point)
            for units, paint in self._painters:
                shapes += paint(shares[units])
        yield self._moving.set_shapes([*shapes, self._frames])


def _halves(name: str) -> list[str]:
    """Parted near its middle, between words or before a category's level."""
    breaks = [found.end() for found in re.finditer(r"[ _·]|(?<=\S)(?=\[)", name[:-1])]
    at = min(breaks, key=lambda at: abs(2 * at - len(name)), default=0)
    return [name[:at].rstrip(), name[at:]] if at else [name]
