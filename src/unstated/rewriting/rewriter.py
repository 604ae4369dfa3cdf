"""Writing what a document leaves unstated back into its text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from unstated.analysis import Analysis, Edit, Relation, Rewrite, Turn, Zero
from unstated.errors import InputError
from unstated.text.script import HAN, simplified
from unstated.text.sentences import after_list_mark

_CONNECTIVE_THRESHOLD = 0.5
_GENDER_ODDS = 4
_GENDERED = {
    "他": re.compile("(?<![其吉])他(?![们人])|先生|儿子|丈夫|老公|王子|[男爸父哥弟爷叔伯舅兄]"),
    "她": re.compile("她(?!们)|太太|夫人|老婆|公主|[女妈母姐妹奶姨姑婶嫂娘妻婆]"),
}
_GENDER_REACH = 200  # characters around the gap in which an overt pronoun shows the gender
_CLAUSE_REACH = 20  # characters each way, where no punctuation ends a clause sooner
_HAN = re.compile(f"[{HAN}]")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")
_OPENING_MARKS = re.compile(r"""["'“‘「『(（]*""")
_WORD = re.compile(r"[A-Z][a-z]*\b")
_NEVER_NAMES = frozenset(
    "A An The This That These Those It Its He His She Her They Their We Our You Your My There Here "
    "No Not Nobody Nothing Some Someone Most Many All Every Everyone Each Both One In On At To For "
    "With By From What Who How If When People".split()
)
_CASE_REACH = 2000
_NO_COMMA = {"and", "but", "or", "so", "because", "then", "by", "while", "if", "in order"}


class Filling(NamedTuple):
    zero: Zero
    words: str
    confidence: float


def rewrite(
    document: Analysis, *, insert: str, every_gap: bool, connectives: bool, threshold: float
) -> Rewrite:
    if insert not in ("antecedent", "pronoun"):
        raise InputError(f'insert must be "antecedent" or "pronoun", not {insert!r}')
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
    edits = list(_connectives(document)) if connectives else []
    edits += [
        _insertion(document.text, filling.zero, filling.words, insert)
        for filling in fillings(document, insert=insert, every_gap=every_gap)
        if filling.confidence >= threshold
    ]
    edits.sort(key=attrgetter("start", "end"))  # stable: a connective precedes a subject
    turns = None if document.turns is None else _turns(document, document.turns, edits)
    return Rewrite(_apply(document.text, edits, 0, len(document.text)), edits, turns)


def fillings(document: Analysis, *, insert: str, every_gap: bool) -> list[Filling]:
    """What some threshold would write."""
    filler_of = _antecedent if insert == "antecedent" else _pronoun
    found = []
    for zero in sorted(document.zeros, key=attrgetter("offset")):
        words, score = filler_of(zero, document)
        if words and (zero.needed or every_gap):
            found.append(Filling(zero, words, zero.score * score))
    if every_gap or insert == "pronoun":
        return found
    return [filling for filling in found if _is_new_to_its_clause(document.text, filling, found)]


def _is_new_to_its_clause(text: str, filling: Filling, every: Sequence[Filling]) -> bool:
    """A clause needs a name once. Of two gaps for it, the surer one gets it."""
    start = end = offset = filling.zero.offset
    while start > max(offset - _CLAUSE_REACH, 0) and text[start - 1].isalnum():
        start -= 1
    while end < min(offset + _CLAUSE_REACH, len(text)) and text[end].isalnum():
        end += 1
    place = attrgetter("zero.offset")
    near = every[bisect_left(every, start, key=place) : bisect_right(every, end, key=place)]
    rivals = (other for other in near if other.words == filling.words)
    is_surest = max(rivals, key=attrgetter("confidence")) is filling
    return is_surest and filling.words not in text[start:end]


def _antecedent(zero: Zero, document: Analysis) -> tuple[str | None, float]:
    if zero.antecedent is None:
        return None, 0
    words = _spoken(document, [], zero.antecedent.start, zero.antecedent.end)
    return _SPACE_IN_CHINESE.sub("", " ".join(words.split())), zero.antecedent.score


