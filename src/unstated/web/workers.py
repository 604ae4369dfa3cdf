"""The service's bounded queue, which keeps the event loop free for the health check."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from unstated.errors import UnstatedError
from unstated.support.threads import Abandonment, Checkpoint

_Result = TypeVar("_Result")


class OverloadedError(UnstatedError):
    code = "overloaded"


class AbandonedError(UnstatedError):
    code = "abandoned"


class Workers:
    """Use it from the event loop only."""

    def __init__(self, count: int, queue: int) -> None:
        self._pool = ThreadPoolExecutor(count)
        self._places = count + queue

    async def run(
        self, work: Callable[[Checkpoint], _Result], left: Callable[[], Awaitable[object]]
    ) -> _Result:
        """`left` returns when the client has gone, and then the work stops at a checkpoint."""
        if not self._places:
            raise OverloadedError("the queue is full; try again shortly")
        abandoned = Abandonment()
        self._places -= 1
        done = asyncio.wrap_future(self._pool.submit(work, abandoned.check))
        gone = asyncio.ensure_future(left())
        either: list[asyncio.Future[Any]] = [done, gone]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not done.done():
                raise AbandonedError("the client has gone")
            return done.result()
        finally:
            self._places += 1
            abandoned.set()
            done.cancel()
            gone.cancel()
