"""JSON Lines, and JSON files that hold a record or an array of them."""

from collections.abc import Iterator
from itertools import chain

from unstated.errors import InputError
from unstated.formats.outcomes import Process
from unstated.formats.records import Record, located
from unstated.formats.sources import Source
from unstated.support import json_values, limits


def line_records(source: Source) -> Iterator[Record]:
    for line in source.lines:
        if line.problem or line.text.strip():
            try:
                value = json_values.loads(line.checked().rstrip("\r\n"))
            except InputError as error:
                value = error
            yield located(value, source.name, line.number)


def rewritten_lines(source: Source, process: Process) -> Iterator[str]:
    for outcome in process(line_records(source)):
        yield from outcome.json_line()


def file_records(source: Source) -> Iterator[Record]:
    return _records(source, source.text(limits.JSON_FILE_CHARACTERS))


def rewritten_file(source: Source, process: Process) -> Iterator[str]:
    text = source.text(limits.JSON_FILE_CHARACTERS)
    results = ("".join(outcome.json_line())[:-1] for outcome in process(_records(source, text)))
    if not text.lstrip().startswith("["):
        return (f"{result}\n" for result in results)
    members = (f"{',' * bool(index)}\n{result}" for index, result in enumerate(results))
    return chain("[", members, ["\n]\n"])


def _records(source: Source, text: str) -> Iterator[Record]:
    return (located(value, source.name, line) for line, value in json_values.elements(text))
