"""Sentence boundaries in Chinese and English, by rule."""

import re
from collections.abc import Iterator
from itertools import pairwise

from unstated.analysis import Span
from unstated.support.memo import for_short_texts
from unstated.text.lines import LIST_MARK, blocks, trim
from unstated.text.stops import sentence_ends

__all__ = ["COLOUR_CODE", "LONGEST_SENTENCE", "after_list_mark", "split_sentences", "trim"]

# A longer run is cut at a comma or a space, so that the cost of a pair of sentences is bounded.
LONGEST_SENTENCE = 1000

# A terminal's control sequences: colours and moves, links and titles, and character sets.
COLOUR_CODE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0B])"
_COLOUR_CODE = re.compile(COLOUR_CODE)


def split_sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The sentences of `text[start:end]`.

    Only whitespace, colour codes and the numbers and time stamps of lines lie outside them.
    """
    return (Span(start + own.start, start + own.end) for own in _split(text[start:end]))


@for_short_texts(longest=4000, count=1024)
def _split(text: str) -> list[Span]:
    plain = _without_colour(text)
    return [
        sentence
        for block in blocks(plain)
        for left, right in pairwise([block.start, *sentence_ends(plain, block), block.end])
        for sentence in _bounded(plain, trim(plain, left, right))
    ]


def after_list_mark(text: str, start: int, end: int) -> int:
    """Where a sentence's own words begin, if a bullet or a number opens it."""
    plain = _without_colour(text[start:end])
    mark = LIST_MARK.match(plain)
    rest = trim(plain, mark.end(), len(plain)) if mark else Span(0, 0)
    return start + rest.start if rest.start < rest.end else start


def _without_colour(text: str) -> str:
    """Codes become spaces: these hide no stop, are trimmed whole, and move no offset."""
    return _COLOUR_CODE.sub(lambda code: " " * len(code[0]), text)


def _bounded(text: str, sentence: Span) -> Iterator[Span]:
    start, end = sentence
    while end - start > LONGEST_SENTENCE:
        earliest, limit = start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE
        pauses = (text.rfind(mark, earliest, limit) + 1 for mark in "；，, ")
        cut = next((pause for pause in pauses if pause), limit)
        yield trim(text, start, cut)
        start = trim(text, cut, end).start
    if start < end:
        yield Span(start, end)
