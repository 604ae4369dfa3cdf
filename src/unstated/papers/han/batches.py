"""Items as tensors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from unstated.papers.han.items import Candidate, Item, Words, is_punctuation
from unstated.papers.han.model import Batch, by_zero
from unstated.papers.han.settings import Settings
from unstated.papers.words import Vocabulary, padded


@dataclass(frozen=True)
class Batcher:
    settings: Settings
    vocabulary: Vocabulary
    features: list[str]
    lexical_pairs: dict[str, list[str]]  # up to two training documents in which each was right

    @classmethod
    def fit(cls, train: Sequence[Item], vocabulary: Vocabulary, settings: Settings) -> "Batcher":
        features = {name for item in train for c in item.candidates for name in c.features}
        documents = defaultdict(set)
        for item in train:
            for candidate in (c for c in item.candidates if c.is_right):
                documents[_lexical_pair(item, candidate)].add(item.document)
        pairs = {pair: sorted(names)[:2] for pair, names in documents.items()}
        return cls(settings, vocabulary, sorted(features), pairs)

    @property
    def width(self) -> int:
        return len(self.features) + 1

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.features)}

    def __call__(self, items: Sequence[Item], *, training: bool = False) -> Batch:
        most = max(len(item.candidates) for item in items)
        is_real = torch.tensor([[c < len(item.candidates) for c in range(most)] for item in items])
        candidates = [candidate for item in items for candidate in item.candidates]

        def of_candidates(rows: Sequence[Words]) -> Tensor:
            return by_zero(self._ids(rows), is_real)

        features = torch.zeros(*is_real.shape, self.width)
        features[is_real] = torch.tensor(
            [row for item in items for row in self._one_hot(item, training)]
        )
        return Batch(
            self._ids([self.left(item.sentence, item.gap) for item in items]),
            self._ids([self.right(item.sentence, item.gap) for item in items]),
            of_candidates([self.left(c.sentence, c.start) for c in candidates]),
            of_candidates([self.right(c.sentence, c.end) for c in candidates]),
            of_candidates([c.words[-self.settings.content_words :] for c in candidates]),
            features,
            is_real,
        )

    def left(self, sentence: Words, start: int) -> Words:
        return sentence[:start][-self.settings.context_words :]

    def right(self, sentence: Words, end: int) -> Words:
        return sentence[end : end + self.settings.context_words][::-1]

    def _ids(self, rows: Sequence[Words]) -> Tensor:
        return padded([self.vocabulary.encode(row) for row in rows])

    def _one_hot(self, item: Item, training: bool) -> list[list[float]]:
        # A zero's own document is no precedent, or in training the feature would be the label.
        own = {item.document} if training else set()
        rows = []
        for candidate in item.candidates:
            row, pair = [0.0] * self.width, _lexical_pair(item, candidate)
            for name in self._columns.keys() & set(candidate.features):
                row[self._columns[name]] = 1.0
            row[-1] = float(not own.issuperset(self.lexical_pairs.get(pair, ())))
            rows.append(row)
        return rows


def _lexical_pair(item: Item, candidate: Candidate) -> str:
    return f"{candidate.words[-1]} {next(filter(is_punctuation, item.sentence[item.gap :]), '')}"
