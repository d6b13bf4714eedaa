"""All that is settled about a figure before it has a size: its runs, views, words and style."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from matplotlib.axes import Axes

from gdanim import limits
from gdanim.arrays import log_spread_over
from gdanim.descent.run import Run
from gdanim.errors import GdanimError
from gdanim.figure.axes.cell import Cell
from gdanim.figure.axes.framed_axes import TITLE_HEIGHT
from gdanim.figure.labels.heading import BLANK_TITLE, Heading, draw_heading
from gdanim.figure.labels.readouts import Readout, brief_numbers
from gdanim.figure.panel import Context, Panel
from gdanim.figure.settings import FigureSettings
from gdanim.figure.shown_run import show_runs
from gdanim.figure.styling.style import Style
from gdanim.figure.timeline import FEW_STEPS, NAMED_STEPS, Moment
from gdanim.rendering.defaults import is_original
from gdanim.rendering.plan import PanelEdits, Part, choose_views, plan_panels, with_edits
from gdanim.rendering.suiting import suited_views
from gdanim.spelling import option
from gdanim.text.markup import joined, typed
from gdanim.text.run_labels import run_labels
from gdanim.text.words import Words
from gdanim.views import VIEWS
from gdanim.views.settings import ViewSettings
from gdanim.views.view import View

_SAMPLED_MOMENTS = 24
_MARGINS = 3  # ems of a cell's width that a heading can't count on


class Scene:
    """With `host`, it takes its fonts and background from those Axes, and not from the theme."""

    def __init__(
        self,
        runs: Sequence[Run],
        settings: FigureSettings,
        chosen: ViewSettings,
        host: Axes | None = None,
        edits: Mapping[str, PanelEdits] | None = None,
    ) -> None:
        if not 1 <= len(runs) <= limits.RUNS:
            raise GdanimError(f"a figure shows from 1 to {limits.RUNS} runs, not {len(runs)}")
        objectives = [run.objective for run in runs]
        self.settings, self.chosen, self.edits = settings, chosen, edits or {}
        self.views = choose_views(objectives, settings, chosen)
        words = Words(settings.lang, settings.notation)
        labels = run_labels(words, runs)
        typed_by_user = [settings.title, *labels]
        keys = [*map(vars, self.views), *(own.keys for own in self.edits.values())]
        typed_by_user += [text for own in keys for text in own.values() if isinstance(text, str)]
        text = "".join([*typed_by_user, settings.notation, *map(_names_in, runs)])
        if host:
            theme = settings.changed().get("theme")
            self.style = Style.of_caller(theme, text, host.get_facecolor())
        else:
            self.style = Style.of_theme(settings.theme, text)
        with self.style.applied():
            for own in typed_by_user:  # bad maths is refused before any work
                self.style.regular.width(typed(own), 1)
        shown = show_runs(runs, labels, self.style, words, is_original(objectives, settings.units))
        self.context = Context(settings, self.style, words, shown, ())
        faceted = None
        if not (chosen.view or host):
            self.views, faceted = suited_views(self.views, self.context, chosen)
        self.context = replace(self.context, view_names=tuple(view.name for view in self.views))
        self.groups = with_edits(plan_panels(self.views, self.context, faceted), self.edits)
        for part in (part for group in self.groups for part in group if part.edits.keys):
            part.view.check(part.share.runs[0].run.objective, settings)
        self.recorded = sorted({round(t / own.pace) for own in shown for t in own.run.recorded})
        """The iterations that the figure stops at."""
        self._heading_widths: dict[tuple[str, float], float] = {}

    @cached_property
    def sample_moments(self) -> list[Moment]:
        """Enough of them to show how wide each printed number gets."""
        last = self.recorded[-1]
        ends = [round(shown.end) for shown in self.context.runs]
        spread = log_spread_over(last + 1, _SAMPLED_MOMENTS)
        before_ends = (max(t - 0.5, 0) for t in ends)
        named = [Moment(NAMED_STEPS - 0.5, is_named=True)] * (last > FEW_STEPS)
        return [*named, *map(Moment, sorted({*spread.tolist(), *ends, *before_ends}))]

    def iteration(self, asked: int | str, name: str) -> int:
        """The figure's iteration for a number or "last", which the setting `name` gave."""
        last = self.recorded[-1]
        if isinstance(asked, int) and asked > last:
            raise GdanimError(f"{option(name, asked)} is past the last iteration, {last:,}")
        return asked if isinstance(asked, int) else last

    def draw_panel(
        self, part: Part, ax: Axes, style: Style, cell: Cell | None, before: Sequence[Panel] = ()
    ) -> Panel:
        """What a panel of the same view `before` it has explained gets no second key."""
        context, share, view = replace(self.context, style=style), part.share, part.view
        beside = [other for other in before if other.settings is view]
        heading = self._heading(part, style)
        cell = cell and replace(cell, box=cell.box.inset(*part.edits.margins))
        if cell and heading.title:
            # Rows of panels are short of height, so there a title shares the line of the numbers.
            room = cell.width - _MARGINS * style.em
            needs_keys = view.name == "fit" and share.runs[0].run.objective.validation
            is_in_line = (
                cell.rows > 1 and not needs_keys and self._widest_heading(view, style) < room
            )
            cell = replace(cell, headroom=0 if is_in_line else TITLE_HEIGHT * style.em)
        in_grid = [other for other in beside if cell and other.grid_box == cell.box]
        panel = Panel(ax, view, context, replace(share, first=next(iter(in_grid), None)), cell)
        panel.taken = part.edits.texts

        with (style if view.name in VIEWS else style.with_maths()).applied():
            if update := view.draw(ax, panel):
                panel.updates.append(update)
        if not panel.is_framed:
            panel.adopt_axes()

        explained = [
            key for other in beside for key in other.keys if key.has_sample or other in in_grid
        ]
        panel.keys = [key for key in panel.keys if key not in explained]
        draw_heading(panel, heading, self.sample_moments)
        return panel

    def _heading(self, part: Part, style: Style) -> Heading:
        view, share = part.view, part.share
        is_one_of_several = len(share.runs) == 1 < len(self.context.runs)
        shows_numbers = is_one_of_several and share.is_lead and not self.settings.readout
        numbers = Readout(brief_numbers(share.runs[0]), style.ink) if shows_numbers else None
        title = typed(view.title) or share.title
        if view.title and share.title:
            title = joined(title, ": ", share.title)
        if places := part.edits.titles:  # only one on the right leaves room for the panel's own
            title = title if title and places == ("right",) else BLANK_TITLE
        return Heading(title, share.runs[0].colour if is_one_of_several else style.ink, numbers)

    def _headings(self, view: View, style: Style) -> list[Heading]:
        parts = (part for group in self.groups for part in group if part.view.name == view.name)
        return [self._heading(part, style) for part in parts]

    def _widest_heading(self, view: View, style: Style) -> float:
        if (key := (view.name, style.em)) not in self._heading_widths:
            widths = (own.width(style, self.sample_moments) for own in self._headings(view, style))
            self._heading_widths[key] = max(widths)
        return self._heading_widths[key]

    def has_titles(self, view: View) -> bool:
        """Whether the layout must leave room for titles above this view's panels."""
        return any(own.title for own in self._headings(view, self.style))


def _names_in(run: Run) -> str:
    data = run.objective.data
    if not data:
        return "".join([run.objective.formula or "", *run.objective.symbols])
    levels = [level for variable in data.predictors for level in variable.levels]
    units = [variable.unit for variable in (*data.predictors, data.outcome)]
    return "".join([*data.x_names, data.y_name, *(data.classes or ()), *levels, *units])
