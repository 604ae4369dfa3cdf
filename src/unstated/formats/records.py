"""Input records: a document, a dialogue or a pair, checked and laid out as one text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from unstated.analysis import Failure, Span, Turn
from unstated.errors import InputError
from unstated.formats import chats
from unstated.support import limits
from unstated.text.language import LANGUAGES
from unstated.text.prose import Prose
from unstated.text.turns import laid_out

if TYPE_CHECKING:
    from unstated.formats.annotations.conllu_files import Tree

_FIELDS = {"id", "lang", "text", "turns", "arg1", "arg2", "gaps"}
_FORMS = ("text", "turns", "arg1", "arg2")
_LOGS = ("messages", "conversations", "input")  # beside one of the forms, these are only `meta`


@dataclass(frozen=True, kw_only=True)
class Record:
    text: str
    id: str | int | None = None
    lang: str | None = None
    turns: list[Turn] | None = None
    has_roles: bool = False  # its turns are the messages of a chat log
    pair: tuple[Span, Span] | None = None
    gaps: list[int] | None = None
    is_question: bool = False  # only what its last turn needs is read
    title_length: int = 0  # of a heading that was put before the text
    meta: dict[str, Any] = field(default_factory=dict)
    prose: Prose | None = None  # what is left of a text with markup
    parse: "list[Tree] | None" = None  # of a CoNLL-U document
    source: str | None = None
    line: int | None = None
    format: str | None = None  # of its file
    error: InputError | None = None  # why it could not be read; analysing it raises this

    @property
    def parts(self) -> list[Span]:
        """The stretches that no sentence crosses."""
        return list(self.pair or [Span(turn.start, turn.end) for turn in self.turns or []])


def located(value: object, source: str, line: int | None) -> Record:
    """A record of a file. A bad value, or an error in its place, gives one that holds the error."""
    try:
        if isinstance(value, InputError):
            raise value
        return replace(parse_record(value), source=source, line=line)
    except InputError as error:
        identifier = Failure.of(error, value).id
        error = error.with_traceback(None)
        return Record(text="", id=identifier, source=source, line=line, error=error)


def parse_record(record: object) -> Record:
    if isinstance(record, Record):
        return record
    if isinstance(record, str):
        record = {"text": record}
    elif chats.is_list(record) and any(map(chats.is_message, record)):
        record = {"turns": record}
    if not isinstance(record, Mapping):
        raise InputError(
            f'expected a text or a record such as {{"text": "…"}}, not {_kind(record)}'
        )
    form = _form(record)
    turns, pair, has_roles = None, None, False
    if form == "text":
        text = _string(record["text"], '"text"')
    elif form != "arg1":
        text, turns, has_roles = _dialogue(record[form], form)
    else:
        text, pair = _pair(record)
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise limits.long_document()
    identifier = record.get("id")
    if isinstance(identifier, float) and identifier.is_integer() and abs(identifier) < 2**53:
        identifier = int(identifier)  # pandas writes 1.0 where a column has an empty cell
    if not isinstance(identifier, str | int | None):
        raise InputError(f'"id" must be a string or an integer, not {_kind(identifier)}')
    return Record(
        text=text,
        id=identifier,
        lang=parse_lang(record.get("lang")),
        turns=turns,
        has_roles=has_roles,
        pair=pair,
        gaps=_gaps(record.get("gaps"), text),
        meta={key: value for key, value in record.items() if key not in _FIELDS and key != form},
    )


def parse_lang(lang: object) -> str | None:
    """A language's code, or None to detect it."""
    if lang is None or lang == "auto":
        return None
    code = str(lang).lower().replace("_", "-").partition("-")[0]  # zh-CN, en_US
    if code not in LANGUAGES:
        raise InputError(f"the language {lang!r} is not supported; use auto, zh or en")
    return code


def _form(record: Mapping[str, object]) -> str:
    """The field that holds the record's text."""
    forms = list({name.replace("arg2", "arg1") for name in _FORMS if name in record})
    forms = forms or [name for name in _LOGS if record.get(name) is not None][:1]
    if len(forms) == 1 and (forms != ["input"] or chats.is_list(record["input"])):
        return forms[0]
    if chats.is_message(record):
        raise InputError('this is one message; give the whole chat as {"messages": [...]}')
    raise InputError(
        'a record needs exactly one of "text", "turns", "messages", "conversations", '
        'or "arg1" with "arg2"'
    )


def _dialogue(given: object, name: str) -> tuple[str, list[Turn], bool]:
    if not chats.is_list(given):
        raise InputError(f'"{name}" must be a list, each {chats.TURN_FORMS}, not {_kind(given)}')
    messages = chats.messages(given)
    text, turns = laid_out((message.speaker, message.text) for message in messages)
    return text, turns, any(message.has_role for message in messages)


def _pair(record: Mapping[str, object]) -> tuple[str, tuple[Span, Span]]:
    first, second = (_string(record.get(name), f'"{name}"') for name in ("arg1", "arg2"))
    if not first.strip() or not second.strip():
        raise InputError('"arg1" and "arg2" must both hold some text')
    if record.get("gaps") is not None:
        raise InputError('"gaps" goes beside "text" or "turns", not beside a pair')
    text = f"{first}\n{second}"
    return text, (Span(0, len(first)), Span(len(first) + 1, len(text)))


def _gaps(given: object, text: str) -> list[int] | None:
    if given is None:
        return None
    if not isinstance(given, list | tuple) or any(type(gap) is not int for gap in given):
        raise InputError('"gaps" must be a list of integer offsets')
    for gap in given:
        if not 0 <= gap <= len(text):
            raise InputError(f"gap {gap} is outside the text; use offsets from 0 to {len(text)}")
    return sorted(given)


def _string(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {_kind(value)}")
    return value


def _kind(value: object) -> str:
    return "null" if value is None else type(value).__name__
