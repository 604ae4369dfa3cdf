"""`nlp.add_pipe("unstated")`. spaCy imports this through an entry point, so it loads no model.

The result is kept as an attribute of a span group, because `DocBin` stores those by default and
`Doc.user_data` only on request.
"""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import raise_error

import unstated
from unstated.analysis import Failure
from unstated.document import Document
from unstated.errors import InputError

_GROUP = "unstated"
_PARTS = ("zeros", "references", "entities", "relations")


@Language.factory(
    "unstated",
    default_config={
        "model": "fast",
        "lang": None,
        "threshold": None,
        "threads": None,
        "device": "cpu",
    },
    assigns=["doc.spans", "doc._.unstated", *(f"doc._.{part}" for part in _PARTS)],
)
class Unstated:
    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str,
        lang: str | None,
        threshold: float | None,
        threads: int | None,
        device: str,
    ) -> None:
        self.name = name
        self._lang = lang
        self._analyzer = unstated.load(model, threads=threads, threshold=threshold, device=device)
        self._error_handler: Callable[..., Any] = raise_error

    def __call__(self, doc: Doc) -> Doc:
        return _annotated(doc, self._analyzer(doc.text, self._lang))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 8) -> Iterator[Doc]:
        docs, ahead = tee(docs)
        texts = (doc.text for doc in ahead)
        results = self._analyzer.pipe(texts, self._lang, batch_size=batch_size, on_error="yield")
        for result, doc in zip(results, docs, strict=True):
            try:
                if isinstance(result, Failure):
                    raise InputError(result.message)
                yield _annotated(doc, result)
            except InputError as error:
                self._error_handler(self.name, self, [doc], error)

    def get_error_handler(self) -> Callable[..., Any]:
        return self._error_handler

    def set_error_handler(self, handler: Callable[..., Any]) -> None:
        self._error_handler = handler


def _annotated(doc: Doc, result: Document) -> Doc:
    def spans(places: Iterable[tuple[int, int, str, str]]) -> list[Span]:
        widened = (
            doc.char_span(start, end, label, alignment_mode="expand", span_id=entity)
            for start, end, label, entity in places
        )
        return [span for span in widened if span]

    pointed_at = [z.antecedent for z in result.zeros] + [r.antecedent for r in result.references]
    parts = (part for a in pointed_at if a for part in a.parts or [a])
    antecedents = spans(sorted({(part.start, part.end, "ANTECEDENT", "") for part in parts}))
    attrs = {"result": json.dumps(result.to_dict())}
    doc.spans[_GROUP] = SpanGroup(doc, name=_GROUP, attrs=attrs, spans=antecedents)
    doc.spans[f"{_GROUP}_references"] = spans(
        (
            found.start,
            found.end,
            found.kind.upper(),
            "" if found.entity is None else str(found.entity),
        )
        for found in result.references
    )
    doc.spans[f"{_GROUP}_entities"] = spans(
        (start, end, entity.name.text, str(index))
        for index, entity in enumerate(result.entities)
        for start, end in entity.spans
    )
    return doc


def _stored(doc: Doc) -> dict[str, Any] | None:
    if _GROUP not in doc.spans:
        return None
    if stored := doc.spans[_GROUP].attrs.get("result"):
        return dict(json.loads(stored))
    warnings.warn(
        "this Doc has lost its result, as Doc.from_docs and Doc.to_json drop it; run the "
        'component on it again, or save it with doc.to_json(underscore=["unstated_json"])',
        stacklevel=2,
    )
    return None


def _store(doc: Doc, stored: dict[str, Any] | None) -> None:
    if stored is not None:
        _annotated(doc, Document.from_dict(stored))


def _result(doc: Doc) -> Document | None:
    stored = _stored(doc)
    return Document.from_dict(stored) if stored else None


def _part(name: str, doc: Doc) -> object:
    return getattr(_result(doc), name, None)


# spaCy pickles every getter for its worker processes, so none may be a lambda.
Doc.set_extension("unstated", getter=_result, force=True)
Doc.set_extension("unstated_json", getter=_stored, setter=_store, force=True)
for _name in _PARTS:
    Doc.set_extension(_name, getter=partial(_part, _name), force=True)
