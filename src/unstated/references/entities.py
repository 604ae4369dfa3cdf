"""Mentions gathered into chains as a text is read, so that a ranking is one of entities."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from unstated.analysis import Entity, Mention, Name, Span
from unstated.references.memory import Memory, remember
from unstated.runtime.probabilities import rounded
from unstated.text.pro_forms import is_pro_form
from unstated.text.tokens import Tokens, joined

_NO_NAME = float("-inf")
_SURE = 0.5
_BELIEFS = 4  # entities, for each reference
_RECENT_REFERENCES = 400  # more than a window holds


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

    def link(self, antecedent: Phrase, sentence: int) -> None:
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
        self._beliefs: dict[Span, list[tuple[Phrase, float]]] = {}  # what each reference may be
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
        return _merged(share for candidate in candidates for share in self._shares(*candidate))

    def link(self, antecedent: Phrase, sentence: int) -> int | None:
        """Point back at a phrase, and give its entity's index."""
        if (chain := self._chain(antecedent)) is None:
            return None
        self._memory.note(chain, chain.name.tokens, sentence)
        if chain.index is None:
            chain.index = len(self._entities)
            self._entities.append(chain)
        return chain.index

    def join(self, reference: Phrase, ranking: Ranking, score: float, sentence: int) -> int | None:
        """Join a reference to its best candidate's entity, and give that entity's index.

        A doubtful nominal stays apart, since all that points at it would follow its mistake.
        """
        beliefs = [(phrase, score * mention.score) for mention, phrase in ranking.items()]
        self._beliefs[reference.span] = beliefs[:_BELIEFS]
        if len(self._beliefs) > _RECENT_REFERENCES:
            del self._beliefs[next(iter(self._beliefs))]
        antecedent, confidence = beliefs[0]
        if confidence < _SURE and not is_pro_form(reference.words):
            self.mention(reference)
            return None
        if (chain := self._chain(antecedent)) and reference.span not in self._at:
            self._anaphors[reference.span] = confidence
            self._add(chain, reference)
        return self.link(antecedent, sentence)

    def _shares(self, phrase: Phrase, score: float) -> Iterator[tuple[Hashable, Phrase, float]]:
        """A candidate that points back itself passes its share on to what it may be."""
        beliefs = self._beliefs.get(phrase.span, [])
        for other, belief in beliefs:
            chain = self._known(other)
            yield chain or other.words, chain.name if chain else other, score * belief
        if not (beliefs and is_pro_form(phrase.words)):
            own = None if beliefs and phrase.span in self._anaphors else self._known(phrase)
            yield own or phrase.words, phrase, score * max(1 - sum(b for _, b in beliefs), 0)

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
