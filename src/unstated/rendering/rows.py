"""A result as a table, with a row for each zero, reference and relation."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from unstated.analysis import Analysis, Reference, Relation, Zero

Words = Callable[[int, int], str]  # a stretch of the text, as a reader sees it


@dataclass(frozen=True, kw_only=True)
class Row:
    id: str | int | None
    finding: str  # "zero", "reference" or "relation"
    kind: str | None = None  # a zero's role, a reference's kind or a relation's type
    sentence: str | None = None
    sentence_index: int | None = None
    start: int | None = None
    end: int | None = None
    text: str | None = None
    score: float | None = None
    needed: bool | None = None
    pronoun: str | None = None
    refers_to: str | None = None
    antecedent: str | None = None
    antecedent_start: int | None = None
    antecedent_end: int | None = None
    antecedent_score: float | None = None
    entity: str | None = None
    sense: str | None = None
    subsense: str | None = None
    connective: str | None = None
    arg1: str | None = None


COLUMNS = [field.name for field in fields(Row)]


def rows(analysis: Analysis, words: Words) -> list[Row]:
    """In reading order. A relation stands at its second argument, before a gap in that place."""
    findings = [
        *(_of_relation(analysis, relation, words) for relation in analysis.relations),
        *(_of_zero(zero) | _of_anaphor(analysis, zero, words) for zero in analysis.zeros),
        *(_of_reference(r, words) | _of_anaphor(analysis, r, words) for r in analysis.references),
    ]
    sentences = {index: words(s.start, s.end) for index, s in enumerate(analysis.sentences)}
    table = (
        Row(id=analysis.id, sentence=sentences.get(cells["sentence_index"]), **cells)
        for cells in findings
    )
    return sorted(table, key=attrgetter("start"))


def _of_zero(zero: Zero) -> dict[str, Any]:
    return {
        "finding": "zero",
        "kind": zero.role,
        "start": zero.offset,
        "end": zero.offset,
        "needed": zero.needed,
        "pronoun": zero.pronoun,
    }


def _of_reference(reference: Reference, words: Words) -> dict[str, Any]:
    return {
        "finding": "reference",
        "kind": reference.kind,
        "start": reference.start,
        "end": reference.end,
        "text": words(reference.start, reference.end),
    }


def _of_anaphor(analysis: Analysis, anaphor: Zero | Reference, words: Words) -> dict[str, Any]:
    cells: dict[str, Any] = {
        "sentence_index": anaphor.sentence,
        "score": anaphor.score,
        "refers_to": anaphor.refers_to,
    }
    if antecedent := anaphor.antecedent:
        cells |= {
            "antecedent": " + ".join(
                words(part.start, part.end) for part in antecedent.parts or [antecedent]
            ),
            "antecedent_start": antecedent.start,
            "antecedent_end": antecedent.end,
            "antecedent_score": antecedent.score,
        }
    if anaphor.entity is not None:
        name = analysis.entities[anaphor.entity].name
        cells["entity"] = words(name.start, name.end)
    return cells


def _of_relation(analysis: Analysis, relation: Relation, words: Words) -> dict[str, Any]:
    start, end = relation.arg2
    return {
        "finding": "relation",
        "kind": relation.type,
        "sentence_index": bisect_right(analysis.sentences, start, key=attrgetter("end")),
        "start": start,
        "end": end,
        "text": words(start, end),
        "score": relation.score,
        "sense": relation.sense,
        "subsense": relation.subsense,
        "connective": relation.connective,
        "arg1": words(*relation.arg1),
    }
