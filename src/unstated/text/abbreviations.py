"""Whether a dot after an English word ends the sentence.

The vocabulary is learned by benchmarks/sentence_words.py. Most abbreviations are in no list:
they are told by being the start of a word, and no word themselves.

"""

import json
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

TITLES = frozenset(
    "mr mrs ms dr prof st sr jr gen sen rep gov lt col sgt capt rev hon mt vs v cf e.g i.e".split()
)
_ABBREVIATIONS = frozenset(
    "etc inc ltd co corp dept fig figs vol pp p al approx ca ave "
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
_SENTENCE_OPENERS = frozenset(
    "The A An He She It They We I You This That These Those There But And However In On At His "
    "Her Its Their Our My If When What Why How Then So After Yet".split()
)
_PHRASE_CLOSERS = frozenset("etc a.m p.m".split())  # no name goes on from these
_DAY_OR_ZONE = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{2,4}|Eastern|Pacific")
_ENDINGS = re.compile("(?:s|es|ed|ly)$")
# No vowel, unless it is a hum, or an ending that no English word has.
_CONTRACTED = re.compile("^(?![hms]+$)[^aeiouy]+$|(?:tl|vt|sn|qs)$")
_LONGEST_CLIPPING = 6


class _Vocabulary(NamedTuple):
    common: frozenset[str]
    whole: frozenset[str]  # common words and short names
    beginnings: frozenset[str]


@cache
def _vocabulary() -> _Vocabulary:
    stored = json.loads((files("unstated.text") / "english_words.json").read_bytes())
    lists = {name: frozenset(words.split()) for name, words in stored.items()}
    common = lists["common"]
    sizes = range(2, _LONGEST_CLIPPING + 1)
    return _Vocabulary(
        common=common,
        whole=common | lists["other"],
        beginnings=frozenset(w[:size] for w in common for size in sizes if size < len(w) - 2),
    )


def dot_ends_sentence(before: str, last: str, word: str, after: str) -> bool:
    """The dot is between the words `last` and `word`, which have `before` and `after` around."""
    folded, opens_sentence = last.lower(), not before
    if folded in TITLES:
        return False
    if folded in _PHRASE_CLOSERS and not opens_sentence:
        return word[0].isupper() and not _DAY_OR_ZONE.fullmatch(word)
    is_initial = len(last) == 1 and last != "I"
    if is_initial or "." in last or folded in _ABBREVIATIONS:
        if after.startswith("."):
            return False  # "J. A. Smith"
        # A second capital shows a name that is made of common words: "U.S. Supreme Court".
        may_open = word.istitle() and is_common_word(word) and re.match(" [a-z]|,", after)
        names_follow = opens_sentence or (last.isupper() and not is_initial)
        return word in _SENTENCE_OPENERS or (bool(may_open) and not names_follow)
    if word.isdigit():
        is_label = last.istitle() and len(last) <= 4 and _is_beginning(last)  # "Art. 5"
        return after.startswith(". ") or not (folded == "no" or is_label or _is_clipped(last))
    if after.startswith(".") and last.istitle() and _is_clipped(word) and _is_beginning(last):
        return False  # "Am. Econ. Rev."
    if word[0].islower() and 0 < len(last) <= _LONGEST_CLIPPING:
        is_unit = len(last) <= 3 and before.rstrip()[-1:].isdigit()  # "8 oz. of"
        # Who writes capitals would have opened a sentence with one: "Calif. and"
        has_capitals = before != before.lower() or last.istitle()
        if is_unit or (has_capitals and not opens_sentence and not is_common_word(last)):
            return False
    if _is_clipped(last):
        is_short = word.lower() in TITLES or _is_clipped(word) or _is_beginning(word)
        return not (word[0].islower() or (after.startswith(".") and is_short))
    return True


def is_common_word(word: str) -> bool:
    return not _vocabulary().common.isdisjoint((word.lower(), _ENDINGS.sub("", word.lower())))


def _is_beginning(word: str) -> bool:
    return word.lower() in _vocabulary().beginnings


def _is_clipped(word: str) -> bool:
    """Whether it is no word itself, but starts one ("Univ") or has lost its vowels ("Natl")."""
    if not 1 < len(word) <= _LONGEST_CLIPPING or word.isupper():
        return False
    if _CONTRACTED.search(word.lower()):
        return True
    return _is_beginning(word) and word.lower() not in _vocabulary().whole
