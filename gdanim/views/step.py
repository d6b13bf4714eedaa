"""The update rule, with the numbers of the step under way."""

from collections.abc import Hashable, Iterator

import numpy as np
from matplotlib.artist import Artist

from gdanim.descent.run import Run
from gdanim.descent.worked import rule, symbols
from gdanim.errors import GdanimError
from gdanim.timeline import Moment
from gdanim.views import terrain
from gdanim.views.look import Look
from gdanim.views.panel import Panel
from gdanim.views.style import LABEL_TEXT, LARGE_TEXT, SMALL_TEXT

_ROWS = ("old", "gradient", "rate", "change", "new")
_MOST_COLUMNS = 3


class StepPanel(Panel):
    @classmethod
    def for_run(cls, run: Run, look: Look) -> type[Panel]:
        if run.stepper is None:
            raise GdanimError(
                "the step view needs the rate and the rule, which a replay doesn't have"
            )
        return cls

    @classmethod
    def ground(cls, run: Run, look: Look) -> Hashable:
        return run

    def build(self) -> None:
        count = len(self.objective.names)
        self._shown = list(
            range(count)
            if count <= _MOST_COLUMNS
            else terrain.chosen_pair(self.objective, self.look)
        )
        sheet, (rule, *definitions) = self.sheet, self._rule()
        box = self.cell.inset(20, 10, 12, 6)
        box = box.inset(right=max(box.width - 480, 0), bottom=max(box.height - 400, 0))
        pitch = box.height / (len(_ROWS) + 3.4 + 0.7 * len(definitions))

        y = box.top - 0.7 * pitch
        self._title = sheet.live_text(box.left, y, size=LABEL_TEXT, color=self.style.muted)
        for definition in definitions:
            y -= 0.7 * pitch
            sheet.write(box.left, y, definition, SMALL_TEXT, box.width)
        y -= pitch
        sheet.write(box.left, y, rule, LARGE_TEXT, box.width)

        names = [self.say(row) for row in _ROWS]
        names[1:3] = f"{names[1]} {self._gradient_symbol()}", f"{names[2]} α"
        name_width = max(sheet.font.width(name, LABEL_TEXT) for name in names)
        self._digits = 6 if len(self._shown) < _MOST_COLUMNS else 4
        widest = self.say.numerals.short(-1e-10 / 3, self._digits)
        number_width = sheet.font.width(widest, LABEL_TEXT) + 8
        shrink = min(1.15, box.width / (name_width + len(self._shown) * number_width))
        size = LABEL_TEXT * shrink
        rights = (box.right - shrink * number_width * np.arange(len(self._shown)))[::-1]

        y -= 1.2 * pitch
        symbols = self.subject.symbols
        for right, index in zip(rights, self._shown, strict=True):
            sheet.write(right, y, symbols[index], size, number_width, ha="right", bold=True)
        self._cells = []
        for name in names:
            is_result = name is names[-1]
            if is_result or name is names[0]:
                sheet.rule(
                    [box.left, box.right], [y - 0.35 * pitch] * 2, color=self.style.muted, lw=1
                )
            y -= pitch
            colour = self.actors[0].colour if is_result else self.style.ink
            sheet.write(box.left, y, name, size, 2 * name_width, color=colour)
            how = {"size": size, "ha": "right", "color": colour}
            self._cells += [sheet.live_text(right, y, bold=is_result, **how) for right in rights]

    def _gradient_symbol(self) -> str:
        return "∇" + self.subject.loss_symbol

    def _rule(self) -> list[str]:
        run = self.peers[0]
        names = symbols(run, self.subject.vector, "α", self.subject.loss_symbol)
        return [f"{names[result]} ← {side.format(**names)}" for result, side in rule(run)[::-1]]

    def moving(self, moment: Moment) -> Iterator[Artist]:
        run = self.peers[0]
        if not run.stepper or not run.iterations:
            return
        step = run.step_at(moment.named_step)
        old, new = run.path[step], run.path[step + 1]
        rates = np.full(len(old), run.step(step).rate)
        table = np.array([old, run.step(step).gradient, rates, new - old, new])
        self._title.set_text(f"{self.say('step')} {step} → {step + 1}")
        yield self._title
        for cell, value in zip(self._cells, table[:, self._shown].flat, strict=True):
            cell.set_text(self.say.numerals.short(value, self._digits))
            yield cell
