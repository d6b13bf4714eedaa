"""Draws figures in worker processes, so that one's failure, or death, is its own."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass

from gdanim.api import render_request
from gdanim.course.file import Figure
from gdanim.errors import GdanimError, GdanimWarning
from gdanim.export.files import discard_drafts
from gdanim.interrupts import Interrupted, interruptible
from gdanim.request import RenderRequest


@dataclass(frozen=True)
class Outcome:
    error: str | None
    notices: tuple[str, ...] = ()


def draw_all(figures: Sequence[Figure], jobs: int) -> Iterator[tuple[Figure, Outcome]]:
    """Each figure with its outcome, as they finish."""
    lost = []
    for figure, outcome in _draw_in_pool(figures, jobs):
        if outcome:
            yield figure, outcome
        else:
            lost.append(figure)
    # A worker that dies takes the pool with it. Alone, each figure shows whether it was the cause.
    for figure in lost:
        ((_, outcome),) = _draw_in_pool([figure], 1)
        yield figure, outcome or Outcome("its process died, perhaps for lack of memory")


def _draw_in_pool(figures: Sequence[Figure], jobs: int) -> Iterator[tuple[Figure, Outcome | None]]:
    for figure in figures:
        for output in figure.request.outputs:
            discard_drafts(output)
    # Spawn is the start method of macOS and Windows; using it everywhere keeps it tested.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, len(figures)), context, _start_worker)
    others = set(multiprocessing.active_children())
    try:
        futures = {pool.submit(_draw, figure.request): figure for figure in figures}
        for future in as_completed(futures):
            is_lost = isinstance(future.exception(), BrokenProcessPool)
            yield futures[future], None if is_lost else future.result()
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def stop_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=stop_with_parent, daemon=True).start()


def _draw(request: RenderRequest) -> Outcome:
    with warnings.catch_warnings(record=True, action="always", category=GdanimWarning) as caught:
        try:
            with interruptible(signal.SIGTERM):
                render_request(request)
        except Interrupted:
            os._exit(1)  # its drafts and encoder are gone; the pool would hand it another figure
        except GdanimError as error:
            return Outcome(str(error))
        except Exception as error:
            return Outcome(f"{type(error).__name__}: {error}")
    return Outcome(None, tuple(dict.fromkeys(str(warning.message) for warning in caught or ())))
