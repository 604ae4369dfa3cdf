"""What `question` and `chunk` have in common: a job's answers for every record of the inputs."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import typer

from unstated.analyzer import Analyzer
from unstated.cli.batch.inputs import Inputs
from unstated.cli.batch.output import write
from unstated.cli.batch.results import required_format
from unstated.cli.batch.runner import running
from unstated.formats.outcomes import Outcome
from unstated.formats.reader import Reader
from unstated.jobs import Job, answered
from unstated.rendering.terminal import harmless


def write_answers(context: typer.Context, job: Job, as_text: Callable[[Any], str]) -> None:
    """The options come from `context`. `as_text` gives an answer's lines in the text format."""
    given = context.params
    output = given["output"]
    reader = Reader(given["input_format"], given["encoding"], given["column"])
    inputs = Inputs.gather(given["files"], given["text"], reader, output)
    inputs.protect_from([output] if output else [])
    analyzer = Analyzer(given["model"], threads=given["threads"], device=given["device"])
    format = given["format"] or required_format(output)
    if format not in (None, "text", "jsonl"):
        raise typer.BadParameter(f"this command writes text or jsonl, not {format}")

    def lines(outcome: Outcome) -> Iterator[str]:
        is_json = outcome.record.format in ("json", "jsonl", "parquet")
        if format == "jsonl" or (format is None and is_json):
            yield from outcome.json_line()
        elif outcome.answer is not None:
            yield harmless(as_text(outcome.answer))

    with running(
        analyzer, inputs, given["lang"], output, resume=given["resume"], jobs=given["jobs"] or 1
    ) as batch:
        write(
            chain.from_iterable(map(lines, answered(job, inputs.records(), batch.process))), output
        )
