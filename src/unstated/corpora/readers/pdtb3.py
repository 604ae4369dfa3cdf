"""Relations in the PDTB 3 layout: 34 fields a row, with offsets into a raw text."""

import re
from collections import Counter
from pathlib import Path

from unstated.analysis import Span
from unstated.corpora.examples import GoldRelation
from unstated.corpora.files import read_text

SENSES = ("Comparison", "Contingency", "Expansion", "Temporal")

# An alternative lexicalisation ("that is why") states its relation, as a connective does.
_TYPES = {
    "Implicit": "implicit",
    "Explicit": "explicit",
    "AltLex": "explicit",
    "AltLexC": "explicit",
    "EntRel": "none",
    "NoRel": "none",
    "Hypophora": "none",
}
_TYPE, _CONNECTIVE_SPANS, _CONNECTIVE, _SENSE, _ARG1, _ARG2, _STATUS = 0, 1, 7, 8, 14, 20, 27
_OPPOSITES = {"Arg1": "Arg2", "Reason": "Result", "Precedence": "Succession"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_DIRECTED = re.compile(rf"\b({'|'.join(_OPPOSITES)})\b")
_SPANS = re.compile(r"\d+\.\.\d+(;\d+\.\.\d+)*")


def read_relations(path: Path, text: str, left_out: Counter[str]) -> tuple[GoldRelation, ...]:
    relations = []
    for row in filter(str.strip, read_text(path).lstrip("\ufeff").split("\n")):
        relation = _relation([field.strip() for field in row.split("|")], text)
        if isinstance(relation, str):
            left_out[relation] += 1
        else:
            relations.append(relation)
    return tuple(relations)


def _relation(fields: list[str], text: str) -> GoldRelation | str:
    """The row's relation in text order, or the reason why it has none."""
    if len(fields) <= _STATUS or fields[_TYPE] not in _TYPES:
        return "malformed rows"
    if fields[_STATUS] == "Rejected":
        return "rejected rows"
    first, second = _spans(fields[_ARG1], text), _spans(fields[_ARG2], text)
    if not first or not second:
        return "rows with an empty argument"
    kind = _TYPES[fields[_TYPE]]
    label = re.sub(r"\+\w+", "", fields[_SENSE]).replace("Cmparison", "Comparison")
    sense, _, subsense = label.partition(".")
    if kind != "none" and sense not in SENSES:
        return "rows with no sense"
    connective = fields[_CONNECTIVE] if fields[_CONNECTIVE] not in ("", "_", "NONE") else None
    if second[0] < first[0]:
        first, second = second, first
        subsense = _DIRECTED.sub(lambda word: _OPPOSITES[word[0]], subsense)
        connective = None  # it belongs before what is now the first argument
    return GoldRelation(
        arg1=Span(first[0].start, first[-1].end),
        arg2=Span(second[0].start, second[-1].end),
        type=kind,
        sense=sense if kind != "none" else None,
        subsense=subsense if kind != "none" and subsense else None,
        connective=connective if kind == "implicit" else None,
        connective_spans=_spans(fields[_CONNECTIVE_SPANS], text) if kind == "explicit" else (),
        arg1_parts=first if len(first) > 1 else (),
        arg2_parts=second if len(second) > 1 else (),
    )


def _spans(field: str, text: str) -> tuple[Span, ...]:
    if not _SPANS.fullmatch(field):
        return ()
    spans = (Span(*map(int, part.split(".."))) for part in field.split(";"))
    return tuple(sorted(span for span in spans if text[span.start : span.end].strip()))
