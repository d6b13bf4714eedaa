"""The update rule, worked out with the numbers of the step under way."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.descent.optimizers.rule import names_in
from gdanim.descent.worked import rule
from gdanim.errors import GdanimError
from gdanim.figure.landscape import chosen_pair, chosen_parameters
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment, Motion
from gdanim.figure.worked_table import PITCH, BlockLayout
from gdanim.problems.objective import Objective
from gdanim.text.step_notes import scope_notes, step_notes
from gdanim.text.step_table import Block, StepTable, step_symbols
from gdanim.views.view import Room, View

_MOST_PARAMETERS = 3
_SAMPLED_STEPS = 24
_STEPS_READ = 6  # the first ones, which the film lingers on
_LARGEST_TEXT = 1.3  # in ems
_TITLE_PITCH = 1.7  # in sizes of the text
_MOST_NOTE_LINES = 2


@dataclass(frozen=True, kw_only=True)
class Step(View):
    """Each line of the optimizer's rule, and below it the same line with this step's numbers."""

    area, shape = 1.0, 2.6

    def room(self, shown: ShownRun) -> Room:
        run, lines = shown.run, rule(shown.run)
        terms = max((len(names_in(expression)) for _, expression in lines), default=0)
        terms = 6 if run.optimizer and run.optimizer.is_second_order else min(terms, 5)
        more = max(len(lines) - 1, 0)
        shape = self.shape / (1 + 0.35 * more)
        return Room(self.area * (1 + 0.3 * more), shape, 7.5 + 3.4 * terms, 7.5 + 2.4 * more)

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        chosen_parameters(objective, settings)
        for name in ("xlabel", "ylabel", "xlim", "ylim"):
            if getattr(self, name):
                raise GdanimError(f"the step view has no axes, so it takes no {name}")

    def uses(self, objective: Objective) -> tuple[str, ...]:
        return ("parameters",)

    def panel_key(self, shown: ShownRun, context: Context) -> Hashable:
        return shown

    def draw(self, ax: Axes, panel: Panel) -> Update:
        (shown,) = panel.runs
        if not shown.run.optimizer:
            raise GdanimError(
                "the step view needs the rate and the rule, which a replay doesn't have"
            )
        em = panel.style.em
        ax.set_axis_off()
        panel.place(left=0.9 * em, bottom=0.3 * em)
        ax.set_autoscale_on(False)
        read = min(shown.run.iterations, _STEPS_READ) or 1
        panel.motions.append(
            Motion(lambda times: np.minimum(shown.positions(times), read)[:, np.newaxis] / read, 3)
        )
        page = _fitting_page(panel, shown)
        page.draw()
        return page.at


class _Page:
    """The title, the table and the notes. Only lines from `first_worked` on get numbers."""

    def __init__(
        self, panel: Panel, shown: ShownRun, chosen: Sequence[int], first_worked: int
    ) -> None:
        self._panel, self._shown, self._first_worked = panel, shown, first_worked
        run, style = shown.run, panel.style
        self._table = StepTable(run, shown.quantities, chosen, np.ptp(shown.usual_points, axis=0))
        self._symbols = step_symbols(run, shown.quantities)
        self._scope = list(scope_notes(shown.quantities, chosen))
        steps = _sampled_steps(run.iterations)
        samples = list(zip(*(self._blocks(number) for number in steps), strict=True))
        self._layouts = [BlockLayout(style, own, is_last=own is samples[-1]) for own in samples]
        self._width = max(layout.width for layout in self._layouts)
        height = _TITLE_PITCH + sum(layout.height for layout in self._layouts)
        self.size = min(
            _LARGEST_TEXT * style.em, panel.size[0] / self._width, panel.size[1] / height
        )
        self._note_size = float(
            np.clip(0.9 * self.size, min(least_size(panel), self.size), style.small)
        )
        self._note_count = max(len(self._notes(number)) for number in steps)
        notes = PITCH * self._note_count
        self.size = min(
            self.size,
            max(
                (panel.size[1] - notes * self._note_size) / height, panel.size[1] / (height + notes)
            ),
        )
        self._note_size = min(self._note_size, self.size)
        self._height = self.size * height + self._note_size * notes
        self._printed: tuple[int, list[Artist]] | None = None

    def _blocks(self, number: int) -> list[Block]:
        stated = self._table.stated()
        if not self._shown.run.iterations:
            return stated
        return stated[: self._first_worked] + self._table.blocks(number)[self._first_worked :]

    def _notes(self, number: int) -> list[str]:
        run, face, room = self._shown.run, self._panel.style.regular, self._panel.size[0]
        if not run.iterations:
            return []
        with np.errstate(all="ignore"):
            notes = [*self._scope, *step_notes(run, number, self._shown.quantities, self._symbols)]
        return [
            face.fit(line, self._note_size, room, least=0.99)[0]
            for note in notes
            for line in face.wrap(note, self._note_size, 0.98 * room, _MOST_NOTE_LINES)
        ]

    def draw(self) -> None:
        panel, size, style = self._panel, self.size, self._panel.style
        top = panel.size[1] - (panel.size[1] - self._height) / 2 * (not panel.has_title)
        self._title = panel.live_text(size, style.ink, bold=True).show("", (0, top - size))
        top -= _TITLE_PITCH * size
        for layout in self._layouts:
            layout.draw(panel, top, self._width, size, self._shown.colour)
            top -= layout.height * size
        self._note_lines = [
            panel.live_text(self._note_size, style.muted).show(
                "", (0, top - self._note_size * (0.9 + PITCH * row))
            )
            for row in range(self._note_count)
        ]

    def at(self, moment: Moment) -> list[Artist]:
        number = self._shown.step(moment)
        if not self._printed or self._printed[0] != number:
            self._printed = number, list(self._print(number))
        return self._printed[1]

    def _print(self, number: int) -> Iterator[Artist]:
        words, has_steps = self._panel.words, self._shown.run.iterations
        yield self._title.show(
            words("step", number, number + 1) if has_steps else words("no_steps")
        )
        for layout, block in zip(self._layouts, self._blocks(number), strict=True):
            yield from layout.show(block)
        for artist, line in zip(self._note_lines, self._notes(number), strict=False):
            yield artist.show(line)


def least_size(panel: Panel) -> float:
    return 0.82 * panel.style.small


def _fitting_page(panel: Panel, shown: ShownRun) -> _Page:
    """As much as stays legible. Parameters are left out first, then the early lines' numbers."""
    objective, settings = panel.objective, panel.context.settings
    asked, count = list(dict.fromkeys(chosen_parameters(objective, settings))), len(objective.names)
    choices = [asked]
    if not asked:
        choices = [list(range(count))] * (count <= _MOST_PARAMETERS)
        if count > 1:
            pair = list(chosen_pair(objective, settings))
            choices += [pair] * (count > 2) + [[pair[count == 2 and bool(objective.model)]]]
    lines = [result for result, _ in rule(shown.run)]
    last = lines.index("parameters") if "parameters" in lines else 0
    pages = []
    for first_worked in dict.fromkeys([0, last]):
        for chosen in choices:
            pages.append(_Page(panel, shown, chosen, first_worked))
            if pages[-1].size >= least_size(panel):
                return pages[-1]
    largest = max(page.size for page in pages)
    return next(page for page in pages if page.size >= 0.92 * largest)


def _sampled_steps(count: int) -> list[int]:
    if count <= _SAMPLED_STEPS:
        return list(range(count or 1))
    spread = np.geomspace(1, count, _SAMPLED_STEPS).round().astype(int) - 1
    return sorted({*range(_STEPS_READ), *spread.tolist()})
