"""A stand-in for the model hub, for the real client to talk to on loopback."""

import base64
import hashlib
import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
        if "/me/typo" in path:
            self.answer({"error": "Repository not found"}, 401)
        elif "/resolve/" in path:
            self.server.requests.append((self.command, path))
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
                | {"private": self.server.is_private}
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


@contextmanager
def running_hub(home):
    """Its `environment` points a new process at it, with `home` for the client's cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.is_private = {}, [], True
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
            "HF_ENDPOINT": server.address,
            "HF_HOME": str(home),
            "HF_TOKEN": "test",
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
