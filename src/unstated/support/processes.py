"""Worker processes that never outlive the work."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from threading import Thread
from typing import Any

from unstated.errors import UnstatedError
from unstated.support.threads import Checkpoint, Item, Result, Submit

# In a worker, which is sent it once and so keeps its model.
_work: tuple[Callable[[Any, Checkpoint], Any], Checkpoint]


@contextmanager
def in_processes(
    work: Callable[[Item, Checkpoint], Result], count: int
) -> Iterator[Submit[Item, Result]]:
    context = multiprocessing.get_context("spawn")  # a fork would inherit other threads' locks
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start, (work, lifeline))
    try:
        yield lambda item: pool.submit(_do, item)
    except BrokenProcessPool:
        raise UnstatedError(
            "a worker process died; if memory ran out, use fewer jobs, and in a script, "
            'start the work under `if __name__ == "__main__":`'
        ) from None
    finally:
        held.close()  # ending a worker outright could cut a result short, and hang the pool
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any, Checkpoint], Any], lifeline: Any) -> None:
    def checkpoint() -> None:
        if wait([lifeline], timeout=0):
            raise CancelledError

    global _work
    _work = work, checkpoint
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(item: Any) -> Any:
    work, checkpoint = _work
    return work(item, checkpoint)
