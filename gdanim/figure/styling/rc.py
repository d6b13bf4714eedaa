"""matplotlib settings that hold for one thread, for the length of a `with` block.

matplotlib reads its settings from one dict for the whole process, when it makes an artist and
again when it draws. `rc_context` writes to that dict, so other threads would see the figure's
settings, and lose any change of their own. Here the dict is never written to: it only learns to
answer from an overlay in the thread that has one.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib as mpl

_overlay: ContextVar[Mapping[str, Any] | None] = ContextVar("overlay", default=None)


class _OverlaidParams(mpl.RcParams):
    def __getitem__(self, key: Any) -> Any:
        overlay = _overlay.get()
        return overlay[key] if overlay and key in overlay else super().__getitem__(key)


def on_defaults(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A value for every setting, so that none of the caller's shows through."""
    complete: dict[Any, Any] = {**mpl.rcParamsDefault, **mpl.RcParams(settings)}
    del complete["backend"]
    return complete


@contextmanager
def overlaid(settings: Mapping[str, Any]) -> Iterator[None]:
    mpl.rcParams.__class__ = _OverlaidParams
    token = _overlay.set(settings)
    try:
        yield
    finally:
        _overlay.reset(token)
