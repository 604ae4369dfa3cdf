"""Work on a few items at once, with the results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from threading import Event
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Long work calls this now and then. It raises once nobody waits for the result, as after Ctrl-C.
Checkpoint = Callable[[], None]


class Abandonment(Event):
    """Set it when nobody waits any more. `check` is the work's checkpoint."""

    def check(self) -> None:
        if self.is_set():
            raise CancelledError


def in_order(
    work: Callable[[_Item, Checkpoint], _Result],
    items: Iterable[_Item],
    *,
    workers: int,
    ahead: int,
) -> Iterator[_Result]:
    """Reads at most `ahead` items beyond the last result that was taken."""
    abandoned = Abandonment()
    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for future in _submitted(lambda item: pool.submit(work, item, abandoned.check), items):
            pending.append(future)
            while pending and (len(pending) >= ahead or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _submitted(
    submit: Callable[[_Item], Future[_Result]], items: Iterable[_Item]
) -> Iterator[Future[_Result]]:
    """An error in reading the items waits its turn, so that earlier results are not lost."""
    try:
        yield from map(submit, items)
    except Exception as error:
        failed: Future[_Result] = Future()
        failed.set_exception(error)
        yield failed
