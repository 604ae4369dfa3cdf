"""Parsed CoNLL-U as records: one for each document, with one sentence a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from unstated.analysis import Span
from unstated.errors import InputError
from unstated.formats.lines import Line
from unstated.formats.records import Record, located
from unstated.formats.sources import Source

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
_NODE = re.compile(r"(\d{1,6})(?:-(\d{1,6})|\.\d{1,6})?", re.ASCII)


@dataclass
class Tree:
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    words: list[list[str]] = field(default_factory=list)  # the rows that are plain words
    spans: list[Span] = field(default_factory=list)  # of each word, in the sentence
    text: str = ""


def records(source: Source) -> Iterator[Record]:
    document: list[list[Line]] = []
    for is_blank, lines in groupby(
        source.lines, lambda line: not (line.text.strip() or line.problem)
    ):
        if is_blank:
            continue
        block = list(lines)
        if document and any(_NEW_DOCUMENT.match(line.text) for line in block):
            yield _record(document, source)
            document = []
        document.append(block)
    if document:
        yield _record(document, source)


def _record(blocks: list[list[Line]], source: Source) -> Record:
    names = (match[1] for line in blocks[0] if (match := _NEW_DOCUMENT.match(line.text.strip())))
    name = next(names, None) or source.id
    try:
        trees = [_tree(block) for block in blocks]
    except InputError as error:
        return replace(located(error, source.name, error.line), id=name)
    record = located(
        {"id": name, "text": "\n".join(tree.text for tree in trees)},
        source.name,
        blocks[0][0].number,
    )
    return replace(record, parse=trees)


def _tree(block: list[Line]) -> Tree:
    tree, token, token_reaches = Tree(), Span(0, 0), 0
    count = sum(line.text.partition("\t")[0].isdecimal() for line in block)
    for line in block:
        row = line.checked().rstrip("\r\n").split("\t")
        if row[0].startswith("#"):
            tree.comments.append("\t".join(row))
            continue
        node = _NODE.fullmatch(row[ID])
        if len(row) != 10 or not node or not row[FORM].strip():
            raise InputError(
                "expected ten tab-separated columns from ID to MISC; mend it", line=line.number
            )
        tree.rows.append(row)
        if "." not in row[ID] and int(node[1]) > token_reaches:  # a word, or a token of several
            token, token_reaches = (
                Span(len(tree.text), len(tree.text) + len(row[FORM])),
                int(node[2] or 0),
            )
            tree.text += row[FORM] + " " * ("SpaceAfter=No" not in row[MISC])
        if row[ID].isdecimal():
            tree.words.append(row)
            tree.spans.append(token)
            if (
                row[ID] != str(len(tree.words))
                or not re.fullmatch("[0-9]{1,6}", row[HEAD])
                or int(row[HEAD]) > count
            ):
                problem = (
                    "the word's ID or HEAD is missing or out of place; give a dependency parse"
                )
                raise InputError(problem, line=line.number)
    if not tree.words:
        raise InputError("the sentence has no words; remove it", line=block[0].number)
    tree.text = tree.text.rstrip(" ")
    return tree
