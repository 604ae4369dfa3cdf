"""Documents to and from plain JSON values."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import fields, replace
from typing import Any, TypeVar

from unstated.document import (
    FORMAT,
    Attention,
    Document,
    Mention,
    Relation,
    Sentence,
    Span,
    Turn,
    Zero,
)
from unstated.errors import InputError
from unstated.formats.json_values import dumps

_ITEMS_AT_ONCE = 500

_Part = TypeVar("_Part", Sentence, Turn, Mention, Zero, Relation, Attention)


def to_dict(document: Document) -> dict[str, Any]:
    data: dict[str, Any] = {
        "format": FORMAT,
        "id": document.id,
        "lang": document.lang,
        "text": document.text,
        "sentences": _plain(document.sentences),
        "zeros": _plain(document.zeros),
        "relations": _plain(document.relations),
        "rewrite_threshold": document.rewrite_threshold,
    }
    if document.turns is not None:
        data["turns"] = _plain(document.turns)
    if document.markup:
        data["markup"] = _plain(document.markup)
    if document.meta:
        data["meta"] = deepcopy(document.meta)
    return data


def json_parts(document: Document, more: Mapping[str, Any]) -> Iterator[str]:
    """`to_dict` and `more` as a line of JSON, in parts, since a novel's would fill the memory."""
    lists = {name: getattr(document, name) for name in ("sentences", "zeros", "relations")}
    if sum(map(len, lists.values())) <= _ITEMS_AT_ONCE:
        yield dumps(to_dict(document) | dict(more)) + "\n"
        return
    shell = to_dict(replace(document, sentences=[], zeros=[], relations=[])) | dict(more)
    for index, (key, value) in enumerate(shell.items()):
        yield f'{", " if index else "{"}"{key}": {"[" if key in lists else dumps(value)}'
        for at in range(0, len(lists.get(key, ())), _ITEMS_AT_ONCE):
            yield ", " * bool(at) + dumps(_plain(lists[key][at : at + _ITEMS_AT_ONCE]))[1:-1]
        yield "]" * (key in lists)
    yield "}\n"


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return dict(value)
    parts = ((key, getattr(value, key)) for key in value.__slots__)
    return {key: _plain(part) for key, part in parts if part or key != "attention"}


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
            markup=[Span(*span) for span in data.get("markup", [])],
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
        attention=data.get("attention") and _build(Attention, data["attention"]),
    )


def _relation(data: Mapping[str, Any]) -> Relation:
    return _build(
        Relation,
        data,
        arg1=Span(*data["arg1"]),
        arg2=Span(*data["arg2"]),
        connective_spans=[Span(*span) for span in data["connective_spans"]],
        senses=dict(data["senses"]),
        attention=data.get("attention") and _build(Attention, data["attention"]),
    )


def _build(kind: type[_Part], data: Mapping[str, Any], **nested: Any) -> _Part:
    return kind(**{f.name: data[f.name] for f in fields(kind) if f.name not in nested}, **nested)
