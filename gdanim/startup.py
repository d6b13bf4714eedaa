"""A way to load sooner that only the owner of a whole process may take."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """Modules last as long as the process, so a search of them for garbage would find none."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
