"""Fit a model by gradient descent, and turn the descent into course figures."""

from gdanim.animation import Animation
from gdanim.api import animate, compare, fit, minimize, render, replay
from gdanim.descent.run import Run
from gdanim.errors import GdanimError, GdanimWarning
from gdanim.version import __version__

__all__ = [
    "Animation",
    "GdanimError",
    "GdanimWarning",
    "Run",
    "__version__",
    "animate",
    "compare",
    "fit",
    "minimize",
    "render",
    "replay",
]
