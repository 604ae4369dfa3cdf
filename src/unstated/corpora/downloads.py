"""Fetching a corpus at its pinned commit. Its folder is either whole and checked, or absent."""

import hashlib
import json
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from unstated.corpora.files import RESOURCES
from unstated.errors import CorpusError
from unstated.support.files import replacing_folder
from unstated.support.progress import progress

GITHUB = "https://raw.githubusercontent.com"

_CONNECTIONS = 4
_ATTEMPTS = 3
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Pin:
    repository: str
    commit: str
    sha256: dict[str, str]  # by path


def pins() -> dict[str, Pin]:
    manifest = json.loads((RESOURCES / "manifest.json").read_bytes())
    return {name: Pin(**pin) for name, pin in manifest.items()}


def is_intact(pin: Pin, folder: Path) -> bool:
    return all(
        (folder / path).is_file() and _digest((folder / path).read_bytes()) == digest
        for path, digest in pin.sha256.items()
    )


def download(pin: Pin, folder: Path, server: str = GITHUB) -> None:
    """`server` answers at `/<owner>/<repository>/<commit>/<path>`."""
    if not server.startswith(("http://", "https://")):
        raise CorpusError(f"{server} is no web address; for a local folder, use --from")
    root = "/".join([server.rstrip("/"), *pin.repository.split("/")[-2:], pin.commit])
    _install(pin, folder, lambda path: _fetch(f"{root}/{quote(path)}"))


def copy(pin: Pin, folder: Path, source: Path) -> None:
    def read(path: str) -> bytes:
        try:
            return (source / path).read_bytes()
        except OSError as error:
            remedy = f"give a checkout of {pin.repository}"
            raise CorpusError(f"{error.strerror}; {remedy}", source=str(source / path)) from None

    _install(pin, folder, read)


def _install(pin: Pin, folder: Path, get: Callable[[str], bytes]) -> None:
    with replacing_folder(folder) as staging:

        def store(path: str) -> None:
            content = get(path)
            if _digest(content) != pin.sha256[path]:
                remedy = f"use commit {pin.commit[:12]} of {pin.repository}"
                raise CorpusError(
                    f"the checksum is wrong; {remedy}", source=f"{folder.name}/{path}"
                )
            (staging / path).parent.mkdir(parents=True, exist_ok=True)
            (staging / path).write_bytes(content)

        with (
            ThreadPoolExecutor(_CONNECTIONS) as pool,
            progress(folder.name, total=len(pin.sha256)) as advance,
        ):
            for _ in pool.map(store, pin.sha256):
                advance(1)
        if folder.exists():
            _keep_other_files(folder, staging)


def _keep_other_files(old: Path, new: Path) -> None:
    """Repairing a corpus must not cost the user what they put beside it."""
    for path in old.rglob("*"):
        target = new / path.relative_to(old)
        if path.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, target)


def _fetch(url: str, attempts: int = _ATTEMPTS) -> bytes:
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        is_final = isinstance(error, HTTPError) and error.code < 500
        if attempts > 1 and not is_final:
            return _fetch(url, attempts - 1)
        remedy = "try again, or take the corpus from a local folder with --from"
        raise CorpusError(f"{error}; {remedy}", source=url) from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
