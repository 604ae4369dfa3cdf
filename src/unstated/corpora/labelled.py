"""The labelled format, in which users give their own data and the project's corpus is stored.

docs/labelled-format.md describes it.
"""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from unstated.analysis import Turn
from unstated.corpora import labelled_schema as schema
from unstated.corpora.edits import edit, without_markdown
from unstated.corpora.examples import Example, GapCoverage, GoldRelation, GoldZero
from unstated.corpora.labelled_chains import Chains, within
from unstated.errors import CorpusError, InputError, first_problem
from unstated.formats.records import parse_record
from unstated.support import json_values
from unstated.text.language import main_language
from unstated.text.script import HAN, simplified

_REMEDY = "see docs/labelled-format.md"

# Finds the outside document that stand-off labels are for, by corpus and name.
Resolver = Callable[[str, str], Example]


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_labelled(path: Path, resolve: Resolver) -> list[Example]:
    examples: list[Example] = []
    for line, record in records(path):
        try:
            examples += _examples(record, f"{path.stem}-{line}", resolve)
        except ValidationError as error:
            problem = f"{first_problem(error)}; {_REMEDY}"
            raise CorpusError(problem, source=str(path), line=line) from None
        except InputError as error:
            raise CorpusError(error.message, source=str(path), line=line) from None
    return examples


def records(path: Path) -> Iterator[tuple[int, Any]]:
    """The records of a JSON Lines file or of one JSON array, with the line that each starts on."""
    try:
        yield from json_values.elements(path.read_text(encoding="utf-8-sig"), leniently=True)
    except (OSError, UnicodeDecodeError) as error:
        problem = getattr(error, "strerror", None) or "not UTF-8"
        raise CorpusError(f"{problem}; give a labelled file in UTF-8", source=str(path)) from None
    except InputError as error:
        raise CorpusError(error.message, source=str(path), line=error.line) from None


def _examples(record: Any, default_id: str, resolve: Resolver) -> list[Example]:
    labels = schema.Labels.model_validate(record)
    if labels.format > schema.LABELLED_FORMAT:
        raise InputError(f"labelled format {labels.format} is newer than this release; upgrade")
    lists = labels.zeros, labels.relations, labels.references, labels.last_turns
    if all(labelled is None for labelled in lists):
        raise InputError(f"the record has neither zeros nor relations nor references; {_REMEDY}")
    following = None
    if labels.source:
        example, following = _outside_text(labels.source, resolve)
    else:
        example = _own_text(record, default_id)
    example = replace(example, genre=labels.genre or example.genre)
    if labels.last_turns is None:
        examples = [_labelled(example, labels)]
    else:
        examples = [
            _with_last_turn(replace(example, id=f"{example.id}#{number}"), labels, turn, following)
            for number, turn in enumerate(labels.last_turns)
        ]
    return [*map(without_markdown, examples)] if labels.markdown else examples


def _labelled(example: Example, labels: schema.Labels) -> Example:
    if labels.zeros and re.search(f"[{HAN}]", example.text) and not example.gaps_from:
        example = replace(example, lang="zh")  # a mixed text teaches the model that has zeros
    chains = Chains(example.text, labels.entities)
    if labels.zeros is not None and (example.lang == "zh" or example.turns):
        zeros = sorted(map(chains.zero, labels.zeros), key=attrgetter("offset"))
        example = _with_zeros(example, zeros, labels.coverage)
    elif labels.zeros:
        raise InputError("only Chinese has zeros, outside a chat; remove them")
    if labels.references or labels.entities:  # a model that finds none leaves both lists empty
        references = sorted(map(chains.reference, labels.references or []), key=attrgetter("span"))
        is_whole = labels.coverage == "all" and labels.references is not None
        example = replace(
            example,
            references=tuple(references),
            has_all_references=is_whole,
            entities=chains.entities,
            has_whole_chains=is_whole and bool(chains.entities),
        )
    if example.is_pair and len(labels.relations or []) != 1:
        raise InputError(f"a pair has exactly one relation; {_REMEDY}")
    if labels.relations is not None:
        relations = tuple(_relation(relation, example) for relation in labels.relations)
        is_whole = labels.coverage == "all" and not example.is_pair
        example = replace(example, relations=relations, has_all_relations=is_whole)
    return example


def _with_last_turn(
    history: Example, labels: schema.Labels, turn: schema.LastTurn, following: str | None
) -> Example:
    """The chat that goes on with `turn`. Only that turn's gaps and references are labelled."""
    words = following if turn.text is None else turn.text
    if words is None or len(history.turns) < 2:
        raise InputError(f"a last turn needs its text, and two or more turns before it; {_REMEDY}")
    start, standalone = len(history.text) + 1, turn.standalone
    if not isinstance(standalone, str):
        standalone = edit(Example("", history.lang, "", words), standalone).text
    chat = replace(
        history,
        text=f"{history.text}\n{words}",
        turns=(*history.turns, Turn(start, start + len(words), history.turns[-2].speaker)),
        gaps_from=start,
        standalone=standalone,
        is_tempting=turn.tempting,
    )
    own = labels.model_copy(update={"zeros": turn.zeros, "references": turn.references})
    return replace(_labelled(chat, own), has_all_references=True)


def _own_text(record: dict[str, Any], default_id: str) -> Example:
    if "text" in record:  # a result's turns are offsets, and labels or timings may lie between
        given = parse_record({key: value for key, value in record.items() if key != "turns"})
        turns = [turn for turn in record.get("turns") or [] if isinstance(turn, dict)]
        given = replace(given, turns=[_placed(turn, given.text) for turn in turns])
    else:
        given = parse_record(record)
    return Example(
        id=default_id if given.id is None else str(given.id),
        lang=given.lang or main_language(given.text),
        genre="unknown",
        text=given.text,
        turns=tuple(given.turns or ()),
        relations=(GoldRelation(*given.pair, type="implicit"),) if given.pair else (),
        is_pair=given.pair is not None,
    )


def _placed(turn: dict[str, Any], text: str) -> Turn:
    start, end, _ = slice(turn.get("start"), turn.get("end")).indices(len(text))
    return Turn(start, end, None if turn.get("speaker") is None else str(turn["speaker"]))


def _outside_text(source: schema.Source, resolve: Resolver) -> tuple[Example, str | None]:
    """The labelled stretch of a document and, in a chat, the turn that follows it."""
    whole = resolve(source.corpus, source.document)
    text = whole.text[: source.end]
    if checksum(text) != source.sha256:
        raise InputError(
            f"the text of {source.document} is not the one that was labelled; "
            f"run `unstated data download {source.corpus}`"
        )
    turns = tuple(turn for turn in whole.turns if turn.end <= len(text))
    following = [whole.text[turn.start : turn.end] for turn in whole.turns[len(turns) :]]
    return replace(whole, text=text, turns=turns, source=source.corpus), next(iter(following), None)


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


def _relation(relation: schema.Relation, example: Example) -> GoldRelation:
    arguments = example.relations[0] if example.is_pair else relation
    if arguments.arg1 is None or arguments.arg2 is None:
        raise InputError(f"a relation in a text needs arg1 and arg2; {_REMEDY}")
    arg1, arg2 = within(example.text, [arguments.arg1, arguments.arg2])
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
        within(example.text, relation.connective_spans),
    )
