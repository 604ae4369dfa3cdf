"""Where a document is cut into chunks."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise

from unstated.analysis import Analysis, Heading, Span
from unstated.text.tags import BLOCK_TAG

_PARAGRAPH_BREAK = re.compile(rf"\n[^\S\n]*\n|{BLOCK_TAG.pattern}", re.IGNORECASE)
_LINE_END = re.compile(r"\n")
_CLOSING_MARKUP = re.compile(r"(?:</\w+>|[*_~]+(?=\s)|\s)*")


class _Strength(IntEnum):
    LAST_RESORT = 0  # inside code, right after a heading, or before a sentence's trailing space
    SENTENCE = 1
    LINE = 2
    PARAGRAPH = 3
    SECTION = 4


def stretches(
    analysis: Analysis, headings: Sequence[Heading], start: int, size: int
) -> Iterator[Span]:
    """They cover the text from `start`, and exceed `size` only where a sentence or a line does."""
    strengths = dict(_cuts(analysis, headings))
    cuts = sorted(cut for cut in strengths if cut > start)
    end, first = len(analysis.text), 0
    while start < end:
        stop = max(bisect_right(cuts, start + size), first + 1)
        fitting = cuts[first:stop]
        section = next((cut for cut in fitting if strengths[cut] == _Strength.SECTION), None)
        late = [cut for cut in fitting if cut >= start + size / 2 and strengths[cut]]
        usable = late or [cut for cut in fitting if strengths[cut]][-1:] or fitting[-1:]
        cut = section or max(usable, key=lambda cut: (strengths[cut], cut))
        while cut < end and not analysis.text[start:cut].strip():  # white space alone is no chunk
            cut = cuts[bisect_right(cuts, cut)]
        yield Span(start, cut)
        start, first = cut, bisect_right(cuts, cut)


def _cuts(analysis: Analysis, headings: Sequence[Heading]) -> Iterator[tuple[int, _Strength]]:
    """A later strength for a place replaces an earlier one."""
    text, sentences = analysis.text, analysis.sentences
    starts = [heading.start for heading in headings]

    def in_heading(span: Span) -> bool:
        before = bisect_right(starts, span.end - 1) - 1
        return before >= 0 and span.start < headings[before].end

    edges = [Span(0, 0), *(Span(s.start, s.end) for s in sentences), Span(len(text), len(text))]
    for before, after in pairwise(edges):
        line_starts = [end.end() for end in _LINE_END.finditer(text, before.end, after.start)]
        for cut in [before.end, *line_starts]:
            if text[cut : after.start].strip() or after.end > after.start:
                yield cut, _Strength.LAST_RESORT
        if before.end == 0 or after.start == len(text) or in_heading(before):
            continue
        is_apart = _PARAGRAPH_BREAK.search(text, before.end, after.start)
        if not line_starts:
            strength = _Strength.PARAGRAPH if is_apart else _Strength.SENTENCE
            closing = _CLOSING_MARKUP.match(text, before.end, after.start)
            yield (
                closing.end() if closing else after.start,
                _Strength.SECTION if in_heading(after) else strength,
            )
        elif in_heading(after):
            yield line_starts[-1], _Strength.SECTION
        else:
            yield line_starts[-1], _Strength.PARAGRAPH if is_apart else _Strength.LINE
    yield len(text), _Strength.SECTION