def _pronoun(zero: Zero, document: Analysis) -> tuple[str | None, float]:
    pronoun = zero.pronoun
    if pronoun is None or zero.refers_to == "none":
        return None, 0
    score = zero.pronouns.get(pronoun, 0)
    if pronoun in _GENDERED:
        other = zero.pronouns.get("她" if pronoun == "他" else "他", 0)
        if score < _GENDER_ODDS * other or not _shows_gender(document.text, zero, pronoun):
            return None, 0
    return pronoun, score


def _shows_gender(text: str, zero: Zero, pronoun: str) -> bool:
    """The model says 他 for anyone, so the text must bear it out: 妈妈, or an overt pronoun."""
    nearby = text[max(zero.offset - _GENDER_REACH, 0) : zero.offset + _GENDER_REACH]
    head = zero.antecedent.text.rpartition("的")[2] if zero.antecedent else ""
    cues = _GENDERED[pronoun]
    return bool(cues.search(simplified(head))) or pronoun in cues.findall(nearby)


def _insertion(text: str, zero: Zero, filler: str, kind: str) -> Edit:
    before, after = text[max(zero.offset - 1, 0) : zero.offset], text[zero.offset : zero.offset + 1]
    if zero.role == "possessive" and after != "的" and not filler.endswith("的"):
        filler += "的"
    spaced = " " * _would_fuse(before, filler[0]) + filler + " " * _would_fuse(filler[-1], after)
    return Edit(zero.offset, zero.offset, "", spaced, kind)


def _would_fuse(left: str, right: str) -> bool:
    return all(character.isascii() and character.isalnum() for character in (left, right))


def _connectives(document: Analysis) -> Iterator[Edit]:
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
    if _HAN.match(word):
        return None if text.startswith(word, start) else Edit(start, start, "", word, "connective")
    opening = f"{word} " if word in _NO_COMMA else f"{word}, "
    if not opens_sentence or text[start : start + 1].islower():
        return Edit(start, start, "", opening, "connective")
    old = text[start] if _opens_with_common_word(text, start) else ""
    return Edit(start, start + len(old), old, opening.capitalize() + old.lower(), "connective")


def _opens_with_common_word(text: str, start: int) -> bool:
    """Whether a capital is owed only to the word's place. When in doubt, it may be a name."""
    first = _WORD.match(text, start)
    if first is None or first[0] == "I":
        return False
    nearby = text[max(start - _CASE_REACH, 0) : start + _CASE_REACH]
    return first[0] in _NEVER_NAMES or bool(re.search(rf"\b{first[0].lower()}\b", nearby))


def _apply(text: str, edits: Sequence[Edit], start: int, end: int) -> str:
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.new]
        start = edit.end
    return "".join([*pieces, text[start:end]])


def _spoken(document: Analysis, edits: Sequence[Edit], start: int, end: int) -> str:
    """A stretch with its edits made and its markup taken out."""
    text, markup = document.text, document.markup
    first, stop = (bisect_left(markup, at, key=attrgetter("start")) for at in (start, end))
    removals = [
        Edit(left, right, "", " " * _parts_words(text, left, right), "markup")
        for left, right in markup[first:stop]
    ]
    return _apply(text, sorted([*edits, *removals], key=attrgetter("start", "end")), start, end)


def _parts_words(text: str, start: int, end: int) -> bool:
    is_spaced = text[max(start - 1, 0) : start].isascii() and text[end : end + 1].isascii()
    return is_spaced and bool(re.search("[\r\n]", text[start:end]))


def _turns(document: Analysis, turns: Sequence[Turn], edits: Sequence[Edit]) -> list[str]:
    rewritten, first = [], 0
    for turn in turns:
        last = first
        while last < len(edits) and edits[last].start <= turn.end:
            last += 1
        rewritten.append(_spoken(document, edits[first:last], turn.start, turn.end))
        first = last
    return rewritten
