"""The update rule, worked out with the numbers of the step under way."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from gdanim.descent.line_search import Backtracking
from gdanim.descent.optimizers.rule import names_in
from gdanim.descent.worked import rule
from gdanim.errors import GdanimError
from gdanim.figure.landscapes.options import chosen_pair, chosen_parameters
from gdanim.figure.panel import Context, Panel, Update
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.steps.worked_page import WorkedPage
from gdanim.figure.timeline import Motion
from gdanim.problems.objective import Objective
from gdanim.views.view import Room, View

_MOST_PARAMETERS = 3
_MOST_TERMS = 5  # of a line, that the layout is asked to make room for
_STEPS_READ = 6  # the first ones, which the animation lingers on


@dataclass(frozen=True, kw_only=True)
class Step(View):
    """Each line of the optimizer's rule, and below it the same line with this step's numbers."""

    area, shape = 1.0, 2.6

    def room(self, shown: ShownRun) -> Room:
        lines, stepper = rule(shown.run), shown.run.stepper
        terms = max((len(names_in(expression)) for _, expression in lines), default=0)
        is_wide = stepper and (stepper.optimizer.is_second_order or stepper.is_proximal)
        terms = _MOST_TERMS if is_wide else min(terms, _MOST_TERMS)
        is_tested = bool(stepper and isinstance(stepper.line_search, Backtracking))
        more = max(len(lines) - 1, 0) + 2 * is_tested  # notes on Armijo's test
        shape = self.shape / (1 + 0.35 * more)
        return Room(self.area * (1 + 0.3 * more), shape, 5.5 + 4.5 * terms, 7.5 + 2.4 * more)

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


def _fitting_page(panel: Panel, shown: ShownRun) -> WorkedPage:
    """As much as stays legible. Parameters are left out first, then the early lines' numbers."""
    objective, settings = panel.objective, panel.context.settings
    asked, count = list(dict.fromkeys(chosen_parameters(objective, settings))), len(objective.names)
    choices = [asked]
    if not asked:
        choices = [list(range(count))] if count <= _MOST_PARAMETERS else []
        if count > 1:
            pair = list(chosen_pair(objective, settings))
            if count > 2:
                choices.append(pair)
            is_line = count == 2 and objective.model  # whose slope says more than its intercept
            choices.append([pair[1] if is_line else pair[0]])
    lines = [result for result, _ in rule(shown.run)]
    last = lines.index("parameters") if "parameters" in lines else 0
    pages = []
    for first_worked in dict.fromkeys([0, last]):
        for chosen in choices:
            pages.append(WorkedPage(panel, shown, chosen, first_worked))
            if pages[-1].is_legible:
                return pages[-1]
    largest = max(page.size for page in pages)
    return next(page for page in pages if page.size >= 0.92 * largest)
