"""`unstated question` and `unstated chunk`."""

from typing import Annotated

import typer

from unstated.analysis import Chunks, Question
from unstated.cli.batch.cluster import run_on_cluster
from unstated.cli.commands import options

_Format = Annotated[
    options.TextOrJsonl | None,
    typer.Option(help="By default, told from -o; or else from the input."),
]
_Threshold = Annotated[float | None, typer.Option(min=0, max=1, help="How sure an edit must be.")]


def question(
    context: typer.Context,
    files: options.Files = None,
    text: options.Text = None,
    lang: options.LangOption = options.Lang.auto,
    model: options.Model = "fast",
    format: _Format = None,
    output: options.Output = None,
    threshold: _Threshold = None,
    input_format: options.InputFormatOption = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    resume: options.Resume = False,
    threads: options.Threads = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    scheduler: options.Scheduler = None,
) -> None:
    """Make each chat's last question stand alone. A text is a chat with a turn on each line."""
    from unstated.cli.batch.answers import write_answers
    from unstated.jobs import QuestionJob

    if scheduler:
        run_on_cluster(context, question={"threshold": threshold})
    else:
        write_answers(context, QuestionJob(threshold), _question_line)


def chunk(
    context: typer.Context,
    files: options.Files = None,
    text: options.Text = None,
    size: Annotated[int, typer.Option(min=1, help="The most characters in a chunk.")] = 400,
    lang: options.LangOption = options.Lang.auto,
    model: options.Model = "fast",
    format: _Format = None,
    output: options.Output = None,
    threshold: _Threshold = None,
    input_format: options.InputFormatOption = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    resume: options.Resume = False,
    threads: options.Threads = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    scheduler: options.Scheduler = None,
) -> None:
    """Cut each document into chunks that stand alone."""
    from unstated.cli.batch.answers import write_answers
    from unstated.jobs import ChunkJob

    if scheduler:
        run_on_cluster(context, chunks={"size": size, "threshold": threshold})
    else:
        write_answers(context, ChunkJob(size, threshold), _chunk_lines)


def _question_line(question: Question) -> str:
    return " ".join(question.text.strip().splitlines()) + "\n"


def _chunk_lines(chunks: Chunks) -> str:
    """Each chunk follows a line with its document, its offsets and its headings."""
    name, lines = "" if chunks.id is None else f"{chunks.id} ", []
    for chunk in chunks:
        lines.append(f"--- {name}{chunk.start}-{chunk.end} {' > '.join(chunk.headings)}".rstrip())
        lines += chunk.text.strip().splitlines()
    return "".join(f"{line}\n" for line in lines)
