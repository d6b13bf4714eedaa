"""The ways in which a run can end."""

import enum


class Ending(enum.Enum):
    CONVERGED = enum.auto()

    OUT_OF_ITERATIONS = enum.auto()
    SMALL_STEPS = enum.auto()  # below `tol`
    STUCK = enum.auto()  # no step could make progress
    SINGULAR = enum.auto()  # Newton's method had no step to take
    CYCLE = enum.auto()
    KINK = enum.auto()
    SADDLE = enum.auto()
    MAXIMUM = enum.auto()
    PLATEAU = enum.auto()
    SYMMETRY = enum.auto()  # a network that started with every parameter equal

    DIVERGED = enum.auto()
    UNBOUNDED = enum.auto()
    LEFT_DOMAIN = enum.auto()

    @property
    def status(self) -> str:
        if self in (Ending.DIVERGED, Ending.UNBOUNDED, Ending.LEFT_DOMAIN):
            return "diverged"
        return "converged" if self is Ending.CONVERGED else "stopped"
