"""Work on a few items at once, with the results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import Event, Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Long work calls this now and then. It raises once nobody waits for the result, as after Ctrl-C.
Checkpoint = Callable[[], None]

_PATIENCE_SECONDS = 0.1

Submit = Callable[[Item], Future[Result]]


class Abandonment(Event):
    """Set it when nobody waits any more. `check` is the work's checkpoint."""

    def check(self) -> None:
        if self.is_set():
            raise CancelledError


@contextmanager
def in_threads(
    work: Callable[[Item, Checkpoint], Result], count: int
) -> Iterator[Submit[Item, Result]]:
    abandoned, pool = Abandonment(), ThreadPoolExecutor(count)
    try:
        yield lambda item: pool.submit(work, item, abandoned.check)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def in_order(
    submit: Submit[Item, Result], items: Iterable[Item], *, ahead: int
) -> Iterator[Result]:
    """Reads at most `ahead` items beyond the last result that was taken."""
    pending: deque[Future[Result]] = deque()
    for future in _submitted(submit, items):
        pending.append(future)
        while pending and (len(pending) >= ahead or pending[0].done()):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def abandonable(work: Callable[[], Result], checkpoint: Checkpoint) -> Result:
    """For work that has no checkpoints of its own. If it is abandoned, it dies with the process."""
    done: Future[Result] = Future()

    def run() -> None:
        try:
            done.set_result(work())
        except BaseException as error:
            done.set_exception(error)

    Thread(target=run, daemon=True).start()
    while not wait([done], _PATIENCE_SECONDS).done:
        checkpoint()
    return done.result()


def _submitted(submit: Submit[Item, Result], items: Iterable[Item]) -> Iterator[Future[Result]]:
    """An error in reading the items waits its turn, so that earlier results are not lost."""
    try:
        yield from map(submit, items)
    except Exception as error:
        failed: Future[Result] = Future()
        failed.set_exception(error)
        yield failed
