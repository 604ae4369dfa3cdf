"""Writing output so that a file is either whole or as it was."""

import gzip
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from unstated.journal import unwritable
from unstated.support.files import replacing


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
    try:
        with (
            replacing(path) as file,
            gzip.GzipFile(path.stem, "wb", 6, file)
            if path.suffix == ".gz"
            else nullcontext(file) as sink,
        ):
            for chunk in chunks:
                _put(chunk, sink)
    except OSError as error:
        raise unwritable(path, error) from None


def is_stream(path: Path | None) -> bool:
    """Standard output, a pipe or a device, none of which may be replaced by a file."""
    if path is None or path == Path("-") or path.parent in (Path("/dev"), Path("/dev/fd")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def _put(chunk: str | bytes, sink: IO[bytes] | gzip.GzipFile) -> None:
    sink.write(chunk.encode("utf-8", "backslashreplace") if isinstance(chunk, str) else chunk)
