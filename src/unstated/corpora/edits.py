"""Changing an example's text while its labels stay on the same words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from unstated.analysis import Span, Turn
from unstated.corpora.examples import Example, GoldEntity
from unstated.formats.markup.markdown import markdown_prose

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
        references=tuple(
            replace(
                reference,
                span=spans([reference.span])[0],
                antecedents=spans(reference.antecedents),
                parts=spans(reference.parts),
                rivals=spans(reference.rivals),
            )
            for reference in example.references
        ),
        entities=tuple(GoldEntity(spans([e.name])[0], spans(e.spans)) for e in example.entities),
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


def without_markdown(example: Example) -> Example:
    """The prose that a model reads of a Markdown document, or of a chat's answers."""
    answers = [Span(turn.start, turn.end) for turn in example.turns if turn.speaker == "assistant"]
    changes = [
        (first + start, first + end, new)
        for first, last in (answers if example.turns else [Span(0, len(example.text))])
        for start, end, new in _markdown_changes(example.text[first:last])
    ]
    return edit(example, changes)


@lru_cache(maxsize=64)  # a history comes once for each of its last turns
def _markdown_changes(text: str) -> list[Change]:
    return list(markdown_prose(text).changes())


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
