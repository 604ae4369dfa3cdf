"""An anaphoric zero with its candidates, as HAN-PL sees it whatever the corpus."""

from collections import Counter
from dataclasses import dataclass, field

from unstated.corpora.examples import SPLITS, Split
from unstated.errors import CorpusError

SENTENCES_BACK = 2

Words = tuple[str, ...]


@dataclass(frozen=True)
class Candidate:
    sentence: Words
    back: int  # sentences before the zero's
    start: int
    end: int
    features: tuple[str, ...]  # of the zero, the candidate and the two together
    is_right: bool

    @property
    def words(self) -> Words:
        return self.sentence[self.start : self.end]


@dataclass(frozen=True)
class Item:
    id: str
    document: str
    source: str
    sentence: Words
    gap: int  # the number of words before it
    candidates: tuple[Candidate, ...]  # in the order of their ends, and then the shortest first

    @property
    def rights(self) -> int:
        return sum(candidate.is_right for candidate in self.candidates)

    @property
    def nearest(self) -> int | None:
        return len(self.candidates) - 1 if self.candidates else None


@dataclass
class Part:
    """One split, with the counts of the paper's Table 1."""

    items: list[Item] = field(default_factory=list)
    documents: int = 0
    sentences: int = 0
    words: int = 0

    def add(self, items: list[Item], sentences: list[Words]) -> None:
        self.items += items
        self.documents += 1
        self.sentences += len(sentences)
        self.words += sum(map(len, sentences))


@dataclass
class Corpus:
    name: str
    has_trees: bool
    parts: dict[Split, Part] = field(default_factory=lambda: {split: Part() for split in SPLITS})
    left_out: Counter[str] = field(default_factory=Counter)

    def needed(self, split: Split) -> list[Item]:
        if not any(item.candidates for item in self.parts[split].items):
            problem = f"there are no anaphoric zeros for {split}; see docs/han-pl.md for the splits"
            raise CorpusError(problem, source=self.name)
        return self.parts[split].items


def is_punctuation(word: str) -> bool:
    return not any(map(str.isalnum, word))


def position_features(sentence: Words, gap: int, back: int, end: int, is_last: bool) -> list[str]:
    """The features that need no tree."""
    between = sentence[end:gap] if back == 0 else None
    facts = {
        "closest": back == 0 and is_last,
        "zero first": gap == 0,
        "zero last": all(map(is_punctuation, sentence[gap:])),
        "adjacent": between == (),
        "parted by a mark": between is not None
        and len(between) == 1
        and is_punctuation(between[0]),
    }
    return [f"distance {back}", *(name for name, holds in facts.items() if holds)]
