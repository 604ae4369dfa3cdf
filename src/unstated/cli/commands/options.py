"""The options that several commands share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Lang(StrEnum):
    auto = "auto"
    zh = "zh"
    en = "en"


class SplitName(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"


class TextOrJsonl(StrEnum):
    text = "text"
    jsonl = "jsonl"


class InputFormat(StrEnum):
    text = "text"
    markdown = "markdown"
    subtitles = "subtitles"
    ass = "ass"
    html = "html"
    docx = "docx"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    xlsx = "xlsx"
    parquet = "parquet"
    rels = "rels"
    conllu = "conllu"


def _known_encoding(name: str | None) -> str | None:
    if name:
        try:
            "".encode(name)
        except (LookupError, ValueError):
            raise typer.BadParameter("try utf-8, utf-16, gb18030, big5 or cp1252") from None
    return name


def _output_path(name: str) -> Path:
    """A last slash asks for a folder, and a `Path` would forget it."""
    if name.endswith(("/", os.sep)):
        try:
            Path(name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise typer.BadParameter(f"{name}: {error.strerror}; choose another folder") from None
    return Path(name)


Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FILE]...", help="Files or folders. With none, or -, standard input."),
]
Text = Annotated[str | None, typer.Option("--text", help="A text to use in place of files.")]
LangOption = Annotated[Lang, typer.Option("--lang", help="The language of every sentence.")]
Model = Annotated[
    str, typer.Option("--model", help="fast, accurate, open, a folder or a hub repository.")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        parser=_output_path,
        metavar="PATH",
        help="Write here, once all of it is done.",
    ),
]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="The least score of a gap that is reported.")
]
Threads = Annotated[int | None, typer.Option(min=1, help="CPU threads. By default, one a core.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Processes, which share the threads.")]
Device = Annotated[str, typer.Option(help="cpu, cuda or cuda:N.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run each file on this Dask cluster; -o is a folder."),
]
InputFormatOption = Annotated[
    InputFormat | None, typer.Option("--input-format", help="By default, told from the file.")
]
Encoding = Annotated[
    str | None, typer.Option(callback=_known_encoding, help="By default, it is detected.")
]
Column = Annotated[
    str | None, typer.Option(help="The column or JSON field of the text.  [default: text]")
]
Resume = Annotated[bool, typer.Option("--resume", help="Finish an interrupted run; needs -o.")]
Data = Annotated[
    Path | None,
    typer.Option("--data", help="The folder of corpora. By default, UNSTATED_DATA or the cache."),
]
