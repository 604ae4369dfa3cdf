"""The service's bounded queues, which keep the event loop free for the health check."""

import asyncio
from bisect import bisect_left
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from unstated.errors import UnstatedError
from unstated.support.threads import Abandonment, Checkpoint

_Result = TypeVar("_Result")

_LANE_LIMITS = (4_000, 64_000)  # bytes: a message, an article, and beyond that a book


class OverloadedError(UnstatedError):
    code = "overloaded"


class AbandonedError(UnstatedError):
    code = "abandoned"


class StoppingError(UnstatedError):
    code = "stopping"


class Lanes:
    """Workers and a queue for each size of request, so that none waits for a much longer one."""

    def __init__(self, count: int, queue: int) -> None:
        self._lanes = [Workers(count, queue) for _ in range(len(_LANE_LIMITS) + 1)]

    def for_size(self, size: float) -> "Workers":
        return self._lanes[bisect_left(_LANE_LIMITS, size)]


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
