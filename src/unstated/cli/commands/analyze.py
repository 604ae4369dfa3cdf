"""`unstated analyze`."""

from enum import StrEnum
from typing import Annotated

import typer

from unstated.cli.batch.cluster import run_on_cluster
from unstated.cli.commands import options


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"
    html = "html"
    csv = "csv"
    tsv = "tsv"
    xlsx = "xlsx"
    brat = "brat"
    rels = "rels"
    conllu = "conllu"


def analyze(
    context: typer.Context,
    files: options.Files = None,
    text: options.Text = None,
    lang: options.LangOption = options.Lang.auto,
    model: options.Model = "fast",
    format: Annotated[
        Format | None,
        typer.Option(help="By default, told from -o; or else from the input."),
    ] = None,
    output: options.Output = None,
    threshold: options.Threshold = None,
    explain: Annotated[bool, typer.Option("--explain", help="Keep attention weights.")] = False,
    input_format: options.InputFormatOption = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    resume: options.Resume = False,
    threads: options.Threads = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    scheduler: options.Scheduler = None,
) -> None:
    """Find dropped pronouns, references, their antecedents, and relations between clauses."""
    from unstated.analyzer import Analyzer
    from unstated.cli.batch.inputs import Inputs
    from unstated.cli.batch.results import required_format, write_results
    from unstated.cli.batch.runner import running
    from unstated.formats.reader import Reader

    if scheduler:
        run_on_cluster(context, threshold=threshold, explain=explain)
        return
    inputs = Inputs.gather(files, text, Reader(input_format, encoding, column), output)
    chosen = format or required_format(output)
    analyzer = Analyzer(
        model,
        threads=threads,
        threshold=threshold,
        explain=explain,
        device=device,
    )
    with running(analyzer, inputs, lang, output, resume=resume, jobs=jobs or 1) as batch:
        write_results(batch.process(inputs.records()), chosen, output, inputs)
