"""What OpenAPI says of the bodies. They are checked by the same code as the commands' input."""

from dataclasses import dataclass
from typing import Any

from unstated.analysis import FORMAT, Chunk, Edit, Withheld
from unstated.document import Document

_STRING = {"type": "string"}
_CONTENT = {"type": ["string", "array", "null"], "items": {"type": ["string", "object"]}}
_TURN = {
    "type": ["string", "object"],
    "description": "A line, `speaker` with `text`, or a message of OpenAI, Anthropic, ShareGPT or "
    "LangChain. System and tool messages are neither read nor edited.",
    "properties": {
        "speaker": {"type": ["string", "null"]},
        "text": _STRING,
        "role": _STRING,
        "content": _CONTENT,
        "from": _STRING,
        "value": _CONTENT,
        "type": _STRING,
    },
}
_DIALOGUES = ("turns", "messages", "conversations")
_RECORD = {
    "type": "object",
    "description": "A document, a dialogue or a pair. Other fields come back under `meta`.",
    "anyOf": [
        {"required": ["text"]},
        *({"required": [name]} for name in _DIALOGUES),
        {"required": ["arg1", "arg2"]},
    ],
    "properties": {
        "id": {"type": ["string", "integer", "null"]},
        "lang": {"enum": ["auto", "zh", "en"]},
        "text": _STRING,
        **{name: {"type": "array", "items": _TURN} for name in _DIALOGUES},
        "arg1": _STRING,
        "arg2": _STRING,
        "gaps": {"type": "array", "items": {"type": "integer", "minimum": 0}},
    },
    "examples": [{"text": "小王去了超市。买了两瓶水。"}],
}
RECORD_BODY = {
    "requestBody": {"required": True, "content": {"application/json": {"schema": _RECORD}}}
}


@dataclass(kw_only=True)
class Result(Document):
    format: int = FORMAT


@dataclass(kw_only=True)
class RewrittenResult(Result):
    rewritten: str
    edits: list[Edit]
    withheld: list[Withheld]
    rewritten_turns: list[str] | None = None


@dataclass
class QuestionResult:
    format: int
    id: str | int | None
    original: str
    question: str
    query: str
    edits: list[Edit]
    withheld: list[Withheld]


@dataclass
class ChunksResult:
    format: int
    id: str | int | None
    chunks: list[Chunk]


@dataclass
class Cause:
    code: str
    message: str
    line: int | None


@dataclass
class ErrorRecord:
    format: int
    id: str | int | None
    error: Cause


ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": ErrorRecord, "description": description}
    for status, description in {
        400: "The body is not JSON in UTF-8",
        413: "The body or the text is too large",
        422: "The record or an option cannot be used",
        503: "The queue is full, or the service is stopping",
    }.items()
}
