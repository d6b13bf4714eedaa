"""Turns a signal into an exception, so that drafts and encoders are cleaned up on the way out.

An exception from a signal can surface anywhere. Compiled code may turn it into another one, and
Python drops one that is raised in a finalizer, so the signal itself is remembered.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# What a terminal sends on Ctrl-C and when it closes. Windows has no SIGHUP.
FROM_TERMINAL = tuple(number for number in signal.Signals if number.name in ("SIGINT", "SIGHUP"))


class Interrupted(BaseException):
    def __init__(self, number: int) -> None:
        self.status = 128 + number  # as a shell reports a death by signal


@contextmanager
def interruptible(*numbers: signal.Signals) -> Iterator[None]:
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        is_on_the_way_out = bool(received) and sys.exception() is not None
        received.append(number)
        if not is_on_the_way_out:
            raise Interrupted(number)

    def is_under_nohup(number: signal.Signals) -> bool:
        return number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN

    handlers = {
        number: signal.signal(number, interrupt) for number in numbers if not is_under_nohup(number)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            raise Interrupted(received[0])


@contextmanager
def shielding_children() -> Iterator[None]:
    """Processes started meanwhile never get the terminal's signals, even while they load."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            usual = signal.pthread_sigmask(signal.SIG_BLOCK, FROM_TERMINAL)
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, usual)
        yield
