"""Turns a signal into an exception, so that drafts and encoders are cleaned up on the way out."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Interrupted(BaseException):
    def __init__(self, number: int) -> None:
        self.status = 128 + number  # as a shell reports a death by signal


@contextmanager
def interruptible(*numbers: signal.Signals) -> Iterator[None]:
    def interrupt(number: int, _: object) -> None:
        for own in numbers:  # a second signal must not cut the cleaning short
            signal.signal(own, signal.SIG_IGN)
        raise Interrupted(number)

    before = [signal.signal(number, interrupt) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
