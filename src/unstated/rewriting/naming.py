"""Which names are written where. Every kind of rewriting chooses its edits here."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass, field
from operator import attrgetter
from typing import TypeVar

from unstated.analysis import Analysis, Edit, Reference, Span, Withheld, Zero
from unstated.errors import InputError
from unstated.rewriting.proposals import Proposal, of_anaphor
from unstated.rewriting.protection import Protection

_CLAUSE_REACH = 20  # characters each way, where no punctuation ends a clause sooner
_START = attrgetter("edit.start")
_Anaphor = TypeVar("_Anaphor", Zero, Reference)


@dataclass
class Choice:
    made: list[Proposal] = field(default_factory=list)
    refused: list[tuple[Proposal, str]] = field(default_factory=list)  # with the reason

    @property
    def edits(self) -> list[Edit]:
        return [proposal.edit for proposal in self.made]

    @property
    def withheld(self) -> list[Withheld]:
        return [Withheld(**asdict(one.edit), reason=reason) for one, reason in self.refused]

    def probable_names(self, least: float) -> list[str]:
        """The names that were not written only for doubt or for grammar's sake."""
        written = {proposal.name for proposal in self.made}
        likely = (
            one.name
            for one, reason in self.refused
            if one.confidence >= least and reason not in ("already_named", "no_name")
        )
        return [name for name in dict.fromkeys(likely) if name not in written]


class Namer:
    def __init__(
        self,
        analysis: Analysis,
        *,
        threshold: float | None,
        references: bool,
        every_gap: bool = False,
    ) -> None:
        """With no `threshold`, the model's own holds."""
        self.threshold = analysis.rewrite_threshold if threshold is None else threshold
        if not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
        self.analysis, self.protection = analysis, Protection(analysis)
        self.choices: dict[tuple[int, int], Choice] = {}  # by stretch, for callers to keep
        self._every_gap = every_gap
        self._zeros = sorted(analysis.zeros, key=attrgetter("offset"))
        pointing_back = [found for found in analysis.references if found.kind != "contrast"]
        self._references = pointing_back if references else []
        self._contrasts = [r for r in analysis.references if references and r.kind == "contrast"]
        self._anaphoric = {Span(found.start, found.end) for found in pointing_back}

    def within(self, start: int, end: int) -> Choice:
        """The edits that name each entity once in `[start, end)`, at its first sure reference."""
        zeros = _between(self._zeros, "offset", start, end + 1)
        anaphors: list[Zero | Reference] = [
            *(zero for zero in zeros if self._holds(zero, start, end)),
            *(
                found
                for found in _between(self._references, "start", start, end)
                if found.end <= end
            ),
        ]
        return self.choose((p for a in anaphors for p in of_anaphor(self.analysis, a)), start, end)

    def contrasts_within(self, start: int, end: int) -> list[Reference]:
        return _between(self._contrasts, "start", start, end)

    def choose(self, proposals: Iterable[Proposal], start: int, end: int) -> Choice:
        ordered = sorted(proposals, key=lambda one: (one.edit.start, one.edit.end))
        choice, named = Choice(), set[Hashable]()
        for proposal in ordered:
            reason = self._objection(proposal, ordered, start, end)
            if (
                proposal.edit.kind != "pronoun"
                and not self._may_repeat(proposal)
                and proposal.entity in named
            ):
                reason = "already_named"
            elif choice.made and proposal.edit.start < choice.made[-1].edit.end:
                reason = reason or "overlap"
            if reason:
                choice.refused.append((proposal, reason))
            else:
                choice.made.append(proposal)
                named.add(proposal.entity)
        return choice

    def _holds(self, zero: Zero, start: int, end: int) -> bool:
        """A gap between two sentences belongs to one of them."""
        sentences = self.analysis.sentences
        if start < zero.offset < end or zero.sentence >= len(sentences):
            return True
        return sentences[zero.sentence].start < end and start < sentences[zero.sentence].end

    def _may_repeat(self, proposal: Proposal) -> bool:
        return self._every_gap and isinstance(proposal.anaphor, Zero)

    def _objection(
        self, proposal: Proposal, every: list[Proposal], start: int, end: int
    ) -> str | None:
        anaphor, edit = proposal.anaphor, proposal.edit
        if edit.kind != "pronoun" and self._is_named(proposal, every, start, end):
            return "already_named"
        if reason := proposal.objection or self.protection.reason(edit.start, edit.end):
            return reason
        if isinstance(anaphor, Zero) and self.protection.names_speaker(anaphor):
            return "quotation"
        if isinstance(anaphor, Zero) and not (anaphor.needed or self._every_gap):
            return "not_needed"
        return "unsure" if proposal.confidence < self.threshold else None

    def _is_named(self, proposal: Proposal, every: list[Proposal], start: int, end: int) -> bool:
        text, anaphor, name = self.analysis.text, proposal.anaphor, _bare(proposal.name)
        if isinstance(anaphor, Zero):
            clause = _clause(text, anaphor.offset)
            near = every[
                bisect_left(every, clause.start, key=_START) : bisect_left(
                    every, clause.end + 1, key=_START
                )
            ]
            rivals = (other for other in near if other.name == proposal.name)
            if max(rivals, key=attrgetter("confidence"), default=proposal) is not proposal:
                return True  # a clause needs a name once, at its surer place
            if self._every_gap:
                return name in _bare(text[slice(*clause)])
        sentences, antecedent = self.analysis.sentences, anaphor.antecedent
        stop = (
            min(sentences[anaphor.sentence].end, end) if anaphor.sentence < len(sentences) else end
        )
        if (
            antecedent
            and start <= antecedent.start < stop
            and (antecedent.start, antecedent.end) not in self._anaphoric
        ):
            return True
        return name in _bare(text[start:stop])


def _between(anaphors: list[_Anaphor], place: str, start: int, end: int) -> list[_Anaphor]:
    first, stop = (bisect_left(anaphors, at, key=attrgetter(place)) for at in (start, end))
    return anaphors[first:stop]


def _bare(words: str) -> str:
    return "".join(words.casefold().removeprefix("the ").split()).strip("《》")


def _clause(text: str, offset: int) -> Span:
    start = end = offset
    while start > max(offset - _CLAUSE_REACH, 0) and text[start - 1].isalnum():
        start -= 1
    while end < min(offset + _CLAUSE_REACH, len(text)) and text[end].isalnum():
        end += 1
    return Span(start, end)
