"""One shard of a corpus, from its input to an output that is either whole or absent.

Its journal lets a rerun go on where a worker died, and skip a shard that is finished.
"""

import json
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from unstated.analyzer import Analyzer
from unstated.document import Document
from unstated.errors import ModelError
from unstated.formats.outcomes import Outcome
from unstated.formats.reader import Reader
from unstated.formats.records import Record
from unstated.jobs import Job, answered
from unstated.journal import Journal, summary_of
from unstated.support.files import beside, replacing

_WAIT_SECONDS = 600  # for a worker that the scheduler took for dead, and that still writes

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
class Settings:
    """What every shard of a run has in common."""

    model: str
    fingerprint: str
    reader: Reader
    lang: str | None
    threshold: float | None
    explain: bool
    rewrite: Mapping[str, Any] | None
    job: Job | None
    threads: int
    device: str


@dataclass(frozen=True)
class Shard:
    name: str  # as the user gave it
    path: Path
    output: Path
    settings: Settings
    stamp: tuple[int, int]  # the input's size and time of change

    @property
    def summary(self) -> dict[str, Any]:
        """What the run that wrote the output said of it. Release 0.1 kept this in a receipt."""
        try:
            return summary_of(self.output) or dict(json.loads(self._receipt.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def finished(self) -> ShardReport | None:
        summary = self.summary
        size = self.output.stat().st_size if self.output.is_file() else None
        if (summary.get("made_from"), summary.get("size")) != (self._digest, size):
            return None
        records, failures = summary["counts"]
        return ShardReport(self.name, self.output, records, failures, skipped=True)

    def would_replace_another_file(self) -> bool:
        """A run that was killed may have left its output with no summary."""
        if not self.output.is_file():
            return False
        if summary := self.summary:
            return summary.get("input") != str(self.path)
        with self.output.open("rb") as file:
            return not b'{"format":'.startswith(file.read(10))

    def run(self) -> ShardReport:
        """Safe to run twice, even at once, as a scheduler may when it takes a worker for dead."""
        deciding = repr((self.settings.fingerprint, self.settings.lang))
        records = failures = 0
        with Journal(self.output, deciding, resume=True, wait_seconds=_WAIT_SECONDS) as journal:
            with replacing(self.output) as file:
                for outcome in self._outcomes(journal):
                    file.writelines(map(str.encode, outcome.json_line()))
                    records += 1
                    failures += not isinstance(outcome.result, Document)
            journal.finish(
                {
                    "input": str(self.path),
                    "made_from": self._digest,
                    "size": self.output.stat().st_size,
                    "counts": [records, failures],
                }
            )
        self._receipt.unlink(missing_ok=True)
        return ShardReport(self.name, self.output, records, failures, skipped=False)

    @property
    def _receipt(self) -> Path:
        return beside(self.output, "receipt")

    @property
    def _digest(self) -> str:
        deciding = replace(self.settings, model="", threads=0)
        return sha256(ascii((deciding, self.stamp)).encode()).hexdigest()

    def _outcomes(self, journal: Journal) -> Iterator[Outcome]:
        settings = self.settings
        with _loading:
            analyzer = _analyzer(
                settings.model,
                settings.fingerprint,
                settings.threads,
                settings.device,
                settings.threshold,
                settings.explain,
            )
        pipe = partial(analyzer.pipe, lang=settings.lang, on_error="yield")
        process, records = partial(journal.outcomes, pipe=pipe), self._records()
        for outcome in (
            answered(settings.job, records, process) if settings.job else process(records)
        ):
            if settings.rewrite is not None and isinstance(outcome.result, Document):
                outcome = replace(outcome, rewrite=outcome.result.rewrite(**settings.rewrite))
            yield outcome

    def _records(self) -> Iterator[Record]:
        for record in self.settings.reader.records(str(self.path)):
            if record.error and not record.format:  # the file's own fault, which may be mended
                record.error.source, record.error.line = self.name, record.line
                raise record.error
            is_named_by_file = record.id == str(self.path)
            yield replace(record, source=self.name, id=self.name if is_named_by_file else record.id)


@lru_cache(maxsize=1)
def _analyzer(
    model: str, fingerprint: str, threads: int, device: str, threshold: float | None, explain: bool
) -> Analyzer:
    """Loaded once in each worker, and shared by its threads."""
    analyzer = Analyzer(model, threads=threads, device=device, threshold=threshold, explain=explain)
    if analyzer.fingerprint != fingerprint:
        raise ModelError(f"a worker has another version of {model}; install the same on each")
    return analyzer
