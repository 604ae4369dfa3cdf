"""Input records: a document, a dialogue or a pair, checked and laid out as one text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from unstated.analysis import Failure, Span, Turn
from unstated.errors import InputError
from unstated.support import limits
from unstated.text.language import LANGUAGES
from unstated.text.prose import Prose
from unstated.text.turns import laid_out

if TYPE_CHECKING:
    from unstated.formats.annotations.conllu_files import Tree

_FIELDS = {"id", "lang", "text", "turns", "arg1", "arg2", "gaps"}
_TURN_FORMS = 'a string, {"speaker", "text"} or {"role", "content"}'


@dataclass(frozen=True, kw_only=True)
class Record:
    text: str
    id: str | int | None = None
    lang: str | None = None
    turns: list[Turn] | None = None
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
    if not isinstance(record, Mapping):
        raise InputError(
            f'expected a text or a record such as {{"text": "…"}}, not {_kind(record)}'
        )
    forms = ["text" in record, "turns" in record, "arg1" in record or "arg2" in record]
    if sum(forms) != 1:
        raise InputError('a record needs exactly one of "text", "turns", or "arg1" with "arg2"')
    turns, pair = None, None
    if "text" in record:
        text = _string(record["text"], '"text"')
    elif "turns" in record:
        text, turns = _dialogue(record["turns"])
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
        pair=pair,
        gaps=_gaps(record.get("gaps"), text),
        meta={key: value for key, value in record.items() if key not in _FIELDS},
    )


def parse_lang(lang: object) -> str | None:
    """A language's code, or None to detect it."""
    if lang is None or lang == "auto":
        return None
    code = str(lang).lower().replace("_", "-").partition("-")[0]  # zh-CN, en_US
    if code not in LANGUAGES:
        raise InputError(f"the language {lang!r} is not supported; use auto, zh or en")
    return code


def _dialogue(given: object) -> tuple[str, list[Turn]]:
    if isinstance(given, str | bytes) or not isinstance(given, Sequence):
        raise InputError(f'"turns" must be a list, each {_TURN_FORMS}, not {_kind(given)}')
    return laid_out(_turn(turn, index) for index, turn in enumerate(given))


def _turn(turn: object, index: int) -> tuple[str | None, str]:
    if isinstance(turn, str):
        return "AB"[index % 2], turn
    for who, what in ("speaker", "text"), ("role", "content"):
        if isinstance(turn, Mapping) and what in turn:
            speaker = turn.get(who)
            line = _string(turn[what], f'"{what}" of turn {index + 1}')
            return None if speaker is None else str(speaker), line
    raise InputError(f"turn {index + 1} must be {_TURN_FORMS}")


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
