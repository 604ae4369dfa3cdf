"""`unstated rewrite`."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unstated.cli.batch.cluster import run_on_cluster
from unstated.cli.commands import options

if TYPE_CHECKING:
    from unstated.formats.outcomes import Outcome
    from unstated.formats.records import Record


class Insert(StrEnum):
    antecedent = "antecedent"
    pronoun = "pronoun"


def rewrite(
    context: typer.Context,
    files: options.Files = None,
    text: options.Text = None,
    insert: Annotated[Insert, typer.Option(help="What fills a gap.")] = Insert.antecedent,
    every_gap: Annotated[bool, typer.Option("--all", help="Not only the needed gaps.")] = False,
    references: Annotated[
        bool, typer.Option("--references", help="Put names in place of pronouns and the like too.")
    ] = False,
    connectives: Annotated[bool, typer.Option("--connectives", help="Write them too.")] = False,
    lang: options.LangOption = options.Lang.auto,
    model: options.Model = "fast",
    format: Annotated[
        options.TextOrJsonl | None,
        typer.Option(help="By default, the same kind of file as the input."),
    ] = None,
    output: options.Output = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="How sure an insertion must be.")
    ] = None,
    input_format: options.InputFormatOption = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    resume: options.Resume = False,
    threads: options.Threads = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    scheduler: options.Scheduler = None,
) -> None:
    """Write what is left out back into the text. With several files, -o names a folder."""
    from dataclasses import replace

    from unstated.analyzer import Analyzer
    from unstated.cli.batch.copies import write_copies
    from unstated.cli.batch.inputs import Inputs
    from unstated.cli.batch.output import check_name
    from unstated.cli.batch.results import default_format, write_results
    from unstated.cli.batch.runner import running
    from unstated.document import Document
    from unstated.formats.reader import Reader

    how: dict[str, Any] = {
        "insert": insert.value,
        "all": every_gap,
        "references": references,
        "connectives": connectives,
        "threshold": threshold,
    }
    if scheduler:
        run_on_cluster(context, rewrite=how)
        return
    inputs = Inputs.gather(files, text, Reader(input_format, encoding, column), output)
    analyzer = Analyzer(model, threads=threads, device=device)
    with running(analyzer, inputs, lang, output, resume=resume, jobs=jobs or 1) as batch:

        def process(records: Iterable["Record"]) -> Iterator["Outcome"]:
            for outcome in batch.process(records):
                if isinstance(document := outcome.result, Document):
                    outcome = replace(outcome, rewrite=document.rewrite(**how))
                yield outcome

        chosen = format or default_format(output)
        if inputs.formats == {"parquet"} and output is None:
            chosen = chosen or "jsonl"
        keeps_json = format is None and inputs.formats == {"json"} and str(output).endswith(".json")
        if chosen == "jsonl" and not keeps_json:
            write_results(process(inputs.records()), "jsonl", output, inputs)
        elif text is not None:
            check_name(output, "text")
            write_results(process(inputs.records()), "text", output, inputs)
        else:
            write_copies(inputs, process, output, batch.report, as_text=chosen == "text")
