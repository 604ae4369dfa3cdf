"""Writing output so that a file is either whole or as it was."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from unstated.errors import UnstatedError


class NothingReadError(Exception):
    """Stops a write, and keeps what was there. Its cause has been reported already."""


def write(chunks: Iterable[str | bytes], path: Path | None) -> None:
    """To standard output if there is no path. Text is written as UTF-8."""
    if is_stream(path):
        with (
            path.open("wb")
            if path and path != Path("-")
            else nullcontext(sys.stdout.buffer) as stream
        ):
            for chunk in chunks:
                _put(chunk, stream)
                stream.flush()
        return
    assert path is not None
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.unlink(missing_ok=True)  # a killed run's; the journal's lock rules out a live one
        with scratch.open("xb") as file:
            if target.exists():
                shutil.copymode(target, scratch)
            is_packed = path.suffix == ".gz"
            with (
                gzip.GzipFile(path.stem, "wb", 6, file) if is_packed else nullcontext(file) as sink
            ):
                for chunk in chunks:
                    _put(chunk, sink)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        if scratch.exists():
            scratch.unlink()


def is_stream(path: Path | None) -> bool:
    """Standard output, a pipe or a device, none of which may be replaced by a file."""
    if path is None or path == Path("-") or path.parent in (Path("/dev"), Path("/dev/fd")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def unwritable(path: Path, error: OSError) -> UnstatedError:
    return UnstatedError(
        f"{error.strerror}; an earlier output is untouched, so make room or choose another path, "
        "and run again with --resume",
        source=str(path),
    )


def _put(chunk: str | bytes, sink: IO[bytes] | gzip.GzipFile) -> None:
    sink.write(chunk.encode("utf-8", "backslashreplace") if isinstance(chunk, str) else chunk)
