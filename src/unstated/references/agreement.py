"""Whether a reference's own words fit an entity. A small model overlooks plain clashes."""

import re
from collections.abc import Collection, Sequence
from operator import attrgetter

from unstated.analysis import Mention, Name
from unstated.text.abbreviations import is_common_word
from unstated.text.pro_forms import is_dual
from unstated.text.script import simplified

_GENDERS = {
    word: gender
    for gender, words in {
        "male": "he him his himself 他",
        "female": "she her hers herself 她 她们",
        "thing": "it its itself 它 它们 牠",
    }.items()
    for word in words.split()
}
_LATIN_WORD = re.compile(r"[A-Za-z][A-Za-z\d]+")


def clashes(reference: str, mentions: Collection[str]) -> bool:
    """As "she" does with an entity that was "he", and "Okafor" with one that is never so called."""
    if gender := _gender(reference):
        known = {*map(_gender, mentions)} - {None}
        return bool(known) and gender not in known
    names = [word for word in _LATIN_WORD.findall(reference) if _is_name(word)]
    return bool(names) and not any(_is_in(name, other) for name in names for other in mentions)


def pair_for(reference: str, candidates: Sequence[Mention]) -> Mention | None:
    """The antecedent of a phrase such as "both", if the ranker splits its belief between two.

    A pair takes the second's share from each, and what is left of the first speaks for it alone.
    """
    if len(candidates) < 2 or not is_dual(reference):
        return None
    best, second = candidates[:2]
    if 2 * second.score < best.score - second.score:
        return None
    parts = [Name(one.start, one.end, one.text) for one in (best, second)]
    first, last = sorted(parts, key=attrgetter("start"))
    return Mention(first.start, first.end, first.text, min(2 * second.score, 1), (first, last))


def _gender(words: str) -> str | None:
    return _GENDERS.get(simplified(words.lower())) if len(words) < 8 else None


def _is_name(word: str) -> bool:
    return word[0].isupper() and not is_common_word(word)


def _is_in(name: str, mention: str) -> bool:
    """An acronym only needs its letters there, in order."""
    letters = iter(mention := mention.lower())
    return name.lower()[:5] in mention or (
        name.isupper() and all(c in letters for c in name.lower())
    )
