"""What references can be had without our models: by rule over spaCy's parse."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unstated.analysis import Span
from unstated.corpora.examples import Example
from unstated.evaluation.baselines import noun_phrase_of, parsed_words, parser
from unstated.evaluation.references import Link, Links

_PRONOUN = re.compile(
    r"(?<!其)[他她它][们們]?|\b(?i:he|him|his|she|her|it|its|they|them|their)\b", re.ASCII
)
_DEFINITE = re.compile(r"[该該这這那此本]|(?i:the|this|that|these|those) ")
_PLURAL = ("they", "them", "their")
_PERSONAL = ("he", "him", "his", "she", "her")


class _Phrase(NamedTuple):
    span: Span
    noun: str
    tag: str
    is_subject: bool


def reference_baselines(examples: Sequence[Example]) -> dict[str, Links]:
    if not all(parser(lang) for lang in {example.lang for example in examples}):
        return {}
    return {"the nearest agreeing noun phrase": [list(_links(example)) for example in examples]}


def _links(example: Example) -> Iterator[Link]:
    """A pronoun takes the nearest phrase that agrees, and a definite phrase one with its noun."""
    text, phrases = example.text, list(_phrases(example))
    for pronoun in _PRONOUN.finditer(text):
        agreeing = (
            p
            for p in reversed(phrases)
            if p.span.end <= pronoun.start() and _agrees(pronoun[0].lower(), p)
        )
        if antecedent := next(agreeing, None):
            yield Link(Span(*pronoun.span()), "pronoun", antecedent.span)
    first_with: dict[str, Span] = {}
    for span, noun, _, _ in phrases:
        first = first_with.setdefault(noun, span)
        if (
            _DEFINITE.match(text, span.start)
            and text[slice(*first)].lower() != text[slice(*span)].lower()
        ):
            yield Link(span, "nominal", first)


def _phrases(example: Example) -> Iterator[_Phrase]:
    for line, word in parsed_words(example.text, example.lang):
        if word.pos_ in ("NOUN", "PROPN") and not word.dep_.startswith("compound"):
            yield _Phrase(
                noun_phrase_of(line, word), word.lower_, word.tag_, word.dep_.startswith("nsubj")
            )


def _agrees(pronoun: str, phrase: _Phrase) -> bool:
    """Chinese shows no number, so there the phrase must be a subject."""
    if not pronoun.isascii():
        return phrase.is_subject
    if pronoun in _PERSONAL:
        return phrase.tag == "NNP"
    return phrase.tag.endswith("S") == (pronoun in _PLURAL)
