"""What users bring to the page: a pasted text, a file of texts, or results to go on with."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from unstated.analysis import Analysis, Reference, Span, Zero
from unstated.document import Document
from unstated.errors import InputError
from unstated.formats.reader import Reader
from unstated.formats.records import Record, parse_record
from unstated.formats.transcripts import pasted_turns
from unstated.jobs import ChunkJob
from unstated.rendering.viewer import for_script
from unstated.support import json_values, limits
from unstated.text.prose import Prose
from unstated.text.turns import laid_out

_MOST_RECORDS = 200
_MARKS = ("zeros", "references", "entities", "relations")


class LabelsOnlyError(InputError):
    code = "labels_only"


def stored_results(content: bytes) -> list[dict[str, Any]]:
    """A file's results, ready for the page, or none if it is another kind of file."""
    values: list[tuple[int, Any]] = []
    with suppress(UnicodeDecodeError, InputError):  # then `records` tells what it is
        values = list(json_values.elements(content.decode("utf-8-sig"), leniently=True))
    if not any(isinstance(v, Mapping) and any(name in v for name in _MARKS) for _, v in values):
        return []
    results = []
    for line, value in values:
        try:
            results.append(_reopened(value))
        except InputError as error:
            error.line = line
            raise
    return results


def records(name: str, content: bytes) -> list[Record]:
    """What the commands would read of this file. One bad record refuses all of it."""
    with TemporaryDirectory() as folder:
        suffixes = [suffix for suffix in Path(name).suffixes[-2:] if suffix[1:].isalnum()]
        path = Path(folder, "".join(["upload", *(suffix[:10] for suffix in suffixes)]))
        path.write_bytes(content)
        found = list(islice(Reader().records(str(path)), _MOST_RECORDS + 1))
    if len(found) > _MOST_RECORDS:
        raise limits.too_large("the file", _MOST_RECORDS, "records", "split it into several")
    for record in found:
        if record.error:
            record.error.line = record.line
            raise record.error
    return [_readable(replace(r, id=name) if r.id == str(path) else r) for r in found]


def pasted(text: str, *, is_chat: bool) -> Record:
    """A chat if its lines name their speakers or it `is_chat`, and otherwise a document."""
    if turns := pasted_turns(text, is_expected=is_chat):
        text, turns = laid_out((turn.speaker, text[turn.start : turn.end]) for turn in turns)
        return Record(text=text, turns=turns, has_roles=True)
    if is_chat:
        return parse_record({"turns": [line for line in text.splitlines() if line.strip()]})
    return ChunkJob().record(text)  # which knows Markdown when it sees it


def _readable(record: Record) -> Record:
    """Without tags, timings or speakers' labels. Markdown's marks read well enough to stay."""
    if (prose := record.prose) and record.format != "markdown":
        bare = Prose(prose.text)
        bare.keep(0, len(prose.text))
        bare.turns, bare.headings = prose.turns, prose.headings
        return replace(record, text=prose.text, prose=bare)
    if record.format == "text":
        return replace(pasted(record.text, is_chat=False), id=record.id)
    return record


def _reopened(stored: Any) -> dict[str, Any]:
    """It keeps the keys that a `Document` does not know, such as `corrected`."""
    if isinstance(stored, InputError):
        raise stored
    if isinstance(stored, Mapping) and "sentences" not in stored and "error" not in stored:
        raise LabelsOnlyError("these are labels with no analysis; give a result or a download")
    document = Document.from_dict(stored)
    for start, end in _spans(document):
        if not 0 <= start <= end <= len(document.text):
            raise InputError(f"span [{start}, {end}] is outside the text; mend it")
    result = {**stored, **for_script(document)}
    for name in _MARKS:
        result[name] = [
            old | new for old, new in zip(stored.get(name, []), result[name], strict=True)
        ]
    for relation in result["relations"]:
        relation["shown"] |= relation["type"] == "implicit" and bool(relation.get("corrected"))
    return result


def _spans(document: Analysis) -> Iterator[Span]:
    anaphors: list[Zero | Reference] = [*document.zeros, *document.references]
    yield from (Span(zero.offset, zero.offset) for zero in document.zeros)
    yield from (Span(reference.start, reference.end) for reference in document.references)
    yield from (Span(a.antecedent.start, a.antecedent.end) for a in anaphors if a.antecedent)
    yield from (span for entity in document.entities for span in entity.spans)
    yield from (span for r in document.relations for span in (r.arg1, r.arg2, *r.connective_spans))
