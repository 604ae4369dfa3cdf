"""Records through a model, with progress, a journal, and a report of each failure."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import typer

from unstated.analyzer import Analyzer
from unstated.cli.inputs import Inputs
from unstated.cli.journal import Journal
from unstated.cli.output import is_stream
from unstated.concurrency import Checkpoint, Submit, in_order
from unstated.document import Document, Failure
from unstated.errors import InputError
from unstated.formats.outcomes import Outcome
from unstated.formats.records import Record
from unstated.pipeline import Options
from unstated.progress import progress

logger = logging.getLogger(__name__)

_AHEAD = 8  # records for each job

_Item = tuple[Record, Document | None]  # with its result, if the journal has it


@dataclass
class Batch:
    submit: Submit[_Item, Outcome]
    journal: Journal | None
    ahead: int
    failures: int = 0

    def process(self, records: Iterable[Record]) -> Iterator[Outcome]:
        recalled = ((r, self.journal.recall(r) if self.journal else None) for r in records)
        for outcome in in_order(self.submit, recalled, ahead=self.ahead):
            if self.journal:
                self.journal.keep(outcome)
            if isinstance(failure := outcome.result, Failure):
                self.report(InputError(failure.message, source=failure.file, line=failure.line))
            yield outcome

    def report(self, error: InputError) -> None:
        self.failures += 1
        logger.error("error: %s", error)


def _outcome(
    analyzer: Analyzer,
    options: Options,
    item: _Item,
    checkpoint: Checkpoint,
    advance: Callable[[float], None] = lambda share: None,
) -> Outcome:
    record, recalled = item
    remaining = 1.0

    def on_progress(share: float) -> None:
        nonlocal remaining
        remaining -= share
        advance(share)
        checkpoint()

    try:
        options = replace(options, on_progress=on_progress)
        return Outcome(record, recalled or analyzer._result(record, options))
    finally:
        advance(remaining + 1e-9)  # rounding must not keep the bar from its end


def _counted(
    submit: Submit[_Item, Outcome], advance: Callable[[float], None], item: _Item
) -> Future[Outcome]:
    """Another process cannot move the bar, so it moves by whole records."""
    future = submit(item)
    future.add_done_callback(lambda _: advance(1))
    return future


@contextmanager
def running(
    analyzer: Analyzer, inputs: Inputs, lang: str, output: Path | None, *, resume: bool, jobs: int
) -> Iterator[Batch]:
    """Exits with status 1 at the end if anything failed."""
    options, jobs = analyzer._options(lang, None), analyzer._model.hardware.jobs(jobs)
    with ExitStack() as stack:
        journal = None
        if output and not is_stream(output):
            settings = (analyzer._model.digest, options.lang, options.threshold, options.explain)
            journal = stack.enter_context(Journal(output, repr(settings), resume=resume))
        elif resume:
            raise typer.BadParameter("--resume needs the -o of the run that it finishes")
        total = inputs.count() if sys.stderr.isatty() else None
        # Results that stream to the terminal show progress themselves, and would garble a bar.
        hidden = output is None and sys.stdout.isatty() and total != 1
        advance = stack.enter_context(progress("Analysing", total=total, hidden=hidden))
        work = partial(_outcome, analyzer._for_one_of(jobs), options)
        if jobs == 1:
            submit = stack.enter_context(analyzer._pool(partial(work, advance=advance), jobs))
        else:
            submit = partial(_counted, stack.enter_context(analyzer._pool(work, jobs)), advance)
        batch = Batch(submit, journal, 1 if inputs.is_interactive and jobs == 1 else _AHEAD * jobs)
        yield batch
    if batch.failures:
        raise typer.Exit(1)
