"""Fit a model by gradient descent, and turn the descent into course figures."""

import pkgutil
from typing import TYPE_CHECKING, Any

from gdanim.errors import GdanimError, GdanimWarning
from gdanim.version import __version__

if TYPE_CHECKING:
    from gdanim.animation import Animation
    from gdanim.api import animate, compare, draw, fit, minimize, render, replay
    from gdanim.descent.optimizers import Optimizer
    from gdanim.descent.run import Run
    from gdanim.descent.step import Step

__all__ = [
    "Animation",
    "GdanimError",
    "GdanimWarning",
    "Optimizer",
    "Run",
    "Step",
    "__version__",
    "animate",
    "compare",
    "draw",
    "fit",
    "minimize",
    "render",
    "replay",
]

_MODULES = {"Optimizer": "descent.optimizers", "Step": "descent.step"}


def _load(name: str) -> Any:
    """Names load on first use, so that the command line can choose how it loads."""
    if name == "views":
        return pkgutil.resolve_name(f"{__name__}.views")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return pkgutil.resolve_name(f"{__name__}.{_MODULES.get(name, 'api')}:{name}")


if not TYPE_CHECKING:  # or type checkers would accept any name
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
