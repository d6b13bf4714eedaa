"""Ways to load sooner that only the owner of a whole process may take."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def without_collecting() -> Iterator[None]:
    """Modules last as long as the process, so a search of them for garbage would find none."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def load_matplotlib() -> None:
    """Without the docstrings that it writes for every artist, at a third of its loading time."""
    if "matplotlib" in sys.modules:  # the process is someone else's
        return
    with without_collecting():
        from matplotlib import artist

        artist.kwdoc = lambda artist: ""
        artist.Artist._update_set_signature_and_docstring = classmethod(lambda cls: None)  # type: ignore[attr-defined]
        import_module("matplotlib.figure")
