"""An English chat's last turn, labelled with what its rewrite plainly copies from the history."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldReference, GoldZero
from unstated.corpora.readers.english_chains import (
    DEMONSTRATIVES,
    FIRST_AND_SECOND_PERSON,
    THIRD_PERSON,
)
from unstated.text.turns import laid_out

_WORD = re.compile(r"['’]s\b|\w+|[^\w\s]")
_PREPOSITIONS = frozenset("of for in on at to from with about during by".split())
_ARTICLES = ("the", "a", "an")
_POSSESSIVE_ENDINGS = ("'s", "’s", "'", "’")
_PRONOUNS = THIRD_PERSON | DEMONSTRATIVES
_NO_NAMES = _PRONOUNS | FIRST_AND_SECOND_PERSON | _PREPOSITIONS | {*_ARTICLES, "and"}


def follow_up(
    name: str, spoken: Sequence[tuple[str, str]], rewrite: str | None, left_out: Counter[str]
) -> Example:
    text, turns = laid_out((speaker, words.strip()) for speaker, words in spoken)
    chat = Example(name, "en", "chat", text, tuple(turns), gaps_from=turns[-1].start)
    return chat if rewrite is None else _labelled(chat, rewrite.strip(), left_out)


def _labelled(chat: Example, rewrite: str, left_out: Counter[str]) -> Example:
    history = chat.text[: chat.gaps_from]
    tokens = list(_WORD.finditer(chat.text, chat.gaps_from))
    old, new = [token[0].lower() for token in tokens], _WORD.findall(rewrite.lower())
    references, zeros = [], []
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        removed, added = old[start:end], new[new_start:new_end]
        while added and not added[-1][-1].isalnum():  # rewriters also add the final mark
            added.pop()
        removed = [word for word in removed if word not in ".?!"]
        if change == "equal" or not (removed or added):
            continue
        if len(removed) == 1 and old[start] in _PRONOUNS and (found := _copied(added, history)):
            if old[start] in DEMONSTRATIVES and not _is_bare(old[start + 1 :]):
                left_out["changes to a demonstrative that may have a noun"] += 1
            else:
                references.append(
                    GoldReference(Span(*tokens[start].span()), "pronoun", "text", found)
                )
        elif (
            not removed
            and start
            and old[start - 1][-1].isalnum()
            and added[0] in _PREPOSITIONS
            and (found := _complement(added, history))
        ):
            offset = tokens[start - 1].end()
            zeros.append(GoldZero(offset, "other", True, None, "text", found, preposition=added[0]))
        else:
            left_out["changes that are no plain copy from the history"] += 1
    return replace(chat, references=tuple(references), zeros=tuple(zeros), standalone=rewrite)


def _complement(added: list[str], history: str) -> tuple[Span, ...]:
    found = _copied(added[1:], history)
    # "to" may open an infinitive, so it needs a capital or an article after it.
    phrases = [history[start:end] for start, end in found]
    is_noun = any(not p.islower() or p.split()[0] in _ARTICLES for p in phrases)
    return found if added[0] != "to" or is_noun else ()


def _is_bare(following: list[str]) -> bool:
    """Whether "that" before these words is surely no determiner, as it is in "that album"."""
    return not following or following[0] in {*_NO_NAMES, *".,?!", "is", "was", "are", "were"}


def _copied(words: list[str], history: str) -> tuple[Span, ...]:
    """Where the history has these words, with whichever article it gives them there."""
    if words and words[-1] in _POSSESSIVE_ENDINGS:
        words = words[:-1]
    if words and words[0] in _ARTICLES:
        words = words[1:]
    if _NO_NAMES.issuperset(words) or not words[0].isalnum():
        return ()
    phrase = "[ ]*".join(map(re.escape, words))
    matches = re.finditer(rf"\b(?:(?:the|an?) )?{phrase}(?!\w)", history, re.IGNORECASE)
    return tuple(Span(*match.span()) for match in matches)
