import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from unstated.corpora import downloads
from unstated.corpora.catalogue import CORPORA

FILES = {"a.txt": b"one", "火 灾/b.xml": b"two"}
PIN = downloads.Pin(
    "github.com/owner/name", "c0ffee", {p: hashlib.sha256(c).hexdigest() for p, c in FILES.items()}
)


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "served" / "owner" / "name" / "c0ffee"
    for path, content in FILES.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


@pytest.fixture
def fetch(tmp_path, checkout, command, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "pins", lambda: {"cec": PIN})
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield partial(
            command, "data", "download", "cec", "--data", tmp_path / "data", "--server", address
        )
        server.shutdown()


def test_a_corpus_is_downloaded_once_and_repaired(fetch, tmp_path):
    folder = tmp_path / "data" / "cec"
    assert fetch().status == 0
    assert "here already" in fetch().err
    (folder / "a.txt").write_text("changed")
    (folder / "notes").write_text("mine")
    fetch()
    assert {path: (folder / path).read_bytes() for path in [*FILES, "notes"]} == FILES | {
        "notes": b"mine"
    }


@pytest.mark.parametrize(("content", "message"), [(b"other", "checksum is wrong"), (None, "404")])
def test_a_failed_download_leaves_nothing(fetch, checkout, tmp_path, content, message):
    (checkout / "a.txt").write_bytes(content) if content else (checkout / "a.txt").unlink()
    run = fetch()
    assert (run.status, message in run.err, list((tmp_path / "data").iterdir())) == (1, True, [])


def test_a_corpus_is_taken_from_a_local_folder(fetch, checkout, tmp_path):
    assert fetch("--from", checkout.rename(tmp_path / "local")).status == 0
    assert downloads.is_intact(PIN, tmp_path / "data" / "cec")


def test_the_list_has_every_corpus_with_its_terms(command, tmp_path):
    rows = {
        row.split()[0]: row for row in command("data", "--data", tmp_path).out.splitlines() if row
    }
    assert all(corpus.licence in rows[name] for name, corpus in CORPORA.items())


def test_the_pins_match_the_corpora(corpora):
    assert [
        name
        for name, pin in downloads.pins().items()
        if not downloads.is_intact(pin, corpora / name)
    ] == []
