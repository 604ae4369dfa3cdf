"""Writing a batch's results in the format that was asked for."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count, islice
from pathlib import Path

import typer

from unstated.analysis import Failure
from unstated.cli.batch.inputs import Inputs
from unstated.cli.batch.output import NothingReadError, is_stream, write
from unstated.document import Document
from unstated.errors import InputError
from unstated.formats.annotations import brat, corefud, rels_files
from unstated.formats.outcomes import Outcome
from unstated.formats.tables import sheets
from unstated.rendering import terminal, viewer
from unstated.rendering.rows import COLUMNS, Row

_BY_SUFFIX = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".rels": "rels",
    ".conllu": "conllu",
}
_BY_INPUT = {
    "json": "jsonl",
    "jsonl": "jsonl",
    "parquet": "jsonl",
    "rels": "rels",
    "conllu": "conllu",
}
_ANNOTATING = {"rels": rels_files.with_predictions, "conllu": corefud.with_zeros}


def default_format(output: Path | None) -> str | None:
    return _BY_SUFFIX.get(_suffix(output))


def required_format(output: Path | None) -> str | None:
    """The same, but a suffix that promises another kind of file is refused."""
    if (suffix := _suffix(output)) and suffix not in _BY_SUFFIX and not is_stream(output):
        known = ", ".join(_BY_SUFFIX)
        raise typer.BadParameter(f"{suffix!r} cannot be written; use {known}, or give --format")
    return default_format(output)


def _suffix(output: Path | None) -> str:
    return Path(str(output).lower().removesuffix(".gz")).suffix


def write_results(
    outcomes: Iterator[Outcome], format: str | None, output: Path | None, inputs: Inputs
) -> None:
    """With no `format`, the kind of the input decides."""
    if format == "brat":
        _write_brat(outcomes, output, inputs)
        return
    if output:
        inputs.protect_from([output])
        if output.is_dir():
            raise InputError("this is a folder; give -o the name of a file", source=str(output))
    if format == "xlsx" and output in (None, Path("-")) and sys.stdout.isatty():
        raise typer.BadParameter("a workbook cannot be shown; give -o a name that ends in .xlsx")
    opening = list(islice(outcomes, 1))
    kinds = inputs.formats - {None} or {outcome.record.format for outcome in opening}
    usual = {_BY_INPUT.get(kind or "") for kind in kinds}
    format = format or (usual.pop() if len(usual) == 1 else "jsonl" if "jsonl" in usual else None)
    outcomes = chain(opening, outcomes)
    if output and output.is_file():
        outcomes = _unless_all_unreadable(outcomes)
    is_styled = False
    if format == "jsonl":
        chunks: Iterable[str | bytes] = chain.from_iterable(map(Outcome.json_line, outcomes))
    elif format in ("csv", "tsv"):
        chunks = sheets.as_delimited(COLUMNS, _rows(outcomes), "," if format == "csv" else "\t")
    elif format == "xlsx":
        chunks = sheets.as_workbook(COLUMNS, _rows(outcomes))
    elif format == "html":
        chunks = viewer.standalone(outcome.result for outcome in outcomes)
    elif format in _ANNOTATING:
        chunks = _ANNOTATING[format](_only_from(format, outcomes))
    else:
        is_styled = _wants_colour() and not any(outcome.rewrite for outcome in opening)
        chunks = _as_text(outcomes, inputs.is_many, colour=output is None and is_styled)
    with suppress(NothingReadError):
        write(chunks, output, is_styled=is_styled)


def _rows(outcomes: Iterable[Outcome]) -> Iterator[list[object]]:
    """A bad record gets a row too. An id is text, of which a spreadsheet rounds no digit."""
    for outcome in outcomes:
        if isinstance(result := outcome.result, Document):
            rows = result.to_rows()
        else:
            assert isinstance(result, Failure)
            rows = [vars(Row(id=result.id, finding="error", kind=result.code, text=result.message))]
        name = outcome.record.line if result.id is None else result.id
        yield from ([*(row | {"id": None if name is None else str(name)}).values()] for row in rows)


def _unless_all_unreadable(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Inputs that cannot be read must not cost the earlier output."""
    readable: set[bool] = set()
    for outcome in outcomes:
        is_a_record = outcome.record.format and outcome.record.line  # as against a whole file
        readable.add(bool(is_a_record) or isinstance(outcome.result, Document))
        yield outcome
    if readable == {False}:
        raise NothingReadError


def _only_from(format: str, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        if outcome.record.format != format and not outcome.record.error:
            problem = f"{format} output is added to {format} input; give that, or another --format"
            raise InputError(problem, source=outcome.record.source)
        yield outcome


def _write_brat(outcomes: Iterable[Outcome], folder: Path | None, inputs: Inputs) -> None:
    if folder is None or is_stream(folder) or folder.is_file():
        raise typer.BadParameter("brat needs several files; give -o a folder")
    taken: set[str] = set()
    senses: set[str] = set()
    for number, outcome in enumerate(outcomes, 1):
        if not isinstance(document := outcome.result, Document):
            continue
        given = Path(str(document.id)).stem if document.id in inputs.files else document.id
        stem = re.sub(r"[^\w-]", "_", str(number if given is None else given))[:60] or "_"
        names = chain([stem], (f"{stem}-{n}" for n in count(number)))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        senses.update(sense for relation in document.relations for sense in relation.senses)
        files = {
            folder / f"{name}.txt": document.text,
            folder / f"{name}.ann": brat.annotations(document),
        }
        inputs.protect_from(files)
        for path, content in files.items():
            write([content], path)
    write([brat.configuration(senses)], folder / "annotation.conf")


def _as_text(outcomes: Iterable[Outcome], is_many: bool, *, colour: bool) -> Iterator[str]:
    for index, outcome in enumerate(outcomes):
        if not isinstance(document := outcome.result, Document):
            continue
        if outcome.rewrite:
            yield outcome.rewrite.text + "\n" * bool(outcome.rewrite.text)
            continue
        is_named = document.id is not None and (is_many or outcome.record.line)
        heading = f"# {terminal.harmless(str(document.id))}\n" if is_named else ""
        yield "".join(["\n" * bool(index), heading, *terminal.render(document, colour=colour)])


def _wants_colour() -> bool:
    is_able = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return not os.environ.get("NO_COLOR") and (is_able or bool(os.environ.get("FORCE_COLOR")))
