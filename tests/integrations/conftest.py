import socket
from dataclasses import replace

import pytest
from builders import document, mention, reference, zero

from unstated import Analyzer


@pytest.fixture
def offline(monkeypatch):
    """Fails a test that reaches for the network, even if the library swallows the error."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("this test is offline")

    for prefix in "LANGSMITH", "LANGCHAIN":
        monkeypatch.setenv(f"{prefix}_TRACING", "false")
        monkeypatch.setenv(f"{prefix}_TRACING_V2", "false")
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert attempts == []


@pytest.fixture
def scripted(monkeypatch):
    """Whatever the model finds, a last 它 is surely 黄山, and a gap before 多 maybe 安徽."""
    analyze = Analyzer.__call__

    def found(*arguments, **options):
        result = analyze(*arguments, **options)
        text = result.text
        is_known = "它" in text and "黄山" in text
        has_gap = "多" in text and "安徽" in text
        made = document(
            text,
            [zero(text.rindex("多"), mention(text, "安徽", 0.4))] if has_gap else [],
            references=[reference(text, "它", "黄山")] if is_known else [],
            sentences=result.sentences,
        )
        findings = {"zeros": made.zeros, "references": made.references, "entities": []}
        return replace(result, **findings, rewrite_threshold=0.5)

    monkeypatch.setattr(Analyzer, "__call__", found)
