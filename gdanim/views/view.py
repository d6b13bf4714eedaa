"""What every view declares and does."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from gdanim.errors import GdanimError
from gdanim.figure.settings import FigureSettings, PanelSettings
from gdanim.problems.objective import Objective
from gdanim.settings import Setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from gdanim.figure.panel import Context, Panel, Update
    from gdanim.figure.shown_run import ShownRun
    from gdanim.figure.timeline import Moment


class Room(NamedTuple):
    """What a panel asks of the layout. Text gets smaller rather than crowd a panel out."""

    area: float
    shape: float
    least_width: float = 14.0  # in ems
    least_height: float = 10.0
    margin: float = 0.0  # in ems: the width of labels beside the Axes, past the usual


@dataclass(frozen=True, kw_only=True)
class View(PanelSettings, ABC):
    """One kind of panel. Its dataclass fields are its options, and it keeps no other state."""

    name: ClassVar[str]  # its key in `Animation.axes`; by default the class's name in lower case
    area: ClassVar[float] = 1.0  # how much room it wants, beside other views
    shape: ClassVar[float] = 1.7  # the width over the height that suits it
    names_runs: ClassVar[bool] = False  # it can label compared runs, so they need no legend

    shares_labels: ClassVar[bool] = True  # its panels with equal limits need axes and legend once

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__.lower())

    def __post_init__(self) -> None:
        for name, value in self._checked(vars(self)).items():
            object.__setattr__(self, name, value)

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        """The options that have a check, and so can be given as text."""
        return {own.name: own.metadata["setting"] for own in fields(cls) if own.metadata}

    @abstractmethod
    def draw(self, ax: "Axes", panel: "Panel") -> "Update | None":
        """Draw what stays. Return a function that gives the artists which move, for any moment.

        What that function returns must depend on the moment alone: frames come in any order.
        """

    def room(self, shown: "ShownRun") -> Room:
        """For a view whose needs depend on the run."""
        return Room(self.area, self.shape)

    def shared_room(self, runs: Sequence["ShownRun"]) -> Room:
        """For each of its panels, which are all of one size."""
        return max(map(self.room, runs))

    def check(self, objective: Objective, settings: FigureSettings) -> None:
        """Raise GdanimError where this view of the problem would mean nothing."""

    def at_rest(self) -> Self:
        """The same view without any turning of its camera, for formats that can't afford that."""
        return self

    def draw_3d(self, panel: "Panel", moment: "Moment") -> None:
        """Draw one moment in a user's Axes of projection="3d"."""
        raise GdanimError(f"the {self.name} view needs ordinary Axes, not 3D ones")

    def uses(self, objective: Objective) -> tuple[str, ...]:
        """Which of the figure's `residuals` and `parameters` count in this view."""
        return ()

    def panel_key(self, shown: "ShownRun", context: "Context") -> Hashable:
        """Runs with equal keys share a panel."""
        return shown.run.objective.key

    def limits_key(self, shown: "ShownRun", context: "Context") -> Hashable:
        """Panels whose runs have equal keys share their limits."""
        return self.panel_key(shown, context)
