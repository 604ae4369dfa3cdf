"""One shard of a corpus, from its input to an output that is either whole or absent.

A receipt beside the output says which input and settings made it, so that a rerun can skip it.
"""

import json
import os
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from itertools import tee
from pathlib import Path
from typing import Any

from unstated.analyzer import Analyzer
from unstated.document import Document
from unstated.errors import ModelError
from unstated.formats.outcomes import Outcome
from unstated.formats.reader import Reader
from unstated.formats.records import Record

RECEIPT_FORMAT = 1

_loading = threading.Lock()


@dataclass(frozen=True)
class ShardReport:
    """What became of one shard. Each failure is a bad record, and stands in the output."""

    input: str
    output: Path
    records: int
    failures: int
    skipped: bool  # an earlier run had finished it


@dataclass(frozen=True, kw_only=True)
class Job:
    """What every shard of a run has in common."""

    model: str
    fingerprint: str
    reader: Reader
    lang: str | None
    threshold: float | None
    explain: bool
    rewrite: Mapping[str, Any] | None
    threads: int
    device: str


@dataclass(frozen=True)
class Shard:
    name: str  # as the user gave it
    path: Path
    output: Path
    job: Job
    stamp: tuple[int, int]  # the input's size and time of change

    def finished(self) -> ShardReport | None:
        try:
            receipt = json.loads(self._receipt.read_bytes())
            if (receipt["made_from"], receipt["size"]) == (
                self._digest,
                self.output.stat().st_size,
            ):
                records, failures = receipt["counts"]
                return ShardReport(self.name, self.output, records, failures, skipped=True)
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None

    def would_replace_another_file(self) -> bool:
        """A run that was killed may have left its output with no receipt."""
        if not self.output.is_file():
            return False
        try:
            return bool(json.loads(self._receipt.read_bytes())["input"] != str(self.path))
        except (OSError, ValueError, KeyError, TypeError):
            with self.output.open("rb") as file:
                return not b'{"format":'.startswith(file.read(10))

    def run(self) -> ShardReport:
        """Safe to run twice, even at once, as a scheduler may when it takes a worker for dead."""
        self.output.parent.mkdir(parents=True, exist_ok=True)
        partial = self.output.with_name(f".{self.output.name}.{uuid.uuid4().hex}.partial")
        records = failures = 0
        try:
            with partial.open("xb") as file:
                for outcome in self._outcomes():
                    file.writelines(map(str.encode, outcome.json_line()))
                    records += 1
                    failures += not isinstance(outcome.result, Document)
                file.flush()
                os.fsync(file.fileno())
                receipt = {
                    "format": RECEIPT_FORMAT,
                    "input": str(self.path),
                    "made_from": self._digest,
                    "size": file.tell(),
                }
            self._receipt.unlink(missing_ok=True)
            partial.replace(self.output)
            self._receipt.write_text(json.dumps(receipt | {"counts": [records, failures]}), "utf-8")
        finally:
            partial.unlink(missing_ok=True)
        return ShardReport(self.name, self.output, records, failures, skipped=False)

    @property
    def _receipt(self) -> Path:
        return self.output.with_name(f".{self.output.name}.receipt")

    @property
    def _digest(self) -> str:
        deciding = replace(self.job, model="", threads=0)
        return sha256(ascii((deciding, self.stamp)).encode()).hexdigest()

    def _outcomes(self) -> Iterator[Outcome]:
        job = self.job
        with _loading:
            analyzer = _analyzer(
                job.model, job.fingerprint, job.threads, job.device, job.threshold, job.explain
            )
        sent, kept = tee(self._records())
        for result in analyzer.pipe(sent, job.lang, on_error="yield"):
            record = next(kept)
            if job.rewrite is not None and isinstance(result, Document):
                yield Outcome(record, result, result.rewrite(**job.rewrite))
            else:
                yield Outcome(record, result)

    def _records(self) -> Iterator[Record]:
        for record in self.job.reader.records(str(self.path)):
            if record.error and not record.format:  # the file's own fault, which may be mended
                record.error.source, record.error.line = self.name, record.line
                raise record.error
            is_named_by_file = record.id == str(self.path)
            yield replace(record, source=self.name, id=self.name if is_named_by_file else record.id)


def tidy(shards: Iterable[Shard]) -> None:
    """Remove what killed workers left of these shards."""
    outputs = {shard.output for shard in shards}
    for folder in {output.parent for output in outputs}:
        for partial in folder.glob(".*.*.partial"):
            if folder / partial.name[1:].rsplit(".", 2)[0] in outputs:
                partial.unlink(missing_ok=True)


@lru_cache(maxsize=1)
def _analyzer(
    model: str, fingerprint: str, threads: int, device: str, threshold: float | None, explain: bool
) -> Analyzer:
    """Loaded once in each worker, and shared by its threads."""
    analyzer = Analyzer(model, threads=threads, device=device, threshold=threshold, explain=explain)
    if analyzer.fingerprint != fingerprint:
        raise ModelError(f"a worker has another version of {model}; install the same on each")
    return analyzer
