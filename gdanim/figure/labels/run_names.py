"""The labels that name compared runs where they are."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import Floats, between_rows, spread_over
from gdanim.figure.artists.stroke import Pen
from gdanim.figure.axes.panel_axes import PanelAxes
from gdanim.figure.labels.label_routes import route_labels
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment

type Anchor = Callable[[Moment], Floats]  # a point in data coordinates

_MOST_KEYS = 52  # moments at which the labels' places are chosen
_PATH_SAMPLES = 50
_LONGEST_WAIT = 0.15  # of the animation
_FEW_RUNS = 3  # among more, a name is always near some other path, and needs its leader
_LEADER_GAP = 0.2  # or it would seem to be a step of the path
_LEADER_FROM = 1.1  # ems between a label and its point


class RunNames:
    def __init__(
        self,
        panel: PanelAxes,
        anchors: Mapping[ShownRun, Anchor],
        moments: Sequence[Moment],
        paths: Mapping[ShownRun, Floats],
    ) -> None:
        """`paths` are those of any runs that leave one, in points."""
        self._panel, self._anchors, self._room, style = panel, anchors, panel.size, panel.style
        size = min(style.em, panel.size[1] / (2.2 * len(anchors) + 4))
        room = panel.size[0] * (0.8 if len(anchors) <= 4 else 0.55)
        is_bold = not style.is_grey  # in ink, they would outweigh their lines
        face = style.face(is_bold)
        size = min(face.fit(shown.last_label, size, room)[1] for shown in anchors)
        self._words = [
            [face.fit(label, size, room, least=1)[0] for label in (own.label, own.last_label)]
            for own in anchors
        ]
        self._widths = [[face.width(text, size) for text in own] for own in self._words]
        self._size = size
        self._leader_from = 0 if style.is_grey or len(anchors) > _FEW_RUNS else _LEADER_FROM * size
        self._texts = [
            panel.live_text(size, shown.colour, bold=is_bold, halo=True, ha="center")
            for shown in anchors
        ]
        # Dotted, so as not to pass for a step. But in greys it is the paths that have dots.
        width, dots = (0.9, ()) if style.is_grey else (1.3, (1, 1.2))
        self._leaders = [panel.stroke(Pen(own.colour, width * style.unit, dots)) for own in anchors]
        for leader in self._leaders:
            leader.set_transform(panel.points)

        keys = [moments[index] for index in spread_over(len(moments), _MOST_KEYS)]
        self._times = [key.progress for key in keys]
        places = [  # a point that has left is followed to the edge
            np.clip([self._point(anchor, key) for key in keys], 0, panel.size)
            for anchor in anchors.values()
        ]
        starts = np.unique([own[0] for own in places], axis=0)
        self._common_start = starts[0] if len(starts) == 1 else None
        sizes = [np.array([max(own) + 0.5 * size, 1.3 * size]) for own in self._widths]
        lines = [panel.space.along(paths[shown], size / 2) for shown in anchors if paths]
        lines = [line[spread_over(len(line), _PATH_SAMPLES)] for line in lines]
        self._routes = route_labels(panel.space, places, sizes, size, lines)
        self.last_boxes = [(route[-1], box) for route, box in zip(self._routes, sizes, strict=True)]
        for route, box, own in zip(self._routes, sizes, places, strict=True):
            panel.space.add_line(np.array([route[-1], own[-1]]))
            for centre in np.unique(route, axis=0):
                panel.space.add_box(centre, box - 0.5 * size)

    def _point(self, anchor: Anchor, moment: Moment) -> Floats:
        point: Floats = self._panel.to_points(anchor(moment)[np.newaxis])[0]
        return np.fmin(np.fmax(point, -self._room), 2 * self._room)

    def _is_waiting(self, point: Floats, moment: Moment) -> bool:
        """Around a start that all share, names would have nothing to tell apart."""
        if self._common_start is None or moment.progress > _LONGEST_WAIT:
            return False
        return bool(np.hypot(*(point - self._common_start)) < self._size)

    def at(self, moment: Moment) -> Iterator[Artist]:
        key = float(np.interp(moment.progress, self._times, range(len(self._times))))
        texts = []
        for index, (shown, anchor) in enumerate(self._anchors.items()):
            has_left = shown.position(moment) >= min(shown.framed, shown.run.iterations)
            centre, point = between_rows(self._routes[index], key), self._point(anchor, moment)
            if self._is_waiting(point, moment):
                continue
            half = (
                np.array([self._widths[index][has_left] + 0.3 * self._size, 1.2 * self._size]) / 2
            )
            nearest = point.clip(centre - half, centre + half)
            is_in_view = (point > -1).all() and (point < self._room + 1).all()
            if is_in_view and (length := np.hypot(*(point - nearest))) > self._leader_from:
                short_of_it = point + (nearest - point) * min(_LEADER_GAP * self._size / length, 1)
                yield self._leaders[index].set_points(np.array([nearest, short_of_it]))
            baseline = centre[0], centre[1] - 0.33 * self._size
            texts.append(self._texts[index].show(self._words[index][has_left], baseline))
        yield from texts
