"""Documents to and from plain JSON values."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, fields
from typing import Any, TypeVar

from unstated.document import FORMAT, Document, Mention, Relation, Sentence, Span, Turn, Zero
from unstated.errors import InputError

_Part = TypeVar("_Part", Sentence, Turn, Mention, Zero, Relation)


def to_dict(document: Document) -> dict[str, Any]:
    data: dict[str, Any] = {
        "format": FORMAT,
        "id": document.id,
        "lang": document.lang,
        "text": document.text,
        "sentences": [asdict(sentence) for sentence in document.sentences],
        "zeros": [asdict(zero) for zero in document.zeros],
        "relations": [
            asdict(relation)
            | {
                "arg1": list(relation.arg1),
                "arg2": list(relation.arg2),
                "connective_spans": [list(span) for span in relation.connective_spans],
            }
            for relation in document.relations
        ],
        "rewrite_threshold": document.rewrite_threshold,
    }
    if document.turns is not None:
        data["turns"] = [asdict(turn) for turn in document.turns]
    if document.meta:
        data["meta"] = deepcopy(document.meta)
    return data


def from_dict(data: Mapping[str, Any]) -> Document:
    try:
        if data["format"] > FORMAT:
            raise InputError(
                f"the result has format {data['format']}, and this release reads up to {FORMAT}; "
                "upgrade unstated"
            )
        if "error" in data:
            raise InputError("this is the error record of a bad input, not a result; skip it")
        turns = data.get("turns")
        return Document(
            id=data.get("id"),
            lang=data["lang"],
            text=data["text"],
            sentences=[_build(Sentence, sentence) for sentence in data["sentences"]],
            zeros=[_zero(zero) for zero in data["zeros"]],
            relations=[_relation(relation) for relation in data["relations"]],
            turns=None if turns is None else [_build(Turn, turn) for turn in turns],
            meta=deepcopy(dict(data.get("meta") or {})),
            rewrite_threshold=data.get("rewrite_threshold", Document.rewrite_threshold),
        )
    except (KeyError, TypeError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"this is not a result ({problem}); give what to_dict returned") from None


def _zero(data: Mapping[str, Any]) -> Zero:
    return _build(
        Zero,
        data,
        pronouns=dict(data["pronouns"]),
        antecedent=data["antecedent"] and _build(Mention, data["antecedent"]),
        candidates=[_build(Mention, mention) for mention in data["candidates"]],
    )


def _relation(data: Mapping[str, Any]) -> Relation:
    return _build(
        Relation,
        data,
        arg1=Span(*data["arg1"]),
        arg2=Span(*data["arg2"]),
        connective_spans=[Span(*span) for span in data["connective_spans"]],
        senses=dict(data["senses"]),
    )


def _build(kind: type[_Part], data: Mapping[str, Any], **nested: Any) -> _Part:
    return kind(**{field.name: data[field.name] for field in fields(kind)} | nested)
