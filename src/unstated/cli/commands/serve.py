"""`unstated serve`."""

import logging
import socket
from typing import Annotated

import typer

from unstated.cli.commands import options
from unstated.errors import UnstatedError
from unstated.support.extras import require

logger = logging.getLogger(__name__)


def serve(
    host: Annotated[
        str, typer.Option(help="There is no login, so mind who can reach it.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    model: options.Model = "fast",
    max_bytes: Annotated[int, typer.Option(min=1, help="The largest request.")] = 1_000_000,
    queue: Annotated[int, typer.Option(min=0, help="How many requests of one size may wait.")] = 64,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Offer the viewer as a web page, and the model over HTTP."""
    require("serve")
    import uvicorn

    from unstated.analyzer import Analyzer
    from unstated.web.service import create_app

    analyzer = Analyzer(model, threads=threads, device=device)
    analyzer.prepare()  # a damaged model should fail now, not at a request
    app = create_app(analyzer, max_bytes=max_bytes, queue=queue)
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET
        )
    except OSError as error:
        raise UnstatedError(f"{error.strerror}; choose another --port or --host") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or short answers wait 40 ms
    logger.info(
        "Serving on http://%s:%d", f"[{host}]" if is_ipv6 else host, listener.getsockname()[1]
    )
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])
