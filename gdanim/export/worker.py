"""Lets encoders work on frames while the next ones are painted."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

_WAITING = 8


@contextmanager
def in_background[Result](
    threads: int, take: Callable[[Result], object]
) -> Iterator[Callable[[Callable[[], Result]], None]]:
    """Yields a function that queues a task. Results are taken in order, and errors surface here."""
    waiting: deque[Future[Result]] = deque()

    def queue(task: Callable[[], Result]) -> None:
        waiting.append(pool.submit(task))
        if len(waiting) > _WAITING:
            take(waiting.popleft().result())

    with ThreadPoolExecutor(threads) as pool:
        yield queue
        for task in waiting:
            take(task.result())
