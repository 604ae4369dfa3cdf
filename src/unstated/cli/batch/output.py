"""Writing output so that a file is either whole or as it was."""

import gzip
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import typer

from unstated.formats.reader import format_by_name
from unstated.journal import unwritable
from unstated.rendering.terminal import harmless
from unstated.support.files import replacing

_NEVER_WRITTEN = (".doc", ".ods", ".odt", ".pdf", ".rtf", ".xls")


class NothingReadError(Exception):
    """Stops a write, and keeps what was there. Its cause has been reported already."""


def write(chunks: Iterable[str | bytes], path: Path | None, *, is_styled: bool = False) -> None:
    """To standard output if there is no path. Text is written as UTF-8.

    A terminal is shown control characters as escapes, unless the text `is_styled` by our own.
    """
    if is_stream(path):
        with (
            path.open("wb")
            if path and path != Path("-")
            else nullcontext(sys.stdout.buffer) as stream
        ):
            is_guarded = stream.isatty() and not is_styled
            for chunk in chunks:
                if is_guarded and isinstance(chunk, str):
                    chunk = harmless(chunk.replace("\r\n", "\n"))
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


def check_name(path: Path | None, kind: str) -> None:
    """Refuse a name that promises a table or an office file which the output is not."""
    if path is None or is_stream(path) or not path.suffix:
        return
    promised = format_by_name(path.name)
    is_strict = {promised, kind} & {"xlsx", "docx", "parquet"} or promised == "csv"
    if (is_strict and promised != kind) or path.suffix.lower() in _NEVER_WRITTEN:
        raise typer.BadParameter(f"the output is {kind}, and not {path.suffix!r}; name it so")


def is_stream(path: Path | None) -> bool:
    """Standard output, a pipe or a device, none of which may be replaced by a file."""
    if path is None or path == Path("-") or path.parent in (Path("/dev"), Path("/dev/fd")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def _put(chunk: str | bytes, sink: IO[bytes] | gzip.GzipFile) -> None:
    sink.write(chunk.encode("utf-8", "backslashreplace") if isinstance(chunk, str) else chunk)
