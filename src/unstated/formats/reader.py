"""The one way in: any supported file, folder or standard input as records."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from unstated.errors import InputError
from unstated.formats import encodings, json_files
from unstated.formats.annotations import conllu_files, rels_files
from unstated.formats.markup.markdown import markdown_prose
from unstated.formats.markup.pages import page_prose
from unstated.formats.markup.substation import substation_prose
from unstated.formats.markup.subtitles import COMMENT, TIMING, subtitle_prose
from unstated.formats.markup.word import word_prose
from unstated.formats.outcomes import Process
from unstated.formats.records import Record, located
from unstated.formats.sources import STANDARD_INPUT, Source, display_name, opened
from unstated.formats.tables import delimited, parquet, workbooks
from unstated.text.prose import Prose

logger = logging.getLogger(__name__)

_LINES_TO_A_CUE = 10  # past a file's comments


@dataclass(frozen=True)
class Format:
    suffixes: str
    records: Callable[[Source], Iterator[Record]]
    rewritten: Callable[[Source, Process], Iterator[str] | Iterator[bytes]]


def _one_document(
    suffixes: str, prose_of: Callable[[str], Prose] | None = None, *, is_marked: bool = False
) -> Format:
    """The programs that open a kind that `is_marked` tell its encoding by a byte order mark."""

    def records(source: Source) -> Iterator[Record]:
        text = source.text()
        yield Record(text=text, id=source.id, source=source.name, prose=prose_of and prose_of(text))

    def rewritten(source: Source, process: Process) -> Iterator[str]:
        mark = source.mark_for_copy() if is_marked else ""
        for outcome in process(list(records(source))):
            if outcome.rewrite:
                yield mark + outcome.rewrite.text

    return Format(suffixes, records, rewritten)


def _word_records(source: Source) -> Iterator[Record]:
    prose = word_prose(source.stream)
    yield Record(text=prose.source, id=source.id, source=source.name, prose=prose)


def _not_rewritten(
    reason: str, formats: str = "jsonl"
) -> Callable[[Source, Process], Iterator[str]]:
    def refuse(source: Source, process: Process) -> Iterator[str]:
        raise InputError(f"{reason}; give --format {formats}")

    return refuse


_TOKENISED = _not_rewritten("new words would spoil this file's tokens")

FORMATS = {
    "text": _one_document(".txt .text"),
    "markdown": _one_document(".md .markdown", markdown_prose),
    "subtitles": _one_document(".srt .vtt", subtitle_prose),
    "ass": _one_document(".ass .ssa", substation_prose, is_marked=True),
    "html": _one_document(".html .htm .xhtml", page_prose, is_marked=True),
    "docx": Format(".docx", _word_records, _not_rewritten("Word is only read", "text or jsonl")),
    "jsonl": Format(".jsonl .ndjson", json_files.line_records, json_files.rewritten_lines),
    "json": Format(".json", json_files.file_records, json_files.rewritten_file),
    "csv": Format(".csv .tsv", delimited.records, delimited.rewritten),
    "xlsx": Format(".xlsx .xlsm", workbooks.records, workbooks.rewritten),
    "parquet": Format(".parquet", parquet.records, _not_rewritten("Parquet is only read")),
    "rels": Format(".rels", rels_files.records, _TOKENISED),
    "conllu": Format(".conllu", conllu_files.records, _TOKENISED),
}
PLAIN = {"text", "markdown", "subtitles"}  # a copy is the rewritten text, and no more
ONE_DOCUMENT = {*PLAIN, "ass", "html", "docx"}  # each file gives exactly one record


@dataclass(frozen=True)
class Reader:
    """How files are to be read."""

    format: str | None = None
    encoding: str | None = None
    column: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            known = ", ".join(FORMATS)
            raise InputError(f"there is no input format {self.format!r}; choose from {known}")
        if self.encoding:
            object.__setattr__(self, "encoding", encodings.named(self.encoding))

    def files(self, name: str) -> list[str]:
        if name == STANDARD_INPUT or not Path(name).is_dir():
            return [name]
        return [str(path) for path in _files_in(Path(name), every_file=bool(self.format))]

    def records(self, name: str) -> Iterator[Record]:
        """A fault that ends the file gives a last record that holds the error."""
        try:
            with opened(name, self.encoding, self.column) as source:
                kind = self.format_of(source)
                yield from (replace(r, format=kind) for r in FORMATS[kind].records(source))
        except InputError as error:
            record = located(error, display_name(name), error.line)
            yield record if name == STANDARD_INPUT else replace(record, id=name)

    def format_of(self, source: Source) -> str:
        known = self.format or format_by_name(source.id or "")
        if known == "text" and not self.format and self.column and _has_column(source):
            return "csv"  # Excel's "Unicode Text"
        if known:
            return known
        if source.stream.peek(5).startswith(parquet.MAGIC):
            return "parquet"
        if source.stream.peek(4).startswith(b"PK\x03\x04"):
            if self.column:
                return "xlsx"
            if b"word/" in source.stream.peek(4):
                return "docx"
        kind = _format_by_content(source)
        return "csv" if self.column and kind not in ("json", "jsonl") else kind


def format_by_name(name: str) -> str | None:
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    return next((key for key, kind in FORMATS.items() if suffix in kind.suffixes.split()), None)


def _has_column(source: Source) -> bool:
    cells = re.split("[\t,;]", "".join(line.text[:10_000] for line in source.opening(1)).casefold())
    return len(cells) > 1 and str(source.column).casefold() in map(str.strip, cells)


def _format_by_content(source: Source) -> str:
    # One line settles JSON Lines, so that a program can wait for each answer.
    first = "".join(line.text for line in source.opening(1))
    if re.match(r'\s*\{\s*".*\}\s*$', first[:100] + first[100:][-100:]):
        return "jsonl"
    if re.match(r"\s*<(?:!doctype html|html)\b", first, re.IGNORECASE):
        return "html"
    if first.lower().startswith("[script info]"):
        return "ass"
    if first.startswith("doc\tunit1_toks"):
        return "rels"
    if re.match(r"# (?:newdoc|newpar|sent_id|generator|global\.)|1(?:\t[^\t]+){9}$", first[:1000]):
        return "conllu"
    opening = [line.text[:200] for line in source.opening(4)]
    if re.match(r'\s*(?:\[\s*)?\{\s*"', "".join(opening)):
        return (
            "json" if first.rstrip().endswith(("{", "[", ",")) or first.startswith("[") else "jsonl"
        )
    has_cue = any(TIMING.match(line.text) for line in source.opening(_LINES_TO_A_CUE))
    is_subtitles = any(map(TIMING.match, opening)) or (has_cue and COMMENT.match(first))
    return "subtitles" if first.startswith("WEBVTT") or is_subtitles else "text"


def _files_in(folder: Path, *, every_file: bool) -> list[Path]:
    """The files of known kinds, in order. Hidden ones are not meant; others are reported."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.strerror}; make it readable", source=error.filename)

    found: list[Path] = []
    others: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        others += [Path(parent, name) for name in folders if Path(parent, name).is_symlink()]
        for name in (name for name in names if not name.startswith((".", "~$"))):
            (found if every_file or format_by_name(name) else others).append(Path(parent, name))
    for path in sorted(others):
        logger.warning("%s is left out: it is no known kind of file; name it to read it", path)
    if not found:
        logger.warning("%s holds no file to read", folder)
    return sorted(found)
