"""Fit a model by gradient descent, and turn the descent into course figures."""

from gdanim.animation import Animation
from gdanim.api import animate, compare, draw, fit, minimize, render, replay
from gdanim.descent.optimizers import Optimizer
from gdanim.descent.run import Run
from gdanim.descent.step import Step
from gdanim.errors import GdanimError, GdanimWarning
from gdanim.version import __version__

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
