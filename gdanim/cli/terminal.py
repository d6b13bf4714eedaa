"""Notices, progress and errors as a terminal shows them."""

import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from gdanim import progress
from gdanim.errors import GdanimError, GdanimWarning

_QUIET_SECONDS = 0.5  # short work gets no bar


class _Bar:
    def __init__(self) -> None:
        self._shown = ExitStack()
        self._bar: Any = None
        self._task, self._since = "", time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if task != self._task or (self._bar and done < self._bar.pos):
            self.close()
            self._task = task
        if not self._bar and time.monotonic() - self._since > _QUIET_SECONDS and done < total:
            bar = click.progressbar(length=total, label=task, file=sys.stderr)
            self._bar = self._shown.enter_context(bar)
        if self._bar:
            self._bar.update(done - self._bar.pos)

    def close(self) -> None:
        self._shown.close()
        self._bar = None


@contextmanager
def reporting() -> Iterator[None]:
    bar = _Bar()

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        bar.close()
        click.echo(f"Note: {message}", err=True)

    with warnings.catch_warnings(action="default", category=GdanimWarning), ExitStack() as stack:
        warnings.showwarning = show
        if sys.stderr.isatty():
            stack.enter_context(progress.reporting_to(bar))
            stack.callback(bar.close)
        try:
            yield
        except GdanimError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException(
                "ran out of memory. Try less data or a smaller --size"
            ) from error
