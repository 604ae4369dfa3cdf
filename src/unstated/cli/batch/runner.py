"""Records through a model, with progress, a journal, and a report of each failure."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import typer

from unstated.analysis import Failure
from unstated.analyzer import Analyzer
from unstated.cli.batch.inputs import Inputs
from unstated.cli.batch.output import is_stream
from unstated.errors import InputError
from unstated.formats.outcomes import Outcome
from unstated.formats.records import Record
from unstated.journal import Journal, piped
from unstated.pipeline import Progress
from unstated.support.progress import progress
from unstated.workers import Workers

logger = logging.getLogger(__name__)

_AHEAD = 8  # records for each job


@dataclass
class Batch:
    workers: Workers
    journal: Journal | None
    ahead: int
    advance: Progress
    failures: int = 0

    def process(self, records: Iterable[Record]) -> Iterator[Outcome]:
        pipe = partial(self.workers.pipe, batch_size=self.ahead, on_error="yield")
        if self.journal:
            outcomes = self.journal.outcomes(records, pipe, on_reuse=partial(self.advance, 1))
        else:
            outcomes = piped(records, pipe)
        for outcome in outcomes:
            if isinstance(failure := outcome.result, Failure):
                self.report(InputError(failure.message, source=failure.file, line=failure.line))
            yield outcome

    def report(self, error: InputError) -> None:
        self.failures += 1
        logger.error("error: %s", error)


@contextmanager
def running(
    analyzer: Analyzer, inputs: Inputs, lang: str, output: Path | None, *, resume: bool, jobs: int
) -> Iterator[Batch]:
    """Exits with status 1 at the end if anything failed."""
    with ExitStack() as stack:
        journal = None
        if output and not is_stream(output):
            settings = (analyzer.fingerprint, str(lang))
            journal = stack.enter_context(Journal(output, repr(settings), resume=resume))
        elif resume:
            raise typer.BadParameter("--resume needs the -o of the run that it finishes")
        total = inputs.count() if sys.stderr.isatty() else None
        # Results that stream to the terminal show progress themselves, and would garble a bar.
        hidden = output is None and sys.stdout.isatty() and total != 1
        advance = stack.enter_context(progress("Analysing", total=total, hidden=hidden))
        workers = stack.enter_context(analyzer.workers(lang, jobs=jobs, on_progress=advance))
        ahead = 1 if inputs.is_interactive and workers.jobs == 1 else _AHEAD
        batch = Batch(workers, journal, ahead, advance)
        yield batch
    if batch.failures:
        raise typer.Exit(1)
