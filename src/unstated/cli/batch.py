"""Records through a model, with progress, a journal, and a report of each failure."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import typer

from unstated.analyzer import Analyzer
from unstated.cli.inputs import Inputs
from unstated.cli.journal import Journal
from unstated.cli.output import is_stream
from unstated.concurrency import Checkpoint, in_order
from unstated.document import Document, Failure
from unstated.errors import InputError
from unstated.formats.outcomes import Outcome
from unstated.formats.records import Record
from unstated.pipeline import Options
from unstated.progress import progress

logger = logging.getLogger(__name__)

_AHEAD = 8


@dataclass
class Batch:
    analyzer: Analyzer
    options: Options
    journal: Journal | None
    advance: Callable[[float], None]
    ahead: int
    successes: int = 0
    failures: int = 0

    def process(self, records: Iterable[Record]) -> Iterator[Outcome]:
        recalled = ((r, self.journal.recall(r) if self.journal else None) for r in records)
        for outcome in in_order(
            self._work, recalled, workers=self.analyzer._workers, ahead=self.ahead
        ):
            if self.journal:
                self.journal.keep(outcome)
            if isinstance(failure := outcome.result, Failure):
                self.report(InputError(failure.message, source=failure.file, line=failure.line))
            else:
                self.successes += 1
            yield outcome

    def report(self, error: InputError) -> None:
        self.failures += 1
        logger.error("error: %s", error)

    def _work(self, item: tuple[Record, Document | None], checkpoint: Checkpoint) -> Outcome:
        record, recalled = item
        remaining = 1.0

        def on_progress(share: float) -> None:
            nonlocal remaining
            remaining -= share
            self.advance(share)
            checkpoint()

        try:
            options = replace(self.options, on_progress=on_progress)
            return Outcome(record, recalled or self.analyzer._analyze(record, options))
        except InputError as error:
            return Outcome(record, Failure.of(error, record))
        finally:
            self.advance(remaining + 1e-9)  # rounding must not keep the bar from its end


@contextmanager
def running(
    analyzer: Analyzer, inputs: Inputs, lang: str, output: Path | None, *, resume: bool
) -> Iterator[Batch]:
    """Exits with status 1 at the end if anything failed."""
    options = analyzer._options(lang, None)
    with ExitStack() as stack:
        journal = None
        if output and not is_stream(output):
            settings = (analyzer._model.configs, options.lang, options.threshold, options.explain)
            journal = stack.enter_context(Journal(output, repr(settings), resume=resume))
        elif resume:
            raise typer.BadParameter("--resume needs the -o of the run that it finishes")
        total = inputs.count() if sys.stderr.isatty() else None
        # Results that stream to the terminal show progress themselves, and would garble a bar.
        hidden = output is None and sys.stdout.isatty() and total != 1
        advance = stack.enter_context(progress("Analysing", total=total, hidden=hidden))
        batch = Batch(analyzer, options, journal, advance, 1 if inputs.is_interactive else _AHEAD)
        yield batch
    if batch.failures:
        raise typer.Exit(1)
