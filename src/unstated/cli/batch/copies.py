"""Writing each input again, rewritten, as the same kind of file."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import typer

from unstated.cli.batch.inputs import Inputs
from unstated.cli.batch.output import NothingReadError, check_name, is_stream, write
from unstated.errors import InputError
from unstated.formats.outcomes import Outcome, Process
from unstated.formats.reader import FORMATS, PLAIN
from unstated.formats.records import Record
from unstated.formats.sources import Source, display_name, opened

logger = logging.getLogger(__name__)


def write_copies(
    inputs: Inputs,
    process: Process,
    output: Path | None,
    report: Callable[[InputError], None],
    *,
    as_text: bool,
) -> None:
    """With `as_text`, JSON records and Word documents give their rewritten text alone."""
    reader = inputs.reader

    def or_nothing(records: Iterable[Record]) -> Iterator[Outcome]:
        for outcome in process(records):
            if outcome.rewrite is None and outcome.record.line is None:
                raise NothingReadError
            yield outcome

    targets = _targets(inputs, output)
    if inputs.is_many and inputs.formats <= PLAIN and not reader.column:
        # As one batch, so that several files are at work at once.
        for target, outcome in zip(targets.values(), process(inputs.records()), strict=True):
            if outcome.rewrite:
                write(
                    _ended([outcome.rewrite.text]) if target is None else [outcome.rewrite.text],
                    target,
                )
        return
    for name, target in targets.items():
        try:
            with opened(name, reader.encoding, reader.column) as source:
                kind = reader.format_of(source)
                if kind == "xlsx" and target is None and sys.stdout.isatty():
                    raise typer.BadParameter(
                        "a workbook cannot be shown; give -o or --format jsonl"
                    )
                if kind == "docx" and name not in inputs.named:
                    logger.warning("%s is left out: Word is only read; name it for its text", name)
                elif as_text and kind in ("json", "jsonl", "docx"):
                    check_name(target if target == output or kind == "docx" else None, "text")
                    write(_texts(source, kind, process), target)
                else:
                    check_name(target if target == output else None, kind)
                    chunks = FORMATS[kind].rewritten(source, or_nothing)
                    write(
                        _ended(chunks) if target is None and _is_shared(inputs) else chunks, target
                    )
        except InputError as error:
            error.source = display_name(name)
            report(error)
        except NothingReadError:
            continue


def _targets(inputs: Inputs, output: Path | None) -> dict[str, Path | None]:
    if output is None or is_stream(output):
        return dict.fromkeys(inputs.files, output)
    if not inputs.is_many and not output.is_dir():
        targets = dict.fromkeys(inputs.files, output)
    elif output.is_file():
        raise InputError("several files need a folder; give -o one", source=str(output))
    else:
        targets = {name: output / relative for name, relative in inputs.files.items()}
    for target, count in Counter(targets.values()).most_common(1):
        if count > 1:
            raise InputError(
                "several inputs have this name; rewrite them apart", source=str(target)
            )
    inputs.protect_from(targets.values())
    return dict(targets)


def _texts(source: Source, kind: str, process: Process) -> Iterator[str]:
    """A bad record leaves an empty line, so that the lines stay in step with the input's."""
    for outcome in process(FORMATS[kind].records(source)):
        yield (outcome.rewrite.text if outcome.rewrite else "") + "\n"


def _is_shared(inputs: Inputs) -> bool:
    return inputs.is_many or sys.stdout.isatty()


def _ended(chunks: Iterable[str | bytes]) -> Iterator[str | bytes]:
    """A last line end, so that the next file or the prompt does not run on."""
    last: str | bytes = ""
    for last in chunks:
        yield last
    if isinstance(last, str) and last and not last.endswith(("\n", "\r")):
        yield "\n"
