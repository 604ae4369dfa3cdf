"""Changing an example's text while its labels stay on the same words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from unstated.analysis import Span, Turn
from unstated.corpora.examples import Example

Change = tuple[int, int, str]  # start, end, new text

_QUESTION = re.compile("[吗呢么嘛]$|什么|怎么|为啥|哪|谁|多少|多大|多久|几[点岁个号]|(.)[不没]\\1")


def edit(example: Example, changes: Iterable[Change]) -> Example:
    """Apply changes that don't overlap. Text added at a turn's end joins that turn."""
    ordered = sorted(changes)
    starts, ends = [change[0] for change in ordered], [change[1] for change in ordered]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in ordered)]
    kept = zip(
        [0, *ends], [*starts, len(example.text)], [*(c[2] for c in ordered), ""], strict=True
    )

    def moved(offset: int) -> int:
        count = bisect_left(starts, offset)
        return (max(offset, ends[count - 1]) if count else offset) + shifts[count]

    def spans(old: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(Span(moved(start), moved(end)) for start, end in old)

    return replace(
        example,
        text="".join(example.text[start:end] + new for start, end, new in kept),
        turns=tuple(
            Turn(moved(turn.start), turn.end + shifts[bisect_right(ends, turn.end)], turn.speaker)
            for turn in example.turns
        ),
        zeros=tuple(
            replace(
                z, offset=moved(z.offset), antecedents=spans(z.antecedents), parts=spans(z.parts)
            )
            for z in example.zeros
        ),
        gaps_from=moved(example.gaps_from),
        relations=tuple(
            replace(
                relation,
                arg1=spans([relation.arg1])[0],
                arg2=spans([relation.arg2])[0],
                connective_spans=spans(relation.connective_spans),
                arg1_parts=spans(relation.arg1_parts),
                arg2_parts=spans(relation.arg2_parts),
            )
            for relation in example.relations
        ),
        noun_phrases=spans(example.noun_phrases),
    )


def punctuated(chat: Example) -> Example:
    """A Chinese chat as a careful writer would type it: commas for spaces, and final marks."""
    changes: list[Change] = [
        (*space.span(), "，") for space in re.finditer(r"(?<=[一-鿿]) +(?=[一-鿿])", chat.text)
    ]
    for turn in chat.turns:
        line = chat.text[turn.start : turn.end]
        if line[-1:].isalnum():
            changes.append((turn.end, turn.end, "？" if _QUESTION.search(line) else "。"))
    return edit(chat, changes)


def unpunctuated(chat: Example) -> Example:
    """A chat without the marks that end its turns."""
    ends = {turn.end for turn in chat.turns}
    marks = re.finditer(r"(?<=\w)[。！？!?]+", chat.text)
    return edit(chat, [(*mark.span(), "") for mark in marks if mark.end() in ends])
