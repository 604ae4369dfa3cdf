"""The real hub client, against a stand-in for the hub on loopback."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from unstated.runtime.locating import BUNDLED_MODELS

COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def do_POST(self):
        body, files = self.rfile.read(int(self.headers["Content-Length"])), self.server.files
        if self.path == "/api/repos/create":
            self.server.created = json.loads(body)
            self.answer({"url": f"{self.server.address}/me/model"})
        elif "/preupload/" in self.path:
            listed = json.loads(body)["files"]
            self.answer(
                {"files": [f | {"uploadMode": "regular", "shouldIgnore": False} for f in listed]}
            )
        elif "/commit/" in self.path:
            added = [
                line["value"]
                for line in map(json.loads, body.splitlines())
                if line["key"] == "file"
            ]
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "deletedFile":
                    del files[line["value"]["path"]]
            files |= {file["path"]: base64.b64decode(file["content"]) for file in added}
            self.answer(
                {
                    "commitUrl": f"{self.server.address}/me/model/commit/{COMMIT}",
                    "commitOid": COMMIT,
                }
            )
        else:
            self.answer({})

    def do_GET(self):
        files, path = self.server.files, self.path.partition("?")[0]
        if "/resolve/" in path:
            content = files.get(path.split("/", 5)[-1])
            self.answer(content or b"", 200 if content else 404)
        elif "/tree/" in path:
            self.answer(
                [
                    {"type": "file", "path": p, "size": len(c), "oid": tag(c)}
                    for p, c in files.items()
                ]
            )
        else:
            self.answer(
                {"id": "me/model", "sha": COMMIT, "siblings": [{"rfilename": p} for p in files]}
            )

    do_HEAD = do_GET

    def answer(self, value, status=200):
        content = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        headers = {
            "Content-Length": len(content),
            "ETag": f'"{tag(content)}"',
            "X-Repo-Commit": COMMIT,
        }
        for name, header in (
            headers | ({"X-Error-Code": "EntryNotFound"} if status == 404 else {})
        ).items():
            self.send_header(name, header)
        self.end_headers()
        self.wfile.write(content * (self.command != "HEAD"))

    def log_message(self, *_):
        pass


def tag(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.address = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_model_is_saved_to_a_repository_and_loaded_from_it(hub, tmp_path, analyzer):
    shutil.copytree(BUNDLED_MODELS / "fast" / "en", tmp_path / "model" / "en")
    (tmp_path / "model" / "notes.txt").write_text("private")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {
        "HF_ENDPOINT": hub.address,
        "HF_HOME": str(tmp_path / "home"),
        "no_proxy": "127.0.0.1",
    }

    def run(*arguments):
        command = [sys.executable, "-m", "unstated", *arguments]
        return subprocess.check_output(
            command, env=environment | {"HF_TOKEN": "test"}, cwd=tmp_path, text=True
        )

    hub.files["zh/config.json"] = b"stale"
    name = run("push", "model", "me/model").strip()
    result = run("analyze", "--model", name, "--text", "It rained. We left.", "--format", "jsonl")
    assert json.loads(result) == analyzer("It rained. We left.").to_dict()
    assert (name, "notes.txt" in hub.files, "README.md" in hub.files) == (
        f"me/model@{COMMIT}",
        False,
        True,
    )
    assert hub.created.get("private") or hub.created["visibility"] == "private"
