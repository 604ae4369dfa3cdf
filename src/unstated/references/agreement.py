"""Whether a reference's own words fit an entity. A small model overlooks plain clashes."""

import re
from collections.abc import Collection, Sequence
from operator import attrgetter

from unstated.analysis import Mention, Name
from unstated.runtime.probabilities import rounded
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
_SEVERAL = re.compile(r".[和与與及跟或、].|[们們妻妇婦]$|父母|兄弟|姐妹| (?:and|or) |[a-z]{2}s$")
_LEAST_REST = 0.1
_LATIN_WORD = re.compile(r"[A-Za-z][A-Za-z\d]+")


def clashes(reference: str, mentions: Collection[str]) -> bool:
    """As "she" does with an entity that was "he", and "Okafor" with one that is never so called."""
    if gender := _gender(reference):
        known = {*map(_gender, mentions)} - {None}
        return bool(known) and gender not in known
    names = [word for word in _LATIN_WORD.findall(reference) if _is_name(word)]
    return bool(names) and not any(_is_in(name, other) for name in names for other in mentions)


def pair_for(reference: str, candidates: Sequence[Mention]) -> Mention | None:
    """The two best candidates, for a phrase such as "both", unless the best names two itself."""
    if not (candidates and is_dual(reference)):
        return None
    best, *rest = candidates
    second = next((c for c in rest if not (best.text in c.text and _SEVERAL.search(c.text))), None)
    if not second or is_dual(best.text) or _SEVERAL.search(best.text) or best.text in reference:
        return None
    # Each part has about half of the belief, and the second must beat all the rest.
    score = min(2 * best.score, 1) * second.score / max(1 - best.score, second.score, _LEAST_REST)
    parts = [Name(one.start, one.end, one.text) for one in (best, second)]
    first, last = sorted(parts, key=attrgetter("start"))
    return Mention(first.start, first.end, first.text, rounded(score), (first, last))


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
