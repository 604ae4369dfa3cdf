"""LitBank: chains of people and places in the openings of novels, with natural spacing."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from unstated.analysis import Span
from unstated.corpora.edits import Change, edit
from unstated.corpora.examples import Example, Reading, Split
from unstated.corpora.files import find, malformed, read_text
from unstated.corpora.readers.english_chains import (
    FIRST_AND_SECOND_PERSON,
    THIRD_PERSON,
    Form,
    Mention,
    references_and_entities,
)
from unstated.corpora.readers.gdtb import tokeniser_spaces

_SPLIT_BY_LAST_DIGIT: dict[int, Split] = {0: "test", 1: "dev"}
_AFTER_THE_NOUN = re.compile(r" (?:[,;(—]|--|who|whom|whose|which|that|where)(?= )| ['’]s?$")
_ADJECTIVE_LIST = re.compile(r"(?i:an?|the|this|that|his|her) (?:very )?\S+")
_OPENERS = frozenset("a an the his her who whom whose which that where with in of as".split())
_SPACE_BY_A_DASH = re.compile(r" (?=--|—)|(?<=--) |(?<=—) | (?=’\s)")


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    for index, path in enumerate(find(folder, "coref/tsv/*.ann")):
        if _SPLIT_BY_LAST_DIGIT.get(index % 10, "train") == split:
            reading.examples.append(_book(path, reading.left_out))
    return reading


def _book(path: Path, left_out: Counter[str]) -> Example:
    lines = read_text(path.with_suffix(".txt")).rstrip()
    text = lines.replace("\n", " ")
    references, entities = references_and_entities(
        text, _mentions(path, lines, left_out), {}, left_out
    )
    # A lone pronoun here is someone unnamed, or a thing: neither is labelled as "none".
    resolved = tuple(reference for reference in references if reference.refers_to == "text")
    left_out["pronouns whose chain has no noun phrase"] += len(references) - len(resolved)
    name = path.stem.removesuffix("_brat")
    book = Example(
        name, "en", "fiction", text, references=resolved, entities=entities, has_whole_chains=True
    )
    return edit(book, _spaces(text))


def _spaces(text: str) -> set[Change]:
    return {*tokeniser_spaces(text), *((*m.span(), "") for m in _SPACE_BY_A_DASH.finditer(text))}


def _mentions(path: Path, text: str, left_out: Counter[str]) -> Iterator[Mention]:
    tokens = [
        [
            Span(line.start() + t.start(), line.start() + t.end())
            for t in re.finditer("[^ ]+", line[0])
        ]
        for line in re.finditer("(?m)^.*$", text)
    ]
    rows = [line.split("\t") for line in read_text(path).split("\n")]
    chains = {row[1]: row[2] for row in rows if row[0] == "COREF" and len(row) == 3}
    attributes = {row[1] for row in rows if row[0] in ("COP", "APPOS") and len(row) == 3}
    for number, row in enumerate(rows, 1):
        if row[0] != "MENTION":
            continue
        try:
            first_line, first, last_line, last = map(int, row[2:6])
            span = Span(tokens[first_line][first].start, tokens[last_line][last].end)
            category = row[8]
        except (ValueError, IndexError):
            raise malformed(path, number, "not a mention of this book's text") from None
        words = text[slice(*span)].lower()
        if row[1] in attributes or row[1] not in chains:
            left_out["predicates and appositions"] += 1
        elif words in FIRST_AND_SECOND_PERSON:
            left_out["first and second person mentions"] += 1
        elif words in ("here", "there"):
            left_out["mentions that are no noun phrases"] += 1
        elif category == "PRON" and words not in THIRD_PERSON:
            left_out["other pronouns that are not third person"] += 1
        else:
            form: Form = "name" if category == "PROP" else "description"
            yield Mention(
                _trimmed(text, span), "pronoun" if words in THIRD_PERSON else form, chains[row[1]]
            )


def _trimmed(text: str, span: Span) -> Span:
    phrase = text[slice(*span)]
    for cut in _AFTER_THE_NOUN.finditer(phrase):
        kept, rest = phrase[: cut.start()], phrase[cut.end() :]
        # The comma of "a tall , thin man" comes before the noun.
        parts_adjectives = (
            cut[0] == " ," and _ADJECTIVE_LIST.fullmatch(kept) and _ends_in_noun(rest)
        )
        if not parts_adjectives:
            return Span(span.start, span.start + cut.start())
    return span


def _ends_in_noun(rest: str) -> bool:
    """A guess that these are more modifiers and their noun, not an apposition or a clause."""
    words = rest.split()
    return 2 <= len(words) <= 4 and words[0].islower() and words[0] not in _OPENERS
