"""Lends a movie's Axes to its user, and lays it out again where their edits call for that."""

from collections.abc import Mapping
from dataclasses import replace

from matplotlib.axes import Axes

from gdanim.rendering.additions import Additions
from gdanim.rendering.movie import Movie
from gdanim.rendering.plan import PanelEdits, panel_names
from gdanim.rendering.scene import Scene


class Editor:
    def __init__(self, movie: Movie) -> None:
        self.movie, self._has_lent_axes = movie, False
        self._names = panel_names(movie.scene.groups)

    def lend_axes(self) -> dict[str, Axes]:
        self._has_lent_axes, panels = True, self.movie.section.panels
        return {name: panel.ax for name, panel in zip(self._names, panels, strict=True)}

    def current(self) -> Movie:
        """The movie, with all that has been done to its Axes."""
        if self._has_lent_axes:
            self.movie.repaint()
            self._lay_out({name: own.needs(met) for name, own, met in self._panels()})
            while self._lay_out(self._with_room()):
                pass
            with self.movie.style.applied():
                edits = {name: own.clear_of_texts(met) for name, own, met in self._panels()}
            self._lay_out(edits)
        return self.movie

    def _panels(self) -> list[tuple[str, Additions, PanelEdits]]:
        """Each with the needs that the present layout has met."""
        met = [self.movie.scene.edits.get(name, PanelEdits()) for name in self._names]
        return list(zip(self._names, self.movie.additions, met, strict=True))

    def _with_room(self) -> dict[str, PanelEdits]:
        """Each side gets room only once, so that this comes to an end."""
        edits = {}
        for name, own, met in self._panels():
            with self.movie.style.applied():
                sides = zip(met.margins, own.tidy(), strict=True)
            edits[name] = met._replace(margins=tuple(given or lacking for given, lacking in sides))
        return edits

    def _lay_out(self, edits: Mapping[str, PanelEdits]) -> bool:
        """Returns whether there was any need."""
        old, figure = self.movie.scene, self.movie.chart.figure
        title = figure.get_suptitle()
        if not title and all(edits[name] == met for name, _, met in self._panels()):
            return False
        settings = replace(old.settings, title=title or old.settings.title)
        scene = Scene([own.run for own in old.context.runs], settings, old.chosen, edits=edits)
        Movie(scene)  # so that a mistake is refused while the Axes are still whole
        if title:  # it has become the figure's own, which has room above the header
            figure.suptitle("")
        self.movie = Movie(scene, in_place_of=self.movie)
        return True
