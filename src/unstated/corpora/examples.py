"""What every corpus becomes, whatever its format.

Corpora label different things, so an example says what is labelled, and `None` means "not
labelled" throughout. The losses and the metrics skip the rest.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from unstated.analysis import Span, Turn

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")

# Which gaps are all marked: every gap, the needed ones, the needed ones whose filler can be copied
# from the text, or only some, so that an unmarked place says nothing.
GapCoverage = Literal["all", "needed", "copied", "some"]


@dataclass(frozen=True)
class GoldZero:
    offset: int
    role: str | None = None
    needed: bool | None = None
    pronoun: str | None = None
    refers_to: str | None = None
    antecedents: tuple[Span, ...] = ()  # mentions of one entity; any of them is right
    parts: tuple[Span, ...] = ()  # mentions that are the antecedent only together
    position_is_exact: bool = True  # false where a converter, not a labeller, placed the gap
    preposition: str | None = None  # of an English gap


@dataclass(frozen=True)
class GoldReference:
    span: Span
    kind: str  # "pronoun", "nominal" or "contrast"
    refers_to: str | None = None
    antecedents: tuple[Span, ...] = ()  # the entity's other mentions; any of them is right
    parts: tuple[Span, ...] = ()
    rivals: tuple[Span, ...] = ()  # phrases that are labelled as not being the antecedent


@dataclass(frozen=True)
class GoldEntity:
    name: Span
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class GoldRelation:
    arg1: Span
    arg2: Span
    type: str  # "implicit", "explicit" or "none"
    sense: str | None = None
    subsense: str | None = None
    connective: str | None = None
    connective_spans: tuple[Span, ...] = ()
    arg1_parts: tuple[Span, ...] = ()  # only where the argument is discontinuous
    arg2_parts: tuple[Span, ...] = ()
    other_senses: tuple[str, ...] = field(default=(), repr=False)  # right too, in scoring

    def sense_for(self, answer: str | None) -> str | None:
        """The sense that `answer` is scored against: itself if it is a second right one."""
        return answer if answer in self.other_senses else self.sense


@dataclass(frozen=True)
class Example:
    id: str
    lang: str
    genre: str
    text: str
    turns: tuple[Turn, ...] = ()
    zeros: tuple[GoldZero, ...] = ()
    gap_coverage: GapCoverage = "some"
    gaps_from: int = 0  # the coverage of gaps and references holds from this offset on
    references: tuple[GoldReference, ...] = ()
    has_all_references: bool = False  # so that an unmarked phrase is none
    entities: tuple[GoldEntity, ...] = ()
    has_whole_chains: bool = False  # so that a phrase outside the antecedents is a wrong one
    standalone: str | None = None  # a chat's last turn, made to stand alone
    is_tempting: bool = False  # that turn is complete, but looks like a follow-up
    source: str | None = None  # the corpus that holds the text, where the labels are stand-off
    relations: tuple[GoldRelation, ...] = ()
    has_all_relations: bool = False
    is_pair: bool = False
    types_are_natural: bool = True  # false for a pair cut out of its text, where cues may be lost
    noun_phrases: tuple[Span, ...] = ()


@dataclass
class Reading:
    """One split of a corpus, with a count of all that its reader left out, by reason."""

    examples: list[Example] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


def split_by_position(index: int) -> Split:
    """The split of a corpus that publishes none: a fifth is test and a tenth dev."""
    if index % 5 == 0:
        return "test"
    return "dev" if index % 10 == 1 else "train"


def occurrences(mention: str, text: str, end: int) -> tuple[Span, ...]:
    """Every place where `mention` stands in `text[:end]`."""
    spans = []
    start = text.find(mention, 0, end) if mention else -1
    while start >= 0:
        spans.append(Span(start, start + len(mention)))
        start = text.find(mention, start + 1, end)
    return tuple(spans)
