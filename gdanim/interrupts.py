"""Turns a signal into an exception, so that drafts and encoders are cleaned up on the way out.

An exception from a signal can surface anywhere. Compiled code may turn it into another one, and
Python drops one that is raised in a finalizer, so the signal itself is remembered.
"""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_REPEAT_SECONDS = 0.05


class Interrupted(BaseException):
    def __init__(self, number: int) -> None:
        self.status = 128 + number  # as a shell reports a death by signal


@contextmanager
def interruptible(*numbers: signal.Signals) -> Iterator[None]:
    received: list[int] = []
    is_over = threading.Event()
    repeater = threading.Thread(target=lambda: _repeat(received[0], is_over), daemon=True)

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            sys.unraisablehook = lambda dropped: None
            repeater.start()
        elif sys.exception() or is_over.is_set():
            return  # the way out is being taken, and must not be cut short
        raise Interrupted(number)

    handlers, hook = [signal.signal(number, interrupt) for number in numbers], sys.unraisablehook
    try:
        yield
    finally:
        is_over.set()
        if received:
            repeater.join()
        sys.unraisablehook = hook
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
        if received:
            raise Interrupted(received[0])


def _repeat(number: int, is_over: threading.Event) -> None:
    while not is_over.wait(_REPEAT_SECONDS):
        signal.raise_signal(number)
