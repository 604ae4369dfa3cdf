from contextlib import ExitStack

import pytest
from web.servers import running


@pytest.fixture
def serve(analyzer, monkeypatch):
    """Starts the service with the given limits, and gives its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ExitStack() as stack:
        yield lambda **limits: stack.enter_context(running(analyzer, **limits))
