"""An open input: a file, a gzipped file or standard input."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, cast

from unstated.errors import InputError
from unstated.formats.lines import Line, decoded_lines
from unstated.support import limits
from unstated.support.files import is_regular_file

STANDARD_INPUT = "-"

_GZIP = b"\x1f\x8b"
_CHUNK = 1 << 16
_LINES_TO_TELL = 10_000


class Source:
    def __init__(
        self, name: str, stream: io.BufferedReader, encoding: str | None, column: str | None
    ) -> None:
        self.name = display_name(name)
        self.id = None if name == STANDARD_INPUT else name
        self.stream = stream
        self.column = column
        self.has_bom = False
        self._encoding = encoding
        self._in_bulk = False

    @cached_property
    def lines(self) -> Iterator[Line]:
        """They can be read once."""
        lines = decoded_lines(self.stream, self._encoding, self.name, lambda: self._in_bulk)
        if (first := next(lines, None)) is None:
            return lines
        self.has_bom = first.text.startswith("\ufeff")
        return chain([first._replace(text=first.text.removeprefix("\ufeff"))], lines)

    def opening(self, count: int) -> list[Line]:
        """The first lines, which stay in `lines`."""
        opening = [line for _, line in zip(range(count), self.lines, strict=False)]
        self.lines = chain(opening, self.lines)
        return opening

    def mark_for_copy(self) -> str:
        """A byte order mark, if the file has one or is not UTF-8. Ask before reading `lines`.

        Copies are UTF-8, and without the mark Excel, a browser or a player would expect the old
        encoding.
        """
        known = {line.encoding for line in self.opening(_LINES_TO_TELL)}
        return "\ufeff" if self.has_bom or known - {None, "utf-8"} else ""

    def text(self, limit: int = limits.DOCUMENT_CHARACTERS) -> str:
        self._in_bulk, parts, size = True, [], 0
        for line in self.lines:
            parts.append(line.checked())
            size += len(line.text)
            if size > limit:
                raise limits.too_large("the file", limit, "characters", "split it into several")
        return "".join(parts)


def display_name(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else name


@contextmanager
def opened(name: str, encoding: str | None, column: str | None) -> Iterator[Source]:
    with ExitStack() as stack:
        if name == STANDARD_INPUT:
            stream = cast(io.BufferedReader, sys.stdin.buffer)
        else:
            try:
                stream = stack.enter_context(Path(name).open("rb"))
            except OSError as error:
                raise InputError(f"{error.strerror}; check the path", source=name) from None
        if not hasattr(stream, "peek"):
            stream = io.BufferedReader(cast(io.RawIOBase, stream))
        if stream.peek(2)[:2] == _GZIP:
            stream = _unpacked(stream)
        yield Source(name, stream, encoding, column)


def _unpacked(packed: io.BufferedReader) -> io.BufferedReader:
    if is_regular_file(packed):  # refuse a bomb before any of it is analysed
        start, trial, size = packed.tell(), _Unpacking(packed), 0
        try:
            while size <= limits.UNPACKED_BYTES and (chunk := trial.read(1 << 20)):
                size += len(chunk)
        except _DamagedError:
            pass  # the part before the damage is still read, and then the damage is reported
        packed.seek(start)
    return io.BufferedReader(_Unpacking(packed), _CHUNK)


class _DamagedError(InputError):
    pass


class _Counting:
    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream = stream
        self.count = 0

    def read(self, size: int) -> bytes:
        chunk = self.stream.read1(size)
        if 0 < len(chunk) < size <= 16:  # gzip expects its headers whole
            chunk += self.stream.read(size - len(chunk))
        self.count += len(chunk)
        return chunk


class _Unpacking(io.RawIOBase):
    def __init__(self, packed: io.BufferedReader) -> None:
        self._packed = _Counting(packed)
        self._file = gzip.GzipFile(fileobj=cast(Any, self._packed), mode="rb")
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._file.readinto1(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise _DamagedError(f"the gzip file is damaged ({error}); copy it again") from None
        self._count += size
        if self._count > max(limits.UNPACKED_BYTES, limits.UNPACKING_RATIO * self._packed.count):
            raise limits.TooLargeError(
                f"the file unpacks to more than {limits.UNPACKED_BYTES:,} bytes and "
                f"{limits.UNPACKING_RATIO} times its size; if that is meant, unpack it first"
            )
        return size
