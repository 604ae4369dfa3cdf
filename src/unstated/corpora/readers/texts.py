"""Real text with no labels, which stand-off labels point into. Each reader yields documents."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from unstated.corpora.files import find, read_json, read_json_lines, read_text

# Lu Xun's works lie in a code fence, and his editors' notes follow them.
_NOTES = re.compile(r"^\s*(?:〔[1１]〕|□注释|※|\*\s*\*\s*\*|```)", re.MULTILINE)


class Text(NamedTuple):
    id: str
    text: str


def files(folder: Path, pattern: str) -> Iterator[Text]:
    """A document for each file."""
    for path in find(folder, pattern):
        yield Text(path.relative_to(folder).as_posix(), read_text(path).removeprefix("\ufeff"))


def fenced_files(folder: Path, pattern: str) -> Iterator[Text]:
    """A document for each file: what its code fence holds, up to the notes."""
    for name, text in files(folder, pattern):
        body = text.strip().removeprefix("```").strip()
        yield Text(name, _NOTES.split(body, maxsplit=1)[0].rstrip())


def json_files(folder: Path, pattern: str, fields: Sequence[str]) -> Iterator[Text]:
    """A document for each JSON file, with a paragraph for each of `fields`."""
    for path in find(folder, pattern):
        yield Text(path.stem, _paragraphs(read_json(path), fields))


def json_lines(folder: Path, pattern: str, fields: Sequence[str]) -> Iterator[Text]:
    """A document for each line, named by its `id`."""
    for path in find(folder, pattern):
        for record in read_json_lines(path):
            yield Text(record["id"], _paragraphs(record, fields))


def squad_articles(folder: Path, pattern: str) -> Iterator[Text]:
    """A document for each article in SQuAD's layout: its title, and then its passages."""
    for path in find(folder, pattern):
        for article in read_json(path)["data"]:
            passages = [paragraph["context"] for paragraph in article["paragraphs"]]
            yield Text(article["id"], "\n\n".join([article["title"], *passages]))


def csv_column(folder: Path, pattern: str, column: str) -> Iterator[Text]:
    """A document for each row. The files spell a line end as a backslash and an n."""
    for path in find(folder, pattern):
        for number, row in enumerate(csv.DictReader(io.StringIO(read_text(path)))):
            yield Text(f"{path.stem}-{number}", row[column].replace("\\n", "\n"))


def grouped_lines(folder: Path, pattern: str, ids: str) -> Iterator[Text]:
    """Each file's lines, grouped into documents by the same lines of the file `ids`."""
    names = read_text(folder / ids).split()
    for path in find(folder, pattern):
        lines = zip(names, read_text(path).rstrip("\n").split("\n"), strict=True)
        for name, group in groupby(lines, key=lambda pair: pair[0]):
            yield Text(f"{path.stem}/{name}", "\n".join(line for _, line in group))


def _paragraphs(record: dict[str, Any], fields: Sequence[str]) -> str:
    return "\n\n".join(record[field] for field in fields)
