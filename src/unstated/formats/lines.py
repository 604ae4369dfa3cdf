"""Bytes as numbered lines of text, read lazily, with their line ends untouched."""

import io
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from unstated.errors import InputError
from unstated.formats import encodings
from unstated.support import limits
from unstated.support.files import is_regular_file

_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_HEAD_BYTES = 4096
_SAMPLE_BYTES = 1 << 16


class Line(NamedTuple):
    number: int
    text: str
    problem: InputError | None = None  # a fault that spoils this line alone
    encoding: str | None = None  # unknown while all is ASCII

    def checked(self) -> str:
        if self.problem:
            self.problem.line = self.number
            raise self.problem
        return self.text


def decoded_lines(
    stream: io.BufferedReader, encoding: str | None, name: str, in_bulk: Callable[[], bool]
) -> Iterator[Line]:
    """The first line keeps its byte order mark. While `in_bulk`, many lines come as one."""
    encoding = encoding or _encoding_of(stream.peek(_HEAD_BYTES)[:_HEAD_BYTES], name)
    lines = _split(stream, encoding or "latin-1", in_bulk)
    if encoding:
        return (_checked(line, encoding) for line in lines)
    return _detected(lines, name, can_wait=is_regular_file(stream))


def _encoding_of(head: bytes, name: str) -> str | None:
    """None means that the file extends ASCII, in a way that only later lines may show."""
    encoding = encodings.declared(head)
    # Exports leave stray NULs in text. UTF-16 has many, and so has what is no text at all.
    has_nuls = head.count(0) > (len(head) // 4 if encodings.is_utf8(head) else 0)
    if not encoding and has_nuls:
        encoding = encodings.detected(head, encodings.WIDE, name)
    if head.startswith(_NOT_TEXT) or (not encoding and has_nuls):
        raise encodings.EncodingError("this is not a text file; export its text as UTF-8 first")
    return encoding


def _split(stream: io.BufferedReader, encoding: str, in_bulk: Callable[[], bool]) -> Iterator[Line]:
    reader = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    number = 1
    try:
        while text := reader.read(_SAMPLE_BYTES * in_bulk()) + reader.readline(
            limits.RECORD_BYTES + 1
        ):
            if len(text) <= limits.RECORD_BYTES:
                yield Line(number, text)
                number += _line_ends(text)
                continue
            remedy = "split it into several"
            yield Line(
                number, "", limits.too_large("the line", limits.RECORD_BYTES, "bytes", remedy)
            )
            while text and text[-1] not in "\r\n":
                text = reader.readline(_SAMPLE_BYTES)
            number += 1
    except UnicodeError:
        raise encodings.EncodingError(f"not {encoding}; {encodings.REMEDY}", line=number) from None
    finally:
        if not stream.closed:
            reader.detach()  # or it would close standard input


def _detected(lines: Iterator[Line], name: str, *, can_wait: bool) -> Iterator[Line]:
    """`lines` hold raw bytes as Latin-1. ASCII ones pass before anything is decided."""
    for line in lines:
        if line.text.isascii():
            yield line
            continue
        sampled, sample = [line], bytearray(line.text, "latin-1")
        # A program that writes a line to our input may wait for the answer before the next.
        is_settled = not can_wait and encodings.is_utf8(bytes(sample))
        while not is_settled and len(sample) < _SAMPLE_BYTES and (later := next(lines, None)):
            sampled.append(later)
            sample += later.text.encode("latin-1")
        encoding = "utf-8"  # if nothing else fits, its errors name the lines at fault
        if not encodings.is_utf8(bytes(sample)):
            encoding = encodings.detected(bytes(sample), encodings.LEGACY, name) or encoding
        for number, text, problem, _ in chain(sampled, lines):
            decoded = text.encode("latin-1").decode(encoding, "surrogateescape")
            yield _checked(Line(number, decoded, problem), encoding)


def _checked(line: Line, encoding: str) -> Line:
    if not (bad := encodings.UNDECODED.search(line.text)):
        return line._replace(encoding=encoding)
    problem = encodings.EncodingError(f"not {encoding}; {encodings.REMEDY}")
    return Line(line.number + _line_ends(line.text[: bad.start()]), line.text, problem, encoding)


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
