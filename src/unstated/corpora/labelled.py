"""The labelled format, in which users give their own data and the project's corpus is stored.

docs/labelled-format.md describes it.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from unstated.analysis import Span
from unstated.corpora.examples import Example, GapCoverage, GoldRelation, GoldZero
from unstated.errors import CorpusError, InputError, first_problem
from unstated.formats.records import parse_record
from unstated.text.language import main_language
from unstated.text.script import HAN, simplified

LABELLED_FORMAT = 1

_REMEDY = "see docs/labelled-format.md"
_BETWEEN_RECORDS = re.compile(r"[\s,]*")

# Finds the outside document that stand-off labels are for, by corpus and name.
Resolver = Callable[[str, str], Example]


class _Antecedent(BaseModel):
    start: int
    end: int


class _Zero(BaseModel):
    offset: int
    role: Literal["subject", "object", "possessive", "topic", "other"] | None = None
    needed: bool | None = None
    pronoun: str | None = None
    refers_to: Literal["text", "speaker", "addressee", "none"] | None = None
    antecedents: list[Span] = []
    antecedent: _Antecedent | None = None  # as results have it, so that corrected ones can be read
    parts: list[Span] = []


class _Relation(BaseModel):
    arg1: Span | None = None
    arg2: Span | None = None
    type: Literal["implicit", "explicit", "none"] = "implicit"
    sense: str | None = None
    subsense: str | None = None
    connective: str | None = None
    connective_spans: list[Span] = []


class _Source(BaseModel):
    corpus: str
    document: str
    sha256: str


class _Labels(BaseModel):
    format: int = LABELLED_FORMAT
    genre: str = "unknown"
    source: _Source | None = None
    coverage: Literal["all", "needed", "some"] = "all"
    zeros: list[_Zero] | None = None
    relations: list[_Relation] | None = None


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_labelled(path: Path, resolve: Resolver) -> list[Example]:
    examples = []
    for line, record in records(path):
        try:
            examples.append(_example(record, f"{path.stem}-{line}", resolve))
        except ValidationError as error:
            problem = f"{first_problem(error)}; {_REMEDY}"
            raise CorpusError(problem, source=str(path), line=line) from None
        except InputError as error:
            raise CorpusError(error.message, source=str(path), line=line) from None
    return examples


def records(path: Path) -> Iterator[tuple[int, Any]]:
    """The records of a JSON Lines file or of one JSON array, with the line that each starts on."""
    try:
        text = path.read_text(encoding="utf-8-sig").rstrip()
    except (OSError, UnicodeDecodeError) as error:
        problem = getattr(error, "strerror", None) or "not UTF-8"
        raise CorpusError(f"{problem}; give a labelled file in UTF-8", source=str(path)) from None
    if text.lstrip().startswith("[") and text.endswith("]"):
        text = text.replace("[", " ", 1)[:-1]
    position, counted, line = 0, 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, position)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            record, position = json.JSONDecoder().raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            problem = f"not JSON ({error.msg}); {_REMEDY}"
            raise CorpusError(problem, source=str(path), line=error.lineno) from None
        yield line, record


def _example(record: Any, default_id: str, resolve: Resolver) -> Example:
    labels = _Labels.model_validate(record)
    if labels.format > LABELLED_FORMAT:
        raise InputError(f"labelled format {labels.format} is newer than this release; upgrade")
    if labels.zeros is None and labels.relations is None:
        raise InputError(f"the record has neither zeros nor relations; {_REMEDY}")
    if labels.source:
        example = _outside_text(labels.source, resolve)
    else:
        example = _own_text(record, default_id, labels.genre)
    if labels.zeros and re.search(f"[{HAN}]", example.text):
        example = replace(example, lang="zh")  # a mixed text teaches the model that has zeros
    if labels.zeros is not None and example.lang == "zh":
        zeros = sorted((_zero(z, example.text) for z in labels.zeros), key=lambda z: z.offset)
        example = _with_zeros(example, zeros, labels.coverage)
    elif labels.zeros:
        raise InputError("only Chinese has zeros; remove them")
    if example.is_pair and len(labels.relations or []) != 1:
        raise InputError(f"a pair has exactly one relation; {_REMEDY}")
    if labels.relations is not None:
        relations = tuple(_relation(relation, example) for relation in labels.relations)
        is_whole = labels.coverage == "all" and not example.is_pair
        example = replace(example, relations=relations, has_all_relations=is_whole)
    return example


def _own_text(record: dict[str, Any], default_id: str, genre: str) -> Example:
    if "text" in record:  # a result has its text, and its turns as offsets
        turns = [turn for turn in record.get("turns") or [] if isinstance(turn, dict)]
        record = {key: value for key, value in record.items() if key != "turns"}
        if turns and isinstance(text := record.pop("text"), str):
            spoken = [{**turn, "text": text[turn.get("start") : turn.get("end")]} for turn in turns]
            record["turns"] = spoken
        elif turns:
            raise InputError('"text" must be a string')
    given = parse_record(record)
    return Example(
        id=default_id if given.id is None else str(given.id),
        lang=given.lang or main_language(given.text),
        genre=genre,
        text=given.text,
        turns=tuple(given.turns or ()),
        relations=(GoldRelation(*given.pair, type="implicit"),) if given.pair else (),
        is_pair=given.pair is not None,
    )


def _outside_text(source: _Source, resolve: Resolver) -> Example:
    example = resolve(source.corpus, source.document)
    if checksum(example.text) != source.sha256:
        raise InputError(
            f"the text of {source.document} is not the one that was labelled; "
            f"run `unstated data download {source.corpus}`"
        )
    return example


def _with_zeros(example: Example, zeros: list[GoldZero], coverage: GapCoverage) -> Example:
    """Short of marking every gap, labels on a corpus that has gaps add only their referents."""
    if not example.zeros or coverage == "all":
        return replace(example, zeros=tuple(zeros), gap_coverage=coverage)
    merged = list(example.zeros)
    for zero in zeros:
        places = (
            i for i, old in enumerate(merged) if (old.offset, old.refers_to) == (zero.offset, None)
        )
        if (place := next(places, None)) is None:
            raise InputError(f"{example.id} has no unresolved gap at {zero.offset}; {_REMEDY}")
        merged[place] = replace(
            merged[place], refers_to=zero.refers_to, antecedents=zero.antecedents, parts=zero.parts
        )
    return replace(example, zeros=tuple(merged))


def _zero(zero: _Zero, text: str) -> GoldZero:
    if not 0 <= zero.offset <= len(text):
        raise InputError(f"offset {zero.offset} is outside the text; use 0 to {len(text)}")
    single = [Span(zero.antecedent.start, zero.antecedent.end)] if zero.antecedent else []
    antecedents, parts = _within(text, [*zero.antecedents, *single]), _within(text, zero.parts)
    refers_to = zero.refers_to or ("text" if antecedents or parts else None)
    if (refers_to == "text") != bool(antecedents or parts):
        raise InputError(
            f'the zero at {zero.offset} must have antecedents exactly when it refers to "text"'
        )
    pronoun = zero.pronoun and simplified(zero.pronoun)
    return GoldZero(zero.offset, zero.role, zero.needed, pronoun, refers_to, antecedents, parts)


def _relation(relation: _Relation, example: Example) -> GoldRelation:
    arguments = example.relations[0] if example.is_pair else relation
    if arguments.arg1 is None or arguments.arg2 is None:
        raise InputError(f"a relation in a text needs arg1 and arg2; {_REMEDY}")
    arg1, arg2 = _within(example.text, [arguments.arg1, arguments.arg2])
    if arg2.start < arg1.start:
        raise InputError("arg1 must come first in the text; swap the arguments and the direction")
    if relation.type != "none" and not relation.sense:
        raise InputError(f"an {relation.type} relation needs a sense; {_REMEDY}")
    connective = relation.connective and simplified(relation.connective)
    return GoldRelation(
        arg1,
        arg2,
        relation.type,
        relation.sense if relation.type != "none" else None,
        relation.subsense if relation.type != "none" else None,
        connective if relation.type == "implicit" else None,
        _within(example.text, relation.connective_spans),
    )


def _within(text: str, spans: list[Span]) -> tuple[Span, ...]:
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise InputError(f"span [{start}, {end}] is empty or outside 0 to {len(text)}")
    return tuple(spans)
