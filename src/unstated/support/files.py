"""Writing files so that each is either whole or as it was, and telling files from pipes."""

import io
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from unstated.errors import UnstatedError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` if the block ends without an error.

    Where two processes may write one path, hold `locked(path)` around it.
    """
    target = path.resolve()  # a link stays a link
    scratch = beside(target, "partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch.unlink(missing_ok=True)  # a killed run's
    try:
        with scratch.open("xb") as file:
            if target.exists():
                shutil.copymode(target, scratch)
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` if the block ends without an error."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
        new = Path(scratch) / "new"
        new.mkdir()
        yield new
        if folder.exists():
            folder.rename(Path(scratch) / "old")
        new.rename(folder)


@contextmanager
def locked(path: Path, *, wait_seconds: float) -> Iterator[None]:
    """Keep other processes from writing `path`. With `wait_seconds` of -1, wait without end."""
    from filelock import FileLock, Timeout

    lock_file = beside(path, "lock")
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        problem = "another run is writing this; wait for it, or choose another output"
        raise UnstatedError(problem, source=str(path)) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses, and there filelock removes it
            lock_file.unlink()
        lock.release()


def beside(path: Path, purpose: str) -> Path:
    """The hidden file that serves `path` for a purpose: `.out.jsonl.lock`."""
    target = path.resolve()
    return target.with_name(f".{target.name}.{purpose}")


def is_regular_file(stream: IO[Any]) -> bool:
    """Whether it can be read again from its start. On Windows, even a pipe is `seekable()`."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:  # it lives in Python alone
        return stream.seekable()
