"""`nlp.add_pipe("unstated")`. spaCy imports this through an entry point, so it loads no model.

The result is kept as an attribute of a span group, because `DocBin` stores those by default and
`Doc.user_data` only on request.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import raise_error

import unstated
from unstated.analysis import Failure
from unstated.document import Document
from unstated.errors import InputError

_GROUP = "unstated"


@Language.factory(
    "unstated",
    default_config={
        "model": "fast",
        "lang": None,
        "threshold": None,
        "threads": None,
        "device": "cpu",
    },
    assigns=["doc.spans", "doc._.unstated", "doc._.zeros", "doc._.relations"],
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
    mentions = sorted(
        {(z.antecedent.start, z.antecedent.end) for z in result.zeros if z.antecedent}
    )
    spans = (doc.char_span(*mention, "ANTECEDENT", alignment_mode="expand") for mention in mentions)
    attrs = {"result": json.dumps(result.to_dict())}
    doc.spans[_GROUP] = SpanGroup(doc, name=_GROUP, attrs=attrs, spans=[s for s in spans if s])
    return doc


def _result(doc: Doc) -> Document | None:
    stored = doc.spans[_GROUP].attrs.get("result") if _GROUP in doc.spans else None
    return Document.from_dict(json.loads(stored)) if stored else None


def _part(name: str, doc: Doc) -> object:
    return getattr(_result(doc), name, None)


# spaCy pickles every getter for its worker processes, so none may be a lambda.
Doc.set_extension("unstated", getter=_result, force=True)
Doc.set_extension("zeros", getter=partial(_part, "zeros"), force=True)
Doc.set_extension("relations", getter=partial(_part, "relations"), force=True)
