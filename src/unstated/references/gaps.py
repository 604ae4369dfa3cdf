"""Where a text's gaps are, and the words that would fill each: its pronoun or its preposition."""

import re
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from unstated.analysis import Turn
from unstated.references.anaphors import gap_sites, token_after
from unstated.references.labels import PRONOUNS, PRONOUNS_OF, ROLES
from unstated.references.ranking import Ranked
from unstated.runtime.config import Config
from unstated.runtime.probabilities import likeliest, rounded, sigmoid, softmax
from unstated.text.script import is_traditional, to_traditional
from unstated.text.tokens import Floats, Tokens

_LEAST_PRONOUN = 0.01
_IN_A_NUMBER = re.compile(r"(?<=[$¥￥€£/+~-])\d|(?<=\d)(?:[%％‰°℃]|[/~-]\d)")  # $5, 1/2, 50%
_CLAUSE_END = re.compile(r"[吗嗎么麼嘛呢吧啊呀哦啦了]* *(?:[，。！？；,.!?;\r\n]|$)")


class Gap(NamedTuple):
    token: int  # that follows it
    offset: int
    score: float
    needed_score: float


class GapFinder:
    def __init__(
        self,
        config: Config,
        text: str,
        *,
        given: Sequence[int] | None,
        threshold: float | None,
        within: Sequence[Turn] | None,
    ) -> None:
        """With `given`, the gaps are exactly those. Otherwise they lie `within` these turns."""
        self._config, self._text, self._within = config, text, within
        self._given = None if given is None else deque(given)
        self._threshold = config.calibration.gap_threshold if threshold is None else threshold
        self._spell = to_traditional if config.lang == "zh" and is_traditional(text) else str

    def find(self, tokens: Tokens, tags: Floats, *, is_last: bool) -> list[Gap]:
        calibration, names = self._config.calibration, self._config.architecture.tags
        logits = tags[:, names.index("gap")] / calibration.gap_temperature
        scores, needed = (
            sigmoid(logits + calibration.gap_bias),
            sigmoid(tags[:, names.index("needed")]),
        )
        if self._given is not None:
            places = _given_places(self._given, tokens, is_last)
            return [Gap(token, offset, 1, needed[token]) for token, offset in places]
        # An English gap follows its word, with no space between.
        offsets = tokens["start"] if self._config.lang == "zh" else np.roll(tokens["end"], 1)
        found = gap_sites(tokens) & (scores >= self._threshold)
        if self._within is not None:
            starts, ends = np.array([(t.start, t.end) for t in self._within]).reshape(-1, 2).T
            found &= ((starts <= offsets[:, None]) & (offsets[:, None] <= ends)).any(1)
        return [
            Gap(token, int(offsets[token]), scores[token], scores[token] * needed[token])
            for token in np.flatnonzero(found).tolist()
            if not _IN_A_NUMBER.match(self._text, offsets[token])
        ]

    def fields(self, gap: Gap, ranked: Ranked, refers_to: str) -> dict[str, Any]:
        """Those of a `Zero` that a reference lacks."""
        fields = {
            "offset": gap.offset,
            "needed": bool(gap.needed_score >= self._config.calibration.needed_threshold),
            "needed_score": rounded(gap.needed_score),
        }
        if self._config.lang == "zh":
            return fields | self._pronouns(ranked, refers_to) | {"role": self._role(gap, ranked)}
        prepositions = self._config.labels.prepositions
        preposition = prepositions[int(ranked.forms.argmax())] if prepositions else ""
        role = "other" if preposition else "object"
        return fields | {
            "role": role,
            "pronoun": None,
            "pronouns": {},
            "preposition": preposition or None,
        }

    def _pronouns(self, ranked: Ranked, refers_to: str) -> dict[str, Any]:
        """The ranker decides the person, and the pronoun head the gender and number within it."""
        forms = dict.fromkeys(PRONOUNS, 0.0)
        for referent, probability in ranked.referents.items():
            names = PRONOUNS_OF[referent]
            shares = softmax(ranked.forms[[PRONOUNS.index(name) for name in names]])
            for name, share in zip(names, shares, strict=True):
                forms[name] += probability * share
        pronoun = likeliest({name: forms[name] for name in PRONOUNS_OF[refers_to]})
        likely = {
            self._spell(name): rounded(probability)
            for name, probability in sorted(forms.items(), key=lambda item: -item[1])
            if probability >= _LEAST_PRONOUN or name == pronoun
        }
        return {"pronoun": self._spell(pronoun), "pronouns": likely}

    def _role(self, gap: Gap, ranked: Ranked) -> str:
        roles = dict(zip(ROLES, ranked.roles.tolist(), strict=True))
        if _CLAUSE_END.match(self._text, gap.offset):  # a possessor needs a noun after it
            del roles["possessive"]
        return likeliest(roles)


def _given_places(given: deque[int], tokens: Tokens, is_last: bool) -> list[tuple[int, int]]:
    places = []
    while given:
        token = token_after(tokens, given[0])
        if token is None and not is_last:
            break
        last = int(np.flatnonzero(tokens["in_body"])[-1])
        places.append((last if token is None else token, given.popleft()))
    return places
