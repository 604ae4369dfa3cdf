"""Mentions gathered into chains as a text is read, so that a ranking is one of entities."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from unstated.analysis import Entity, Mention, Name, Span
from unstated.references.memory import Memory, remember
from unstated.runtime.probabilities import rounded
from unstated.text.pro_forms import is_pro_form
from unstated.text.tokens import Tokens, joined

_NO_NAME = float("-inf")
_SURE = 0.5


class Phrase(NamedTuple):
    tokens: Tokens
    span: Span
    words: str
    naming: float  # the logit that it is its entity's best name

    @classmethod
    def of(cls, text: str, tokens: Tokens, naming: float) -> "Phrase":
        span = Span(int(tokens["start"][0]), int(tokens["end"][-1]))
        words = text[span.start : span.end]
        return cls(tokens, span, words, _NO_NAME if is_pro_form(words) else naming)


Ranking = dict[Mention, Phrase]  # best first


def _merged(keyed: Iterable[tuple[Hashable, Phrase, float]]) -> Ranking:
    """Candidates with the same key are one, at its first place, with their probabilities summed."""
    totals: dict[Hashable, float] = defaultdict(float)
    phrases: dict[Hashable, Phrase] = {}
    for key, phrase, probability in keyed:
        totals[key] += probability
        phrases.setdefault(key, phrase)
    return {
        Mention(*phrase.span, phrase.words, rounded(min(totals[key], 1))): phrase
        for key, phrase in sorted(phrases.items(), key=lambda item: -totals[item[0]])
    }


class Antecedents:
    """For a model that finds no references: only equal words are known to be one thing."""

    def __init__(self, memory_size: int) -> None:
        self._size = memory_size
        self._recent: list[Tokens] = []

    def remembered(self) -> list[Tokens]:
        return self._recent

    def ranking(self, candidates: Iterable[tuple[Phrase, float]]) -> Ranking:
        return _merged((phrase.words, phrase, score) for phrase, score in candidates)

    def link(self, antecedent: Phrase, anaphor: Phrase | None, sentence: int) -> None:
        if not is_pro_form(antecedent.words):
            self._recent = remember(self._recent, antecedent.tokens, self._size)


@dataclass(eq=False)
class _Chain:
    name: Phrase
    spans: set[Span] = field(default_factory=set)
    wordings: set[str] = field(default_factory=set)
    index: int | None = None  # among the entities, once something has pointed back to it


class Chains:
    def __init__(self, memory_size: int) -> None:
        self._memory = Memory(memory_size)
        self._at: dict[Span, _Chain] = {}
        self._named: dict[str, _Chain] = {}
        self._anaphors: dict[Span, float] = {}  # and how sure each is of its entity
        self._entities: list[_Chain] = []

    def remembered(self) -> list[Tokens]:
        return self._memory.names()

    def entities(self) -> list[Entity]:
        return [Entity(Name(*c.name.span, c.name.words), sorted(c.spans)) for c in self._entities]

    def mention(self, phrase: Phrase) -> None:
        """Count a phrase that names something. Equal names are one entity."""
        if phrase.span not in self._at and (chain := self._chain(phrase)):
            self._memory.note(chain, chain.name.tokens, int(phrase.tokens["sentence"][0]))

    def wordings(self, phrase: Phrase) -> set[str]:
        """All that a phrase's entity has surely been called."""
        chain = self._known(phrase)
        return {phrase.words, *(chain.wordings if chain else ())}

    def ranking(self, candidates: Iterable[tuple[Phrase, float]]) -> Ranking:
        """A candidate that points back itself gives way to its entity's name, with its doubt."""

        def keyed(phrase: Phrase, score: float) -> tuple[Hashable, Phrase, float]:
            if (chain := self._known(phrase)) is None:
                return phrase.words, phrase, score
            if phrase.span in self._anaphors:
                return chain, chain.name, score * self._anaphors[phrase.span]
            return chain, phrase, score

        return _merged(keyed(*candidate) for candidate in candidates)

    def link(
        self, antecedent: Phrase, anaphor: Phrase | None, sentence: int, score: float = 1
    ) -> int | None:
        """Join a reference, or a gap, to its antecedent's entity, and give that entity's index."""
        if (chain := self._chain(antecedent)) is None:
            return None
        if anaphor and anaphor.span not in self._at:
            self._anaphors[anaphor.span] = score
            self._add(chain, anaphor)
        self._memory.note(chain, chain.name.tokens, sentence)
        if chain.index is None:
            chain.index = len(self._entities)
            self._entities.append(chain)
        return chain.index

    def _known(self, phrase: Phrase) -> _Chain | None:
        return self._at.get(phrase.span) or self._named.get(_key(phrase))

    def _chain(self, phrase: Phrase) -> _Chain | None:
        if phrase.span not in self._at and phrase.naming > _NO_NAME:
            self._add(self._named.setdefault(_key(phrase), _Chain(_own_copy(phrase))), phrase)
        return self._at.get(phrase.span)

    def _add(self, chain: _Chain, phrase: Phrase) -> None:
        self._at[phrase.span] = chain
        chain.spans.add(phrase.span)
        if self._anaphors.get(phrase.span, 1) >= _SURE:
            chain.wordings.add(phrase.words)
        is_fuller = len(phrase.words) > len(chain.name.words) or phrase.span not in self._anaphors
        if phrase.naming > chain.name.naming and is_fuller and _key(phrase) != _key(chain.name):
            chain.name = _own_copy(phrase)


def _key(phrase: Phrase) -> str:
    return phrase.words.casefold().removeprefix("the ").strip("《》")


def _own_copy(phrase: Phrase) -> Phrase:
    """A slice would keep its whole window alive."""
    return phrase._replace(tokens=joined([phrase.tokens]))
