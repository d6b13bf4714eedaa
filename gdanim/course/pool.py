"""Runs tasks in worker processes, so that one's failure, or death, is its own."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Self

from gdanim.errors import GdanimError
from gdanim.figure.loading import load_matplotlib
from gdanim.interrupts import Interrupted, interruptible, shielding_children
from gdanim.threads import cores

MOST_WORKERS = 61  # Windows allows no more


@dataclass(frozen=True)
class Failure:
    message: str


class Pool:
    """Its workers stay from one `map` to the next, with all that they have imported."""

    def __init__(self, jobs: int | None) -> None:
        self.jobs = min(jobs or cores(), MOST_WORKERS)
        self._executor = self._new_executor()

    def __enter__(self) -> Self:
        self._others = set(multiprocessing.active_children())
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.terminate()
        self._executor.shutdown(cancel_futures=True)

    def map[Item, Result](
        self, task: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Result | Failure]]:
        """Each item with its result, as they finish."""
        futures = {self._submit(task, item): item for item in items}
        lost = []
        for future in as_completed(futures):
            if isinstance(future.exception(), BrokenProcessPool):
                lost.append(futures[future])
            else:
                yield futures[future], future.result()
        # A worker that dies takes the pool with it. Alone, each item shows if it was the cause.
        for item in lost:
            try:
                yield item, self._submit(task, item).result()
            except BrokenProcessPool:
                yield item, Failure("its process died, perhaps for lack of memory")

    @shielding_children()
    def _submit[Item, Result](
        self, task: Callable[[Item], Result], item: Item
    ) -> Future[Result | Failure]:
        try:
            return self._executor.submit(_run, task, item)
        except BrokenProcessPool:
            self._executor.shutdown()
            self._executor = self._new_executor()
            return self._executor.submit(_run, task, item)

    @shielding_children()
    def _new_executor(self) -> ProcessPoolExecutor:
        # Spawn is the start method of macOS and Windows; using it everywhere keeps it tested.
        # It also starts a worker only once there is work for it.
        return ProcessPoolExecutor(self.jobs, multiprocessing.get_context("spawn"), _start_worker)


def _start_worker() -> None:
    def stop_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows too, Ctrl-C is the parent's affair
    threading.Thread(target=stop_with_parent, daemon=True).start()
    load_matplotlib()


def _run[Item, Result](task: Callable[[Item], Result], item: Item) -> Result | Failure:
    try:
        with interruptible(signal.SIGTERM):
            return task(item)
    except Interrupted:
        os._exit(1)  # its drafts and encoder are gone; the pool would hand it another item
    except GdanimError as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}")
