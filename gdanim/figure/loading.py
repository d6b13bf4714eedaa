"""Loads matplotlib for a process that exists only to draw."""

import sys
from importlib import import_module

from gdanim.startup import without_collecting


def load_matplotlib() -> None:
    """Without the docstrings that it writes for every artist, at a third of its loading time."""
    if "matplotlib" in sys.modules:  # the process is someone else's
        return
    with without_collecting():
        from matplotlib import artist

        artist.kwdoc = lambda artist: ""
        artist.Artist._update_set_signature_and_docstring = classmethod(lambda cls: None)  # type: ignore[attr-defined]
        import_module("matplotlib.figure")
