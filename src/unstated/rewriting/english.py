"""The grammar of writing a name into English: articles, capitals, possessives and contractions."""

import re

from unstated.analysis import Edit, Reference, Zero

_WORD = re.compile(r"[A-Z][a-z]*\b")
_NEVER_NAMES = frozenset(
    "A An The This That These Those It Its He His She Her They Their We Our You Your My There Here "
    "No Not Nobody Nothing Some Someone Most Many All Every Everyone Each Both One In On At To For "
    "With By From What Who How If When People".split()
)
_CASE_REACH = 2000
_INDEFINITE = re.compile(
    r"(?:an?|another|some|one) (?!of |or |and )|(?=(?:two|three|four|five|several) )", re.I
)
_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?:\n])[\s"“‘(*_#>-]*$""")
_POSSESSIVES = frozenset("his its their hers theirs".split())
_AFTER_OBJECT = re.compile(
    r"\s*(?:[^\w\s\"“]|$)|\s+(?:a|an|the|to|in|on|at|of|for|from|with|by|as|and|or|but|that|if|when|"
    r"how|what|why|about|into|up|out|off|again|because|after|before|so|this|some|yet|too|now)\b"
)
_CLITIC = re.compile(r"['’](s|re|ll|ve|d)\b(?=\s*(\w*))", re.I)
_FULL_FORMS = {"s": "is", "re": "are", "ll": "will", "ve": "have", "d": "would"}
_PERFECT = frozenset("been got had gone become never".split())
_SINGULAR = {
    "are": "is",
    "were": "was",
    "have": "has",
    "do": "does",
    "don't": "doesn't",
    "aren't": "isn't",
}
_VERB_AFTER = re.compile(rf" ({'|'.join(_SINGULAR)})(?![\w'’])")
_VERB_BEFORE = re.compile(r"\b(are|were|have|do|don't|aren't) $", re.I)
_BEFORE_EMPTY_IT = re.compile(r"\bwhat (?:time|day|date|month|year) (?:is|was) $", re.I)
_AFTER_EMPTY_IT = re.compile(
    r"(?:['’]s| is| was| will)?(?: going to)? (?:rain|snow)(?:s|ed|ing)?\b"
)
_DOING = re.compile(r"\b(?:(?:I|you|we|they|he|she|to|should|can|not) (?:do|did)|doing|done) $")
_PREPOSITION = re.compile(r"\b(?:from|near|around|in|to|of) $", re.I)
_MOTION = re.compile(r"\b(?:(?:go|get+|travel+|mov|fl|driv|return)(?:e?[sd]|e|y|ing)?|went|got) $")
_PLURAL = re.compile(r"(?:[^s']s|people|men|children|police|staff)(?: of .*)?$| and ", re.I)


def definite(text: str, start: int, words: str) -> str:
    """The mention at `start` as it reads later on: "A heat pump" becomes "the heat pump"."""
    is_opening = bool(_OPENS_SENTENCE.search(text[max(start - 12, 0) : start]))
    first, *rest = words.split(" ")
    is_title = any(word[:1].isupper() for word in rest) and first not in ("The", "A", "An")
    if is_opening and not is_title and opens_with_common_word(text, start):
        words = words[0].lower() + words[1:]
    indefinite = _INDEFINITE.match(words) if words[0].islower() else None
    return f"the {words[indefinite.end() :]}" if indefinite else words


def opens_with_common_word(text: str, start: int) -> bool:
    """Whether a capital is owed only to the word's place. When in doubt, it may be a name."""
    first = _WORD.match(text, start)
    if first is None or first[0] == "I":
        return False
    nearby = text[max(start - _CASE_REACH, 0) : start + _CASE_REACH]
    return first[0] in _NEVER_NAMES or bool(re.search(rf"\b{first[0].lower()}\b", nearby))


def objection(text: str, reference: Reference) -> str | None:
    """Why a reference must stay as it is, if there is a reason."""
    word, start = reference.text.lower(), reference.start
    if word.endswith(("self", "selves")):
        return "reflexive"
    if word in ("it", "this", "that") and _DOING.search(text, max(start - 16, 0), start):
        return "action"
    is_empty = word == "it" and (
        _BEFORE_EMPTY_IT.search(text, max(start - 16, 0), start)
        or _AFTER_EMPTY_IT.match(text, reference.end)
    )
    return "empty_it" if is_empty else None


def in_gap(zero: Zero, name: str) -> Edit:
    words = " ".join(filter(None, (zero.preposition, name)))
    return Edit(zero.offset, zero.offset, "", f" {words}", "antecedent")


def in_place_of(text: str, reference: Reference, name: str) -> Edit:
    start, end, pronoun = reference.start, reference.end, reference.text.lower()
    words, needs_singular = name, pronoun == "they" and not _PLURAL.search(name)
    if pronoun in _POSSESSIVES or (pronoun == "her" and not _AFTER_OBJECT.match(text, end)):
        words += (
            "'"
            if name.endswith("s") and pronoun.startswith("their") and _PLURAL.search(name)
            else "'s"
        )
    elif pronoun == "there":
        words = _place_preposition(text[max(start - 16, 0) : start]) + name
    elif reference.kind == "pronoun" and (clitic := _CLITIC.match(text, end)):
        verb = _full_form(clitic[1].lower(), clitic[2])
        words, end = f"{name} {_SINGULAR.get(verb, verb) if needs_singular else verb}", clitic.end()
    elif needs_singular and (before := _VERB_BEFORE.search(text, max(start - 8, 0), start)):
        words, start = f"{_SINGULAR[before[1].lower()]} {name}", before.start()
    elif needs_singular and (after := _VERB_AFTER.match(text, end)):
        words, end = f"{name} {_SINGULAR[after[1]]}", after.end()
    if text[start].isupper() and _OPENS_SENTENCE.search(text[max(start - 12, 0) : start]):
        words = capitalised(words)
    return Edit(start, end, text[start:end], words, "reference")


def _place_preposition(before: str) -> str:
    if _PREPOSITION.search(before):
        return ""
    return "to " if _MOTION.search(before) else "in "


def capitalised(words: str) -> str:
    """A name with its own capitals, such as iPhone, keeps them."""
    return words[0].upper() + words[1:] if words.split()[0].islower() else words


def _full_form(clitic: str, following: str) -> str:
    if clitic == "s" and following in _PERFECT:
        return "has"
    if clitic == "d" and (following in (*_PERFECT, "better") or following.endswith("ed")):
        return "had"
    return _FULL_FORMS[clitic]
