"""A document as chunks that stand alone."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from unstated.analysis import Analysis, Chunk, Chunks, Heading, Span
from unstated.rewriting.cuts import stretches
from unstated.rewriting.edits import applied, readable
from unstated.rewriting.naming import Namer
from unstated.rewriting.proposals import name_for
from unstated.rewriting.protection import headings_of

_PROBABLE = 0.15


def chunks(
    analysis: Analysis, *, size: int, skipped: int, threshold: float | None, keeps_markup: bool
) -> Chunks:
    """The first `skipped` characters are a title, which is in no chunk and counts in no offset."""
    result = Chunks(_chunks(analysis, size, skipped, threshold, keeps_markup))
    result.id = analysis.id
    return result


def _chunks(
    analysis: Analysis, size: int, skipped: int, threshold: float | None, keeps_markup: bool
) -> Iterator[Chunk]:
    namer = Namer(analysis, threshold=threshold, references=True)
    headings, topics = headings_of(analysis), _topics(analysis)
    starts = [sentence.start for sentence in analysis.sentences]
    waiting, above = headings[::-1], list[Heading]()
    spans = stretches(analysis, headings, skipped, size)
    for start, end in spans if keeps_markup else _with_words(analysis, spans):
        for sentence in analysis.sentences[bisect_left(starts, start) : bisect_left(starts, end)]:
            while waiting and waiting[-1].start < sentence.end:
                heading = waiting.pop()
                is_title = heading.start < skipped
                above = [
                    *(h for h in above if h.level < heading.level),
                    replace(heading, level=0) if is_title else heading,
                ]
            if not above or above[-1].end <= sentence.start:
                break  # the headings that open a chunk are its own, and later ones the next's
        choice = namer.within(start, end)
        edits = [edit for edit in choice.edits if start <= edit.start and edit.end <= end]
        text = (
            applied(analysis.text, edits, start, end)
            if keeps_markup
            else readable(analysis, edits, start, end)
        )
        titles = [" ".join(readable(analysis, [], h.start, h.end).split()) for h in above]
        # A name counts for more in a search if it is said again, so the subject always is.
        probable = (name for name in choice.probable_names(_PROBABLE) if name not in text)
        names = [n for n in dict.fromkeys([*topics, *probable]) if n not in "\n".join(titles)]
        yield Chunk(
            start=start - skipped,
            end=end - skipped,
            text=text,
            search_text="\n".join([*titles, *([" ".join(names)] if names else []), text]),
            headings=titles,
            edits=[replace(e, start=e.start - skipped, end=e.end - skipped) for e in edits],
        )


def _with_words(analysis: Analysis, spans: Iterable[Span]) -> list[Span]:
    """A stretch of markup alone, such as a page's scripts, goes with its neighbour."""
    merged: list[Span] = []
    has_words = True
    for start, end in spans:
        is_blank = not readable(analysis, [], start, end)
        if merged and (is_blank or not has_words):
            merged[-1], has_words = Span(merged[-1].start, end), has_words or not is_blank
        else:
            merged.append(Span(start, end))
            has_words = not is_blank
    return merged


def _topics(analysis: Analysis) -> list[str]:
    """The entity that the text opens with and goes on about, which any chunk may concern."""
    if not analysis.sentences:
        return []
    uses = Counter(zero.entity for zero in analysis.zeros)
    opening = analysis.sentences[0]
    introduced = [(i, e) for i, e in enumerate(analysis.entities) if e.spans[0].start < opening.end]
    ranked = sorted(introduced, key=lambda item: -len(item[1].spans) - uses[item[0]])
    return [name_for(analysis, entity.name, opening.lang) for _, entity in ranked[:1]]
