"""The service, running in this process."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from unstated.web.service import create_app


@contextmanager
def running(analyzer, max_bytes=1_000_000, queue=8):
    """Starts the service on a free loopback port, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(analyzer, max_bytes=max_bytes, queue=queue)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
