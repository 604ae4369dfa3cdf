"""The results of an unfinished run, kept beside its output so that `--resume` can reuse them.

Each line is a digest of a record and the settings, a tab, and the result. A result is reused only
where the digest is the same, so a changed input or model can never give a stale answer. The output
itself is always written anew, which makes resuming the same for every format.
"""

import hashlib
import json
import sys
from itertools import chain
from pathlib import Path

from unstated.cli.batch.output import unwritable
from unstated.document import Document
from unstated.errors import UnstatedError
from unstated.formats.outcomes import Outcome
from unstated.formats.records import Record

_HEADER = b"unstated journal, format 1\n"


class Journal:
    def __init__(self, output: Path, settings: str, *, resume: bool) -> None:
        self._output = output
        self._path = output.resolve().with_name(f".{output.resolve().name}.journal")
        self._settings = hashlib.sha256(settings.encode()).hexdigest()
        self._resume = resume

    def __enter__(self) -> "Journal":
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._file = self._path.open("r+b", buffering=0)
            self._lock()
            self._earlier = self._path.open("rb")
            self.is_replaying = self._resume and self._earlier.readline() == _HEADER
            if not self.is_replaying:
                self._file.truncate()
            self._file.write(_HEADER)
        except OSError as error:
            raise unwritable(self._output, error) from None
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        is_empty = self._path.stat().st_size <= len(_HEADER)
        self._file.close()
        self._earlier.close()
        if kind is None or is_empty:
            self._path.unlink()

    def recall(self, record: Record) -> Document | None:
        """Call it for each record in order. From the first that differs, nothing is reused."""
        if not self.is_replaying:
            return None
        digest, _, result = self._earlier.readline().partition(b"\t")
        self.is_replaying = digest == self._digest(record) and result.endswith(b"\n")
        try:
            return Document.from_dict(json.loads(result)) if self.is_replaying else None
        except ValueError:  # a failure, which is quick to find again
            return None

    def keep(self, outcome: Outcome) -> None:
        """Call it for each record in order. A recalled line is overwritten with itself."""
        try:
            for part in chain(
                [self._digest(outcome.record) + b"\t"], map(str.encode, outcome.json_line())
            ):
                while part:
                    part = part[self._file.write(part) :]
        except OSError as error:
            raise unwritable(self._output, error) from None

    def _lock(self) -> None:
        if sys.platform != "win32":  # there, the other run's open output cannot be replaced
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                problem = "another run is writing this; wait for it, or choose another output"
                raise UnstatedError(problem, source=str(self._output)) from None
            except OSError:
                pass  # some network file systems have no locks

    def _digest(self, record: Record) -> bytes:
        given = (record.text, record.id, record.lang, record.turns, record.pair, record.gaps)
        reading = (record.prose and record.prose.text, record.error and record.error.message)
        described = ascii((self._settings, given, record.meta, reading))
        return hashlib.sha256(described.encode()).hexdigest()[:32].encode()
