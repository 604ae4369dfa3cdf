"""A text with no trees as sentences of jieba's tagged words, and the noun chunks in them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import rjieba

from unstated.analysis import Span
from unstated.corpora import pairs
from unstated.corpora.examples import Example
from unstated.papers.han.items import SENTENCES_BACK, Words
from unstated.text.script import simplified
from unstated.text.segmentation import segment

_NOUN = re.compile("n.*|r|eng|j|vn|k|z?g")
_MODIFIER = re.compile("n.*|r|eng|j|vn|k|z?g|a|an|b|m|q|mq|s|uj")
_LONGEST_CHUNK = 7


@dataclass(frozen=True)
class Tagged:
    words: Words
    tags: list[str]
    spans: list[Span]

    def words_before(self, offset: int) -> int:
        return bisect_left(self.spans, offset, key=lambda span: span.start)

    def cut_at(self, offset: int) -> "Tagged":
        """A word that crosses the offset becomes two, which keep its tag."""
        at = self.words_before(offset) - 1
        if at < 0 or self.spans[at].end <= offset:
            return self
        word, (start, end) = self.words[at], self.spans[at]
        halves = word[: offset - start], word[offset - start :]
        return Tagged(
            (*self.words[:at], *halves, *self.words[at + 1 :]),
            [*self.tags[: at + 1], *self.tags[at:]],
            [*self.spans[:at], Span(start, offset), Span(offset, end), *self.spans[at + 1 :]],
        )


def tagged_sentences(example: Example) -> list[Tagged]:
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
        sentences.append(Tagged(tuple(words), tags, spans))
    return sentences


def sentence_at(sentences: Sequence[Tagged], offset: int) -> int:
    return max(bisect_right(sentences, offset, key=lambda s: s.spans[0].start) - 1, 0)


def chunks_before(sentences: Sequence[Tagged], offset: int) -> list[Span]:
    """Those of the offset's own sentence so far, and of the two before it."""
    index = sentence_at(sentences, offset)
    return [
        Span(sentence.spans[start].start, sentence.spans[end - 1].end)
        for sentence in sentences[max(index - SENTENCES_BACK, 0) : index + 1]
        for start, end in _chunks(sentence, sentence.words_before(offset))
    ]


def _chunks(sentence: Tagged, limit: int) -> Iterator[tuple[int, int]]:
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
