"""Which names are put before a window, so that they stay in reach after their own has passed."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from unstated.text.tokens import Tokens

_HALF_LIFE = 6  # sentences
_OPENING_SENTENCES = 2  # a title and the first sentence, or a first question
_MOST_TOKENS = 64
_FOLLOWED = 40  # entities


def remember(recent: list[Tokens], mention: Tokens, size: int) -> list[Tokens]:
    """A format-1 model's memory, which is its last antecedents, with `mention` as the newest."""
    others = [old for old in recent if not np.array_equal(old["id"], mention["id"])]
    return [mention, *others][:size]


@dataclass
class _Trace:
    name: Tokens
    opens_text: bool
    sentence: int
    activation: float = 0
    mentions: int = 0

    def faded(self, sentence: int) -> float:
        return self.activation * float(0.5 ** (max(sentence - self.sentence, 0) / _HALF_LIFE))

    def salience(self, sentence: int) -> float:
        lasting = 0.1 * min(self.mentions, 6) + 0.5 * self.opens_text
        return min(self.faded(sentence), 2) + lasting


class Memory:
    """The entities that were mentioned most lately and most often, or that opened the text."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._traces: dict[Hashable, _Trace] = {}
        self._now = 0

    def note(self, entity: Hashable, name: Tokens, sentence: int) -> None:
        """Count one mention of `entity`, whose best name so far is `name`."""
        trace = self._traces.setdefault(
            entity, _Trace(name, sentence < _OPENING_SENTENCES, sentence)
        )
        trace.activation, trace.mentions = trace.faded(sentence) + 1, trace.mentions + 1
        trace.name, trace.sentence = name, max(trace.sentence, sentence)
        self._now = max(self._now, sentence)

    def names(self) -> list[Tokens]:
        """The most salient first."""
        ranked = sorted(self._traces.items(), key=lambda item: -item[1].salience(self._now))
        self._traces = dict(ranked[:_FOLLOWED])
        names = [trace.name for _, trace in ranked[: self._size]]
        totals = np.cumsum([len(name) + 1 for name in names])
        return [name for name, total in zip(names, totals, strict=True) if total <= _MOST_TOKENS]
