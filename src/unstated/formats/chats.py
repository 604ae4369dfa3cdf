"""The messages of a chat log, as OpenAI, Anthropic, ShareGPT and LangChain write them.

A message may be a mapping or an object with the same fields, so no library is imported.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeGuard

from unstated.errors import InputError
from unstated.text.turns import MACHINES, UNREAD, role_of

TURN_FORMS = 'a string, {"speaker", "text"}, {"role", "content"} or {"from", "value"}'

_CONTENTS = ("content", "value", "text", "parts", "blocks")
_TEXT_PARTS = (None, "text", "input_text", "output_text")
_ABSENT = object()


class Message(NamedTuple):
    speaker: str | None
    text: str
    has_role: bool  # its speaker is a chat's role, as against a name that may look like one


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def is_message(value: object) -> bool:
    """Whether it can only be a log's message. One with "text" could be a record."""
    if isinstance(value, Mapping) and "text" in value:
        return False
    fields = _unwrapped(value)
    return _role(fields) is not None and any(_has(fields, name) for name in _CONTENTS)


def messages(given: Sequence[object]) -> list[Message]:
    return [_message(turn, number) for number, turn in enumerate(given, 1)]


def _message(given: object, number: int) -> Message:
    if isinstance(given, str):
        return Message("BA"[number % 2], given, has_role=False)
    fields = _unwrapped(given)
    role = _role(fields)
    if isinstance(given, Mapping) and "text" in given and ("speaker" in given or role is None):
        if not isinstance(given["text"], str):
            raise InputError(f'"text" of turn {number} must be a string')
        speaker = given.get("speaker")
        return Message(None if speaker is None else str(speaker), given["text"], has_role=False)
    content = next((found for name in _CONTENTS if (found := _field(fields, name)) is not None), "")
    if role is None and _field(fields, "type") and not (content and isinstance(content, str)):
        return Message("tool", _tool_item(fields), has_role=True)
    if role_of(role) not in MACHINES and not any(_has(fields, name) for name in _CONTENTS):
        raise InputError(f"turn {number} must be {TURN_FORMS}")
    parts = _parts(content)
    if parts and all(_field(part, "type") == "tool_result" for part in parts):
        # Anthropic sends these in the user's name.
        role, parts = "tool", [one for part in parts for one in _parts(_field(part, "content"))]
    if role_of(role) not in UNREAD and not all(map(_is_part, parts)):
        raise InputError(f'"content" of turn {number} must be a string, a list of parts or null')
    return Message(role, _text(parts), has_role=role is not None)


def _unwrapped(given: object) -> object:
    """LangChain's `("human", "…")`, `message_to_dict` and `dumpd`, as plain messages."""
    match given:
        case [str(role), content] if role_of(role):
            return {"role": role, "content": content}
        case {"type": str(kind), "data": {**fields}}:
            return {"type": kind, **fields}
        case {"lc": _, "id": [*_, str(kind)], "kwargs": {**fields}}:
            return {"type": kind, **fields}
    return given


def _role(fields: object) -> str | None:
    if (role := _field(fields, "role") or _field(fields, "from")) is not None:
        return str(getattr(role, "value", role))  # LlamaIndex's is an enum
    # LangChain has "ai", and also "AIMessage" and "AIMessageChunk".
    kind = str(_field(fields, "type")).removesuffix("Chunk").removesuffix("Message").lower()
    return kind if role_of(kind) else None


def _tool_item(fields: object) -> str:
    """The Responses API lists calls, their results and reasoning among the messages."""
    return _text(_parts(_field(fields, "output") or _field(fields, "arguments")))


def _parts(content: object) -> Sequence[object]:
    return content if is_list(content) else [content]


def _is_part(part: object) -> bool:
    if _field(part, "type", _field(part, "block_type")) not in _TEXT_PARTS:
        return True  # an image, a file, a tool call or reasoning
    return isinstance(part, str) or isinstance(_field(part, "text"), str)


def _text(parts: Sequence[object]) -> str:
    texts = (
        part if isinstance(part, str) else _field(part, "text")
        for part in parts
        if _field(part, "type", _field(part, "block_type")) in _TEXT_PARTS
    )
    # An answer with citations is cut into parts in the middle of its sentences.
    between = "" if any(_field(part, "citations") for part in parts) else "\n"
    return between.join(text for text in texts if isinstance(text, str))


def _field(holder: object, name: str, default: object = None) -> Any:
    if isinstance(holder, Mapping):
        return holder.get(name, default)
    return getattr(holder, name, default)


def _has(holder: object, name: str) -> bool:
    return _field(holder, name, _ABSENT) is not _ABSENT
