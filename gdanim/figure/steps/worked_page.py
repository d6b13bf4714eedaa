"""A worked step in its panel: a title, the table and notes, as large as they fit."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.artist import Artist

from gdanim.arrays import log_spread_over
from gdanim.figure.panel import Panel
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps.worked_table import PITCH, BlockLayout, Writer
from gdanim.figure.timeline import Moment
from gdanim.text.step_notes import gradient_formula, scope_notes, step_notes
from gdanim.text.step_table import Block, StepTable, step_symbols

_SAMPLED_STEPS = 24
_LARGEST_TEXT = 1.3  # in ems
_LARGEST_ALONE = 1.7
_TITLE_PITCH = 1.7  # in sizes of the text
_FOLD_GAIN = 1.12  # how much larger the text must get for folded lines to be worth it
_MOST_NOTE_LINES = 2


class WorkedPage:
    """For the `chosen` parameters. Lines of the rule before `first_worked` are only stated."""

    def __init__(
        self, panel: Panel, shown: ShownRun, chosen: Sequence[int], first_worked: int
    ) -> None:
        self._panel, self._shown, self._first_worked = panel, shown, first_worked
        run, style = shown.run, panel.style
        self._table = StepTable(run, shown.quantities, chosen, np.ptp(shown.usual_points, axis=0))
        self._symbols = step_symbols(run, shown.quantities)
        self._scope = list(scope_notes(shown.quantities, chosen))
        if len(panel.context.runs) == 1 and (formula := gradient_formula(run, shown.quantities)):
            self._scope.append(f"{self._symbols['gradient']} = {formula}")
            if run.objective.model:
                named = f"{shown.quantities.loss_symbol} = {shown.quantities.loss_name}"
                self._scope[-1] = panel.words.numerals.joined([named, self._scope[-1]])
        self._least = 0.82 * style.small
        steps = _sampled_steps(run.iterations)
        self._note_count = max(len(self._notes(number, style.small)) for number in steps)
        self._layouts = self._folded(list(zip(*map(self._blocks, steps), strict=True)))
        self.size = self._size(self._layouts)
        self._note_size = min(max(0.85 * self.size, self._least), style.small, self.size)
        self._printed: tuple[int, list[Artist]] | None = None

    @property
    def is_legible(self) -> bool:
        return self.size >= self._least

    def _height(self, layouts: Sequence[BlockLayout]) -> float:
        """Of the title and the table, at size 1."""
        return _TITLE_PITCH + sum(layout.height for layout in layouts)

    def _size(self, layouts: Sequence[BlockLayout]) -> float:
        style, (width, height) = self._panel.style, self._panel.size.tolist()
        table, notes = self._height(layouts), PITCH * self._note_count
        tall: float = max((height - notes * style.small) / table, height / (table + notes))
        largest = _LARGEST_ALONE if len(self._panel.context.view_names) == 1 else _LARGEST_TEXT
        return min(largest * style.em, tall, float(width) / max(own.width for own in layouts))

    def _folded(self, samples: Sequence[Sequence[Block]]) -> list[BlockLayout]:
        """The widest lines fold, as far as that lets small text grow."""
        style = self._panel.style
        whole, folded = (
            [BlockLayout(style, own, is_last=own is samples[-1], folds=folds) for own in samples]
            for folds in (False, True)
        )
        best = whole
        for widest in sorted((layout.width for layout in whole), reverse=True):
            trial = [
                short if long.width >= widest else long
                for long, short in zip(whole, folded, strict=True)
            ]
            size = self._size(best)
            gain = _FOLD_GAIN if size >= self._least else 1.001
            if size < style.small and self._size(trial) > gain * size:
                best = trial
        return best

    def _blocks(self, number: int) -> list[Block]:
        stated = self._table.stated()
        if not self._shown.run.iterations:
            return stated
        with np.errstate(all="ignore"):
            return stated[: self._first_worked] + self._table.blocks(number)[self._first_worked :]

    def _notes(self, number: int, size: float) -> list[str]:
        run, face, room = self._shown.run, self._panel.style.regular, self._panel.size[0]
        if not run.iterations:
            return []
        with np.errstate(all="ignore"):
            notes = [*self._scope, *step_notes(run, number, self._shown.quantities, self._symbols)]
        return [
            face.fit(line, size, room, least=0.99)[0]
            for note in notes
            for line in face.wrap(note, size, 0.98 * room, _MOST_NOTE_LINES)
        ]

    def draw(self) -> None:
        """All that stays."""
        panel, size, style = self._panel, self.size, self._panel.style
        height = size * self._height(self._layouts) + self._note_size * PITCH * self._note_count
        top = panel.size[1] - (panel.size[1] - height) / 2 * (not panel.has_title)
        writer = Writer(panel)
        self._title = writer.live(size, style.ink, bold=True).show("", (0, top - size))
        top -= _TITLE_PITCH * size
        width = max(layout.width for layout in self._layouts)
        for layout in self._layouts:
            layout.draw(writer, top, width, size)
            top -= layout.height * size
        baselines = top - self._note_size * (0.9 + PITCH * np.arange(self._note_count))
        self._note_lines = [
            writer.live(self._note_size, style.muted).show("", (0, y)) for y in baselines
        ]

    def at(self, moment: Moment) -> list[Artist]:
        number = self._shown.step(moment)
        reached = self._shown.iteration(moment)
        if not self._printed or self._printed[0] != reached:
            self._printed = reached, list(self._print(number, is_done=reached > number))
        return self._printed[1]

    def _print(self, number: int, *, is_done: bool) -> Iterator[Artist]:
        """At the end, the header has this step's results, and not its start."""
        words = self._panel.words
        title = (
            words("step", number, number + 1) if self._shown.run.iterations else words("no_steps")
        )
        yield self._title.show(words("last_step", title) if is_done else title)
        for layout, block in zip(self._layouts, self._blocks(number), strict=True):
            yield from layout.show(block)
        notes = self._notes(number, self._note_size)
        for artist, line in zip(self._note_lines, notes, strict=False):
            yield artist.show(line)


def _sampled_steps(count: int) -> list[int]:
    if count <= _SAMPLED_STEPS:
        return list(range(count or 1))
    steps: list[int] = log_spread_over(count, _SAMPLED_STEPS).tolist()
    return steps
