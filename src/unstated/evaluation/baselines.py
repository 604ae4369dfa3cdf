"""What zeros can be had without our models: by rule, and by rule over spaCy's parse."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from unstated.analysis import Span
from unstated.corpora.examples import Example
from unstated.evaluation.zeros import Guess, Guesses
from unstated.text.clauses import clause_start

logger = logging.getLogger(__name__)

_AFTER_COMMA = re.compile(r"(?<=[，,])(?![我你他她它])(?=[一-鿿])")
_REPEATED = re.compile(r"(?=(\w{2,20}).*\1)", re.DOTALL)
_REACH = 100  # characters
_NOT_IN_A_MENTION = {"acl", "appos", "punct", "parataxis:prnmod"}


def given_gap_baselines(examples: Sequence[Example]) -> dict[str, Guesses]:
    baselines: dict[str, Guesses] = {
        "longest repeated phrase": [
            [_repeated(e.text, z.offset) for z in e.zeros] for e in examples
        ]
    }
    if parser("zh"):
        baselines["subject of the nearest earlier clause"] = [
            [_nearest_subject(e, zero.offset) for zero in e.zeros] for e in examples
        ]
    return baselines


def end_to_end_baselines(examples: Sequence[Example]) -> dict[str, Guesses]:
    baselines: dict[str, Guesses] = {
        "a gap after each comma": [
            [_repeated(e.text, comma.start()) for comma in _AFTER_COMMA.finditer(e.text)]
            for e in examples
        ]
    }
    if parser("zh"):
        baselines["subjectless clauses of a parse"] = [
            [_nearest_subject(e, gap) for gap in sorted({*_subjectless_clauses(e.text)})]
            for e in examples
        ]
    return baselines


def _repeated(text: str, gap: int) -> Guess:
    spans = [Span(*match.span(1)) for match in _REPEATED.finditer(text, max(gap - _REACH, 0), gap)]
    longest = max(spans, key=lambda span: span.end - span.start, default=None)
    return Guess(gap, pronoun="他", refers_to="text" if longest else "speaker", antecedent=longest)


@cache
def parser(lang: str) -> Any:
    """spaCy's small pipeline, or None where it is not installed."""
    try:
        import spacy

        return spacy.load(f"{lang}_core_web_sm", exclude=["ner"])
    except (ImportError, OSError):
        logger.warning(
            "The parser baselines are left out: they need spaCy and %s_core_web_sm.", lang
        )
        return None


@cache
def parsed_words(text: str, lang: str = "zh") -> list[tuple[int, Any]]:
    """Each word with the offset of its line, since lines are parsed one by one."""
    lines = list(re.finditer(".+", text))
    parses = parser(lang).pipe(line[0] for line in lines)
    return [
        (line.start(), word) for line, parse in zip(lines, parses, strict=True) for word in parse
    ]


def noun_phrase_of(line: int, noun: Any) -> Span:
    """A parsed noun with its modifiers on the left, in a line that starts at `line`."""
    kept = [child for child in noun.lefts if child.dep_ not in _NOT_IN_A_MENTION]
    first = kept[0].left_edge if kept else noun
    return Span(line + first.idx, line + noun.idx + len(noun))


@cache
def _subjects(text: str) -> list[Span]:
    words = parsed_words(text)
    return [noun_phrase_of(line, word) for line, word in words if word.dep_.startswith("nsubj")]


def _nearest_subject(example: Example, gap: int) -> Guess:
    subject = next((span for span in reversed(_subjects(example.text)) if span.end <= gap), None)
    if subject is None:
        return Guess(gap, pronoun="我", refers_to="speaker")
    word = example.text[slice(*subject)]
    if word not in ("我", "我们", "你", "你们"):
        return Guess(gap, pronoun="他", refers_to="text", antecedent=subject)
    speakers = {
        t.speaker for t in example.turns for at in (subject.start, gap) if t.start <= at <= t.end
    }
    if (word[0] == "我") == (len(speakers) < 2):
        return Guess(gap, pronoun="我" + word[1:], refers_to="speaker", antecedent=subject)
    return Guess(gap, pronoun="你" + word[1:], refers_to="addressee", antecedent=subject)


def _subjectless_clauses(text: str) -> Iterator[int]:
    for line, word in parsed_words(text):
        if word.pos_ == "VERB" and word.dep_ in ("ROOT", "conj"):
            start = clause_start(text, line + word.idx)
            has_subject = any(child.dep_.startswith("nsubj") for child in word.children)
            if not has_subject and not any(
                start <= s.start < line + word.idx for s in _subjects(text)
            ):
                yield start
