"""Writing the connectives of implicit relations."""

import re
from collections.abc import Iterator

from unstated.analysis import Analysis, Edit, Relation
from unstated.rewriting.english import opens_with_common_word
from unstated.text.script import HAN
from unstated.text.sentences import after_list_mark

_CONNECTIVE_THRESHOLD = 0.5
_HAN = re.compile(f"[{HAN}]")
_OPENING_MARKS = re.compile(r"""["'“‘「『(（]*""")
_NO_COMMA = {"and", "but", "or", "so", "because", "then", "by", "while", "if", "in order"}

# An argument that opens so has a link of its own, even if the model did not see it.
_LINKED = re.compile(
    r"(?:[A-Z][a-z]+ly|However|Still|Yet|Instead|Thus|Also|Indeed|Then|So|Now|Well|Of course),"
    r"|(?:And|But|Or|So|Yet|Because)\b|但是?|可是|不过|然而|所以|因此|于是|因为|而且|并且|然后"
)


def connective_edits(document: Analysis) -> Iterator[Edit]:
    sentence_starts = {after_list_mark(document.text, s.start, s.end) for s in document.sentences}
    for relation in document.relations:
        is_sure = relation.score >= _CONNECTIVE_THRESHOLD
        if relation.type == "implicit" and relation.connective and is_sure:
            opens_sentence = relation.arg2.start in sentence_starts
            if edit := _connecting(document.text, relation, relation.connective, opens_sentence):
                yield edit


def _connecting(text: str, relation: Relation, word: str, opens_sentence: bool) -> Edit | None:
    marks = _OPENING_MARKS.match(text, *relation.arg2)
    start = marks.end() if marks else relation.arg2.start
    if text[start : start + len(word) + 1].lower() in (f"{word} ", f"{word},"):
        return None
    if _LINKED.match(text, start):
        return None
    if _HAN.match(word):
        return None if text.startswith(word, start) else Edit(start, start, "", word, "connective")
    opening = f"{word} " if word in _NO_COMMA else f"{word}, "
    if not opens_sentence or text[start : start + 1].islower():
        return Edit(start, start, "", opening, "connective")
    old = text[start] if opens_with_common_word(text, start) else ""
    return Edit(start, start + len(old), old, opening.capitalize() + old.lower(), "connective")
