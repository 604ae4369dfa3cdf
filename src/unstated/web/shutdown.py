"""A quiet end for the requests that are still at work when the server stops waiting."""

from asyncio import CancelledError
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send


@dataclass
class QuietShutdown:
    """Middleware. Uvicorn cancels such a request, and would log that as a crash."""

    app: ASGIApp
    refusal: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def watched(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self.app(scope, receive, watched)
        except CancelledError:
            if scope["type"] == "http" and not has_begun:
                await self.refusal(scope, receive, send)
