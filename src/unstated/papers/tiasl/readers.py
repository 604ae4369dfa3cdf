"""The implicit relations of PDTB 2.0 (pipe, CSV), PDTB 3.0, CoNLL-2016 and DISRPT files."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from unstated.corpora.examples import SPLITS
from unstated.errors import CorpusError, InputError
from unstated.formats.annotations import rels
from unstated.formats.lines import Line
from unstated.papers.tiasl.pairs import Corpus, Pair
from unstated.papers.tiasl.settings import Settings
from unstated.support import json_values

logger = logging.getLogger(__name__)

Reader = Callable[[Path, Counter[str]], Iterator[Pair]]

_TYPES = ("Implicit", "Explicit", "AltLex", "AltLexC", "EntRel", "NoRel", "Hypophora")
_SPANS = re.compile(r"(?:\d+\.\.\d+(?:;\d+\.\.\d+)*)?")


def read_corpus(path: Path, settings: Settings) -> Corpus:
    corpus = Corpus(path.resolve().name)
    reader, files = _recognise(path)
    for file in files:
        try:
            corpus.add(reader(file, corpus.left_out), settings)
        except InputError as error:
            raise CorpusError(error.message, source=str(file), line=error.line) from None
    return corpus


def _recognise(path: Path) -> tuple[Reader, list[Path]]:
    layouts: dict[str, Reader] = {
        "*.pipe": _pipe,
        "*.csv": _csv,
        "*.rels": _rels,
        "relations.json": _conll,
        "gold/*/*": _pdtb3,
    }
    files = [path] if path.is_file() else sorted(p for p in path.rglob("[!.]*") if p.is_file())
    for pattern, reader in layouts.items():
        if matching := [file for file in files if file.resolve().match(pattern)]:
            return reader, matching
    if any(file.suffix == ".pdtb" for file in files):
        problem = "these are native .pdtb files; convert them to pipe files with the PDTB's tools"
    else:
        problem = "no PDTB, CoNLL-2016 or DISRPT files are here; see docs/tiasl.md for the layouts"
    raise CorpusError(problem, source=str(path))


def _text(path: Path) -> str:
    """Line ends stay, since offsets count them. The LDC's files are Latin-1."""
    content = path.read_bytes()
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")


def _lines(path: Path) -> Iterator[Line]:
    lines = enumerate(_text(path).removeprefix("\ufeff").split("\n"), 1)
    return (Line(number, text.rstrip("\r")) for number, text in lines if text.strip())


def _is_implicit(fields: Sequence[str], count: int, line: int, left_out: Counter[str]) -> bool:
    if len(fields) != count or fields[0] not in _TYPES:
        found = f"{len(fields)}, the first being {fields[0][:20]!r}"
        problem = f"expected {count} fields that open with a relation's type, not {found}; mend it"
        raise InputError(problem, line=line)
    if fields[0] != "Implicit":
        left_out[f"{fields[0]} relations"] += 1
    return fields[0] == "Implicit"


def _section(field: str, line: int) -> int:
    if not field.isdecimal():
        raise InputError(f"{field[:20]!r} is no section number; mend it", line=line)
    return int(field)


def _pipe(path: Path, left_out: Counter[str]) -> Iterator[Pair]:
    for number, text, *_ in _lines(path):
        if _is_implicit(row := text.split("|"), 48, number, left_out):
            senses = tuple(filter(None, row[11:15]))
            section = _section(row[1], number)
            yield Pair(f"{path.stem}:{number}", row[24], row[34], senses, section, row[1] + row[2])


def _csv(path: Path, left_out: Counter[str]) -> Iterator[Pair]:
    text = _text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text, newline=""))
    next(reader, None)
    for row in filter(None, reader):
        if _is_implicit(row, 57, number := reader.line_num, left_out):
            senses = tuple(filter(None, row[12:16]))
            section = _section(row[1], number)
            yield Pair(f"{path.stem}:{number}", row[27], row[39], senses, section, row[1] + row[2])


def _pdtb3(path: Path, left_out: Counter[str]) -> Iterator[Pair]:
    raw = path.resolve().parents[2] / "raw" / path.parent.name / path.name
    if not raw.is_file():
        raise InputError(f"its text is missing; put it at {raw}")
    text = _text(raw)
    for number, line, *_ in _lines(path):
        if not _is_implicit(row := line.split("|"), 34, number, left_out):
            continue
        if row[27] == "Rejected":
            left_out["rejected relations"] += 1
            continue
        senses = tuple(filter(None, row[8:10] + row[11:13]))
        first, second = (_spanned(text, row[index], number) for index in (14, 20))
        section = _section(path.parent.name, number)
        yield Pair(f"{path.name}:{number}", first, second, senses, section, path.name)


def _spanned(text: str, spans: str, line: int) -> str:
    pairs = [(int(start), int(end)) for start, end in re.findall(r"(\d+)\.\.(\d+)", spans)]
    if not _SPANS.fullmatch(spans) or any(not start <= end <= len(text) for start, end in pairs):
        raise InputError(f"{spans[:30]!r} is no span of the raw text; check both files", line=line)
    return " ".join(text[start:end] for start, end in pairs)


def _conll(path: Path, left_out: Counter[str]) -> Iterator[Pair]:
    for number, text, *_ in _lines(path):
        try:
            row = json_values.loads(text)
            kind, senses, document = row["Type"], tuple(map(str, row["Sense"])), str(row["DocID"])
            first, second = (str(row[name]["RawText"]) for name in ("Arg1", "Arg2"))
        except (InputError, KeyError, TypeError):
            raise InputError("this is no CoNLL-2016 relation; mend it", line=number) from None
        if kind != "Implicit" or senses == ("EntRel",):
            left_out[f"{'EntRel' if kind == 'Implicit' else kind} relations"] += 1
        elif "blind" in path.parent.name:
            left_out["relations of the blind test set"] += 1
        else:
            section = re.match(r"wsj_(\d\d)", document)
            place = int(section[1]) if section else _named_split(path.resolve().parent.name)
            yield Pair(
                f"{document}:{row.get('ID', number)}", first, second, senses, place, document
            )


def _rels(path: Path, left_out: Counter[str]) -> Iterator[Pair]:
    rows = []
    for row in rels.rows(_lines(path)):
        if isinstance(row, InputError):
            raise row
        rows.append(row)
    if rows and all(row.is_masked for row in rows):
        raise rels.masked(rows[0].line)
    if rows and "rel_type" not in rows[0].cells:
        logger.warning("%s has no relation types, so its explicit relations are used too", path)
    for row in rows:
        if (kind := row.cells.get("rel_type", "implicit")) != "implicit":
            left_out[f"{kind} relations"] += 1
        elif row.is_masked:
            left_out["relations whose text is masked"] += 1
        else:
            labels = filter(None, row.cells.get("orig_label", "").split(";"))
            senses = tuple(".".join(map(str.capitalize, label.split("."))) for label in labels)
            split, document = _named_split(path.stem), row.cells.get("doc", str(row.line))
            yield Pair(f"{path.stem}:{row.line}", *row.arguments, senses, split, document)


def _named_split(name: str) -> str:
    split = next((word for word in reversed(re.split(r"[\W_]", name)) if word in SPLITS), None)
    if split is None:
        raise InputError(f"{name!r} names no split; end it with train, dev or test")
    return split
