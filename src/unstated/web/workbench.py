"""What the page's script asks of the server. These routes are no public interface.

Corrections are made in the browser. A corrected result comes here only to be rewritten, and
nothing is kept.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Base64Bytes, BaseModel, BeforeValidator, Field, InstanceOf, ValidationError

from unstated.analysis import Mention, Reference, Relation, Span, Zero, plain
from unstated.analyzer import Analyzer
from unstated.document import Document
from unstated.errors import InputError, first_problem
from unstated.formats.markup.answers import within_reach
from unstated.formats.records import Record
from unstated.jobs import ChunkJob, QuestionJob
from unstated.rendering.viewer import for_script
from unstated.support import limits
from unstated.support.threads import Checkpoint
from unstated.web import uploads
from unstated.web.explanations import explanation
from unstated.web.passages import Passage

_Body = TypeVar("_Body", bound=BaseModel)
Action = Callable[[Any, Checkpoint], object]


class _Pasted(BaseModel):
    text: str
    lang: Literal["auto", "zh", "en"] = "auto"
    is_chat: bool = False


class _Dropped(BaseModel):
    name: str
    content: Base64Bytes
    lang: Literal["auto", "zh", "en"] = "auto"


class _OfResult(BaseModel):
    result: Annotated[InstanceOf[Document], BeforeValidator(Document.from_dict)]


class _Rewrite(_OfResult):
    insert: Literal["antecedent", "pronoun"] = "antecedent"
    all: bool = False
    references: bool = False
    connectives: bool = False


class _Question(_OfResult):
    is_corrected: bool


class _Chunks(_OfResult):
    size: int


class _Gap(_OfResult):
    offset: int = Field(ge=0)


class _Why(_OfResult):
    mark: Zero | Reference | Relation
    words: list[Span]


class Workbench:
    def __init__(self, analyzer: Analyzer, max_bytes: int) -> None:
        """`max_bytes` is the most text that one request may have analysed."""
        self._analyzer, self._max_bytes = analyzer, max_bytes
        self.actions: dict[str, Action] = {
            "analyze": _taking(_Pasted, self._analyze),
            "open": _taking(_Dropped, self._open),
            "gap": _taking(_Gap, self._gap),
            "why": _taking(_Why, self._why),
            "rewrite": _taking(_Rewrite, self._rewrite),
            "question": _taking(_Question, self._question),
            "chunks": _taking(_Chunks, self._chunks),
        }

    def _analyze(self, body: _Pasted, check: Checkpoint) -> object:
        self._check_size([body.text])
        return self._analysed([uploads.pasted(body.text, is_chat=body.is_chat)], body.lang, check)

    def _open(self, body: _Dropped, check: Checkpoint) -> object:
        if stored := uploads.stored_results(body.content):
            return {"results": stored, "is_fresh": False}
        records = uploads.records(body.name, body.content)
        self._check_size([record.text for record in records])
        return self._analysed(records, body.lang, check)

    def _check_size(self, texts: list[str]) -> None:
        if sum(len(text.encode(errors="replace")) for text in texts) > self._max_bytes:
            raise limits.too_large("the text", self._max_bytes, "bytes", "give it in parts")

    def _analysed(self, records: list[Record], lang: str, check: Checkpoint) -> object:
        documents = (self._analyzer(r, lang, on_progress=lambda _: check()) for r in records)
        return {"results": [*map(for_script, documents)], "is_fresh": True}

    def _gap(self, body: _Gap, check: Checkpoint) -> object:
        """What the model makes of a gap that a user has added."""
        passage = Passage.around(_with_sentences(body.result), body.offset)
        record = passage.record() | {"gaps": [passage.inward(body.offset)]}

        def in_source(mention: Mention) -> Mention:
            start, end = passage.outward(mention.start, mention.end)
            return Mention(start, end, body.result.text[start:end], mention.score)

        return [
            plain(
                replace(
                    zero,
                    antecedent=zero.antecedent and in_source(zero.antecedent),
                    candidates=[*map(in_source, zero.candidates)],
                )
            )
            for zero in (self._analyzer(record).zeros if passage.lang == "zh" else [])
        ]

    def _why(self, body: _Why, check: Checkpoint) -> object:
        source = _with_sentences(body.result)
        return explanation(self._analyzer, source, body.mark, body.words, check)

    def _rewrite(self, body: _Rewrite, check: Checkpoint) -> object:
        return body.result.rewrite(
            body.insert, all=body.all, references=body.references, connectives=body.connectives
        ).to_dict()

    def _question(self, body: _Question, check: Checkpoint) -> object:
        """`question` reads a chat in its own way, so it is asked unless there are corrections."""
        chat = body.result
        if not chat.turns:
            raise InputError("only a chat has a question; give one turn a line")
        record = Record(text=chat.text, turns=chat.turns, has_roles=True)
        if not body.is_corrected:
            return self._analyzer.question(record, on_progress=lambda _: check()).to_dict()
        asked = replace(chat, turns=within_reach(chat.text, chat.turns))
        return QuestionJob().answer(record, asked).to_dict()

    def _chunks(self, body: _Chunks, check: Checkpoint) -> object:
        return ChunkJob(body.size).answer(Record(text=body.result.text), body.result).to_dict()


def _taking(kind: type[_Body], act: Callable[[_Body, Checkpoint], object]) -> Action:
    def action(value: Any, check: Checkpoint) -> object:
        try:
            body = kind.model_validate(value)
        except ValidationError as error:
            raise InputError(first_problem(error)) from None
        return act(body, check)

    return action


def _with_sentences(result: Document) -> Document:
    if not result.sentences:
        raise InputError("the result has no sentences; analyse its text again")
    return result
