"""Writing a batch's results in the format that was asked for."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from unstated.cli.inputs import Inputs
from unstated.cli.output import write
from unstated.document import Document, Failure
from unstated.errors import InputError
from unstated.formats import json_values, terminal
from unstated.formats.outcomes import Outcome

_BY_SUFFIX = {".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl"}


def default_format(output: Path | None) -> str | None:
    return _BY_SUFFIX.get(Path(str(output).lower().removesuffix(".gz")).suffix)


def write_results(
    outcomes: Iterator[Outcome], format: str | None, output: Path | None, inputs: Inputs
) -> None:
    """With no `format`, JSON input gives JSON Lines, and all else text."""
    if output:
        inputs.protect_from([output])
        if output.is_dir():
            raise InputError("this is a folder; give -o the name of a file", source=str(output))
    opening = list(islice(outcomes, 1))
    if output and opening and isinstance(opening[0].result, Failure):
        opening += islice(outcomes, 1)
        if len(opening) == 1 and output.is_file():
            return  # an unreadable input must not cost the earlier output
    is_json = bool(opening) and opening[0].record.format in ("json", "jsonl")
    outcomes = chain(opening, outcomes)
    if format == "jsonl" or (format is None and is_json):
        write((json_values.dumps(outcome.to_dict()) + "\n" for outcome in outcomes), output)
    else:
        write(_as_text(outcomes, inputs.is_many, colour=output is None and _wants_colour()), output)


def _as_text(outcomes: Iterable[Outcome], is_many: bool, *, colour: bool) -> Iterator[str]:
    for index, outcome in enumerate(outcomes):
        if not isinstance(document := outcome.result, Document):
            continue
        if outcome.rewrite:
            yield outcome.rewrite.text + "\n" * bool(outcome.rewrite.text or outcome.record.line)
            continue
        is_named = document.id is not None and (is_many or outcome.record.line)
        heading = f"# {terminal.harmless(str(document.id))}\n" if is_named else ""
        yield "".join(["\n" * bool(index), heading, *terminal.render(document, colour=colour)])


def _wants_colour() -> bool:
    is_able = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return not os.environ.get("NO_COLOR") and (is_able or bool(os.environ.get("FORCE_COLOR")))
