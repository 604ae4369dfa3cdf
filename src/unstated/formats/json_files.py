"""JSON Lines, and JSON files that hold a record or an array of them."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from unstated.errors import InputError
from unstated.formats.outcomes import Process
from unstated.formats.records import Record, located
from unstated.formats.sources import Source
from unstated.support import json_values, limits

logger = logging.getLogger(__name__)

_OPENS_ONE_VALUE = re.compile(r'\s*(?:\[\s*\{\s*"|\{[ \t]*[\r\n]+[ \t]+"|\[[ \t]*[\r\n])')
_BESIDE_THE_TEXT = ("id", "lang", "gaps")


def line_records(source: Source) -> Iterator[Record]:
    return file_records(source) if _is_one_value(source) else _records(source, _lines(source))


def rewritten_lines(source: Source, process: Process) -> Iterator[str]:
    for outcome in process(line_records(source)):
        yield from outcome.json_line()


def file_records(source: Source) -> Iterator[Record]:
    return _records(source, json_values.elements(source.text(limits.JSON_FILE_CHARACTERS)))


def rewritten_file(source: Source, process: Process) -> Iterator[str]:
    text = source.text(limits.JSON_FILE_CHARACTERS)
    outcomes = process(_records(source, json_values.elements(text)))
    results = ("".join(outcome.json_line())[:-1] for outcome in outcomes)
    if not text.lstrip().startswith("["):
        return (f"{result}\n" for result in results)
    members = (f"{',' * bool(index)}\n{result}" for index, result in enumerate(results))
    return chain("[", members, ["\n]\n"])


def _is_one_value(source: Source) -> bool:
    """An array or an indented record, as `json.dump` writes them, is no JSON Lines."""
    first = "".join(line.text for line in source.opening(1)).strip()
    if first != "{" and not first.startswith("["):
        return False  # one line settles it, so that a program can wait for each answer
    if first.endswith("]") and source.id is None:
        return False
    opening = [line.text for line in source.opening(2) if line.text.strip()]
    is_one_of_many = first.endswith("]") and len(opening) > 1
    return not is_one_of_many and bool(_OPENS_ONE_VALUE.match("".join(opening)))


def _lines(source: Source) -> Iterator[tuple[int, object]]:
    for line in source.lines:
        if line.problem or line.text.replace("\ufeff", "").strip():
            try:
                value = json_values.loads(line.checked().rstrip("\r\n"))
            except InputError as error:
                value = error
            yield line.number, value


def _records(source: Source, values: Iterable[tuple[int, object]]) -> Iterator[Record]:
    column, has_warned = source.column, False
    for line, value in values:
        if column and isinstance(value, dict) and column in value:
            yield _from_field(value, column, source.name, line)
            continue
        record = located(value, source.name, line)
        if column and isinstance(value, dict) and record.error:
            fields = ", ".join(repr(name[:30]) for name in list(value)[:12])
            problem = f"there is no field {column!r} (it has {fields}); choose one with --column"
            record = replace(record, error=InputError(problem))
        elif column and not record.error and not has_warned:
            warning = "%s, line %d: records with no field %r are read as without --column"
            logger.warning(warning, source.name, line, column)
            has_warned = True
        yield record


def _from_field(value: dict[str, object], column: str, source: str, line: int) -> Record:
    """The field holds a text or a list of turns. Any other, even "text", goes to `meta`."""
    own = {key: value[key] for key in _BESIDE_THE_TEXT if key in value and key != column}
    if isinstance(content := value[column], str | list):
        record = located(
            own | {"text" if isinstance(content, str) else "turns": content}, source, line
        )
    else:
        problem = InputError(f"the field {column!r} must hold a string or a list of turns")
        record = replace(located(own | {"text": ""}, source, line), error=problem)
    return replace(record, meta={k: v for k, v in value.items() if k not in (*own, column)})
