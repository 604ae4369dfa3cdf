"""A short passage around one mark, which the model can read again quickly, less any words."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from unstated.analysis import Analysis, Span

_BEFORE, _AFTER = 240, 60  # characters of context, in whole sentences
_LONGEST_SENTENCE = 400


@dataclass(frozen=True)
class Passage:
    source: Analysis
    lang: str
    kept: list[int]  # the offset in the source of each character

    @classmethod
    def around(cls, source: Analysis, place: int, also: Span | None = None) -> "Passage":
        """The sentences near `place`, and the one that holds `also`, however far off it is."""
        start = _sentence(source, max(place - _BEFORE, 0)).start
        end = _sentence(source, min(place + _AFTER, len(source.text))).end
        offsets = {*range(start, end), *(range(*_sentence(source, also.start)) if also else ())}
        markup = (at for span in source.markup for at in range(*span))
        offsets.difference_update(at for at in markup if source.text[at] != "\n")
        lang = source.sentences[_index(source, place)].lang
        return cls(source, lang if lang != "other" else source.lang, sorted(offsets))

    def without(self, span: Span) -> "Passage":
        return replace(self, kept=[at for at in self.kept if not span.start <= at < span.end])

    def inward(self, offset: int) -> int:
        """An offset of the source as one of the passage."""
        return bisect_left(self.kept, offset)

    def outward(self, start: int, end: int) -> Span:
        """A span of the passage as one of the source."""
        return Span(self.kept[start], self.kept[end - 1] + 1)

    def record(self) -> dict[str, Any]:
        """The passage for the analyzer, with its speakers if it has any."""
        text = "".join(self.source.text[at] for at in self.kept)
        starts = {self.inward(t.start): t.speaker for t in self.source.turns or []}
        starts.pop(len(text), None)
        if not starts:
            return {"text": text, "lang": self.lang}
        # A line break between turns takes the place of each one's last character.
        ends = [*(start - 1 for start in starts), len(text)][1:]
        spans = zip([0, *list(starts)[1:]], ends, starts.values(), strict=True)
        turns = [{"speaker": speaker, "text": text[start:end]} for start, end, speaker in spans]
        return {"turns": turns, "lang": self.lang}


def _index(source: Analysis, offset: int) -> int:
    return max(bisect_right(source.sentences, offset, key=attrgetter("start")) - 1, 0)


def _sentence(source: Analysis, offset: int) -> Span:
    """The sentence at `offset` with the space after it, or the nearby part of a long one."""
    index, sentences = _index(source, offset), source.sentences
    start = sentences[index].start if index else 0
    end = sentences[index + 1].start if index + 1 < len(sentences) else len(source.text)
    return Span(max(start, offset - _LONGEST_SENTENCE), min(end, offset + _LONGEST_SENTENCE))
