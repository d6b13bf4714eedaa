"""Lets an encoder work on one frame while the next ones are painted."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

_WAITING = 4


@contextmanager
def in_background() -> Iterator[Callable[[Callable[[], None]], None]]:
    """Yields a function that queues a task. One thread does them in order; errors surface here."""
    waiting: deque[Future[None]] = deque()

    def queue(task: Callable[[], None]) -> None:
        waiting.append(worker.submit(task))
        if len(waiting) > _WAITING:
            waiting.popleft().result()

    with ThreadPoolExecutor(1) as worker:
        yield queue
        for task in waiting:
            task.result()
