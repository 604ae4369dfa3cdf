import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn

from unstated.web.service import create_app


@pytest.fixture
def serve(analyzer, monkeypatch):
    """Starts the service on a free loopback port, and gives its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ExitStack() as stack:

        def start(max_bytes=1_000_000, queue=8):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            app = create_app(analyzer, max_bytes=max_bytes, queue=queue)
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}"

        yield start
