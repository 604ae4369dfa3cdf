"""CoNLL-U with `Entity=` brackets, as naturally spaced text, words and marked phrases."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from unstated.analysis import Span
from unstated.corpora.files import malformed, read_text

_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]+)")
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_SPLIT_ANTECEDENT = re.compile(r"SplitAnte=([^|]+)")


class Word(NamedTuple):
    span: Span
    form: str
    upos: str
    xpos: str
    head: int  # counted through the document; -1 for a root
    relation: str


class Phrase(NamedTuple):
    words: range
    chain: str
    entity_type: str
    link: str


@dataclass
class Document:
    text: str = ""
    words: list[Word] = field(default_factory=list)
    children: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    phrases: list[Phrase] = field(default_factory=list)
    members: dict[str, list[str]] = field(default_factory=dict)  # of split antecedents


def parse(path: Path) -> Document:
    parser = _Parser()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            parser.add(line)
        except (ValueError, IndexError):
            raise malformed(path, number, "not CoNLL-U with GUM's entities") from None
    parser.document.text = "".join(parser.pieces)
    return parser.document


class _Parser:
    def __init__(self) -> None:
        self.document = Document()
        self.pieces: list[str] = []
        self._length = 0
        self._separator = ""
        self._sentence_start = 0
        self._contraction_end = 0  # the number of the last word of "it's", in its sentence
        self._after_contraction = ""
        self._open: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)

    def add(self, line: str) -> None:
        if not line:
            self._separator = self._separator or " "
            self._sentence_start, self._contraction_end = len(self.document.words), 0
        elif line.startswith("# newpar"):
            self._separator = "\n\n"
        elif not line.startswith("#"):
            self._row(line)

    def _row(self, line: str) -> None:
        number, form, _, upos, xpos, _, head, relation, _, misc = line.split("\t")
        space = "" if "SpaceAfter=No" in misc else " "
        if "-" in number:
            self._contraction_end, self._after_contraction = int(number.split("-")[1]), space
            return
        words = self.document.words
        index = len(words)
        if "." not in number:  # or else an elided word, which is no text
            piece = self._separator + form if words else form
            self.pieces.append(piece)
            self._length += len(piece)
            parent = self._sentence_start + int(head) - 1 if head != "0" else -1
            span = Span(self._length - len(form), self._length)
            words.append(Word(span, form, upos, xpos, parent, relation))
            self.document.children[parent].append(index)
            if int(number) == self._contraction_end:
                space = self._after_contraction
            self._separator = "" if int(number) < self._contraction_end else space
        if entity := _ENTITY.search(misc):
            self._brackets(entity[1], index)
        if split := _SPLIT_ANTECEDENT.search(misc):
            for member, group in (pair.split("<") for pair in split[1].split(",")):
                self.document.members.setdefault(group, []).append(member)

    def _brackets(self, brackets: str, index: int) -> None:
        for opening, closes_at_once, closing in _BRACKET.findall(brackets):
            chain = closing or opening.partition("-")[0]
            if opening:
                self._open[chain].append((index, opening.split("-")))
            if closing or closes_at_once:
                first, fields = self._open[chain].pop()
                if words := range(first, len(self.document.words)):
                    self.document.phrases.append(Phrase(words, chain, fields[1], fields[6]))
