"""JSON that is read and written without loss."""

import json
import re
from collections.abc import Iterator
from typing import Any

from unstated.errors import InputError
from unstated.support import limits

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")  # joined files keep their byte order marks
_SPACE_OR_COMMAS = re.compile(r"[\s,]*")
# Lone surrogates have no UTF-8. The others drive terminals, or end lines for some readers.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class JsonError(InputError):
    code = "bad_json"


def dumps(value: object) -> str:
    return _UNSAFE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))


def loads(text: str) -> Any:
    value, end = _decode(text, _skip(text, 0), _DECODER)
    if _skip(text, end) < len(text):
        raise JsonError("more follows the JSON value; give one record a line")
    return value


def elements(text: str, *, leniently: bool = False) -> Iterator[tuple[int, Any]]:
    """The members of one array, or else values in a row, with the line that each starts on.

    A value that is refused gives its error in its place. `leniently` forgives missing or spare
    commas and repeated keys, which files that people edit have.
    """
    between, decoder = (_SPACE_OR_COMMAS, _LENIENT) if leniently else (_SPACE, _DECODER)
    position, counted, line = _skip(text, 0), 0, 1
    in_array = text.startswith("[", position)
    position = _skip(text, position + in_array, between)
    while position < len(text) and not (in_array and text[position] == "]"):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = _decode(text, position, decoder)
        except InputError as error:
            error.line = error.line or line
            try:  # if it is JSON all the same, the next value can be found
                value, position = error, _LENIENT.raw_decode(text, position)[1]
            except (ValueError, RecursionError):
                raise error from None
        yield line, value
        position = _skip(text, position, between)
        if in_array and not leniently:
            if not text.startswith(",", position):
                break
            position = _skip(text, position + 1)
    if in_array and text[position:].strip() != "]":
        line += text.count("\n", counted, position)
        raise JsonError("the array lacks a comma or its closing bracket; mend it", line=line)


def _skip(text: str, position: int, between: re.Pattern[str] = _SPACE) -> int:
    space = between.match(text, position)
    return space.end() if space else position


def _decode(text: str, position: int, decoder: json.JSONDecoder) -> tuple[Any, int]:
    try:
        value, end = decoder.raw_decode(text, position)
    except json.JSONDecodeError as error:
        problem = f"not JSON ({error.msg}: column {error.colno}); mend it"
        raise JsonError(problem, line=error.lineno) from None
    except RecursionError:
        raise limits.deep_nesting() from None
    except InputError:
        raise
    except ValueError:
        raise JsonError("a number has too many digits; write it as a string") from None
    check_nesting(value)
    return value, end


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return
    raise limits.deep_nesting()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise JsonError(f"the key {key[:40]!r} occurs twice; keep one")
        members[key] = value
    return members


_LENIENT = json.JSONDecoder()
_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
