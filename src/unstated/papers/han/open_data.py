"""Items from the open corpora, which have no trees: candidates are chunks of tagged words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import rjieba

from unstated.analysis import Span
from unstated.corpora import catalogue, pairs
from unstated.corpora.examples import SPLITS, Example, GoldZero
from unstated.papers.han.items import (
    SENTENCES_BACK,
    Candidate,
    Corpus,
    Item,
    Words,
    is_punctuation,
    position_features,
)
from unstated.text.pro_forms import is_pro_form
from unstated.text.script import simplified
from unstated.text.segmentation import segment

SOURCES = ("unstated-texts", "unstated-gcdt", "unstated-guofeng", "csrl", "cec")

_NOUN = re.compile("n.*|r|eng|j|vn|k|z?g")
_MODIFIER = re.compile("n.*|r|eng|j|vn|k|z?g|a|an|b|m|q|mq|s|uj")
_LONGEST_CHUNK = 7
_FARTHEST_CLAUSE = 5


@dataclass(frozen=True)
class _Sentence:
    words: Words
    tags: list[str]
    spans: list[Span]


def open_corpus(data: Path) -> Corpus:
    corpus = Corpus("the open corpora", has_trees=False)
    for source in SOURCES:
        for split in SPLITS:
            for example in catalogue.read(source, split, data).examples:
                zeros = [z for z in example.zeros if any(s.end <= z.offset for s in z.antecedents)]
                corpus.left_out["gaps with no antecedent before them"] += len(example.zeros) - len(
                    zeros
                )
                if zeros:
                    corpus.parts[split].add(*text_items(example, source, zeros))
    return corpus


def text_items(
    example: Example, source: str, zeros: Sequence[GoldZero]
) -> tuple[list[Item], list[Words]]:
    """The items, and the words of each sentence."""
    sentences = _sentences(example)
    items = [_item(example, source, sentences, zero) for zero in zeros]
    return items, [sentence.words for sentence in sentences]


def _sentences(example: Example) -> list[_Sentence]:
    """No word crosses a gap, as in a treebank."""
    text, sentences = "".join(simplified(c)[:1] for c in example.text), []
    for sentence in segment(example.text, pairs.parts(example), "zh")[1]:
        gaps = {z.offset for z in example.zeros if sentence.start < z.offset < sentence.end}
        words, tags, spans = [], [], []
        for start, end in pairwise([sentence.start, *sorted(gaps), sentence.end]):
            for word, tag in rjieba.tag(text[start:end]):
                if word.strip():
                    words.append(word)
                    tags.append("n" if tag == "x" and word.isalnum() else tag)
                    spans.append(Span(start, start + len(word)))
                start += len(word)
        sentences.append(_Sentence(tuple(words), tags, spans))
    return sentences


def _item(example: Example, source: str, sentences: Sequence[_Sentence], zero: GoldZero) -> Item:
    index = max(bisect_right(sentences, zero.offset, key=lambda s: s.spans[0].start) - 1, 0)
    own = sentences[index]
    gap = bisect_left(own.spans, zero.offset, key=lambda span: span.start)
    reach = sentences[max(index - SENTENCES_BACK, 0) : index + 1]
    chunks = [
        (len(reach) - 1 - place, sentence, start, end)
        for place, sentence in enumerate(reach)
        for start, end in _chunks(sentence, gap if sentence is own else len(sentence.words))
    ]
    names = {example.text[slice(*span)] for span in zero.antecedents}
    candidates = []
    for number, (back, sentence, start, end) in enumerate(chunks, 1):
        span = Span(sentence.spans[start].start, sentence.spans[end - 1].end)
        words = example.text[slice(*span)]
        is_right = span in zero.antecedents or (words in names and not is_pro_form(words))
        clauses = len(re.findall("[，,。！？；\n]+", example.text[span.end : zero.offset]))
        features = position_features(own.words, gap, back, end, number == len(chunks))
        features += [
            f"clauses {min(clauses, _FARTHEST_CLAUSE)}",
            *_chunk_features(sentence, start, end),
        ]
        features += ["zero opens clause"] * (gap == 0 or is_punctuation(own.words[gap - 1]))
        candidates.append(Candidate(sentence.words, back, start, end, tuple(features), is_right))
    name = f"{source}/{example.id}@{zero.offset}" + f"-{zero.role}" * (
        zero.role not in (None, "subject")
    )
    return Item(name, example.id, source, own.words, gap, tuple(candidates))


def _chunks(sentence: _Sentence, limit: int) -> Iterator[tuple[int, int]]:
    """For each run of nouns: its last word, the run, and the run with its modifiers."""
    is_noun = [bool(_NOUN.fullmatch(tag)) for tag in sentence.tags[:limit]]
    for end in range(1, limit + 1):
        if not is_noun[end - 1] or (
            is_noun[end : end + 1] == [True] and sentence.tags[end - 1] != "r"
        ):
            continue
        starts, start = {end - 1}, end - 1
        floor = max(end - _LONGEST_CHUNK, 0)
        while start > floor and is_noun[start - 1]:
            start -= 1
        starts.add(start)
        while start > floor and _MODIFIER.fullmatch(sentence.tags[start - 1]):
            start -= 1
            if sentence.tags[start] == "uj":
                starts.add(start + 1)
        starts.add(start + (sentence.tags[start] == "uj"))
        yield from ((first, end) for first in sorted(starts, reverse=True))


def _chunk_features(sentence: _Sentence, start: int, end: int) -> list[str]:
    def kind(index: int) -> str:
        is_inside = 0 <= index < len(sentence.words) and not is_punctuation(sentence.words[index])
        return sentence.tags[index][0] if is_inside else "edge"

    head = sentence.tags[end - 1]
    return [
        f"after {kind(start - 1)}",
        f"before {kind(end)}",
        f"head {head[:2]}",
        f"length {min(end - start, 4)}",
        *["candidate first"] * (start == 0),
    ]
