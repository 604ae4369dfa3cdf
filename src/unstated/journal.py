"""The results of a run, kept beside its output so that a later run can reuse them.

Each line is a digest of a record and the settings, a tab, and the result. A result is reused only
where the digest is the same, so a changed input or model can never give a stale answer. The output
itself is always written anew, which makes resuming the same for every format.

A run that ends well removes its journal, or leaves only a summary in it, by which the next run can
skip the whole input.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import chain, tee
from pathlib import Path
from typing import Any

from unstated.analysis import Failure
from unstated.document import Document
from unstated.errors import UnstatedError
from unstated.formats.outcomes import Outcome
from unstated.formats.records import Record
from unstated.support.files import beside, locked

logger = logging.getLogger(__name__)

Pipe = Callable[[Iterable[Record]], Iterator[Document | Failure]]

_HEADER = b"unstated journal, format 1\n"
_SUMMARY = b"finished\t"


class Journal:
    """Use it in `with`, which also keeps other runs from writing the output."""

    def __init__(
        self, output: Path, settings: str, *, resume: bool, wait_seconds: float = 0
    ) -> None:
        self._output = output
        self._path = beside(output, "journal")
        self._settings = hashlib.sha256(settings.encode()).hexdigest()
        self._resume = resume
        self._wait_seconds = wait_seconds
        self._has_summary = False

    def __enter__(self) -> "Journal":
        try:
            with ExitStack() as stack:
                stack.enter_context(locked(self._output, wait_seconds=self._wait_seconds))
                stack.push(self._remove_if_spent)
                self._path.touch(0o600)
                self._file = stack.enter_context(self._path.open("r+b", buffering=0))
                self._earlier = stack.enter_context(self._path.open("rb"))
                self._is_replaying = self._resume and self._earlier.readline() == _HEADER
                if not self._is_replaying:
                    self._file.truncate()
                self._file.write(_HEADER)
                self._stack = stack.pop_all()
        except OSError as error:
            raise unwritable(self._output, error) from None
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def outcomes(
        self, records: Iterable[Record], pipe: Pipe, on_reuse: Callable[[], None] = lambda: None
    ) -> Iterator[Outcome]:
        """Reuse results up to the first record that differs, and send the others to `pipe`."""
        unread = iter(records)
        while self._is_replaying and (record := next(unread, None)):
            if recalled := self._recalled(record):
                on_reuse()
                yield self._kept(Outcome(record, recalled))
            else:
                yield from map(self._kept, piped([record], pipe))
        yield from map(self._kept, piped(unread, pipe))

    def finish(self, summary: Mapping[str, Any]) -> None:
        """Drop the results, which the output now holds, and leave `summary` for `summary_of`."""
        self._file.seek(len(_HEADER))
        self._file.truncate()
        self._write([_SUMMARY + json.dumps(summary).encode() + b"\n"])
        self._has_summary = True

    def _recalled(self, record: Record) -> Document | None:
        digest, _, result = self._earlier.readline().partition(b"\t")
        is_whole = result.endswith(b"\n") and digest + b"\t" != _SUMMARY
        self._is_replaying = is_whole and digest == self._digest(record)
        if is_whole and not self._is_replaying:
            logger.warning(
                "%s: the interrupted run had another input, model, settings or release, so its "
                "results are not reused from %s on",
                self._output,
                f"{record.source}, line {record.line}" if record.line else record.source,
            )
        try:
            return Document.from_dict(json.loads(result)) if self._is_replaying else None
        except ValueError:  # a failure, which is quick to find again
            return None

    def _kept(self, outcome: Outcome) -> Outcome:
        """A recalled line is overwritten with itself."""
        digest = self._digest(outcome.record) + b"\t"
        self._write(chain([digest], map(str.encode, outcome.json_line())))
        return outcome

    def _write(self, parts: Iterable[bytes]) -> None:
        try:
            for part in parts:
                while part:
                    part = part[self._file.write(part) :]
        except OSError as error:
            raise unwritable(self._output, error) from None

    def _remove_if_spent(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._has_summary or not self._path.exists():
            return
        if kind is None or self._path.stat().st_size <= len(_HEADER):
            self._path.unlink()

    def _digest(self, record: Record) -> bytes:
        given = (record.text, record.id, record.lang, record.turns, record.pair, record.gaps)
        reading = (record.prose and record.prose.text, record.error and record.error.message)
        described = ascii((self._settings, given, record.meta, reading, record.is_question))
        return hashlib.sha256(described.encode()).hexdigest()[:32].encode()


def piped(records: Iterable[Record], pipe: Pipe) -> Iterator[Outcome]:
    """Each record with its result, for a run that keeps no journal."""
    sent, kept = tee(records)
    for result in pipe(sent):
        yield Outcome(next(kept), result)


def summary_of(output: Path) -> dict[str, Any]:
    """What the run that wrote `output` gave to `Journal.finish`. Empty if it did not finish."""
    try:
        with beside(output, "journal").open("rb") as file:
            is_finished = file.read(len(_HEADER + _SUMMARY)) == _HEADER + _SUMMARY
            return dict(json.loads(file.readline())) if is_finished else {}
    except (OSError, ValueError, TypeError):
        return {}


def unwritable(path: Path, error: OSError) -> UnstatedError:
    return UnstatedError(
        f"{error.strerror}; an earlier output is untouched, so make room or choose another path, "
        "and run again with --resume",
        source=str(path),
    )
