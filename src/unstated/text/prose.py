"""The running text of a file with markup, and the way from its offsets back to the file's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar

from unstated.analysis import (
    Analysis,
    Entity,
    Heading,
    Mention,
    Name,
    Reference,
    Relation,
    Span,
    Turn,
    Zero,
)

BLOCK_BREAK = "\n\n\n"  # one blank line could be taken for a wrap in text from a PDF

_Result = TypeVar("_Result", bound=Analysis)


class _Piece(NamedTuple):
    at: int  # in the prose
    words: str
    source: Span
    is_copy: bool


class Prose:
    """Built from left to right. Whatever is not kept is markup."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.turns: list[Turn] = []  # as offsets into the prose
        self.headings: list[Heading] = []
        self._pieces: list[_Piece] = []
        self._sealed: list[tuple[Span, Span]] = []  # in the prose, and in the source

    def __len__(self) -> int:
        return self._pieces[-1].at + len(self._pieces[-1].words) if self._pieces else 0

    def keep(self, start: int, end: int) -> None:
        if start < end:
            self._pieces.append(_Piece(len(self), self.source[start:end], Span(start, end), True))

    def stand_in(self, word: str, start: int, end: int) -> None:
        """The model reads `word` for a stretch that is one thing, such as inline code."""
        if word:
            self._pieces.append(_Piece(len(self), word, Span(start, end), False))

    def separate(self, separator: str) -> None:
        if self._pieces:
            self.stand_in(separator, *[self._pieces[-1].source.end] * 2)

    def seal(self, start: int, source: Span) -> None:
        """The prose from `start` to here is a link's label: insertions go around `source`."""
        if start < len(self):
            self._sealed.append((Span(start, len(self)), source))

    def mark_heading(self, start: int, level: int) -> None:
        """The prose from `start` to here is a heading."""
        if start < len(self):
            self.headings.append(Heading(start, len(self), level))

    def extend(self, part: "Prose", start: int) -> None:
        """Add the prose of a stretch of the source, which begins at `start`."""
        at = len(self)

        def moved(span: Span, by: int) -> Span:
            return Span(span.start + by, span.end + by)

        self._pieces += [
            p._replace(at=p.at + at, source=moved(p.source, start)) for p in part._pieces
        ]
        self._sealed += [(moved(own, at), moved(source, start)) for own, source in part._sealed]
        self.turns += [Turn(t.start + at, t.end + at, t.speaker) for t in part.turns]
        self.headings += [Heading(h.start + at, h.end + at, h.level) for h in part.headings]

    def with_title(self, title: str) -> "Prose":
        """This prose under a heading, whose source is `title`, a `BLOCK_BREAK`, and this source."""
        titled, shift = Prose(title + BLOCK_BREAK + self.source), len(title + BLOCK_BREAK)
        titled.keep(0, len(title))
        titled.mark_heading(0, 1)
        titled.keep(len(title), shift)
        titled.extend(self, shift)
        return titled

    def changes(self) -> Iterator[tuple[int, int, str]]:
        """What turns the source into the prose: each a start, an end and the new text."""
        done = 0
        for piece in self._pieces:
            if done < piece.source.start:
                yield done, piece.source.start, ""
            if not piece.is_copy:
                yield *piece.source, piece.words
            done = piece.source.end
        yield done, len(self.source), ""

    @cached_property
    def text(self) -> str:
        return "".join(piece.words for piece in self._pieces)

    def restore(self, document: _Result) -> _Result:
        """An analysis of the prose as one of the source."""
        return replace(
            document,
            text=self.source,
            sentences=[
                replace(s, **self._whole(s.start, s.end)._asdict()) for s in document.sentences
            ],
            zeros=[self._zero(zero) for zero in document.zeros if self._is_open(zero.offset)],
            references=[self._reference(r) for r in document.references if self._is_plain(r)],
            entities=[self._entity(entity) for entity in document.entities],
            headings=[Heading(*self._whole(h.start, h.end), h.level) for h in self.headings],
            relations=[
                self._relation(r) for r in document.relations if self._is_open(r.arg2.start)
            ],
            turns=document.turns
            and [replace(t, **self._span(t.start, t.end)._asdict()) for t in document.turns],
            markup=list(self._markup()),
        )

    def _start(self, offset: int) -> int:
        piece = self._pieces[bisect_right(self._pieces, offset, key=attrgetter("at")) - 1]
        return piece.source.start + piece.is_copy * (offset - piece.at)

    def _end(self, offset: int) -> int:
        piece = self._pieces[max(bisect_left(self._pieces, offset, key=attrgetter("at")) - 1, 0)]
        return piece.source.start + offset - piece.at if piece.is_copy else piece.source.end

    def _span(self, start: int, end: int) -> Span:
        return Span(self._start(start), self._end(end))

    def _is_open(self, offset: int) -> bool:
        before = bisect_left(self._sealed, offset, key=lambda link: link[0].start) - 1
        return before < 0 or self._sealed[before][0].end <= offset

    def _outside_links(self, offset: int, edge: int) -> int:
        """A source offset, moved to the start (`edge` 0) or end (1) of a link that holds it."""
        before = bisect_left(self._sealed, offset, key=lambda link: link[1].start) - 1
        is_inside = before >= 0 and offset < self._sealed[before][1].end
        return self._sealed[before][1][edge] if is_inside else offset

    def _whole(self, start: int, end: int) -> Span:
        first, last = self._span(start, end)
        return Span(
            self._outside_links(first, 0) if self._is_open(start) else first,
            self._outside_links(last, 1) if self._is_open(end) else last,
        )

    def _zero(self, zero: Zero) -> Zero:
        precedes_text = bool(self.text[zero.offset : zero.offset + 1].strip())
        offset = self._start(zero.offset) if precedes_text else self._end(zero.offset)
        return replace(
            zero,
            offset=self._outside_links(offset, 0 if precedes_text else 1),
            antecedent=zero.antecedent and self._mention(zero.antecedent),
            candidates=[self._mention(mention) for mention in zero.candidates],
        )

    def _is_plain(self, reference: Reference) -> bool:
        """Whether it is running text, as against code or a link's label."""
        source = self.source[slice(*self._whole(reference.start, reference.end))]
        return (
            self._is_open(reference.start)
            and self._is_open(reference.end)
            and (source.split() == reference.text.split())
        )

    def _reference(self, reference: Reference) -> Reference:
        start, end = self._span(reference.start, reference.end)
        return replace(
            reference,
            start=start,
            end=end,
            text=self.source[start:end],
            antecedent=reference.antecedent and self._mention(reference.antecedent),
            candidates=[self._mention(mention) for mention in reference.candidates],
        )

    def _entity(self, entity: Entity) -> Entity:
        return Entity(self._name(entity.name), [self._span(*span) for span in entity.spans])

    def _name(self, name: Name) -> Name:
        start, end = self._span(name.start, name.end)
        return Name(start, end, self.source[start:end])

    def _mention(self, mention: Mention) -> Mention:
        start, end = self._span(mention.start, mention.end)
        parts = tuple(map(self._name, mention.parts))
        return Mention(start, end, self.source[start:end], mention.score, parts)

    def _relation(self, relation: Relation) -> Relation:
        return replace(
            relation,
            arg1=self._whole(*relation.arg1),
            arg2=self._whole(*relation.arg2),
            connective_spans=[self._span(*span) for span in relation.connective_spans],
        )

    def _markup(self) -> Iterator[Span]:
        done = 0
        for start, end in (piece.source for piece in self._pieces):
            if done < start < end:
                yield Span(done, start)
            done = end if start < end else done
        if done < len(self.source):
            yield Span(done, len(self.source))
