"""Work on other cores, for what numpy and Pillow do without holding Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial

_WAITING = 8
_FEWEST_SHARED = 8  # tasks


def cores() -> int:
    """Those that this process may use, which in a container can be few of the machine's."""
    return getattr(os, "process_cpu_count", os.cpu_count)() or 1  # new in Python 3.13


@contextmanager
def in_background[Result](
    threads: int, take: Callable[[Result], object]
) -> Iterator[Callable[[Callable[[], Result]], None]]:
    """Yields a function that queues a task. Results are taken in order, and errors surface here."""
    waiting: deque[Future[Result]] = deque()

    def queue(task: Callable[[], Result]) -> None:
        waiting.append(pool.submit(copy_context().run, task))  # which holds numpy's error state
        if len(waiting) > _WAITING:
            take(waiting.popleft().result())

    with ThreadPoolExecutor(threads) as pool:
        yield queue
        for task in waiting:
            take(task.result())


def shared_out[Item, Result](task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Each item's result, for tasks of about a millisecond. A few aren't worth a thread."""
    if len(items) < _FEWEST_SHARED:
        return list(map(task, items))
    results: list[Result] = []
    with in_background(min(cores(), _WAITING), results.append) as queue:
        for item in items:
            queue(partial(task, item))
    return results
